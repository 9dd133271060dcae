/* The scripted server's HTTP/2: the connection's thread reads frames, and each stream's replies. */
#include <arpa/inet.h>

#include "support/server_internal.h"

enum {
    FRAME_HEADER_SIZE = 9,
    MAX_FRAME_SIZE = 16384,
    CONNECTION_WINDOW = 1 << 24
};

typedef struct session {
    test_wire *wire;
    nghttp2_hd_inflater *inflater;
    test_roster streams; /* Those whose threads have not been joined. */
    weft_buffer block;
    bool block_ends_stream;
    int64_t initial_window;
} session;

static void lock(const test_wire *w)
{
    pthread_mutex_lock(&w->server->mutex);
}

/* Lets go of the lock, and tells whether the stream is still wanted. */
static bool leave(const test_exchange *x)
{
    bool wanted = !x->gone;
    pthread_mutex_unlock(&x->wire->server->mutex);
    return wanted;
}

static void await_change(test_exchange *x)
{
    pthread_cond_wait(&x->changed, &x->wire->server->mutex);
}

static void grant(test_wire *w, uint32_t stream, size_t count)
{
    uint32_t increment = htonl((uint32_t)count);
    if (count > 0)
        wire_queue_frame(w,
                         (test_frame){NGHTTP2_WINDOW_UPDATE, 0, stream, {(char *)&increment, 4}});
}

static bool send_block(test_exchange *x, const char *lines, bool last)
{
    test_frame f = frame_headers(x->request.stream, 0, lines);
    weft_slice rest = f.payload;
    f.flags = last ? NGHTTP2_FLAG_END_STREAM : 0;
    lock(x->wire);
    x->output_ended |= last;
    for (bool more = !x->gone; more; f = (test_frame){NGHTTP2_CONTINUATION, 0, f.stream}) {
        f.payload = weft_slice_take(&rest, MAX_FRAME_SIZE);
        more = rest.length > 0;
        f.flags |= more ? 0 : NGHTTP2_FLAG_END_HEADERS;
        wire_queue_frame(x->wire, f);
    }
    return leave(x);
}

static bool send_head(test_exchange *x, int status, const char *headers, bool last)
{
    return send_block(x, scratch_printf(":status: %d\n%s", status, headers ? headers : ""), last);
}

static bool send_data(test_exchange *x, weft_slice bytes)
{
    test_wire *w = x->wire;
    lock(w);
    while (bytes.length > 0 && !x->gone) {
        int64_t room = WEFT_MIN(x->send_window, w->send_window);
        if (room <= 0) {
            w->server->counters[SERVER_BLOCKED]++;
            await_change(x);
            continue;
        }
        weft_slice piece = weft_slice_take(&bytes, (size_t)WEFT_MIN(room, MAX_FRAME_SIZE));
        x->send_window -= (int64_t)piece.length;
        w->send_window -= (int64_t)piece.length;
        w->server->counters[SERVER_SENT_BYTES] += piece.length;
        wire_queue_frame(w, (test_frame){NGHTTP2_DATA, 0, x->request.stream, piece});
    }
    return leave(x);
}

static bool send_end(test_exchange *x, const char *trailers)
{
    if (trailers)
        return send_block(x, trailers, true);
    lock(x->wire);
    x->output_ended = true;
    if (!x->gone)
        wire_queue_frame(x->wire,
                         (test_frame){NGHTTP2_DATA, NGHTTP2_FLAG_END_STREAM, x->request.stream});
    return leave(x);
}

static weft_slice read_body(test_exchange *x, size_t max)
{
    lock(x->wire);
    while (weft_buffer_length(&x->arrived) == 0 && !x->input_ended && !x->gone)
        await_change(x);
    weft_slice all = weft_buffer_slice(&x->arrived);
    weft_slice piece = weft_slice_take(&all, max);
    weft_buffer_clear(&x->piece);
    REQUIRE(weft_buffer_append(&x->piece, piece));
    weft_buffer_consume(&x->arrived, piece.length);
    if (!x->input_ended && !x->gone)
        grant(x->wire, x->request.stream, piece.length);
    x->request.complete = piece.length == 0 && x->input_ended;
    if (x->arrived_trailers)
        x->request.trailers = x->arrived_trailers;
    leave(x);
    return weft_buffer_slice(&x->piece);
}

static bool send_raw(test_exchange *x, weft_slice bytes)
{
    lock(x->wire);
    x->output_ended |= x->faulted;
    wire_queue(x->wire, bytes);
    return leave(x);
}

static bool await_gate(test_exchange *x, unsigned gate)
{
    lock(x->wire);
    x->wire->server->counters[SERVER_HELD]++;
    while (!gate_is_open(x->wire->server, gate) && !x->gone)
        await_change(x);
    return leave(x);
}

static const test_codec http2 = {send_head, send_data, send_end, read_body, send_raw, await_gate};

static void *run_stream(void *argument)
{
    test_exchange *x = argument;
    exchange_run(x);
    x->finished = true;
    return NULL;
}

static uint32_t take_number(weft_slice *bytes, size_t size)
{
    weft_slice digits = weft_slice_take(bytes, size);
    uint32_t value = 0;
    for (size_t i = 0; i < digits.length; i++)
        value = value << 8 | (uint8_t)digits.data[i];
    return value;
}

/* Needs the lock. Finds finished streams too, since a reset may come late. */
static test_exchange *find_stream(const session *s, uint32_t stream)
{
    const test_roster *all = &s->wire->server->exchanges;
    for (size_t i = all->count; i-- > 0;) {
        test_exchange *x = all->items[i];
        if (x->wire == s->wire && x->request.stream <= stream)
            return x->request.stream == stream ? x : NULL;
    }
    return NULL;
}

/* Joins the threads that have finished, and counts the streams that are open. */
static size_t reap_streams(session *s)
{
    size_t kept = 0, open = 0;
    for (size_t i = 0; i < s->streams.count; i++) {
        test_exchange *x = s->streams.items[i];
        if (x->finished) {
            thread_join(x->thread);
            continue;
        }
        s->streams.items[kept++] = x;
        lock(s->wire);
        open += !x->gone && !x->output_ended;
        leave(x);
    }
    s->streams.count = kept;
    return open;
}

static test_request decode_block(session *s)
{
    weft_buffer pseudo = {0}, fields = {0}, never_indexed = {0};
    weft_slice block = weft_buffer_slice(&s->block);
    for (int flags = 0; !(flags & NGHTTP2_HD_INFLATE_FINAL);) {
        nghttp2_nv field;
        ssize_t used = nghttp2_hd_inflate_hd2(s->inflater, &field, &flags,
                                              (const uint8_t *)block.data, block.length, 1);
        REQUIRE(used >= 0);
        weft_slice_take(&block, (size_t)used);
        if (!(flags & NGHTTP2_HD_INFLATE_EMIT))
            continue;
        weft_buffer_printf(field.name[0] == ':' ? &pseudo : &fields, "%s: %s\n", field.name,
                           field.value);
        if (field.flags & NGHTTP2_NV_FLAG_NO_INDEX)
            weft_buffer_printf(&never_indexed, "%s\n", field.name);
    }
    nghttp2_hd_inflate_end_headers(s->inflater);
    weft_buffer_clear(&s->block);
    const char *lines = weft_buffer_text(&pseudo).data;
    test_request head = {.method = scratch_copy(find_field(lines, ":method")),
                         .target = scratch_copy(find_field(lines, ":path")),
                         .authority = scratch_copy(find_field(lines, ":authority")),
                         .headers = scratch_keep(&fields).data,
                         .never_indexed = scratch_keep(&never_indexed).data};
    weft_buffer_free(&pseudo);
    return head;
}

static void open_stream(session *s, test_request head)
{
    test_wire *w = s->wire;
    uint32_t limit = w->server->options.max_streams;
    if (reap_streams(s) >= limit && limit > 0) {
        w->server->counters[SERVER_REFUSED]++;
        lock(w);
        wire_queue_frame(w, frame_rst_stream(head.stream, NGHTTP2_REFUSED_STREAM));
        pthread_mutex_unlock(&w->server->mutex);
        return;
    }
    head.target = head.target ? head.target : "";
    test_exchange *x = exchange_new(w, &http2, head);
    x->send_window = s->initial_window;
    x->input_ended = s->block_ends_stream;
    roster_add(&s->streams, x);
    x->thread = thread_start(run_stream, x);
}

static void on_header_fragment(session *s, test_frame f)
{
    if (f.type == NGHTTP2_HEADERS) {
        s->block_ends_stream = f.flags & NGHTTP2_FLAG_END_STREAM;
        weft_slice_take(&f.payload, f.flags & NGHTTP2_FLAG_PRIORITY ? 5 : 0);
    }
    REQUIRE(weft_buffer_append(&s->block, f.payload));
    if (!(f.flags & NGHTTP2_FLAG_END_HEADERS))
        return;
    test_request head = decode_block(s);
    head.stream = f.stream;
    if (head.method) {
        open_stream(s, head);
        return;
    }
    lock(s->wire);
    test_exchange *x = find_stream(s, f.stream);
    if (x) {
        x->arrived_trailers = head.headers;
        x->input_ended = true;
        pthread_cond_signal(&x->changed);
    }
    pthread_mutex_unlock(&s->wire->server->mutex);
}

static void widen_streams(session *s, int64_t change)
{
    for (size_t i = 0; i < s->streams.count; i++) {
        test_exchange *x = s->streams.items[i];
        x->send_window += change;
        pthread_cond_signal(&x->changed);
    }
}

static void on_settings(session *s, weft_slice payload)
{
    while (payload.length > 0) {
        uint32_t setting = take_number(&payload, 2), value = take_number(&payload, 4);
        if (setting < WEFT_COUNT(s->wire->client_settings))
            s->wire->client_settings[setting] = value;
        if (setting == NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE) {
            widen_streams(s, value - s->initial_window);
            s->initial_window = value;
        }
    }
    wire_queue_frame(s->wire, (test_frame){NGHTTP2_SETTINGS, NGHTTP2_FLAG_ACK});
}

static void on_connection_frame(session *s, test_frame f)
{
    test_wire *w = s->wire;
    bool ack = f.flags & NGHTTP2_FLAG_ACK;
    if (f.type == NGHTTP2_SETTINGS && ack) {
        w->server->counters[SERVER_SETTINGS_ACKS]++;
    } else if (f.type == NGHTTP2_SETTINGS) {
        on_settings(s, f.payload);
    } else if (f.type == NGHTTP2_PING) {
        if (!ack && !w->server->options.ignore_pings)
            wire_queue_frame(w, (test_frame){NGHTTP2_PING, NGHTTP2_FLAG_ACK, 0, f.payload});
        w->server->counters[ack ? SERVER_PING_ACKS : SERVER_PINGS]++;
    } else if (f.type == NGHTTP2_GOAWAY) {
        w->server->counters[SERVER_GOAWAYS]++;
    } else if (f.type == NGHTTP2_WINDOW_UPDATE) {
        w->send_window += take_number(&f.payload, 4);
        widen_streams(s, 0);
    }
}

static void on_stream_frame(session *s, test_frame f)
{
    if (f.type == NGHTTP2_DATA)
        grant(s->wire, 0, f.payload.length);
    test_exchange *x = find_stream(s, f.stream);
    if (!x)
        return;
    if (f.type == NGHTTP2_DATA) {
        REQUIRE(weft_buffer_append(&x->arrived, f.payload));
        x->input_ended = f.flags & NGHTTP2_FLAG_END_STREAM;
    } else if (f.type == NGHTTP2_WINDOW_UPDATE) {
        x->send_window += take_number(&f.payload, 4);
    } else if (f.type == NGHTTP2_RST_STREAM) {
        x->gone = true;
        s->wire->server->counters[SERVER_RESETS]++;
        x->reset_code = take_number(&f.payload, 4);
    }
    pthread_cond_signal(&x->changed);
}

static bool read_frame(test_wire *w, test_frame *f)
{
    weft_slice header = wire_read_exactly(w, FRAME_HEADER_SIZE);
    if (!header.data)
        return false;
    uint32_t length = take_number(&header, 3);
    f->type = (uint8_t)take_number(&header, 1);
    f->flags = (uint8_t)take_number(&header, 1);
    f->stream = take_number(&header, 4);
    f->payload = wire_read_exactly(w, length);
    return f->payload.data != NULL;
}

static void greet(test_wire *w)
{
    const server_options *options = &w->server->options;
    weft_buffer settings = {0};
    if (options->max_streams)
        weft_buffer_append(
            &settings,
            frame_setting(NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, options->max_streams).payload);
    if (options->window)
        weft_buffer_append(
            &settings,
            frame_setting(NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, options->window).payload);
    lock(w);
    w->send_window = NGHTTP2_INITIAL_CONNECTION_WINDOW_SIZE;
    wire_queue_frame(w, (test_frame){NGHTTP2_SETTINGS, 0, 0, weft_buffer_slice(&settings)});
    grant(w, 0, CONNECTION_WINDOW);
    pthread_mutex_unlock(&w->server->mutex);
    weft_buffer_free(&settings);
}

void serve_http2(test_wire *w)
{
    greet(w);
    if (!weft_slice_equal(wire_read_exactly(w, NGHTTP2_CLIENT_MAGIC_LEN),
                          WEFT_TEXT(NGHTTP2_CLIENT_MAGIC)))
        return;
    session s = {.wire = w, .initial_window = NGHTTP2_INITIAL_WINDOW_SIZE};
    REQUIRE(nghttp2_hd_inflate_new(&s.inflater) == 0);
    for (test_frame f; read_frame(w, &f);) {
        if (f.type == NGHTTP2_HEADERS || f.type == NGHTTP2_CONTINUATION) {
            on_header_fragment(&s, f);
            continue;
        }
        lock(w);
        (f.stream == 0 ? on_connection_frame : on_stream_frame)(&s, f);
        pthread_mutex_unlock(&w->server->mutex);
    }
    for (size_t i = 0; i < s.streams.count; i++) {
        test_exchange *x = s.streams.items[i];
        lock(w);
        x->gone = true;
        pthread_cond_signal(&x->changed);
        leave(x);
    }
    for (size_t i = 0; i < s.streams.count; i++)
        thread_join(((test_exchange *)s.streams.items[i])->thread);
    free(s.streams.items);
    weft_buffer_free(&s.block);
    nghttp2_hd_inflate_del(s.inflater);
}
