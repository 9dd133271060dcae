/* The cookies of a jar, indexed so that other domains' cookies cost a request nothing. */
#ifndef WEFT_HTTP_COOKIE_STORE_H
#define WEFT_HTTP_COOKIE_STORE_H

#include "base/heap.h"
#include "base/list.h"
#include "base/map.h"
#include "http/cookie/cookie.h"

#define WEFT_COOKIES_PER_DOMAIN 180
#define WEFT_COOKIES_PER_JAR 5000

/* Under its jar's mutex. It may not move. */
typedef struct weft_cookie_store {
    weft_map identities; /* Every cookie. */
    weft_map domains;
    weft_map secure;    /* The Secure ones, by name and roughly by site. */
    weft_heap expiries; /* All but session cookies. */
    weft_list by_use;   /* Least recently used first. */
    uint64_t created;
} weft_cookie_store;

/* Cookies in a store, valid until it changes. */
typedef struct weft_cookie_selection {
    const weft_cookie **items;
    size_t count;
    weft_buffer memory; /* The caller frees it. */
} weft_cookie_selection;

void weft_cookie_store_init(weft_cookie_store *store);

/* Frees everything. The store stays usable. */
void weft_cookie_store_clear(weft_cookie_store *store);

void weft_cookie_store_expire(weft_cookie_store *store, int64_t now);

/*
 * Adds a copy of a checked cookie in place of its twin. If `evict` is set, a new one pushes
 * another out of a full domain or store. False, with nothing changed, without memory.
 */
bool weft_cookie_store_put(weft_cookie_store *store, const weft_cookie *cookie, bool evict);

/* Removes the cookie's twin, if there is one. */
void weft_cookie_store_remove(weft_cookie_store *store, const weft_cookie *cookie);

/* Whether a server could take `cookie` for a Secure one in the store. */
bool weft_cookie_store_shadows_secure(const weft_cookie_store *store, const weft_cookie *cookie);

/* As weft_cookie_jar_list(). Those for a URL count as used. False without memory. */
bool weft_cookie_store_select(weft_cookie_store *store, const weft_url *url,
                              weft_cookie_selection *selection);

#endif
