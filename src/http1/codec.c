#include "http1/codec.h"

#include "http/exchange.h"
#include "http1/parser/chunked.h"
#include "http1/parser/head.h"
#include "http1/writer.h"

#define READ_AHEAD (256 * WEFT_KIB)
#define DRAIN_LIMIT (64 * WEFT_KIB)

typedef enum reading {
    IDLE,
    HEAD,
    SIZED,
    CHUNKS,
    TRAILERS,
    UNTIL_CLOSE
} reading;

typedef struct http1 {
    weft_codec codec;
    weft_exchange *exchange; /* NULL while idle or draining. */
    reading reading;
    bool persistent;    /* The connection can carry another exchange after this one. */
    uint64_t remaining; /* Of a body with a length. */
    size_t drain_budget;
    weft_head_parser head;
    weft_chunked chunked;
} http1;

static http1 *http1_of(weft_codec *codec)
{
    return WEFT_OWNER(codec, http1, codec);
}

static void retire(http1 *self)
{
    self->reading = IDLE;
    self->codec.retired = true;
    self->codec.draining = false;
    weft_codec_changed(&self->codec);
}

static void attach(weft_codec *codec, weft_exchange *exchange)
{
    http1 *self = http1_of(codec);
    self->exchange = exchange;
    self->persistent = !weft_fields_has_token(&exchange->request->fields, WEFT_FIELD_CONNECTION,
                                              WEFT_TEXT("close"));
}

static void detach(weft_codec *codec, weft_exchange *exchange)
{
    http1 *self = http1_of(codec);
    self->exchange = NULL;
    codec->paused = false;
    if (exchange->request_state == WEFT_REQUEST_UNSENT)
        return;
    bool reusable = self->persistent && exchange->request_state == WEFT_REQUEST_SENT;
    if (reusable && exchange->response_done)
        return;
    /* What is left of an unwanted body is worth reading if it is short. After a failure it is not.
     */
    bool short_rest =
        self->reading == CHUNKS || (self->reading == SIZED && self->remaining <= DRAIN_LIMIT);
    if (reusable && short_rest && exchange->abandoned) {
        codec->draining = true;
        self->drain_budget = DRAIN_LIMIT;
    } else {
        retire(self);
    }
}

WEFT_HOT static void resume(weft_codec *codec, weft_exchange *exchange)
{
    (void)codec, (void)exchange; /* Each send asks the one exchange anyway. */
}

WEFT_HOT static void credit(weft_codec *codec, weft_exchange *exchange, size_t count)
{
    (void)count;
    if (WEFT_UNLIKELY(codec->paused && weft_pipe_unread(&exchange->pipe) < READ_AHEAD)) {
        codec->paused = false;
        weft_codec_changed(codec);
    }
}

WEFT_OUT_OF_LINE void send_body(http1 *self, weft_buffer *out, size_t limit)
{
    weft_exchange *exchange = self->exchange;
    bool chunked = weft_http1_is_chunked(exchange->request);
    weft_status status = WEFT_OK;
    while (status == WEFT_OK && weft_buffer_length(out) < limit && !out->failed) {
        weft_slice piece;
        status = weft_exchange_next_piece(exchange, &piece);
        if (status != WEFT_OK)
            break;
        piece = weft_slice_take(&piece, limit - weft_buffer_length(out));
        if (chunked)
            weft_http1_write_chunk(out, piece);
        else
            weft_buffer_append(out, piece);
        if (weft_exchange_on_piece_sent(exchange, piece.length))
            status = WEFT_END;
    }
    if (status != WEFT_END)
        return;
    if (chunked) {
        size_t count;
        const weft_header *trailers = weft_upload_trailers(&exchange->upload, &count);
        weft_http1_write_last_chunk(out, trailers, count);
    }
    weft_exchange_on_request_sent(exchange);
}

WEFT_HOT static weft_exchange *unframed(weft_codec *codec)
{
    weft_exchange *exchange = http1_of(codec)->exchange;
    bool sending = exchange && exchange->request_state == WEFT_REQUEST_SENDING;
    return sending && !weft_http1_is_chunked(exchange->request) ? exchange : NULL;
}

WEFT_HOT static weft_error *send_request(weft_codec *codec, weft_buffer *out, size_t limit)
{
    http1 *self = http1_of(codec);
    weft_exchange *exchange = self->exchange;
    if (WEFT_UNLIKELY(!exchange))
        return NULL;
    if (WEFT_UNLIKELY(exchange->request_state == WEFT_REQUEST_UNSENT)) {
        weft_http1_write_head(out, exchange->request, exchange->route);
        if (out->failed)
            return weft_error_nomem();
        self->reading = HEAD;
        weft_exchange_on_head_sent(exchange);
    }
    /* Once the server has answered, a body that waits for its writer has nothing to report. */
    bool idle = exchange->has_head && weft_upload_awaits_producer(&exchange->upload);
    if (WEFT_UNLIKELY(!idle) && exchange->request_state == WEFT_REQUEST_SENDING)
        send_body(self, out, limit);
    return out->failed ? weft_error_nomem() : NULL;
}

/* The server's own idle timeout, less a margin for the race with it. 0 if it names none. */
static int64_t keep_alive_of(const weft_fields *fields)
{
    weft_fields_cursor cursor = {0};
    for (weft_slice item, name;
         weft_fields_next_item(fields, WEFT_FIELD_KEEP_ALIVE, &cursor, &item);) {
        uint64_t seconds;
        if (weft_slice_cut(&item, '=', &name) &&
            weft_slice_equal_nocase(weft_slice_trim(name), WEFT_TEXT("timeout")) &&
            weft_slice_to_decimal(weft_slice_trim(item), UINT32_MAX, &seconds) == WEFT_OK &&
            seconds > 0)
            return (int64_t)seconds * WEFT_SECOND - (seconds > 1 ? WEFT_SECOND : WEFT_SECOND / 2);
    }
    return 0;
}

/* weft offers no transfer coding but chunked, and would pass any other off as the content. */
static weft_error *read_transfer_codings(const weft_fields *fields, bool *chunked)
{
    weft_fields_cursor cursor = {0};
    *chunked = false;
    for (weft_slice item;
         weft_fields_next_item(fields, WEFT_FIELD_TRANSFER_ENCODING, &cursor, &item);) {
        if (weft_slice_equal_nocase(item, WEFT_TEXT("chunked")))
            *chunked = true;
        else if (!weft_slice_equal_nocase(item, WEFT_TEXT("identity")))
            return weft_error_format(
                WEFT_ERR_PROTOCOL,
                "the response has the transfer coding \"%.*s\", which was not offered",
                WEFT_SHOW(item));
    }
    return NULL;
}

/* RFC 9112 section 6.3. */
static weft_error *choose_framing(http1 *self, const weft_status_line *line,
                                  const weft_fields *fields, int64_t *length)
{
    bool chunked;
    *length = -1;
    self->reading = UNTIL_CLOSE;
    if (line->status == 101)
        return NULL;
    if (weft_exchange_is_bodiless(self->exchange, line->status)) {
        *length = 0;
    } else {
        weft_error *error = read_transfer_codings(fields, &chunked);
        if (error)
            return error;
        if (fields->present & WEFT_BIT(TRANSFER_ENCODING))
            self->persistent &=
                !(fields->present & WEFT_BIT(CONTENT_LENGTH)) && line->protocol != WEFT_HTTP_1_0;
        if (chunked) {
            self->chunked = (weft_chunked){0};
            self->reading = CHUNKS;
        } else if (weft_fields_content_length(fields, length) != WEFT_OK) {
            return weft_error_format(WEFT_ERR_PROTOCOL,
                                     "the response's Content-Length is not one number: \"%.*s\"",
                                     WEFT_SHOW(weft_fields_get(fields, WEFT_FIELD_CONTENT_LENGTH)));
        }
    }
    if (*length >= 0) {
        self->reading = SIZED;
        self->remaining = (uint64_t)*length;
    }
    return NULL;
}

static void end_response(http1 *self)
{
    self->reading = IDLE;
    if (self->exchange) {
        weft_exchange_on_response_end(self->exchange);
    } else {
        self->codec.draining = false;
        weft_codec_changed(&self->codec);
    }
}

/* Some servers follow a body with a line end, which may come only after the next request has left.
 */
static bool skip_stray_line_end(weft_exchange *exchange, weft_slice *in)
{
    if (!exchange->reused || exchange->started_head || exchange->header_budget == 0 ||
        (in->data[0] != '\r' && in->data[0] != '\n'))
        return false;
    exchange->header_budget--;
    weft_slice_take(in, 1);
    return true;
}

static weft_error *read_head(http1 *self, weft_slice *in)
{
    weft_exchange *exchange = self->exchange;
    if (skip_stray_line_end(exchange, in))
        return NULL;
    weft_fields *fields = weft_exchange_incoming_fields(exchange);
    weft_status_line line;
    weft_error *error = NULL;
    if (!fields || weft_head_parse(&self->head, in, &exchange->header_budget, &line, fields,
                                   &error) != WEFT_OK)
        return error;
    if (line.status < 200 && line.status != 101) {
        weft_exchange_on_head(exchange, line.protocol, line.status, line.reason, 0);
        return NULL;
    }
    int64_t length;
    if ((error = choose_framing(self, &line, fields, &length)))
        return error;
    bool closing =
        line.protocol == WEFT_HTTP_1_0
            ? !weft_fields_has_token(fields, WEFT_FIELD_CONNECTION, WEFT_TEXT("keep-alive"))
            : weft_fields_has_token(fields, WEFT_FIELD_CONNECTION, WEFT_TEXT("close"));
    self->persistent &= !closing && self->reading != UNTIL_CLOSE;
    self->codec.keep_alive = keep_alive_of(fields);
    weft_exchange_on_head(exchange, line.protocol, line.status, line.reason, length);
    if (self->exchange && closing && line.status >= 300)
        weft_exchange_stop_request(exchange); /* RFC 9112 section 9.5. */
    if (self->exchange && length == 0)
        end_response(self);
    return NULL;
}

WEFT_INLINE void take_data(http1 *self, weft_slice data)
{
    if (WEFT_LIKELY(self->exchange)) {
        weft_exchange_on_data(self->exchange, data);
        self->codec.paused =
            self->exchange && weft_pipe_unread(&self->exchange->pipe) >= READ_AHEAD;
    } else if (data.length > self->drain_budget) {
        retire(self);
    } else {
        self->drain_budget -= data.length;
    }
}

static void read_sized(http1 *self, weft_slice *in)
{
    weft_slice data = weft_slice_take(in, (size_t)WEFT_MIN(self->remaining, in->length));
    self->remaining -= data.length;
    take_data(self, data);
    if (self->remaining == 0 && self->reading == SIZED)
        end_response(self);
}

static weft_error *read_chunks(http1 *self, weft_slice *in)
{
    weft_slice data;
    weft_error *error = NULL;
    weft_status status = weft_chunked_step(&self->chunked, in, &data, &error);
    if (status == WEFT_OK)
        take_data(self, data);
    else if (status == WEFT_END)
        self->reading = TRAILERS;
    return error;
}

static weft_error *read_trailers(http1 *self, weft_slice *in)
{
    weft_exchange *exchange = self->exchange;
    weft_fields unwanted = {0};
    weft_fields *fields = exchange ? weft_exchange_incoming_fields(exchange) : &unwanted;
    size_t *budget = exchange ? &exchange->header_budget : &self->drain_budget;
    weft_error *error = NULL;
    if (fields && weft_head_parse(&self->head, in, budget, NULL, fields, &error) == WEFT_OK)
        end_response(self);
    weft_fields_free(&unwanted);
    return error;
}

static weft_error *step(http1 *self, weft_slice *in)
{
    switch (self->reading) {
    case HEAD:
        return read_head(self, in);
    case SIZED:
        read_sized(self, in);
        return NULL;
    case CHUNKS:
        return read_chunks(self, in);
    case TRAILERS:
        return read_trailers(self, in);
    case UNTIL_CLOSE:
        take_data(self, weft_slice_take(in, in->length));
        return NULL;
    case IDLE:
        break;
    }
    /* Such as the 408 with which a server closes an idle connection: it answers no request. */
    return weft_error_format(WEFT_ERR_CONNECTION_LOST,
                             "the server sent bytes that answer no request");
}

WEFT_HOT static char *room(weft_codec *codec, size_t *capacity)
{
    http1 *self = http1_of(codec);
    if (!self->exchange || (self->reading != SIZED && self->reading != UNTIL_CLOSE))
        return NULL;
    /* What follows the body must not lie in a buffer that its reader may free. */
    size_t most = self->reading == SIZED ? (size_t)WEFT_MIN(self->remaining, *capacity) : *capacity;
    char *place = weft_pipe_room(&self->exchange->pipe, &most);
    if (place)
        *capacity = most;
    return place;
}

WEFT_HOT static weft_error *receive(weft_codec *codec, weft_slice in)
{
    weft_error *error = NULL;
    while (in.length > 0 && !error)
        error = step(http1_of(codec), &in);
    return error;
}

static void receive_end(weft_codec *codec)
{
    if (http1_of(codec)->reading == UNTIL_CLOSE)
        end_response(http1_of(codec));
}

static void destroy(weft_codec *codec)
{
    weft_head_parser_free(&http1_of(codec)->head);
    free(http1_of(codec));
}

weft_codec *weft_http1_new(void)
{
    static const weft_codec_ops ops = {attach,       detach, resume, credit,  receive,  receive_end,
                                       send_request, NULL,   NULL,   destroy, unframed, room};
    http1 *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    weft_codec_init(&self->codec, &ops, 1);
    return &self->codec;
}
