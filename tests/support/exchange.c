#include "support/server_internal.h"

static const size_t MAX_RECORDED_BODY = 32 * WEFT_MIB;

weft_slice recorded_header(const test_request *request, const char *name)
{
    return find_field(request->headers, name);
}

static test_reply take_reply(test_server *s, const char *target)
{
    for (size_t i = 0; i < s->replies.count; i++) {
        const test_reply *r = s->replies.items[i];
        if (r && (!r->target || strcmp(r->target, target) == 0)) {
            if (!r->always)
                s->replies.items[i] = NULL;
            return *r;
        }
    }
    return s->options.otherwise;
}

test_exchange *exchange_new(test_wire *w, const test_codec *codec, test_request head)
{
    test_server *s = w->server;
    test_exchange *ex = malloc(sizeof *ex);
    REQUIRE(ex);
    head.connection = w->index;
    head.sequence = w->requests++;
    head.server_name = w->server_name;
    head.client_name = w->client_name;
    head.resumed = w->tls && SSL_session_reused(w->tls);
    head.body = WEFT_TEXT("");
    head.trailers = "";
    *ex = (test_exchange){.codec = codec,
                          .wire = w,
                          .request = head,
                          .reset_code = -1,
                          .changed = PTHREAD_COND_INITIALIZER};
    pthread_mutex_lock(&s->mutex);
    ex->request.index = s->exchanges.count;
    ex->reply = take_reply(s, head.target);
    roster_add(&s->exchanges, ex);
    s->counters[SERVER_REQUESTS]++;
    pthread_mutex_unlock(&s->mutex);
    return ex;
}

void exchange_free(test_exchange *ex)
{
    pthread_cond_destroy(&ex->changed);
    weft_buffer_free(&ex->body);
    weft_buffer_free(&ex->piece);
    weft_buffer_free(&ex->arrived);
    free(ex);
}

const test_request *exchange_request(const test_exchange *ex)
{
    return &ex->request;
}

weft_slice exchange_read(test_exchange *ex, size_t max)
{
    if (ex->settled)
        return WEFT_ABSENT;
    weft_slice piece = ex->codec->read(ex, max);
    if (ex->request.body_length < MAX_RECORDED_BODY) {
        REQUIRE(weft_buffer_append(&ex->body, piece));
        ex->request.body = weft_buffer_text(&ex->body);
    }
    ex->request.body_length += piece.length;
    ex->wire->server->counters[SERVER_BODY_BYTES] += piece.length;
    ex->settled = piece.length == 0;
    return piece;
}

bool exchange_read_all(test_exchange *ex)
{
    while (exchange_read(ex, SIZE_MAX).length > 0)
        continue;
    return ex->request.complete;
}

bool exchange_head(test_exchange *ex, int status, const char *headers)
{
    ex->responding = status >= 200;
    return ex->codec->head(ex, status, headers, false);
}

bool exchange_write(test_exchange *ex, weft_slice bytes)
{
    return bytes.length == 0 || ex->codec->write(ex, bytes);
}

bool exchange_end(test_exchange *ex, const char *trailers)
{
    ex->responding = false;
    return ex->codec->end(ex, trailers);
}

bool exchange_raw(test_exchange *ex, weft_slice bytes)
{
    return ex->codec->raw(ex, bytes);
}

bool exchange_frame(test_exchange *ex, test_frame f)
{
    if (f.type == NGHTTP2_RST_STREAM && f.stream == ex->request.stream)
        ex->faulted = true;
    return exchange_raw(ex, frame_bytes(f));
}

bool exchange_await_gate(test_exchange *ex, unsigned gate)
{
    return gate == 0 || ex->codec->await_gate(ex, gate);
}

test_wire *exchange_take_wire(test_exchange *ex)
{
    REQUIRE(ex->request.stream == 0);
    ex->faulted = true;
    return ex->wire;
}

void exchange_fault(test_exchange *ex, test_fault f)
{
    uint32_t stream = ex->request.stream;
    if (f == FAULT_NONE)
        return;
    ex->faulted = true;
    if (f == FAULT_STALL)
        exchange_await_gate(ex, GATE_NEVER);
    else if (f < FAULT_STALL)
        wire_end(ex->wire, f);
    else if (stream == 0)
        wire_end(ex->wire, FAULT_CLOSE);
    else if (f == FAULT_GOAWAY)
        exchange_frame(ex, frame_goaway(stream > 1 ? stream - 2 : 0, NGHTTP2_NO_ERROR, NULL));
    else
        exchange_frame(ex, frame_rst_stream(stream, f == FAULT_REFUSE ? NGHTTP2_REFUSED_STREAM
                                                                      : NGHTTP2_INTERNAL_ERROR));
}

static void respond(test_exchange *ex, const test_reply *r, weft_slice body)
{
    int status = r->status ? r->status : 200;
    const char *headers = r->headers ? r->headers : "";
    bool bodiless = status == 204 || status == 304;
    if (!bodiless && !r->chunked && !r->trailers && !find_field(headers, "Content-Length").data &&
        !find_field(headers, "Transfer-Encoding").data)
        headers = scratch_printf("Content-Length: %zu\n%s", body.length, headers);
    if (bodiless || strcmp(ex->request.method, "HEAD") == 0 ||
        (body.length == 0 && !r->chunked && !r->trailers && !r->body_gate && !r->midway)) {
        ex->codec->head(ex, status, headers, true);
        return;
    }
    exchange_head(ex, status, headers);
    if (r->body_gate || r->midway) {
        exchange_write(ex, weft_slice_take(&body, body.length / 2));
        ex->faulted |= !exchange_await_gate(ex, r->body_gate);
        exchange_fault(ex, r->midway);
    }
    if (!ex->faulted && exchange_write(ex, body))
        exchange_end(ex, r->trailers);
}

void exchange_reply(test_exchange *ex, test_reply r)
{
    if (!exchange_await_gate(ex, r.gate)) {
        ex->faulted = true;
        return;
    }
    if (r.bytewise)
        ex->wire->bytewise = true;
    const char *text = r.raw ? r.raw : r.body;
    weft_slice content = r.body_length ? (weft_slice){text, r.body_length} : weft_str(text);
    if (r.instead)
        exchange_fault(ex, r.instead);
    else if (r.handler)
        r.handler(ex, r.user);
    else if (r.raw)
        exchange_raw(ex, content);
    else
        respond(ex, &r, content);
    if (ex->responding && !ex->faulted)
        exchange_end(ex, NULL);
    exchange_fault(ex, r.after);
}

void exchange_run(test_exchange *ex)
{
    if (!ex->reply.early &&
        weft_slice_equal_nocase(recorded_header(&ex->request, "Expect"), WEFT_TEXT("100-continue")))
        exchange_head(ex, 100, NULL);
    if (ex->reply.early || exchange_read_all(ex))
        exchange_reply(ex, ex->reply);
    ex->wire->server->counters[SERVER_FINISHED]++;
    if (!ex->faulted)
        exchange_read_all(ex);
    ex->settled = true;
}
