#include "http1/feed.h"

#include "http1/parser/chunked.h"
#include "http1/parser/head.h"

/* With %s, so that a missing or early NUL shows. */
static void print_head(weft_buffer *out, const weft_status_line *line, const weft_fields *fields)
{
    if (line)
        weft_buffer_printf(out, "HTTP/1.%d %d %s\n", line->protocol - WEFT_HTTP_1_0, line->status,
                           line->reason.data);
    for (size_t i = 0; i < fields->count; i++) {
        weft_buffer_printf(out, "%s:", fields->items[i].name.data);
        weft_buffer_append(out, fields->items[i].value);
        weft_buffer_printf(out, "%s\n",
                           fields->items[i].value.data + fields->items[i].value.length);
    }
    weft_buffer_append_byte(out, '\n');
}

fed feed_head(weft_slice input, size_t step, size_t budget, bool trailers)
{
    fed result = {.status = WEFT_AGAIN};
    weft_head_parser parser = {0};
    weft_fields fields = {0};
    weft_status_line storage, *line = trailers ? NULL : &storage;
    size_t left = budget;
    while (result.status == WEFT_AGAIN && input.length > 0) {
        weft_slice piece = weft_slice_take(&input, step);
        result.taken += piece.length;
        result.status = weft_head_parse(&parser, &piece, &left, line, &fields, NULL);
        result.taken -= piece.length;
    }
    if (result.taken != budget - left)
        abort();
    if (result.status == WEFT_OK)
        print_head(&result.text, line, &fields);
    weft_head_parser_free(&parser);
    weft_fields_free(&fields);
    return result;
}

fed feed_chunks(weft_slice input, size_t step)
{
    fed result = {.status = WEFT_AGAIN};
    weft_chunked chunked = {0};
    while (result.status == WEFT_AGAIN && input.length > 0) {
        weft_slice piece = weft_slice_take(&input, step), data;
        result.taken += piece.length;
        while ((result.status = weft_chunked_step(&chunked, &piece, &data, NULL)) == WEFT_OK)
            weft_buffer_append(&result.text, data);
        result.taken -= piece.length;
    }
    return result;
}

bool fed_equal(const fed *a, const fed *b)
{
    return a->status == b->status && (a->status < 0 || a->taken == b->taken) &&
           weft_slice_equal(weft_buffer_slice(&a->text), weft_buffer_slice(&b->text));
}
