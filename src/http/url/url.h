/* The parts of a parsed URL. Immutable, in one allocation. */
#ifndef WEFT_HTTP_URL_URL_H
#define WEFT_HTTP_URL_URL_H

#include "base/buffer.h"
#include "base/error.h"

typedef enum weft_host_kind {
    WEFT_HOST_NAME,
    WEFT_HOST_IPV4,
    WEFT_HOST_IPV6
} weft_host_kind;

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
};

static inline bool weft_url_same_origin(const weft_url *a, const weft_url *b)
{
    return a->secure == b->secure && a->port == b->port && weft_slice_equal(a->host, b->host);
}

/* Appends `text` with its %XX escapes undone. */
bool weft_percent_decode(weft_buffer *out, weft_slice text);

#endif
