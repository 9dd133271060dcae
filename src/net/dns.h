/* Looking up names: one lookup for all who ask at once, and a short cache. Under the loop's lock.
 */
#ifndef WEFT_NET_DNS_H
#define WEFT_NET_DNS_H

#include "base/map.h"
#include "net/endpoint.h"
#include "net/resolver.h"

enum {
    WEFT_MAX_ADDRESSES = 32 /* Of each IP version. A name's further addresses are ignored. */
};

typedef struct weft_addresses {
    size_t count;
    weft_endpoint items[2 * WEFT_MAX_ADDRESSES];
} weft_addresses;

/* Skips one that is there already, or for which there is no room. */
void weft_addresses_add(weft_addresses *addresses, const weft_endpoint *endpoint);

typedef struct weft_dns {
    weft_loop *loop;
    weft_map lookups;
    weft_list cached; /* Oldest first. */
    size_t cached_count;
} weft_dns;

/* Set `on_resolved`; zero the rest. */
typedef struct weft_dns_wait {
    weft_link link;
    struct weft_lookup *lookup;
    /* With at least one address, or else the error. Both are borrowed. */
    void (*on_resolved)(struct weft_dns_wait *wait, const weft_addresses *addresses,
                        weft_error *error);
} weft_dns_wait;

typedef struct weft_dns_query {
    weft_slice host;
    int family;              /* What the system is asked for. Other addresses may still come. */
    weft_resolver *resolver; /* NULL for the system's. */
} weft_dns_query;

void weft_dns_init(weft_dns *dns, weft_loop *loop);

/* When nobody waits. Lookups that the system is still busy with end by themselves. */
void weft_dns_free(weft_dns *dns);

/* `on_resolved` runs once unless the wait is abandoned, and perhaps before this returns. */
void weft_dns_resolve(weft_dns *dns, const weft_dns_query *query, weft_scope *sponsor,
                      weft_dns_wait *wait);

/* Does nothing to one that is not waiting. */
void weft_dns_abandon(weft_dns_wait *wait);

/* Drops the cached answer, which led nowhere. */
void weft_dns_forget(weft_dns *dns, const weft_dns_query *query);

#endif
