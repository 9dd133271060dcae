/* Events read alike however the stream is split, and are UTF-8 within the limit. */
#include <assert.h>

#include "base/utf8.h"
#include "sse/parser.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum {
    LIMIT = 600
};

static void log_part(weft_buffer *log, weft_slice part)
{
    assert(part.length <= LIMIT && part.data[part.length] == '\0');
    assert(weft_utf8_valid(part) && !memchr(part.data, '\r', part.length));
    weft_buffer_append(log, part);
    weft_buffer_append_byte(log, '\r');
}

static weft_buffer read_stream(weft_slice stream, size_t step)
{
    weft_sse_parser parser = {.max_event_bytes = LIMIT, .retry = -1};
    weft_buffer log = {0};
    weft_status status = WEFT_AGAIN;
    while (stream.length > 0 && status == WEFT_AGAIN) {
        weft_slice input = weft_slice_take(&stream, step);
        weft_server_event event;
        while ((status = weft_sse_parse(&parser, &input, &event)) == WEFT_OK) {
            log_part(&log, event.type);
            log_part(&log, event.id);
            log_part(&log, event.data);
        }
        assert(status != WEFT_AGAIN || input.length == 0);
    }
    weft_buffer_printf(&log, "%d %lld", status, (long long)parser.retry);
    weft_sse_parser_free(&parser);
    return log;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    weft_slice input = {(const char *)data, size};
    weft_buffer whole = read_stream(input, SIZE_MAX), split = read_stream(input, 1 + size % 7);
    assert(weft_slice_equal(weft_buffer_slice(&whole), weft_buffer_slice(&split)));
    weft_buffer_free(&whole);
    weft_buffer_free(&split);
    return 0;
}
