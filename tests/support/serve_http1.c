/* The scripted server's HTTP/1.1. It shares no parser with the client that it tests. */
#include "support/server_internal.h"

/* The lines up to the next empty one, or NULL. */
static const char *read_fields(test_wire *w)
{
    weft_buffer fields = {0};
    weft_slice line;
    while ((line = wire_read_line(w)).length > 0) {
        weft_buffer_append(&fields, line);
        weft_buffer_append_byte(&fields, '\n');
    }
    const char *text = line.data ? scratch_copy(weft_buffer_slice(&fields)) : NULL;
    weft_buffer_free(&fields);
    return text;
}

static bool send_fields(test_wire *w, const char *first_lines, const char *fields)
{
    weft_buffer block = {0};
    weft_buffer_append(&block, weft_str(first_lines));
    for (weft_slice rest = weft_str(fields), name, value; next_field(&rest, &name, &value);)
        weft_buffer_printf(&block, "%.*s: %.*s\r\n", (int)name.length, name.data, (int)value.length,
                           value.data ? value.data : "");
    weft_buffer_append(&block, WEFT_TEXT("\r\n"));
    bool sent = wire_write(w, weft_buffer_slice(&block));
    weft_buffer_free(&block);
    return sent;
}

static bool send_head(test_exchange *x, int status, const char *headers, bool last)
{
    bool unframed = status >= 200 && !last && !find_field(headers, "Content-Length").data &&
                    !find_field(headers, "Transfer-Encoding").data;
    x->chunked_out = unframed || weft_slice_equal(find_field(headers, "Transfer-Encoding"),
                                                  WEFT_TEXT("chunked"));
    return send_fields(x->wire,
                       scratch_printf("HTTP/1.1 %d %s\r\n%s", status,
                                      status == 200 ? "OK" : "Scripted",
                                      unframed ? "Transfer-Encoding: chunked\r\n" : ""),
                       headers);
}

static bool send_data(test_exchange *x, weft_slice bytes)
{
    while (bytes.length > 0) {
        weft_slice piece = weft_slice_take(&bytes, 64 * WEFT_KIB);
        weft_buffer chunk = {0};
        if (x->chunked_out)
            weft_buffer_printf(&chunk, "%zx\r\n", piece.length);
        weft_buffer_append(&chunk, piece);
        weft_buffer_append(&chunk, weft_str(x->chunked_out ? "\r\n" : ""));
        bool sent = wire_write(x->wire, weft_buffer_slice(&chunk));
        weft_buffer_free(&chunk);
        if (!sent)
            return false;
        x->wire->server->counters[SERVER_SENT_BYTES] += piece.length;
    }
    return true;
}

static bool send_end(test_exchange *x, const char *trailers)
{
    return !x->chunked_out || send_fields(x->wire, "0\r\n", trailers);
}

static bool start_chunk(test_exchange *x)
{
    if (x->request.body_length > 0 && wire_read_line(x->wire).length > 0)
        return false;
    weft_slice line = wire_read_line(x->wire);
    if (line.length == 0)
        return false;
    for (size_t i = 0; i < line.length; i++) {
        if (weft_hex_value(line.data[i]) < 0)
            return false;
        x->remaining = x->remaining * 16 + (uint64_t)weft_hex_value(line.data[i]);
    }
    if (x->remaining > 0)
        return true;
    const char *trailers = read_fields(x->wire);
    x->request.trailers = trailers ? trailers : "";
    return trailers != NULL;
}

static weft_slice read_body(test_exchange *x, size_t max)
{
    if (x->chunked_in && x->remaining == 0 && !start_chunk(x))
        return WEFT_ABSENT;
    if (x->remaining == 0) {
        x->request.complete = true;
        return WEFT_ABSENT;
    }
    weft_slice piece = wire_read(x->wire, WEFT_MIN(max, x->remaining));
    x->remaining -= piece.length;
    return piece;
}

static bool send_raw(test_exchange *x, weft_slice bytes)
{
    return wire_write(x->wire, bytes);
}

static bool await_gate(test_exchange *x, unsigned gate)
{
    return wire_await_gate(x->wire, gate);
}

static const test_codec http1 = {send_head, send_data, send_end, read_body, send_raw, await_gate};

static test_exchange *read_request(test_wire *w)
{
    weft_slice line = wire_read_line(w), method, target;
    if (!line.data || !weft_slice_cut(&line, ' ', &method) ||
        !weft_slice_cut(&line, ' ', &target) || !weft_slice_equal(line, WEFT_TEXT("HTTP/1.1")))
        return NULL;
    test_request head = {
        .method = scratch_copy(method), .target = scratch_copy(target), .never_indexed = ""};
    head.headers = read_fields(w);
    if (!head.headers)
        return NULL;
    head.authority = scratch_copy(recorded_header(&head, "Host"));
    test_exchange *x = exchange_new(w, &http1, head);
    x->chunked_in = recorded_header(&head, "Transfer-Encoding").data != NULL;
    if (weft_slice_to_decimal(recorded_header(&head, "Content-Length"), UINT64_MAX,
                              &x->remaining) != WEFT_OK)
        x->remaining = 0;
    return x;
}

void serve_http1(test_wire *w)
{
    for (test_exchange *x; (x = read_request(w));) {
        exchange_run(x);
        if (x->faulted || !x->request.complete)
            return;
    }
}
