/* The facts of a connection, filled in by whoever dialled it and immutable from then on. */
#ifndef WEFT_HTTP_ROUTE_H
#define WEFT_HTTP_ROUTE_H

#include "base/arena.h"

/* A server's certificates, shared by the connections and TLS sessions that rest on them. */
typedef struct weft_peer {
    weft_refs refs;
    bool verified;
    uint32_t count;
    weft_certificate *certificates;
    void (*destroy)(struct weft_peer *peer);
} weft_peer;

weft_peer *weft_peer_retain(weft_peer *peer);
void weft_peer_release(weft_peer *peer);

typedef struct weft_handshake {
    weft_tls_version version;
    bool resumed;
    const char *cipher; /* Static. */
    weft_peer *peer;
} weft_handshake;

struct weft_route {
    weft_refs refs;
    uint64_t connection_id; /* Set by the pool. */
    uint64_t origin_hash;   /* Likewise: it names the origin that the connection was opened for. */
    weft_protocol protocol; /* WEFT_HTTP_1_1 or WEFT_HTTP_2. */

    /* Requests go to an HTTP proxy in absolute form, with this Proxy-Authorization if present. */
    bool forwarded;
    weft_slice proxy_authorization;

    bool has_alternatives; /* The origin has addresses or proxies that were not tried. */

    weft_slice remote_address, local_address, proxy;
    weft_handshake handshake; /* All zeroes without TLS. Owns its peer. */

    const struct weft_sharing *sharing; /* Set if other hosts may come to share it. */
    uint64_t failure_key;               /* Its name in the dialer's memory of failures. */
    weft_arena arena;                   /* Holds the text. */
};

/* NULL without memory. */
weft_route *weft_route_new(void);

#endif
