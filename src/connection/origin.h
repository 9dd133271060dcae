/* What the pool's files share. pool.c keeps connections; origin.c serves the calls that wait for
 * one. */
#ifndef WEFT_CONNECTION_ORIGIN_H
#define WEFT_CONNECTION_ORIGIN_H

#include "connection/pool.h"

struct weft_pool {
    weft_loop *loop;
    weft_dialer *dialer;
    weft_pool_listener listener;
    weft_map origins;
    weft_map peers; /* HTTP/2 connections that other hosts may share, by IP address and port. */
    weft_list connections;
    weft_list idle; /* The longest idle first. */
    uint32_t connection_count, idle_count;
    uint64_t last_id;
    weft_timer surplus;
    char *read_buffer;

    uint32_t max_idle, keep_alive, max_age, max_per_host;
};

/* Everything for one address. It lasts while it has a connection, a dial or a call that waits. */
struct weft_origin {
    weft_map_node node;
    weft_pool *pool;
    weft_address address; /* Owns its network and URL. */
    weft_list shares;     /* Its HTTP/2 connections. */
    weft_list idle;       /* Its idle HTTP/1.1 connections, the most recently used first. */
    weft_list waiters, dials;
    uint32_t waiter_count, dial_count;
    uint32_t connection_count; /* Opened for it. */
    uint32_t pending_count;    /* Of those, the ones that are about to become free. */
    uint32_t stream_limit;     /* The last that the server gave. */
    bool known_http1;
    int64_t served_at; /* When a call last began the line, or left it with a stream. */
    weft_task serve;
    weft_timer patience;
};

/* An origin's use of an HTTP/2 connection, which coalescing lets several origins have. */
typedef struct weft_share {
    weft_link in_origin, in_connection;
    weft_origin *origin;
    weft_connection *connection;
} weft_share;

/* Whether the two differ in nothing but their host and port. */
bool weft_address_compatible(const weft_address *a, const weft_address *b);

/* origin.c */
uint64_t weft_origin_hash(const weft_pool *pool, const weft_address *address);
weft_origin *weft_origin_find(const weft_pool *pool, const weft_address *address);
weft_origin *weft_origin_obtain(weft_pool *pool,
                                const weft_address *address); /* NULL without memory. */
void weft_origin_free(weft_origin *origin);

/* Has the origin look at its waiting calls, or free itself, before the lock is let go. */
static inline void weft_origin_review(weft_origin *origin)
{
    weft_loop_post(origin->pool->loop, &origin->serve);
}

/* pool.c */

/* A healthy connection of the origin with room for an exchange, or NULL. */
weft_connection *weft_pool_find(weft_origin *origin, bool cautious);
void weft_pool_reserve(weft_connection *connection);

/* Takes the transport and route of a finished dial. NULL without memory. */
weft_connection *weft_pool_add(weft_origin *origin, weft_transport *transport, weft_route *route);

/* Gives the origin a share in another's connection to `peer`, if one may serve it. */
bool weft_pool_coalesce(weft_origin *origin, weft_slice peer);

#endif
