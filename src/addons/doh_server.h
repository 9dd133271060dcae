/*
 * The way to a DNS over HTTPS server, and the memory of its answers. Under the loop's lock.
 *
 * Its client shares the loop of the calls that it serves, but has no engine: no dispatcher whose
 * slots it could wait for, a pool that no user's limit binds, and nothing that keeps theirs alive.
 */
#ifndef WEFT_ADDONS_DOH_SERVER_H
#define WEFT_ADDONS_DOH_SERVER_H

#include "client/client.h"
#include "net/dns.h"

typedef struct weft_doh_server {
    weft_client client; /* Its references are the server's. */
    weft_stage stages[4];
    weft_map answers;
    weft_list by_age;
} weft_doh_server;

/* Takes `network`. Needs no lock. NULL without memory. Release its client. */
weft_doh_server *weft_doh_server_new(weft_network *network);

/* Before all of the below, and always with the same loop. False without memory. */
bool weft_doh_server_join(weft_doh_server *server, weft_loop *loop);

/* An unstarted call that sends `query` to `url`. `flags` is WEFT_DOH_ bits. NULL without memory. */
weft_call *weft_doh_server_call(weft_doh_server *server, weft_url *url, uint32_t flags,
                                weft_slice query);

/* No addresses means that the name has none. */
void weft_doh_server_remember(weft_doh_server *server, weft_slice host,
                              const weft_addresses *addresses, uint32_t ttl);
bool weft_doh_server_recall(weft_doh_server *server, weft_slice host, weft_addresses *addresses);

#endif
