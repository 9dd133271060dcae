/* Parsing the head of an HTTP/1 response (RFC 9112 sections 4 and 5), split at any byte. */
#ifndef WEFT_HTTP1_PARSER_HEAD_H
#define WEFT_HTTP1_PARSER_HEAD_H

#include "http/syntax/field_block.h"

/* All zeroes is ready for a head. It is ready for another after each WEFT_OK. */
typedef weft_field_block weft_head_parser;

typedef struct weft_status_line {
    weft_protocol protocol;
    int32_t status;
    weft_slice reason; /* In the arena of the fields. */
} weft_status_line;

/*
 * Takes bytes off `in` up to the blank line, and adds the fields only once all have arrived. With a
 * NULL `line` it parses trailers. It takes what it reads from `*budget`.
 * Returns WEFT_OK; WEFT_AGAIN, having taken all of `in`; or WEFT_ERR_PROTOCOL, WEFT_ERR_LIMIT or
 * WEFT_ERR_NOMEM with `*error`. What cannot begin a status line fails at once.
 */
weft_status weft_head_parse(weft_head_parser *parser, weft_slice *in, size_t *budget,
                            weft_status_line *line, weft_fields *fields, weft_error **error);

void weft_head_parser_free(weft_head_parser *parser);

#endif
