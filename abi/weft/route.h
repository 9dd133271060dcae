/* Routes: the immutable facts of one connection. */
#ifndef WEFT_ROUTE_H
#define WEFT_ROUTE_H

#include "tls.h"

WEFT_BEGIN_DECLS

WEFT_API weft_route *weft_route_retain(weft_route *route);
WEFT_API void weft_route_release(weft_route *route);

/** Counts from 1 in each pool. Calls that see the same number shared a connection. */
WEFT_API uint64_t weft_route_connection_id(const weft_route *route);

WEFT_API weft_protocol weft_route_protocol(const weft_route *route);

/* A NUL follows each text below. */

/** The socket's far end, which is the proxy if there is one: "192.0.2.1:443" or "[::1]:80". */
WEFT_API weft_slice weft_route_remote_address(const weft_route *route);

/** The socket's near end. Absent for a Unix socket, whose remote address is its path. */
WEFT_API weft_slice weft_route_local_address(const weft_route *route);

/** Such as "http://proxy.example:3128", without credentials. Absent for a direct connection. */
WEFT_API weft_slice weft_route_proxy(const weft_route *route);

/** Of TLS with the origin. WEFT_TLS_NONE for an http URL. */
WEFT_API weft_tls_version weft_route_tls_version(const weft_route *route);

/** The standard name, such as "TLS_AES_128_GCM_SHA256". Absent without TLS. */
WEFT_API weft_slice weft_route_tls_cipher(const weft_route *route);

WEFT_API bool weft_route_tls_resumed(const weft_route *route);

/** May gain members at its end. */
typedef struct weft_certificate {
    weft_slice der;
    weft_slice subject; /**< As in RFC 2253, such as "CN=example.com,O=Example". */
    weft_slice issuer;
    weft_slice pin;     /**< As weft_client_builder_add_pin() takes it. */
    int64_t not_before; /**< Milliseconds since 1970. */
    int64_t not_after;
} weft_certificate;

/**
 * The verified chain, from the server's certificate at 0 to the trusted one, and then NULL. With
 * verification off it holds the server's certificate alone.
 */
WEFT_API const weft_certificate *weft_route_certificate(const weft_route *route, uint32_t index);

WEFT_END_DECLS

#endif
