/* The parts of a parsed URL. Immutable, in one allocation. */
#ifndef WEFT_HTTP_URL_URL_H
#define WEFT_HTTP_URL_URL_H

#include "base/error.h"
#include "http/url/host.h"
#include "http/url/percent.h"

/* The longest URL, both as given and in canonical form. */
#define WEFT_URL_MAX_LENGTH WEFT_MIB

/* Every slice points into `text`, percent-encoded as it is sent. */
struct weft_url {
    weft_refs refs;
    bool secure;
    uint16_t port; /* The scheme's default if none is written. */
    weft_host_kind host_kind;
    weft_slice text;
    weft_slice username, password; /* Empty if there is none. */
    weft_slice host;               /* Lower-case ASCII. An IPv6 address has no brackets. */
    weft_slice authority;          /* As in Host: with brackets, and any port but the default. */
    weft_slice path;
    weft_slice target;          /* The path, and "?" and the query if there is one. */
    weft_slice query, fragment; /* Without "?" and "#". Absent if there is none. */
    _Atomic(struct weft_url_decoded *) decoded; /* Made when first asked for. One allocation. */
};

static inline bool weft_url_same_origin(const weft_url *a, const weft_url *b)
{
    return a->secure == b->secure && a->port == b->port && weft_slice_equal(a->host, b->host);
}

static inline bool weft_url_has_user_info(const weft_url *url)
{
    return url->username.length > 0 || url->password.length > 0;
}

static inline uint16_t weft_url_default_port(bool secure)
{
    return secure ? 443 : 80;
}

/* As weft_url_parse() without a base, and ws and wss also stand for http and https. */
weft_status weft_url_parse_websocket(weft_slice text, weft_url **url, weft_error **error);

/* Appends the URL without user-info and fragment: as a proxy, a cache or a log may see it. */
bool weft_url_write_absolute(weft_buffer *out, const weft_url *url);

#endif
