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

/* The byte `back` places before `text.data[at]`. Before `seen` lies the end of a line. */
static char byte_before(weft_slice seen, weft_slice text, size_t at, size_t back)
{
    if (back <= at)
        return text.data[at - back];
    return back - at <= seen.length ? seen.data[seen.length - (back - at)] : (char)'\n';
}

/* How much of `text` there is up to the end of a blank line, or 0. `seen` is not scanned again. */
static size_t find_end(weft_slice seen, weft_slice text)
{
    for (size_t at = 0; at < text.length; at++) {
        const char *newline = memchr(text.data + at, '\n', text.length - at);
        if (!newline)
            break;
        at = (size_t)(newline - text.data);
        char last = byte_before(seen, text, at, 1);
        if (last == '\n' || (last == '\r' && byte_before(seen, text, at, 2) == '\n'))
            return at + 1;
    }
    return 0;
}

/*
 * Takes the rest of a line from a copy of the head, which ends in a blank line and a NUL. Gives it
 * trimmed, or absent if it holds a NUL or a bare CR (RFC 9110 section 5.5).
 */
static weft_slice take_line(char **cursor)
{
    char *start = *cursor;
    char *end = start + strcspn(start, "\r\n");
    char *newline = end + (*end == '\r');
    if (*newline != '\n')
        return WEFT_ABSENT;
    *cursor = newline + 1;
    return weft_slice_trim((weft_slice){start, (size_t)(end - start)});
}

/* The same, NUL-terminated, with any folded lines joined in place (RFC 9112 section 5.2). */
static weft_slice take_value(char **cursor, bool unfold)
{
    weft_slice value = take_line(cursor);
    if (!value.data)
        return WEFT_ABSENT;
    char *text = (char *)value.data;
    while (unfold && weft_is_blank(**cursor)) {
        weft_slice more = take_line(cursor);
        if (!more.data)
            return WEFT_ABSENT;
        if (value.length > 0 && more.length > 0)
            text[value.length++] = ' ';
        memmove(text + value.length, more.data, more.length);
        value.length += more.length;
    }
    text[value.length] = '\0';
    return value;
}

static weft_error *parse_status_line(char **cursor, weft_status_line *line)
{
    const char *digits = *cursor + STATUS_AT;
    /* A later minor version is read as the latest that is known (RFC 9110 section 2.5). */
    line->protocol = (*cursor)[MINOR_VERSION_AT] == '0' ? WEFT_HTTP_1_0 : WEFT_HTTP_1_1;
    line->status = (digits[0] - '0') * 100 + (digits[1] - '0') * 10 + (digits[2] - '0');
    *cursor += STATUS_END;
    line->reason = take_value(cursor, false);
    if (!line->reason.data)
        return weft_error_format(WEFT_ERR_PROTOCOL, "the status line holds a NUL or a bare CR");
    return NULL;
}

static weft_error *parse_field(char **cursor, weft_fields *fields)
{
    char *start = *cursor, *colon = start;
    while (weft_is_token_char(*colon))
        colon++;
    if (*colon != ':' || colon == start) {
        weft_slice shown = {start, strcspn(start, ":\r\n")};
        return weft_error_format(WEFT_ERR_PROTOCOL,
                                 "a header line does not start with a name and a colon: \"%.*s\"",
                                 WEFT_SHOW(shown));
    }
    *colon = '\0';
    *cursor = colon + 1;
    weft_slice name = {start, (size_t)(colon - start)};
    weft_slice value = take_value(cursor, true);
    if (!value.data)
        return weft_error_format(WEFT_ERR_PROTOCOL, "the header %.*s holds a NUL or a bare CR",
                                 WEFT_SHOW(name));
    if (!weft_fields_add_shared(fields, weft_field_identify(name), name, value))
        return weft_error_nomem();
    return NULL;
}

/* The head is copied once, and every name and value points into that copy. */
static weft_error *parse_whole(weft_slice seen, weft_slice rest, weft_status_line *line,
                               weft_fields *fields)
{
    size_t length = seen.length + rest.length;
    if (length <= 2 && (length == 1 || (seen.length ? seen : rest).data[0] == '\r'))
        return NULL; /* No trailers, which is usual and needs no memory. */
    char *cursor = weft_arena_alloc(&fields->arena, length + 1);
    if (!cursor)
        return weft_error_nomem();
    weft_slice_copy_to(cursor, seen);
    weft_slice_copy_to(cursor + seen.length, rest);
    const char *blank_line = cursor + length - (cursor[length - 2] == '\r' ? 2 : 1);

    weft_error *error = line ? parse_status_line(&cursor, line) : NULL;
    while (!error && cursor < blank_line)
        error = parse_field(&cursor, fields);
    return error;
}

weft_status weft_head_parse(weft_head_parser *parser, weft_slice *in, size_t *budget,
                            weft_status_line *line, weft_fields *fields, weft_error **error)
{
    weft_slice seen = weft_buffer_slice(&parser->pending);
    weft_slice allowed = {in->data, WEFT_MIN(in->length, *budget)};
    if (line && !fits_status_line(seen.length, allowed))
        return weft_error_report(error, bad_status_line(seen, allowed));

    size_t length = find_end(seen, allowed);
    if (length == 0 && allowed.length < in->length)
        return weft_error_report(
            error, weft_error_format(WEFT_ERR_LIMIT, "the %s are larger than the limit",
                                     line ? "response's headers" : "trailers"));
    weft_slice taken = weft_slice_take(in, length > 0 ? length : in->length);
    *budget -= taken.length;
    if (length == 0) {
        if (taken.length > 0 && !weft_buffer_append(&parser->pending, taken))
            return weft_error_report(error, weft_error_nomem());
        return WEFT_AGAIN;
    }
    weft_error *failure = parse_whole(seen, taken, line, fields);
    weft_buffer_free(&parser->pending);
    return failure ? weft_error_report(error, failure) : WEFT_OK;
}

void weft_head_parser_free(weft_head_parser *parser)
{
    weft_buffer_free(&parser->pending);
}
