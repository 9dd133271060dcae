/* Frames from the server. */
#include "http2/session.h"

/* What RFC 9113 section 6.5.2 adds to the size of each field. */
enum {
    FIELD_OVERHEAD = 32
};

static weft_slice slice_of(const uint8_t *bytes, size_t length)
{
    return (weft_slice){(const char *)bytes, length};
}

static weft_error *refusal(weft_error *error)
{
    return weft_error_with_delivery(error, WEFT_DELIVERY_REFUSED);
}

void weft_http2_refuse(weft_http2 *self, weft_exchange *exchange)
{
    weft_error *farewell = self->codec.farewell;
    self->codec.retired = true;
    weft_exchange_fail(
        exchange, refusal(farewell ? weft_error_retain(farewell)
                                   : weft_error_format(WEFT_ERR_CONNECTION_LOST,
                                                       "the connection takes no more streams")));
}

static int on_frame_begun(nghttp2_session *session, const nghttp2_frame_hd *header, void *context)
{
    (void)session;
    weft_http2 *self = context;
    /*
     * weft turns push off ahead of its first request. Until the server acknowledges that, nghttp2
     * would queue a reset for each promise, without limit.
     */
    if (header->type == NGHTTP2_PUSH_PROMISE) {
        weft_error_keep_first(
            &self->violation,
            weft_error_format(WEFT_ERR_PROTOCOL,
                              "the server broke HTTP/2: it pushed a stream unasked"));
        return NGHTTP2_ERR_CALLBACK_FAILURE;
    }
    self->continuations = header->type == NGHTTP2_CONTINUATION ? self->continuations + 1 : 0;
    if (self->continuations <= WEFT_HTTP2_MAX_CONTINUATIONS)
        return 0;
    weft_error_keep_first(&self->violation,
                          weft_error_format(WEFT_ERR_LIMIT,
                                            "the response's headers come in more than %d frames",
                                            WEFT_HTTP2_MAX_CONTINUATIONS));
    return NGHTTP2_ERR_CALLBACK_FAILURE;
}

static int on_fields_begun(nghttp2_session *session, const nghttp2_frame *frame, void *context)
{
    (void)session;
    weft_http2 *self = context;
    self->status = 0;
    self->reading =
        frame->hd.type == NGHTTP2_HEADERS ? weft_http2_exchange(self, frame->hd.stream_id) : NULL;
    if (self->reading)
        self->fields = weft_exchange_incoming_fields(self->reading);
    return 0;
}

static int on_field(nghttp2_session *session, const nghttp2_frame *frame, const uint8_t *name,
                    size_t name_length, const uint8_t *value, size_t value_length, uint8_t flags,
                    void *context)
{
    (void)session, (void)frame, (void)flags;
    weft_http2 *self = context;
    weft_exchange *exchange = self->reading;
    if (!exchange)
        return 0;
    size_t size = name_length + value_length + FIELD_OVERHEAD;
    if (size > exchange->header_budget) {
        weft_exchange_fail(exchange,
                           weft_error_format(WEFT_ERR_LIMIT,
                                             "the response's headers are larger than %zu bytes",
                                             WEFT_HEADER_LIMIT));
        return 0;
    }
    exchange->header_budget -= size;
    /* nghttp2 lets no pseudo-header through but :status, and that only as three digits. */
    if (name[0] == ':')
        self->status = (value[0] - '0') * 100 + (value[1] - '0') * 10 + (value[2] - '0');
    else if (!weft_fields_add_lower_case(self->fields, slice_of(name, name_length),
                                         weft_slice_trim(slice_of(value, value_length))))
        weft_exchange_fail(exchange, weft_error_nomem());
    return 0;
}

/* Releases of nghttp2 differ in what they do with these, unless told. */
static int on_invalid_field(nghttp2_session *session, const nghttp2_frame *frame,
                            const uint8_t *name, size_t name_length, const uint8_t *value,
                            size_t value_length, uint8_t flags, void *context)
{
    (void)session, (void)frame, (void)value, (void)value_length, (void)flags;
    weft_http2 *self = context;
    if (self->reading)
        weft_exchange_fail(self->reading,
                           weft_error_format(WEFT_ERR_PROTOCOL,
                                             "the response's header \"%.*s\" is malformed",
                                             WEFT_SHOW(slice_of(name, name_length))));
    return 0;
}

static int on_invalid_frame(nghttp2_session *session, const nghttp2_frame *frame, int code,
                            void *context)
{
    (void)session;
    weft_exchange *exchange = weft_http2_exchange(context, frame->hd.stream_id);
    if (exchange)
        weft_exchange_fail(exchange,
                           weft_error_format(WEFT_ERR_PROTOCOL,
                                             "the server's HTTP/2 response is malformed: %s",
                                             nghttp2_strerror(code)));
    return 0;
}

static void on_head(weft_http2 *self, weft_exchange *exchange)
{
    if (self->status < 100) {
        weft_exchange_fail(exchange, weft_error_format(WEFT_ERR_PROTOCOL,
                                                       "the response's status %03d is below 100",
                                                       self->status));
        return;
    }
    int64_t length = 0;
    if (!weft_exchange_is_bodiless(exchange, self->status)) {
        /* nghttp2 has checked that there is one at most, and that it is a number. */
        uint64_t declared;
        weft_slice text = weft_fields_get(self->fields, WEFT_FIELD_CONTENT_LENGTH);
        length =
            weft_slice_to_decimal(text, INT64_MAX, &declared) == WEFT_OK ? (int64_t)declared : -1;
    }
    weft_exchange_on_head(exchange, WEFT_HTTP_2, self->status, WEFT_ABSENT, length);
}

static void on_goaway(weft_http2 *self, const nghttp2_goaway *goaway)
{
    weft_slice debug = slice_of(goaway->opaque_data, goaway->opaque_data_len);
    weft_error *farewell = weft_error_format(
        WEFT_ERR_CONNECTION_LOST, "the server closed the connection with GOAWAY (%s%s%.*s)",
        nghttp2_http2_strerror(goaway->error_code), debug.length > 0 ? ": " : "", WEFT_SHOW(debug));
    if (goaway->last_stream_id > 0 &&
        (uint32_t)goaway->last_stream_id < nghttp2_session_get_next_stream_id(self->session))
        farewell = weft_error_with_crowded_out(farewell);
    weft_error_release(self->codec.farewell);
    self->codec.farewell = weft_error_with_cause(farewell, WEFT_CAUSE_HTTP2, goaway->error_code);
    self->codec.retired = true;
    weft_codec_changed(&self->codec);
    WEFT_EACH_SAFE (link, &self->codec.exchanges) {
        weft_exchange *exchange = WEFT_OWNER(link, weft_exchange, link);
        if (exchange->request_state != WEFT_REQUEST_UNSENT &&
            exchange->stream_id <= goaway->last_stream_id)
            continue;
        /* nghttp2 closes these streams itself, so they need no reset. */
        if (exchange->stream_id != 0)
            nghttp2_session_set_stream_user_data(self->session, exchange->stream_id, NULL);
        exchange->stream_closed = true;
        weft_http2_refuse(self, exchange);
    }
}

static void on_connection_frame(weft_http2 *self, const nghttp2_frame *frame)
{
    bool acknowledgement = frame->hd.flags & NGHTTP2_FLAG_ACK;
    if (frame->hd.type == NGHTTP2_GOAWAY) {
        on_goaway(self, &frame->goaway);
    } else if (frame->hd.type == NGHTTP2_SETTINGS && !acknowledgement) {
        self->codec.capacity = nghttp2_session_get_remote_settings(
            self->session, NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS);
        weft_codec_changed(&self->codec);
    } else if (frame->hd.type == NGHTTP2_PING && acknowledgement) {
        self->codec.awaiting_pong = false;
        weft_codec_changed(&self->codec);
    }
}

static int on_frame(nghttp2_session *session, const nghttp2_frame *frame, void *context)
{
    (void)session;
    weft_http2 *self = context;
    if (frame->hd.stream_id == 0) {
        on_connection_frame(self, frame);
        return 0;
    }
    bool ends = frame->hd.flags & NGHTTP2_FLAG_END_STREAM;
    weft_exchange *exchange = NULL;
    if (frame->hd.type == NGHTTP2_HEADERS)
        exchange = self->reading;
    else if (frame->hd.type == NGHTTP2_DATA && ends)
        exchange = weft_http2_exchange(self, frame->hd.stream_id);
    if (exchange && !exchange->has_head)
        on_head(self, exchange);
    if (exchange && ends && exchange->codec)
        weft_exchange_on_response_end(exchange);
    return 0;
}

static int on_data(nghttp2_session *session, uint8_t flags, int32_t stream_id, const uint8_t *data,
                   size_t length, void *context)
{
    (void)flags;
    /* Credited on arrival, so that a stream whose reader stalls holds up no other. */
    if (nghttp2_session_consume_connection(session, length) != 0) {
        ((weft_http2 *)context)->out_of_memory = true;
        return NGHTTP2_ERR_CALLBACK_FAILURE;
    }
    weft_exchange *exchange = weft_http2_exchange(context, stream_id);
    if (exchange)
        weft_exchange_on_data(exchange, slice_of(data, length));
    return 0;
}

/* A close before both messages have ended is a failure, even if the code is NO_ERROR. */
static int on_stream_closed(nghttp2_session *session, int32_t stream_id, uint32_t code,
                            void *context)
{
    (void)session;
    weft_exchange *exchange = weft_http2_exchange(context, stream_id);
    if (!exchange)
        return 0;
    exchange->stream_closed = true;
    if (exchange->response_done && exchange->request_state == WEFT_REQUEST_SENT)
        return 0; /* It ends once its last bytes have left. */
    weft_error *error =
        weft_error_format(WEFT_ERR_STREAM_RESET, "the HTTP/2 stream was closed with %s",
                          nghttp2_http2_strerror(code));
    error = weft_error_with_cause(error, WEFT_CAUSE_HTTP2, code);
    weft_exchange_fail(exchange, code == NGHTTP2_REFUSED_STREAM ? refusal(error) : error);
    return 0;
}

void weft_http2_set_inbound_callbacks(nghttp2_session_callbacks *callbacks)
{
    nghttp2_session_callbacks_set_on_begin_frame_callback(callbacks, on_frame_begun);
    nghttp2_session_callbacks_set_on_begin_headers_callback(callbacks, on_fields_begun);
    nghttp2_session_callbacks_set_on_header_callback(callbacks, on_field);
    nghttp2_session_callbacks_set_on_invalid_header_callback(callbacks, on_invalid_field);
    nghttp2_session_callbacks_set_on_invalid_frame_recv_callback(callbacks, on_invalid_frame);
    nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks, on_frame);
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, on_data);
    nghttp2_session_callbacks_set_on_stream_close_callback(callbacks, on_stream_closed);
}
