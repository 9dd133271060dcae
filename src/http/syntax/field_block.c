#include "http/syntax/field_block.h"

/* The byte `back` places before `text.data[at]`. Before `seen` lies the end of a line. */
static char byte_before(weft_slice seen, weft_slice text, size_t at, size_t back)
{
    if (back <= at)
        return text.data[at - back];
    if (back - at <= seen.length)
        return seen.data[seen.length - (back - at)];
    return '\n';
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
 * Takes the rest of a line from a copy of the block, which ends in a blank line and a NUL. Gives it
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

static bool is_framing(weft_slice name)
{
    weft_field id = weft_field_identify(name);
    return id == WEFT_FIELD_CONTENT_LENGTH || id == WEFT_FIELD_TRANSFER_ENCODING;
}

static weft_error *parse_field(char **cursor, weft_fields *fields)
{
    char *start = *cursor, *end = start;
    while (weft_is_token_char(*end))
        end++;
    weft_slice name = {start, (size_t)(end - start)};
    /* Real servers put blanks before the colon. In a framing field, a proxy may read them
     * otherwise. */
    char *colon = *end == ':' || is_framing(name) ? end : end + strspn(end, " \t");
    if (*colon != ':' || end == start) {
        weft_slice shown = {start, strcspn(start, ":\r\n")};
        return weft_error_format(WEFT_ERR_PROTOCOL,
                                 "a header line does not start with a name and a colon: \"%.*s\"",
                                 WEFT_SHOW(shown));
    }
    *end = '\0';
    *cursor = colon + 1;
    weft_slice value = take_value(cursor, true);
    if (!value.data)
        return weft_error_format(WEFT_ERR_PROTOCOL, "the header %.*s holds a NUL or a bare CR",
                                 WEFT_SHOW(name));
    if (!weft_fields_add_shared(fields, weft_field_identify(name), name, value))
        return weft_error_nomem();
    return NULL;
}

/* The block is copied once, and every name and value points into that copy. */
static weft_error *parse_whole(weft_slice seen, weft_slice rest, weft_slice *start_line,
                               weft_fields *fields)
{
    size_t length = seen.length + rest.length;
    if (length == 1 || (length == 2 && byte_before(seen, rest, rest.length, 2) == '\r'))
        return NULL; /* Only the blank line, which is usual for trailers and needs no memory. */
    char *cursor = weft_arena_alloc(&fields->arena, length + 1);
    if (!cursor)
        return weft_error_nomem();
    weft_slice_copy_to(cursor, seen);
    weft_slice_copy_to(cursor + seen.length, rest);
    const char *blank_line = cursor + length - (cursor[length - 2] == '\r' ? 2 : 1);

    if (start_line) {
        *start_line = take_value(&cursor, false);
        if (!start_line->data)
            return weft_error_format(WEFT_ERR_PROTOCOL, "the status line holds a NUL or a bare CR");
    }
    weft_error *error = NULL;
    while (!error && cursor < blank_line)
        error = parse_field(&cursor, fields);
    return error;
}

weft_status weft_field_block_parse(weft_field_block *block, weft_slice *in, size_t *budget,
                                   const char *what, weft_slice *start_line, weft_fields *fields,
                                   weft_error **error)
{
    weft_slice seen = weft_buffer_slice(&block->pending);
    size_t length = find_end(seen, (weft_slice){in->data, WEFT_MIN(in->length, *budget)});
    if (length == 0 && in->length > *budget)
        return weft_error_report(
            error, weft_error_format(WEFT_ERR_LIMIT, "the %s are larger than the limit", what));
    weft_slice taken = weft_slice_take(in, length > 0 ? length : in->length);
    *budget -= taken.length;
    if (length == 0) {
        if (taken.length > 0 && !weft_buffer_append(&block->pending, taken))
            return weft_error_report(error, weft_error_nomem());
        return WEFT_AGAIN;
    }
    weft_error *failure = parse_whole(seen, taken, start_line, fields);
    weft_field_block_free(block);
    return failure ? weft_error_report(error, failure) : WEFT_OK;
}
