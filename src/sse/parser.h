/* The text/event-stream format (HTML Standard, section 9.2.6). No I/O. */
#ifndef WEFT_SSE_PARSER_H
#define WEFT_SSE_PARSER_H

#include "base/buffer.h"

/* Set `max_event_bytes`, and `retry` to -1; zero the rest. */
typedef struct weft_sse_parser {
    uint64_t max_event_bytes;
    int64_t retry;
    weft_buffer last_id; /* As of the last blank line. */

    weft_buffer line; /* The start of one that the input broke off. */
    weft_buffer type, data, id;
    bool has_data, has_id;
    bool dispatched; /* `type` and `data` are lent out. */
    bool past_first_line, after_carriage_return;
} weft_sse_parser;

/*
 * Takes bytes off `input` until an event is complete, and lends that until the next call.
 * Returns: WEFT_OK; WEFT_AGAIN once the input is used up; WEFT_ERR_LIMIT; WEFT_ERR_NOMEM.
 */
weft_status weft_sse_parse(weft_sse_parser *parser, weft_slice *input, weft_server_event *event);

/* Drops an unfinished event, for a new stream. The last ID and `retry` carry over. */
void weft_sse_parser_restart(weft_sse_parser *parser);

void weft_sse_parser_free(weft_sse_parser *parser);

#endif
