/* The basic URL parser of the WHATWG URL Standard, section 4.4, for http and https. */
#include "http/url/address.h"
#include "http/url/url.h"

/* What canonical form commonly adds to the input: slashes, and the NUL. */
#define SPARE_BYTES 8

/* The canonical text grows in `out` behind room for the weft_url. Positions are offsets in it. */
typedef struct url_parser {
    weft_slice rest;
    weft_buffer out;
    const weft_url *base; /* NULL once the input is known not to depend on it. */
    bool websocket, secure;
    uint16_t port;
    weft_host_kind host_kind;
    size_t username, username_end, host, host_end, path, path_end, query_end;
} url_parser;

enum {
    ENDS_QUERY = 1,
    ENDS_SEGMENT = 2,
    IGNORED = 4
};

/* clang-format off */
static const uint8_t roles[256] = {
    ['#'] = ENDS_QUERY | ENDS_SEGMENT,
    ['?'] = ENDS_SEGMENT, ['/'] = ENDS_SEGMENT, ['\\'] = ENDS_SEGMENT,
    ['\t'] = IGNORED, ['\n'] = IGNORED, ['\r'] = IGNORED,
};
/* clang-format on */

static inline weft_slice take_until(weft_slice *text, uint8_t role)
{
    size_t count = 0;
    while (count < text->length && !(roles[(uint8_t)text->data[count]] & role))
        count++;
    return weft_slice_take(text, count);
}

static inline bool take_byte(weft_slice *text, char byte)
{
    return text->length > 0 && text->data[0] == byte && weft_slice_take(text, 1).length > 0;
}

static inline bool take_slash(weft_slice *text)
{
    return take_byte(text, '/') || take_byte(text, '\\');
}

/* Empty, with nothing taken, if `text` does not start with a scheme and a colon. */
static weft_slice take_scheme(weft_slice *text)
{
    for (size_t i = 0; i < text->length; i++) {
        char c = weft_to_lower(text->data[i]);
        if (c >= 'a' && c <= 'z')
            continue;
        if (i > 0 && c == ':')
            return (weft_slice){weft_slice_take(text, i + 1).data, i};
        if (i == 0 || !(weft_is_digit(c) || c == '+' || c == '-' || c == '.'))
            break;
    }
    return WEFT_ABSENT;
}

static const char *parse_scheme(url_parser *parser)
{
    weft_slice scheme = take_scheme(&parser->rest);
    if (scheme.length == 0) {
        if (!parser->base)
            return "it does not start with http:// or https://";
        parser->secure = parser->base->secure;
    } else {
        parser->secure = weft_to_lower(scheme.data[scheme.length - 1]) == 's' && scheme.length > 2;
        scheme.length -= parser->secure;
        if (!weft_slice_equal_nocase(scheme, WEFT_TEXT("http")) &&
            !(parser->websocket && weft_slice_equal_nocase(scheme, WEFT_TEXT("ws"))))
            return parser->websocket ? "the scheme is not ws, wss, http or https"
                                     : "the scheme is not http or https";
    }
    weft_buffer_append(&parser->out, parser->secure ? WEFT_TEXT("https://") : WEFT_TEXT("http://"));
    return NULL;
}

static void write_userinfo(url_parser *parser, weft_slice username, weft_slice password)
{
    weft_buffer *out = &parser->out;
    parser->username = out->end;
    if (username.length > 0)
        weft_percent_encode(out, username, WEFT_ESCAPE_USERINFO);
    parser->username_end = out->end;
    if (password.length > 0) {
        weft_buffer_append_byte(out, ':');
        weft_percent_encode(out, password, WEFT_ESCAPE_USERINFO);
    }
    if (out->end > parser->username)
        weft_buffer_append_byte(out, '@');
}

static const char *parse_host_and_port(url_parser *parser, weft_slice text)
{
    size_t length = 0;
    if (text.length > 0 && text.data[0] == '[')
        while (length < text.length && text.data[length] != ']')
            length++;
    while (length < text.length && text.data[length] != ':')
        length++;
    parser->host = parser->out.end;
    const char *problem =
        weft_host_parse(&parser->out, weft_slice_take(&text, length), &parser->host_kind);
    parser->host_end = parser->out.end;
    if (problem)
        return problem;

    uint64_t port = weft_url_default_port(parser->secure);
    take_byte(&text, ':');
    if (text.length > 0 && weft_slice_to_decimal(text, UINT16_MAX, &port) != WEFT_OK)
        return "the port is not a number from 0 to 65535";
    parser->port = (uint16_t)port;
    if (port != weft_url_default_port(parser->secure))
        weft_port_write(&parser->out, parser->port);
    return NULL;
}

static const char *parse_authority(url_parser *parser)
{
    const weft_url *base = parser->base;
    weft_slice ahead = parser->rest;
    size_t slashes = 0;
    while (take_slash(&ahead))
        slashes++;
    if (base && base->secure == parser->secure && slashes < 2) {
        write_userinfo(parser, base->username, base->password);
        return parse_host_and_port(parser, base->authority);
    }

    parser->base = NULL;
    parser->rest = ahead;
    weft_slice authority = take_until(&parser->rest, ENDS_SEGMENT);
    weft_slice username = WEFT_ABSENT;
    weft_slice password = WEFT_ABSENT;
    const char *at = memrchr(authority.data, '@', authority.length);
    if (at) {
        password = weft_slice_take(&authority, (size_t)(at - authority.data));
        weft_slice_cut(&password, ':', &username);
        take_byte(&authority, '@');
    }
    write_userinfo(parser, username, password);
    return parse_host_and_port(parser, authority);
}

/* 1 for ".", 2 for "..", also when spelt with %2e. Otherwise 0. */
static int count_dots(weft_slice segment)
{
    int dots = 0;
    for (; segment.length > 0 && dots < 2; dots++) {
        if (take_byte(&segment, '.'))
            continue;
        if (segment.data[0] != '%' || !weft_slice_starts_with_nocase(segment, WEFT_TEXT("%2e")))
            return 0;
        weft_slice_take(&segment, 3);
    }
    return segment.length == 0 ? dots : 0;
}

static void drop_last_segment(url_parser *parser)
{
    weft_buffer *out = &parser->out;
    while (out->end > parser->path && out->memory[--out->end] != '/')
        continue;
}

static void parse_segments(url_parser *parser)
{
    for (bool more = true; more;) {
        weft_slice segment = take_until(&parser->rest, ENDS_SEGMENT);
        more = take_slash(&parser->rest);
        int dots = count_dots(segment);
        if (dots == 2)
            drop_last_segment(parser);
        if (dots == 0 || !more)
            weft_buffer_append_byte(&parser->out, '/');
        if (dots == 0)
            weft_percent_encode(&parser->out, segment, WEFT_ESCAPE_PATH);
    }
}

static void parse_path(url_parser *parser)
{
    parser->path = parser->out.end;
    if (!take_slash(&parser->rest) && parser->base) {
        weft_buffer_append(&parser->out, parser->base->path);
        weft_slice ahead = parser->rest;
        if (take_until(&ahead, ENDS_SEGMENT).length == 0)
            return;
        drop_last_segment(parser);
    }
    parser->base = NULL;
    parse_segments(parser);
}

static void parse_query_and_fragment(url_parser *parser)
{
    weft_buffer *out = &parser->out;
    weft_slice query = parser->base ? parser->base->query : WEFT_ABSENT;
    if (take_byte(&parser->rest, '?'))
        query = take_until(&parser->rest, ENDS_QUERY);
    parser->path_end = out->end;
    if (query.data) {
        weft_buffer_append_byte(out, '?');
        weft_percent_encode(out, query, WEFT_ESCAPE_QUERY);
    }
    parser->query_end = out->end;
    if (parser->rest.length > 0) /* It starts with "#", which this set leaves alone. */
        weft_percent_encode(out, parser->rest, WEFT_ESCAPE_FRAGMENT);
}

static weft_slice between(const url_parser *parser, size_t start, size_t end)
{
    return (weft_slice){parser->out.memory + start, end > start ? end - start : 0};
}

/* What follows the delimiter at `start`. Absent if there is none. */
static weft_slice delimited(const url_parser *parser, size_t start, size_t end)
{
    return end > start ? between(parser, start + 1, end) : WEFT_ABSENT;
}

static weft_url *finish(url_parser *parser)
{
    weft_url *url = (weft_url *)(void *)parser->out.memory;
    size_t bracket = parser->host_kind == WEFT_HOST_IPV6;
    weft_buffer_text(&parser->out);
    /* Field by field, because an initialiser would first spend a tenth of the time on zeroes. */
    atomic_init(&url->refs, 1);
    atomic_init(&url->decoded, NULL);
    url->secure = parser->secure;
    url->port = parser->port;
    url->host_kind = parser->host_kind;
    url->text = between(parser, sizeof *url, parser->out.end);
    url->username = between(parser, parser->username, parser->username_end);
    url->password = between(parser, parser->username_end + 1, parser->host - 1);
    url->host = between(parser, parser->host + bracket, parser->host_end - bracket);
    url->authority = between(parser, parser->host, parser->path);
    url->path = between(parser, parser->path, parser->path_end);
    url->target = between(parser, parser->path, parser->query_end);
    url->query = delimited(parser, parser->path_end, parser->query_end);
    url->fragment = delimited(parser, parser->query_end, parser->out.end);
    return url;
}

/* The input without what the standard ignores. It is copied to `spare` only if it has to be. */
static weft_slice strip(weft_slice text, weft_buffer *spare)
{
    while (text.length > 0 && (uint8_t)text.data[0] <= ' ')
        weft_slice_take(&text, 1);
    while (text.length > 0 && (uint8_t)text.data[text.length - 1] <= ' ')
        text.length--;
    if (text.length == 0)
        return WEFT_TEXT("");
    if (!memchr(text.data, '\t', text.length) && !memchr(text.data, '\n', text.length) &&
        !memchr(text.data, '\r', text.length))
        return text;
    do
        weft_buffer_append(spare, take_until(&text, IGNORED));
    while (weft_slice_take(&text, 1).length > 0);
    return weft_buffer_slice(spare);
}

static weft_error *too_long(void)
{
    return weft_error_format(WEFT_ERR_LIMIT, "the URL is longer than the limit of %zu bytes",
                             WEFT_URL_MAX_LENGTH);
}

static weft_error *malformed(weft_slice text, const char *problem)
{
    /* Whatever is before an "@" may be a password, and errors end up in logs. */
    const char *at = text.length > 0 ? memrchr(text.data, '@', text.length) : NULL;
    if (at)
        weft_slice_take(&text, (size_t)(at - text.data));
    return weft_error_format(WEFT_ERR_URL, "invalid URL \"%s%.*s\": %s", at ? "..." : "",
                             WEFT_SHOW(text), problem);
}

/* Gives NULL, or what is wrong. Lack of memory shows in the parser's buffer. */
static const char *parse_parts(url_parser *parser, weft_slice text)
{
    weft_buffer spare = {0};
    parser->rest = strip(text, &spare);
    const char *problem = parse_scheme(parser);
    if (!problem)
        problem = parse_authority(parser);
    if (!problem) {
        parse_path(parser);
        parse_query_and_fragment(parser);
    }
    parser->out.failed |= spare.failed;
    weft_buffer_free(&spare);
    return problem;
}

static weft_status parse(weft_slice text, const weft_url *base, bool websocket, weft_url **url,
                         weft_error **error)
{
    *url = NULL;
    if (text.length > WEFT_URL_MAX_LENGTH)
        return weft_error_report(error, too_long());
    size_t capacity = sizeof(weft_url) + text.length + SPARE_BYTES + (base ? base->text.length : 0);
    char *memory = malloc(capacity);
    if (!memory)
        return weft_error_report(error, weft_error_nomem());

    url_parser parser; /* Each step sets its own fields. */
    parser.base = base;
    parser.websocket = websocket;
    parser.host_kind = WEFT_HOST_NAME;
    parser.out = (weft_buffer){.memory = memory, .end = sizeof(weft_url), .capacity = capacity};
    const char *problem = parse_parts(&parser, text);
    bool failed = parser.out.failed;
    if (!failed && !problem && parser.out.end - sizeof(weft_url) <= WEFT_URL_MAX_LENGTH) {
        *url = finish(&parser);
        return weft_error_none(error);
    }
    weft_buffer_free(&parser.out);
    if (failed)
        return weft_error_report(error, weft_error_nomem());
    return weft_error_report(error, problem ? malformed(text, problem) : too_long());
}

weft_status weft_url_parse(weft_slice text, const weft_url *base, weft_url **url,
                           weft_error **error)
{
    return parse(text, base, false, url, error);
}

weft_status weft_url_parse_websocket(weft_slice text, weft_url **url, weft_error **error)
{
    return parse(text, NULL, true, url, error);
}
