#include "connection/dial/proxy.h"

#include "http/url/url.h"
#include "net/endpoint.h"
#include "net/host.h"

typedef struct scheme {
    weft_slice prefix;
    weft_proxy_kind kind;
    uint16_t port;
} scheme;

static const scheme schemes[] = {
    {WEFT_SLICE_OF("http://"), WEFT_PROXY_HTTP, 1080},
    {WEFT_SLICE_OF("https://"), WEFT_PROXY_HTTPS, 443},
    {WEFT_SLICE_OF("socks5://"), WEFT_PROXY_SOCKS5, 1080},
    {WEFT_SLICE_OF("socks5h://"), WEFT_PROXY_SOCKS5, 1080},
};

/* NULL for one that weft does not speak. */
static const scheme *take_scheme(weft_slice *text)
{
    for (size_t i = 0; i < WEFT_COUNT(schemes); i++) {
        if (weft_slice_starts_with_nocase(*text, schemes[i].prefix)) {
            weft_slice_take(text, schemes[i].prefix.length);
            return &schemes[i];
        }
    }
    return memmem(text->data, text->length, "://", 3) ? NULL : &schemes[0];
}

/* The URL parser drops a port of 80, but a proxy's default is another. */
static bool names_port(weft_slice authority)
{
    size_t end = authority.length;
    while (end > 0 && weft_is_digit(authority.data[end - 1]))
        end--;
    return end > 0 && end < authority.length && authority.data[end - 1] == ':';
}

/* Moves what is in `text` to the arena. */
static weft_slice keep(weft_arena *arena, weft_buffer *text)
{
    weft_slice kept = text->failed ? WEFT_ABSENT : weft_arena_copy(arena, weft_buffer_slice(text));
    weft_buffer_free(text);
    return kept;
}

static bool fill(weft_proxy *proxy, const scheme *kind, const weft_url *url, weft_arena *arena)
{
    weft_buffer text = {0};
    weft_buffer_printf(&text, url->host_kind == WEFT_HOST_IPV6 ? "%s[%.*s]:%u" : "%s%.*s:%u",
                       kind->prefix.data, (int)url->host.length, url->host.data, proxy->port);
    proxy->name = keep(arena, &text);
    proxy->host = weft_arena_copy(arena, url->host);
    if (url->username.length > 0 || url->password.length > 0) {
        weft_percent_decode(&text, url->username);
        proxy->username = keep(arena, &text);
        weft_percent_decode(&text, url->password);
        proxy->password = keep(arena, &text);
        if (!proxy->username.data || !proxy->password.data)
            return false;
    }
    return proxy->name.data && proxy->host.data;
}

static weft_error *malformed(void)
{
    return weft_error_format(WEFT_ERR_INVALID,
                             "a proxy must be written [scheme://][user:password@]host[:port], with "
                             "any / ? # in the credentials percent-encoded");
}

weft_error *weft_proxy_parse(weft_slice text, weft_arena *arena, weft_proxy *proxy)
{
    *proxy = (weft_proxy){0};
    text = weft_slice_trim(text);
    if (text.length == 0 || weft_slice_equal_nocase(text, WEFT_TEXT("direct")))
        return NULL;
    const scheme *kind = take_scheme(&text);
    if (!kind)
        return weft_error_format(WEFT_ERR_INVALID,
                                 "a proxy's scheme must be http, https, socks5 or socks5h");
    weft_slice authority;
    weft_slice_cut(&text, '/', &authority);
    if (text.length > 0 && memchr(text.data, '@', text.length))
        return malformed();

    weft_buffer whole = {0};
    weft_buffer_append(&whole, WEFT_TEXT("http://"));
    weft_buffer_append(&whole, authority);
    weft_url *url = NULL;
    weft_status status =
        whole.failed ? WEFT_ERR_NOMEM : weft_url_parse(weft_buffer_slice(&whole), NULL, &url, NULL);
    weft_buffer_free(&whole);
    if (status != WEFT_OK)
        return status == WEFT_ERR_NOMEM ? weft_error_nomem() : malformed();

    proxy->kind = kind->kind;
    proxy->port = url->port != 80 || names_port(authority) ? url->port : kind->port;
    weft_error *error = NULL;
    if (url->target.length > 1 || url->fragment.data)
        error = malformed();
    else if (!fill(proxy, kind, url, arena))
        error = weft_error_nomem();
    weft_url_release(url);
    return error;
}

static bool is_separator(char c)
{
    return c == ',' || weft_is_blank(c);
}

static weft_slice take_entry(weft_slice *list)
{
    size_t length = 0;
    while (length < list->length && !is_separator(list->data[length]))
        length++;
    weft_slice entry = weft_slice_take(list, length);
    weft_slice_take(list, 1);
    return entry;
}

bool weft_no_proxy_matches(weft_slice list, weft_slice host)
{
    if (weft_slice_equal(weft_slice_trim(list), WEFT_TEXT("*")))
        return true;
    weft_endpoint address;
    bool is_address = weft_endpoint_parse(host, &address);
    while (list.length > 0) {
        weft_slice entry = take_entry(&list);
        weft_block block;
        if (is_address && weft_block_parse(entry, &block) && weft_block_contains(&block, &address))
            return true;
        if (weft_slice_starts_with(entry, WEFT_TEXT(".")))
            weft_slice_take(&entry, 1);
        if (!is_address && weft_host_within(host, entry))
            return true;
    }
    return false;
}
