#include "sse/parser.h"

#include "base/utf8.h"

#define BYTE_ORDER_MARK WEFT_TEXT("\xef\xbb\xbf")

enum {
    /* What a line holds beside its value: at most the mark and "event: ". */
    MAX_LINE_OVERHEAD = 10,
    SEARCH_WINDOW = 256
};

/* Windows keep the search linear in a stream that uses only one of the two line ends. */
static size_t find_line_end(weft_slice text)
{
    for (size_t at = 0; at < text.length; at += SEARCH_WINDOW) {
        const char *window = text.data + at;
        size_t size = WEFT_MIN(text.length - at, SEARCH_WINDOW);
        const char *feed = memchr(window, '\n', size);
        const char *carriage_return = memchr(window, '\r', feed ? (size_t)(feed - window) : size);
        if (carriage_return || feed)
            return (size_t)((carriage_return ? carriage_return : feed) - text.data);
    }
    return text.length;
}

/* A carriage return ends its line at once, so that an event never waits for the byte after it. */
static weft_status take_line(weft_sse_parser *parser, weft_slice *input, weft_slice *line)
{
    if (parser->after_carriage_return && input->length > 0) {
        parser->after_carriage_return = false;
        weft_slice_take(input, input->data[0] == '\n');
    }
    if (input->length == 0)
        return WEFT_AGAIN;

    *line = weft_slice_take(input, find_line_end(*input));
    size_t length = weft_buffer_length(&parser->line) + line->length;
    if (length > MAX_LINE_OVERHEAD && length - MAX_LINE_OVERHEAD > parser->max_event_bytes)
        return WEFT_ERR_LIMIT;
    if (input->length == 0 || length > line->length) {
        if (!weft_buffer_append(&parser->line, *line))
            return WEFT_ERR_NOMEM;
        *line = weft_buffer_slice(&parser->line);
    }
    if (input->length == 0)
        return WEFT_AGAIN;

    parser->after_carriage_return = *weft_slice_take(input, 1).data == '\r';
    if (!parser->past_first_line && weft_slice_starts_with(*line, BYTE_ORDER_MARK))
        weft_slice_take(line, BYTE_ORDER_MARK.length);
    parser->past_first_line = true;
    return WEFT_OK;
}

static void read_retry(weft_sse_parser *parser, weft_slice value)
{
    uint64_t retry = 0;
    if (weft_slice_to_decimal(value, UINT32_MAX, &retry) != WEFT_ERR_INVALID)
        parser->retry = (int64_t)retry;
}

static weft_status read_field(weft_sse_parser *parser, weft_slice value)
{
    weft_slice name;
    weft_slice_cut(&value, ':', &name);
    weft_slice_take(&value, weft_slice_starts_with(value, WEFT_TEXT(" ")));

    weft_buffer *field = NULL;
    if (weft_slice_equal(name, WEFT_TEXT("data"))) {
        field = &parser->data;
        if (parser->has_data)
            weft_buffer_append_byte(field, '\n');
        parser->has_data = true;
    } else if (weft_slice_equal(name, WEFT_TEXT("event"))) {
        field = &parser->type;
        weft_buffer_clear(field);
    } else if (weft_slice_equal(name, WEFT_TEXT("id")) &&
               (value.length == 0 || !memchr(value.data, '\0', value.length))) {
        field = &parser->id;
        weft_buffer_clear(field);
        parser->has_id = true;
    } else {
        if (weft_slice_equal(name, WEFT_TEXT("retry")))
            read_retry(parser, value);
        return WEFT_OK;
    }
    if (!weft_utf8_append_repaired(field, value))
        return WEFT_ERR_NOMEM;
    size_t size = weft_buffer_length(&parser->data) + weft_buffer_length(&parser->type) +
                  weft_buffer_length(&parser->id);
    return size > parser->max_event_bytes ? WEFT_ERR_LIMIT : WEFT_OK;
}

static void clear_event(weft_sse_parser *parser)
{
    weft_buffer_recycle(&parser->type);
    weft_buffer_recycle(&parser->data);
    weft_buffer_recycle(&parser->id);
    parser->has_data = parser->has_id = parser->dispatched = false;
}

/* False for a block without data, whose ID still counts. */
static bool dispatch(weft_sse_parser *parser, weft_server_event *event)
{
    if (parser->has_id) {
        weft_buffer previous = parser->last_id;
        parser->last_id = parser->id;
        parser->id = previous;
    }
    if (!parser->has_data) {
        clear_event(parser);
        return false;
    }
    weft_slice type = weft_buffer_text(&parser->type);
    event->type = type.length > 0 ? type : WEFT_TEXT("message");
    event->data = weft_buffer_text(&parser->data);
    event->id = weft_buffer_text(&parser->last_id);
    parser->dispatched = true;
    return true;
}

weft_status weft_sse_parse(weft_sse_parser *parser, weft_slice *input, weft_server_event *event)
{
    if (parser->dispatched)
        clear_event(parser);
    for (;;) {
        weft_slice line;
        weft_status status = take_line(parser, input, &line);
        if (status == WEFT_OK && line.length > 0)
            status = read_field(parser, line);
        if (status != WEFT_OK)
            return status;
        weft_buffer_recycle(&parser->line);
        if (line.length == 0 && dispatch(parser, event))
            return WEFT_OK;
    }
}

void weft_sse_parser_restart(weft_sse_parser *parser)
{
    clear_event(parser);
    weft_buffer_recycle(&parser->line);
    parser->past_first_line = parser->after_carriage_return = false;
}

void weft_sse_parser_free(weft_sse_parser *parser)
{
    weft_buffer *buffers[] = {&parser->last_id, &parser->line, &parser->type, &parser->data,
                              &parser->id};
    for (size_t i = 0; i < WEFT_COUNT(buffers); i++)
        weft_buffer_free(buffers[i]);
}
