#include "http/cookie/netscape.h"

#include <inttypes.h>

#define HEADING "# Netscape HTTP Cookie File"
#define HTTP_ONLY_MARK "#HttpOnly_"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef enum line_kind {
    LINE_BLANK,
    LINE_COMMENT,
    LINE_COOKIE,
    LINE_BAD
} line_kind;

/* A cursor over a file, and the line that it has just read. */
typedef struct line_reader {
    const psl_ctx_t *suffixes;
    weft_slice rest;
    size_t number;
    weft_slice text;
    line_kind kind;
    weft_cookie_draft draft;
    const char *problem;
} line_reader;

static bool take_prefix(weft_slice *text, weft_slice prefix)
{
    bool found = weft_slice_starts_with_nocase(*text, prefix);
    weft_slice_take(text, found ? prefix.length : 0);
    return found;
}

static weft_slice take_field(weft_slice *line)
{
    weft_slice field;
    weft_slice_cut(line, '\t', &field);
    return weft_slice_trim(field);
}

static bool read_flag(weft_slice field, uint32_t flag, weft_cookie *cookie)
{
    bool set = weft_slice_equal_nocase(field, WEFT_TEXT("true"));
    cookie->flags |= set ? flag : 0;
    return set || weft_slice_equal_nocase(field, WEFT_TEXT("false"));
}

/* Python leaves it empty for a session cookie. Browsers' exports write -1, and fractions. */
static bool read_expiry(weft_slice field, weft_cookie *cookie)
{
    if (field.length == 0 || weft_slice_equal(field, WEFT_TEXT("-1")))
        return true;
    weft_slice whole;
    uint64_t seconds;
    if (weft_slice_cut(&field, '.', &whole) &&
        weft_slice_to_decimal(field, UINT64_MAX, &seconds) == WEFT_ERR_INVALID)
        return false;
    if (weft_slice_to_decimal(whole, INT64_MAX / 1000, &seconds) == WEFT_ERR_INVALID)
        return false;
    cookie->expires_at = (int64_t)seconds * 1000;
    return true;
}

/* wget adds the port, which is no part of a cookie's scope. */
static weft_slice read_domain(weft_slice field)
{
    take_prefix(&field, WEFT_TEXT("."));
    weft_slice port = field;
    weft_slice host;
    uint64_t number;
    weft_slice_cut(&port, ':', &host);
    return weft_slice_to_decimal(port, UINT16_MAX, &number) == WEFT_OK ? host : field;
}

static const char *read_cookie(line_reader *reader, weft_slice line, uint32_t flags)
{
    size_t tabs = 0;
    for (size_t i = 0; i < line.length; i++)
        tabs += line.data[i] == '\t';
    if (tabs < 5) /* An editor trims the sixth from before an empty value. */
        return "it does not have seven fields with tabs between them";
    weft_cookie cookie = {.domain = read_domain(take_field(&line)), .flags = flags};
    if (!read_flag(take_field(&line), WEFT_COOKIE_SUBDOMAINS, &cookie))
        return "the second field (subdomains) is not TRUE or FALSE";
    weft_slice_cut(&line, '\t', &cookie.path);
    if (!read_flag(take_field(&line), WEFT_COOKIE_SECURE, &cookie))
        return "the fourth field (secure) is not TRUE or FALSE";
    if (!read_expiry(take_field(&line), &cookie))
        return "the fifth field (expiry) is not a number of seconds";
    cookie.name = take_field(&line);
    cookie.value = weft_slice_trim(line);
    weft_buffer_consume(&reader->draft.domain, SIZE_MAX);
    return weft_cookie_draft_adopt(&reader->draft, reader->suffixes, &cookie);
}

/* False at the end, and without memory. */
static bool next_line(line_reader *reader)
{
    weft_slice *rest = &reader->rest;
    if (rest->length == 0)
        return false;
    size_t length = 0;
    while (length < rest->length && rest->data[length] != '\n' && rest->data[length] != '\r')
        length++;
    reader->text = weft_slice_take(rest, length);
    take_prefix(rest, WEFT_TEXT("\r"));
    take_prefix(rest, WEFT_TEXT("\n"));
    reader->number++;

    /* On any line, since files get joined. */
    take_prefix(&reader->text, WEFT_TEXT(BYTE_ORDER_MARK));
    weft_slice line = weft_slice_trim(reader->text);
    bool http_only = take_prefix(&line, WEFT_TEXT(HTTP_ONLY_MARK));
    if (!http_only && (line.length == 0 || line.data[0] == '#')) {
        reader->kind = line.length == 0 ? LINE_BLANK : LINE_COMMENT;
        return true;
    }
    reader->problem = read_cookie(reader, line, http_only ? WEFT_COOKIE_HTTP_ONLY : 0);
    reader->kind = reader->problem ? LINE_BAD : LINE_COOKIE;
    return !reader->draft.domain.failed;
}

/* False if the reader ran out of memory. */
static bool close_reader(line_reader *reader)
{
    bool enough_memory = !reader->draft.domain.failed;
    weft_buffer_free(&reader->draft.domain);
    return enough_memory;
}

weft_error *weft_netscape_read(weft_cookie_jar *jar, weft_slice text, weft_slice name)
{
    line_reader reader = {.suffixes = jar->suffixes, .rest = text};
    const char *problem = NULL;
    size_t first_bad = 0;
    size_t bad_count = 0;
    bool stored = true;
    while (stored && next_line(&reader)) {
        if (reader.kind == LINE_COOKIE)
            stored = weft_cookie_jar_restore(jar, &reader.draft.cookie);
        if (reader.kind == LINE_BAD && bad_count++ == 0) {
            first_bad = reader.number;
            problem = memchr(reader.text.data, '\0', reader.text.length)
                          ? "it has NUL bytes: save the file as UTF-8"
                          : reader.problem;
        }
    }
    if (!close_reader(&reader) || !stored)
        return weft_error_nomem();
    if (bad_count == 0)
        return NULL;
    return weft_error_format(WEFT_ERR_INVALID, "line %zu of %.*s is not a cookie: %s (%zu bad %s)",
                             first_bad, WEFT_SHOW(name), problem, bad_count,
                             bad_count == 1 ? "line" : "lines");
}

static bool is_heading(weft_slice line)
{
    return weft_slice_equal(weft_slice_trim(line), WEFT_TEXT(HEADING));
}

static weft_error *keep_other_lines(weft_cookie_jar *jar, weft_slice old, weft_slice name,
                                    weft_buffer *out)
{
    line_reader reader = {.suffixes = jar->suffixes, .rest = old};
    bool recognised = false;
    bool any_bad = false;
    while (next_line(&reader)) {
        bool heading = is_heading(reader.text);
        recognised |= heading || reader.kind == LINE_COOKIE;
        any_bad |= reader.kind == LINE_BAD;
        if (reader.kind == LINE_BAD || (reader.kind == LINE_COMMENT && !heading)) {
            weft_buffer_append(out, reader.text);
            weft_buffer_append_byte(out, '\n');
        }
    }
    if (!close_reader(&reader))
        return weft_error_nomem();
    if (any_bad && !recognised)
        return weft_error_format(WEFT_ERR_FILE,
                                 "%.*s is not a Netscape cookie file, so it was left as it is",
                                 WEFT_SHOW(name));
    return NULL;
}

static void write_cookie(weft_buffer *out, const weft_cookie *cookie)
{
    bool subdomains = cookie->flags & WEFT_COOKIE_SUBDOMAINS;
    weft_buffer_printf(out, "%s%s%s\t%s\t%s\t%s\t%" PRId64 "\t%s\t%s\n",
                       cookie->flags & WEFT_COOKIE_HTTP_ONLY ? HTTP_ONLY_MARK : "",
                       subdomains ? "." : "", cookie->domain.data, subdomains ? "TRUE" : "FALSE",
                       cookie->path.data, cookie->flags & WEFT_COOKIE_SECURE ? "TRUE" : "FALSE",
                       cookie->expires_at / 1000, cookie->name.data, cookie->value.data);
}

weft_error *weft_netscape_write(weft_cookie_jar *jar, weft_slice old, weft_slice name,
                                weft_buffer *out)
{
    weft_buffer_append(out, WEFT_TEXT(HEADING "\n"));
    weft_error *error = keep_other_lines(jar, old, name, out);
    if (error)
        return error;
    weft_cookie_list *list;
    if (weft_cookie_jar_list(jar, NULL, &list) != WEFT_OK)
        return weft_error_nomem();
    size_t count;
    const weft_cookie *cookies = weft_cookie_list_items(list, &count);
    for (size_t i = 0; i < count; i++)
        write_cookie(out, &cookies[i]);
    weft_cookie_list_release(list);
    return out->failed ? weft_error_nomem() : NULL;
}
