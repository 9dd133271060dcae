/* The connection pool: finds, opens and keeps connections. Under the loop's lock. */
#ifndef WEFT_CONNECTION_POOL_H
#define WEFT_CONNECTION_POOL_H

#include "connection/connection.h"
#include "connection/dial/dial.h"

typedef struct weft_origin weft_origin;

/* Whom a call talks to, and how. Calls with equal addresses may share a connection. All borrowed.
 */
typedef struct weft_address {
    weft_dial_plan plan;
    uint32_t ping_interval;
} weft_address;

/* A call's right to one exchange on a connection. */
typedef struct weft_lease {
    weft_connection *connection; /* Once granted, until used or given back. */
    /* After a wait: with the connection set, or with an error that it takes. */
    void (*on_done)(struct weft_lease *lease, weft_error *error);
} weft_lease;

typedef struct weft_pool_listener {
    /* One more, or one fewer, HTTP/2 connection serves `host`. */
    void (*on_multiplexed)(void *context, weft_slice host, bool gained);
    void *context;
} weft_pool_listener;

/* NULL without memory. Needs no lock. */
weft_pool *weft_pool_new(weft_loop *loop, weft_pool_listener listener);

/* When no call is left. */
void weft_pool_free(weft_pool *pool);

/*
 * Set the lease's `on_done` first. Returns WEFT_OK with a connection, WEFT_AGAIN if
 * `on_done` will run, or WEFT_ERR_NOMEM. `cautious` checks an idle socket however recently it was
 * polled.
 */
weft_status weft_pool_acquire(weft_pool *pool, weft_lease *lease, const weft_address *address,
                              weft_scope *scope, bool cautious);

/* Gives back a connection that was granted and not used. */
void weft_lease_return(weft_lease *lease);

/* Closes the idle HTTP/1 connections to `address`. */
void weft_pool_evict_idle(weft_pool *pool, const weft_address *address);

weft_status weft_pool_preconnect(weft_pool *pool, const weft_address *address);

/* After a 421. True if the connection was opened for another host, and now serves that one alone.
 */
bool weft_pool_stop_coalescing(weft_pool *pool, const weft_address *address,
                               const weft_route *route);

#endif
