/* Reading proxy URLs and no_proxy lists, as curl does. Needs no lock. */
#ifndef WEFT_CONNECTION_DIAL_PROXY_H
#define WEFT_CONNECTION_DIAL_PROXY_H

#include "base/arena.h"
#include "base/error.h"

typedef enum weft_proxy_kind {
    WEFT_PROXY_NONE,
    WEFT_PROXY_HTTP,
    WEFT_PROXY_HTTPS,
    WEFT_PROXY_SOCKS5
} weft_proxy_kind;

/* All zeroes is a direct connection. A NUL follows each slice. */
typedef struct weft_proxy {
    weft_proxy_kind kind;
    uint16_t port;
    weft_slice host;
    weft_slice username, password; /* Decoded, or absent. */
    weft_slice name;               /* Its URL without credentials. */
} weft_proxy;

/* The text goes in `arena`. Gives NULL or the error, which never quotes a password. */
weft_error *weft_proxy_parse(weft_slice text, weft_arena *arena, weft_proxy *proxy);

/* `host` is as in a parsed URL. */
bool weft_no_proxy_matches(weft_slice list, weft_slice host);

#endif
