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

test_exchange *exchange_new(test_wire *w, const test_codec *protocol, test_request head)
{
    test_server *s = w->server;
    test_exchange *x = malloc(sizeof *x);
    REQUIRE(x);
    head.connection = w->index;
    head.sequence = w->requests++;
    head.server_name = w->server_name;
    head.client_name = w->client_name;
    head.resumed = w->tls && SSL_session_reused(w->tls);
    head.body = WEFT_TEXT("");
    head.trailers = "";
    *x = (test_exchange){.codec = protocol,
                         .wire = w,
                         .request = head,
                         .reset_code = -1,
                         .changed = PTHREAD_COND_INITIALIZER};
    pthread_mutex_lock(&s->mutex);
    x->request.index = s->exchanges.count;
    x->reply = take_reply(s, head.target);
    roster_add(&s->exchanges, x);
    s->counters[SERVER_REQUESTS]++;
    pthread_mutex_unlock(&s->mutex);
    return x;
}

void exchange_free(test_exchange *x)
{
    pthread_cond_destroy(&x->changed);
    weft_buffer_free(&x->body);
    weft_buffer_free(&x->piece);
    weft_buffer_free(&x->arrived);
    free(x);
}

const test_request *exchange_request(const test_exchange *x)
{
    return &x->request;
}

weft_slice exchange_read(test_exchange *x, size_t max)
{
    if (x->settled)
        return WEFT_ABSENT;
    weft_slice piece = x->codec->read(x, max);
    if (x->request.body_length < MAX_RECORDED_BODY) {
        REQUIRE(weft_buffer_append(&x->body, piece));
        x->request.body = weft_buffer_text(&x->body);
    }
    x->request.body_length += piece.length;
    x->wire->server->counters[SERVER_BODY_BYTES] += piece.length;
    x->settled = piece.length == 0;
    return piece;
}

bool exchange_read_all(test_exchange *x)
{
    while (exchange_read(x, SIZE_MAX).length > 0)
        continue;
    return x->request.complete;
}

bool exchange_head(test_exchange *x, int status, const char *headers)
{
    x->responding = status >= 200;
    return x->codec->head(x, status, headers, false);
}

bool exchange_write(test_exchange *x, weft_slice bytes)
{
    return bytes.length == 0 || x->codec->write(x, bytes);
}

bool exchange_end(test_exchange *x, const char *trailers)
{
    x->responding = false;
    return x->codec->end(x, trailers);
}

bool exchange_raw(test_exchange *x, weft_slice bytes)
{
    return x->codec->raw(x, bytes);
}

bool exchange_frame(test_exchange *x, test_frame f)
{
    if (f.type == NGHTTP2_RST_STREAM && f.stream == x->request.stream)
        x->faulted = true;
    return exchange_raw(x, frame_bytes(f));
}

bool exchange_await_gate(test_exchange *x, unsigned gate)
{
    return gate == 0 || x->codec->await_gate(x, gate);
}

test_wire *exchange_take_wire(test_exchange *x)
{
    REQUIRE(x->request.stream == 0);
    x->faulted = true;
    return x->wire;
}

void exchange_fault(test_exchange *x, test_fault f)
{
    uint32_t stream = x->request.stream;
    if (f == FAULT_NONE)
        return;
    x->faulted = true;
    if (f == FAULT_STALL)
        exchange_await_gate(x, GATE_NEVER);
    else if (f < FAULT_STALL)
        wire_end(x->wire, f);
    else if (stream == 0)
        wire_end(x->wire, FAULT_CLOSE);
    else if (f == FAULT_GOAWAY)
        exchange_frame(x, frame_goaway(stream > 1 ? stream - 2 : 0, NGHTTP2_NO_ERROR, NULL));
    else
        exchange_frame(x, frame_rst_stream(stream, f == FAULT_REFUSE ? NGHTTP2_REFUSED_STREAM
                                                                     : NGHTTP2_INTERNAL_ERROR));
}

static void respond(test_exchange *x, const test_reply *r, weft_slice body)
{
    int status = r->status ? r->status : 200;
    const char *headers = r->headers ? r->headers : "";
    bool bodiless = status == 204 || status == 304;
    if (!bodiless && !r->chunked && !r->trailers && !find_field(headers, "Content-Length").data &&
        !find_field(headers, "Transfer-Encoding").data)
        headers = scratch_printf("Content-Length: %zu\n%s", body.length, headers);
    if (bodiless || strcmp(x->request.method, "HEAD") == 0 ||
        (body.length == 0 && !r->chunked && !r->trailers && !r->body_gate && !r->midway)) {
        x->codec->head(x, status, headers, true);
        return;
    }
    exchange_head(x, status, headers);
    if (r->body_gate || r->midway) {
        exchange_write(x, weft_slice_take(&body, body.length / 2));
        x->faulted |= !exchange_await_gate(x, r->body_gate);
        exchange_fault(x, r->midway);
    }
    if (!x->faulted && exchange_write(x, body))
        exchange_end(x, r->trailers);
}

void exchange_reply(test_exchange *x, test_reply r)
{
    if (!exchange_await_gate(x, r.gate)) {
        x->faulted = true;
        return;
    }
    if (r.bytewise)
        x->wire->bytewise = true;
    const char *text = r.raw ? r.raw : r.body;
    weft_slice content = r.body_length ? (weft_slice){text, r.body_length} : weft_str(text);
    if (r.instead)
        exchange_fault(x, r.instead);
    else if (r.handler)
        r.handler(x, r.user);
    else if (r.raw)
        exchange_raw(x, content);
    else
        respond(x, &r, content);
    if (x->responding && !x->faulted)
        exchange_end(x, NULL);
    exchange_fault(x, r.after);
}

void exchange_run(test_exchange *x)
{
    if (!x->reply.early &&
        weft_slice_equal_nocase(recorded_header(&x->request, "Expect"), WEFT_TEXT("100-continue")))
        exchange_head(x, 100, NULL);
    if (x->reply.early || exchange_read_all(x))
        exchange_reply(x, x->reply);
    x->wire->server->counters[SERVER_FINISHED]++;
    if (!x->faulted)
        exchange_read_all(x);
    x->settled = true;
}
