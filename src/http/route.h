/* The facts of a connection, filled in by whoever dialled it and immutable from then on. */
#ifndef WEFT_HTTP_ROUTE_H
#define WEFT_HTTP_ROUTE_H

#include "base/arena.h"

struct weft_route {
    weft_refs refs;
    uint64_t connection_id; /* Set by the pool. */
    weft_protocol protocol; /* WEFT_HTTP_1_1 or WEFT_HTTP_2. */

    /* Requests go to an HTTP proxy in absolute form, with this Proxy-Authorization if present. */
    bool forwarded;
    weft_slice proxy_authorization;

    bool has_alternatives; /* The origin has addresses or proxies that were not tried. */
    weft_arena arena;      /* Holds the text. */
};

/* NULL without memory. */
weft_route *weft_route_new(void);

#endif
