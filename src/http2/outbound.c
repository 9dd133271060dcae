/* Requests, as frames. */
#include "http/wire.h"
#include "http2/session.h"

enum {
    FRAME_HEADER = 9,
    USUAL_FIELDS = 32,
    OWN_FIELDS = 5
};

/* For a name that is static and in lower case. nghttp2 copies the value. */
static nghttp2_nv field(weft_slice name, weft_slice value)
{
    return (nghttp2_nv){(uint8_t *)name.data, (uint8_t *)value.data, name.length, value.length,
                        NGHTTP2_NV_FLAG_NO_COPY_NAME};
}

static size_t add_fields(nghttp2_nv *to, const weft_header *headers, size_t count, uint64_t except)
{
    size_t added = 0;
    for (size_t i = 0; i < count; i++) {
        const weft_header *header = &headers[i];
        if (weft_header_in(header, except))
            continue;
        bool known = header->reserved != WEFT_FIELD_OTHER;
        nghttp2_nv *next = &to[added++];
        *next = field(known ? weft_field_name(header->reserved) : header->name, header->value);
        if (!known)
            next->flags = NGHTTP2_NV_FLAG_NONE; /* The copy is made in lower case. */
        if (header->flags & WEFT_HEADER_SENSITIVE)
            next->flags |= NGHTTP2_NV_FLAG_NO_INDEX;
    }
    return added;
}

static bool submit_trailers(weft_http2 *self, weft_exchange *exchange)
{
    size_t count;
    const weft_header *trailers = weft_upload_trailers(&exchange->upload, &count);
    if (count == 0)
        return false;
    nghttp2_nv *fields = malloc(count * sizeof *fields);
    self->out_of_memory |=
        !fields ||
        nghttp2_submit_trailer(self->session, exchange->stream_id, fields,
                               add_fields(fields, trailers, count, WEFT_TRANSPORT_FIELDS)) != 0;
    free(fields);
    return true;
}

/* Only measures the next frame: write_data() copies it, straight into the output. */
static ssize_t measure_data(nghttp2_session *session, int32_t stream_id, uint8_t *unused,
                            size_t room, uint32_t *flags, nghttp2_data_source *source,
                            void *context)
{
    (void)session, (void)unused, (void)source;
    weft_exchange *exchange = weft_http2_exchange(context, stream_id);
    weft_slice piece = WEFT_ABSENT;
    weft_status status = exchange ? weft_exchange_next_piece(exchange, &piece) : WEFT_AGAIN;
    if (status != WEFT_OK && status != WEFT_END) {
        if (exchange)
            exchange->upload_deferred = true;
        return NGHTTP2_ERR_DEFERRED;
    }
    *flags |= NGHTTP2_DATA_FLAG_NO_COPY;
    if (exchange->upload.last && piece.length <= room) {
        *flags |= NGHTTP2_DATA_FLAG_EOF;
        if (submit_trailers(context, exchange))
            *flags |= NGHTTP2_DATA_FLAG_NO_END_STREAM;
    }
    return (ssize_t)WEFT_MIN(piece.length, room);
}

static int write_data(nghttp2_session *session, nghttp2_frame *frame, const uint8_t *frame_header,
                      size_t length, nghttp2_data_source *source, void *context)
{
    (void)session, (void)source;
    weft_http2 *self = context;
    weft_exchange *exchange = weft_http2_exchange(self, frame->hd.stream_id);
    weft_buffer_append(self->out, (weft_slice){(const char *)frame_header, FRAME_HEADER});
    weft_buffer_append(self->out, (weft_slice){exchange->upload.piece.data, length});
    weft_exchange_on_piece_sent(exchange, length);
    if (self->out->failed)
        return NGHTTP2_ERR_CALLBACK_FAILURE;
    return weft_buffer_length(self->out) < self->out_limit ? 0 : NGHTTP2_ERR_PAUSE;
}

static size_t list_fields(nghttp2_nv *fields, const weft_request *request,
                          char digits[WEFT_DIGITS_SIZE])
{
    size_t count = 0;
    fields[count++] = field(WEFT_TEXT(":method"), request->method);
    fields[count++] =
        field(WEFT_TEXT(":scheme"), request->url->secure ? WEFT_TEXT("https") : WEFT_TEXT("http"));
    fields[count++] = field(WEFT_TEXT(":authority"), weft_wire_authority(request));
    fields[count++] = field(WEFT_TEXT(":path"), request->url->target);
    count += add_fields(fields + count, request->fields.items, request->fields.count,
                        WEFT_TRANSPORT_FIELDS);
    /* This takes the place of the TE that was left out (RFC 9113 section 8.2.2). */
    if (weft_fields_has_token(&request->fields, WEFT_FIELD_TE, WEFT_TEXT("trailers")))
        fields[count++] = field(WEFT_TEXT("te"), WEFT_TEXT("trailers"));
    weft_slice length = weft_wire_content_length(request, digits);
    if (length.data)
        fields[count++] = field(WEFT_TEXT("content-length"), length);
    return count;
}

void weft_http2_submit(weft_http2 *self, weft_exchange *exchange)
{
    static const nghttp2_data_provider body = {.read_callback = measure_data};
    if (!nghttp2_session_check_request_allowed(self->session)) {
        weft_http2_refuse(self, exchange);
        return;
    }
    nghttp2_nv usual[USUAL_FIELDS];
    char digits[WEFT_DIGITS_SIZE];
    size_t most = exchange->request->fields.count + OWN_FIELDS;
    nghttp2_nv *fields = most <= USUAL_FIELDS ? usual : malloc(most * sizeof *fields);
    int32_t id =
        !fields ? NGHTTP2_ERR_NOMEM
                : nghttp2_submit_request(self->session, NULL, fields,
                                         list_fields(fields, exchange->request, digits),
                                         weft_exchange_has_body(exchange) ? &body : NULL, exchange);
    if (fields != usual)
        free(fields);
    if (id > 0)
        exchange->stream_id = id;
    else
        weft_exchange_fail(exchange, weft_error_nomem());
}

/* weft detaches before its own resets, so this is nghttp2's, and its only word of bad DATA. */
static void on_reset_sent(weft_http2 *self, const nghttp2_rst_stream *reset)
{
    weft_exchange *exchange = weft_http2_exchange(self, reset->hd.stream_id);
    if (!exchange)
        return;
    exchange->stream_closed = true;
    weft_error *error = weft_error_format(
        WEFT_ERR_PROTOCOL, "the server's HTTP/2 data does not fit its headers or its window (%s)",
        nghttp2_http2_strerror(reset->error_code));
    weft_exchange_fail(exchange, weft_error_with_cause(error, WEFT_CAUSE_HTTP2, reset->error_code));
}

static int on_frame_sent(nghttp2_session *session, const nghttp2_frame *frame, void *context)
{
    (void)session;
    weft_http2 *self = context;
    if (frame->hd.type == NGHTTP2_GOAWAY && frame->goaway.error_code != NGHTTP2_NO_ERROR) {
        weft_slice reason = {(const char *)frame->goaway.opaque_data,
                             frame->goaway.opaque_data_len};
        weft_error *error =
            weft_error_format(WEFT_ERR_PROTOCOL, "the server broke HTTP/2 (%s) %.*s",
                              nghttp2_http2_strerror(frame->goaway.error_code), WEFT_SHOW(reason));
        weft_error_keep_first(&self->violation, weft_error_with_cause(error, WEFT_CAUSE_HTTP2,
                                                                      frame->goaway.error_code));
    }
    if (frame->hd.type == NGHTTP2_RST_STREAM)
        on_reset_sent(self, &frame->rst_stream);
    bool part_of_request = frame->hd.type == NGHTTP2_HEADERS || frame->hd.type == NGHTTP2_DATA;
    weft_exchange *exchange =
        part_of_request ? weft_http2_exchange(self, frame->hd.stream_id) : NULL;
    if (!exchange)
        return 0;
    if (exchange->request_state == WEFT_REQUEST_UNSENT) {
        weft_exchange_on_head_sent(exchange);
        if (self->codec.exchange_count == 1)
            weft_http2_widen(self, exchange);
    } else if (frame->hd.flags & NGHTTP2_FLAG_END_STREAM) {
        weft_exchange_on_request_sent(exchange);
    }
    return 0;
}

static int on_frame_not_sent(nghttp2_session *session, const nghttp2_frame *frame, int code,
                             void *context)
{
    (void)session;
    weft_http2 *self = context;
    if (frame->hd.type != NGHTTP2_HEADERS)
        return 0;
    /* nghttp2 may never have made the stream. The newest exchanges are the likeliest. */
    weft_list *exchanges = &self->codec.exchanges;
    for (weft_link *link = exchanges->ends.previous; link != &exchanges->ends;
         link = link->previous) {
        weft_exchange *exchange = WEFT_OWNER(link, weft_exchange, link);
        if (exchange->stream_id != frame->hd.stream_id)
            continue;
        if (exchange->request_state == WEFT_REQUEST_UNSENT) {
            nghttp2_session_set_stream_user_data(self->session, exchange->stream_id, NULL);
            exchange->stream_closed = true;
        }
        if (code == NGHTTP2_ERR_FRAME_SIZE_ERROR)
            weft_exchange_fail(
                exchange,
                weft_error_format(WEFT_ERR_LIMIT, "the request's headers are larger than 1 MiB"));
        else if (exchange->request_state == WEFT_REQUEST_UNSENT)
            weft_http2_refuse(self, exchange);
        break;
    }
    return 0;
}

void weft_http2_set_outbound_callbacks(nghttp2_session_callbacks *callbacks)
{
    nghttp2_session_callbacks_set_send_data_callback(callbacks, write_data);
    nghttp2_session_callbacks_set_on_frame_send_callback(callbacks, on_frame_sent);
    nghttp2_session_callbacks_set_on_frame_not_send_callback(callbacks, on_frame_not_sent);
}
