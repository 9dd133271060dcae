#include "http1/parser/head.h"

/* In the pattern, # stands for a digit. */
static const char STATUS_PATTERN[] = "HTTP/1.# ###";

enum {
    MINOR_VERSION_AT = 7,
    STATUS_AT = 9,
    STATUS_END = sizeof STATUS_PATTERN - 1
};

/* Whether `text`, which starts `offset` bytes into a head, fits the start of a status line. */
static bool fits_status_line(size_t offset, weft_slice text)
{
    for (size_t at = offset; at <= STATUS_END && at - offset < text.length; at++) {
        char c = text.data[at - offset];
        bool fits = at == STATUS_END            ? weft_is_blank(c) || c == '\r' || c == '\n'
                    : STATUS_PATTERN[at] == '#' ? weft_is_digit(c) && (at != STATUS_AT || c != '0')
                                                : c == STATUS_PATTERN[at];
        if (!fits)
            return false;
    }
    return true;
}

static weft_error *bad_status_line(weft_slice seen, weft_slice text)
{
    weft_slice start = weft_slice_take(&text, 40), line;
    weft_slice_cut(&start, '\n', &line);
    return weft_error_format(WEFT_ERR_PROTOCOL,
                             "the response does not start with an HTTP/1 status line: \"%.*s%.*s\"",
                             WEFT_SHOW(seen), WEFT_SHOW(line));
}

static weft_status_line parse_status_line(weft_slice text)
{
    const char *start = weft_slice_take(&text, STATUS_END).data, *digits = start + STATUS_AT;
    /* A later minor version is read as the latest that is known (RFC 9110 section 2.5). */
    return (weft_status_line){
        .protocol = start[MINOR_VERSION_AT] == '0' ? WEFT_HTTP_1_0 : WEFT_HTTP_1_1,
        .status = (digits[0] - '0') * 100 + (digits[1] - '0') * 10 + (digits[2] - '0'),
        .reason = weft_slice_trim(text),
    };
}

weft_status weft_head_parse(weft_head_parser *parser, weft_slice *in, size_t *budget,
                            weft_status_line *line, weft_fields *fields, weft_error **error)
{
    if (!line)
        return weft_field_block_parse(parser, in, budget, "trailers", NULL, fields, error);

    weft_slice seen = weft_buffer_slice(&parser->pending), text;
    weft_slice allowed = {in->data, WEFT_MIN(in->length, *budget)};
    if (!fits_status_line(seen.length, allowed))
        return weft_error_report(error, bad_status_line(seen, allowed));
    weft_status status =
        weft_field_block_parse(parser, in, budget, "response's headers", &text, fields, error);
    if (status == WEFT_OK)
        *line = parse_status_line(text);
    return status;
}

void weft_head_parser_free(weft_head_parser *parser)
{
    weft_field_block_free(parser);
}
