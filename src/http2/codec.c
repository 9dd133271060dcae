/* The session's life, and flow control. */
#include "http2/codec.h"

#include "http2/session.h"

/* Credit cannot be taken back, so a stream starts small and widens once it is known to be read. */
#define WIDEST_WINDOW (16 * WEFT_MIB)
#define WINDOW_BUDGET (64 * WEFT_MIB)
#define FAR_ROUND_TRIP (10 * WEFT_MILLISECOND)

/* Streams bound the memory. The connection's window only has to stay out of their way. */
enum {
    CONNECTION_WINDOW = 1 << 30
};

enum {
    MAX_REQUEST_HEADERS = 1024 * 1024
};

static weft_http2 *http2_of(weft_codec *codec)
{
    return WEFT_OWNER(codec, weft_http2, codec);
}

static void attach(weft_codec *codec, weft_exchange *exchange)
{
    weft_list_append(&http2_of(codec)->unsent, &exchange->unsent);
}

static void detach(weft_codec *codec, weft_exchange *exchange)
{
    weft_http2 *self = http2_of(codec);
    weft_link_remove(&exchange->unsent);
    if (self->reading == exchange)
        self->reading = NULL;
    if (exchange->stream_id == 0 || exchange->stream_closed)
        return;
    nghttp2_session_set_stream_user_data(self->session, exchange->stream_id, NULL);
    if (exchange->response_done && exchange->request_state == WEFT_REQUEST_SENT)
        return;
    if (nghttp2_submit_rst_stream(self->session, NGHTTP2_FLAG_NONE, exchange->stream_id,
                                  NGHTTP2_CANCEL) != 0)
        codec->retired = true; /* The stream stays open, so the connection must go. */
    weft_codec_has_output(codec, true);
}

static void resume(weft_codec *codec, weft_exchange *exchange)
{
    if (!exchange->upload_deferred)
        return;
    exchange->upload_deferred = false;
    if (nghttp2_session_resume_data(http2_of(codec)->session, exchange->stream_id) ==
        NGHTTP2_ERR_NOMEM)
        http2_of(codec)->out_of_memory = true;
}

void weft_http2_widen(weft_http2 *self, weft_exchange *exchange)
{
    _Atomic size_t *granted = &exchange->pipe.loop->window_bytes;
    if (exchange->extra_window >= WIDEST_WINDOW / 4 || exchange->response_done)
        return;
    /* Half of what is left, so that later streams get something too. */
    size_t extra =
        WEFT_MIN((WINDOW_BUDGET - *granted) / 2, WIDEST_WINDOW - NGHTTP2_INITIAL_WINDOW_SIZE);
    if (exchange->length >= 0) {
        uint64_t expected = (uint64_t)exchange->length - exchange->received;
        if (expected + weft_pipe_unread(&exchange->pipe) <= NGHTTP2_INITIAL_WINDOW_SIZE / 2)
            return;
        extra = (size_t)WEFT_MIN(extra, expected);
    }
    if (extra <= 2 * exchange->extra_window + NGHTTP2_INITIAL_WINDOW_SIZE / 2)
        return;
    if (nghttp2_session_set_local_window_size(self->session, NGHTTP2_FLAG_NONE, exchange->stream_id,
                                              (int32_t)(NGHTTP2_INITIAL_WINDOW_SIZE + extra)) != 0)
        self->out_of_memory = true;
    *granted += extra - exchange->extra_window;
    exchange->extra_window = extra;
}

/* Credit that waits for a step is lost to each round trip. Near by, a step costs more. */
static size_t credit_step(const weft_exchange *exchange)
{
    const weft_attempt *attempt = exchange->scope->trace->attempt;
    bool far = attempt->response_start - attempt->request_start > FAR_ROUND_TRIP;
    return NGHTTP2_INITIAL_WINDOW_SIZE / 4 + exchange->extra_window / (far ? 256 : 32);
}

/*
 * nghttp2's own accounting waits for half a window, which halves the rate over a long distance.
 * What it has received and the pipe no longer holds includes any padding.
 */
static void return_credit(weft_http2 *self, const weft_exchange *exchange)
{
    int64_t taken =
        nghttp2_session_get_stream_effective_recv_data_length(self->session, exchange->stream_id) -
        (int64_t)weft_pipe_unread(&exchange->pipe);
    if (taken >= (int64_t)credit_step(exchange) &&
        nghttp2_submit_window_update(self->session, NGHTTP2_FLAG_NONE, exchange->stream_id,
                                     (int32_t)taken) != 0)
        self->out_of_memory = true;
}

static bool rest_fits_window(const weft_http2 *self, const weft_exchange *exchange)
{
    return exchange->length >= 0 &&
           exchange->length - (int64_t)exchange->received <=
               nghttp2_session_get_stream_local_window_size(self->session, exchange->stream_id);
}

static void credit(weft_codec *codec, weft_exchange *exchange, size_t count)
{
    weft_http2 *self = http2_of(codec);
    if (exchange->response_done || rest_fits_window(self, exchange))
        return;
    size_t queued = nghttp2_session_get_outbound_queue_size(self->session);
    weft_http2_widen(self, exchange);
    if (count > 0 && !rest_fits_window(self, exchange))
        return_credit(self, exchange);
    if (self->out_of_memory || nghttp2_session_get_outbound_queue_size(self->session) > queued)
        weft_codec_has_output(codec, codec->exchange_count == 1);
}

static weft_error *session_error(weft_http2 *self, ssize_t code)
{
    /* nghttp2 takes some failed allocations for faults of the server. */
    if (code == NGHTTP2_ERR_NOMEM || self->out_of_memory || self->recycler.failed)
        return weft_error_nomem();
    if (self->violation)
        return weft_error_retain(self->violation);
    return weft_error_format(WEFT_ERR_PROTOCOL, "the server broke HTTP/2: %s",
                             nghttp2_strerror((int)code));
}

static weft_error *receive(weft_codec *codec, weft_slice bytes)
{
    weft_http2 *self = http2_of(codec);
    ssize_t result =
        nghttp2_session_mem_recv(self->session, (const uint8_t *)bytes.data, bytes.length);
    if (result < 0)
        return session_error(self, result);
    /* A protocol error shows only as the GOAWAY that is sent for it. */
    if (nghttp2_session_want_write(self->session))
        weft_codec_has_output(codec, true);
    return NULL;
}

static void receive_end(weft_codec *codec)
{
    (void)codec; /* Only END_STREAM ends a response. */
}

/* Requests are submitted one at a time as there is room, so one that has not left is known not to
 * have. */
static ssize_t fill(weft_http2 *self)
{
    while (weft_buffer_length(self->out) < self->out_limit) {
        const uint8_t *bytes;
        ssize_t length = nghttp2_session_mem_send(self->session, &bytes);
        if (length < 0)
            return length;
        if (length > 0) {
            weft_buffer_append(self->out, (weft_slice){(const char *)bytes, (size_t)length});
            continue;
        }
        weft_link *next = weft_list_pop(&self->unsent);
        if (!next)
            break;
        weft_http2_submit(self, WEFT_OWNER(next, weft_exchange, unsent));
    }
    return 0;
}

static weft_error *send_frames(weft_codec *codec, weft_buffer *out, size_t limit)
{
    weft_http2 *self = http2_of(codec);
    self->out = out;
    self->out_limit = limit;
    ssize_t result = fill(self);
    self->out_of_memory |= out->failed || self->recycler.failed;
    return result < 0 || self->out_of_memory || self->violation ? session_error(self, result)
                                                                : NULL;
}

static void ping(weft_codec *codec)
{
    codec->awaiting_pong =
        nghttp2_submit_ping(http2_of(codec)->session, NGHTTP2_FLAG_NONE, NULL) == 0;
    weft_codec_has_output(codec, true);
}

static void say_goodbye(weft_codec *codec, weft_buffer *out)
{
    if (nghttp2_session_terminate_session(http2_of(codec)->session, NGHTTP2_NO_ERROR) == 0)
        weft_error_release(send_frames(codec, out, WEFT_KIB));
}

static void destroy(weft_codec *codec)
{
    weft_http2 *self = http2_of(codec);
    nghttp2_session_del(self->session);
    weft_recycler_empty(&self->recycler);
    weft_error_release(self->violation);
    weft_error_release(codec->farewell);
    free(self);
}

static bool open_session(weft_http2 *self, uint32_t assumed_capacity)
{
    nghttp2_session_callbacks *callbacks = NULL;
    nghttp2_option *option = NULL;
    nghttp2_session *session = NULL;
    if (nghttp2_session_callbacks_new(&callbacks) == 0 && nghttp2_option_new(&option) == 0) {
        weft_http2_set_inbound_callbacks(callbacks);
        weft_http2_set_outbound_callbacks(callbacks);
        nghttp2_option_set_no_auto_window_update(option, 1);
        nghttp2_option_set_peer_max_concurrent_streams(option, assumed_capacity);
        nghttp2_option_set_max_send_header_block_length(option, MAX_REQUEST_HEADERS);
        nghttp2_option_set_no_rfc9113_leading_and_trailing_ws_validation(option, 1);
#ifdef HAVE_NGHTTP2_OPTION_SET_MAX_CONTINUATIONS
        nghttp2_option_set_max_continuations(option, WEFT_HTTP2_MAX_CONTINUATIONS + 1);
#endif
        nghttp2_mem allocator = weft_recycler_allocator(&self->recycler);
        if (nghttp2_session_client_new3(&session, callbacks, self, option, &allocator) == 0)
            self->session = session;
    }
    nghttp2_session_callbacks_del(callbacks);
    nghttp2_option_del(option);
    return self->session != NULL;
}

weft_codec *weft_http2_new(uint32_t assumed_capacity)
{
    static const weft_codec_ops ops = {attach,      detach,      resume, credit,      receive,
                                       receive_end, send_frames, ping,   say_goodbye, destroy};
    static const nghttp2_settings_entry settings[] = {
        {NGHTTP2_SETTINGS_ENABLE_PUSH, 0},
        {NGHTTP2_SETTINGS_MAX_HEADER_LIST_SIZE, WEFT_HEADER_LIMIT},
        {NGHTTP2_SETTINGS_NO_RFC7540_PRIORITIES, 1}, /* Spares nghttp2 the upkeep of a tree. */
    };
    weft_http2 *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    weft_codec_init(&self->codec, &ops, assumed_capacity);
    weft_list_init(&self->unsent);
    if (open_session(self, assumed_capacity) &&
        nghttp2_submit_settings(self->session, NGHTTP2_FLAG_NONE, settings, WEFT_COUNT(settings)) ==
            0 &&
        nghttp2_session_set_local_window_size(self->session, NGHTTP2_FLAG_NONE, 0,
                                              CONNECTION_WINDOW) == 0)
        return &self->codec;
    destroy(&self->codec);
    return NULL;
}
