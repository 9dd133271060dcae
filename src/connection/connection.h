/*
 * An open connection: moves bytes between its transport and its codec, and keeps it alive or ends
 * it. Under the loop's lock.
 */
#ifndef WEFT_CONNECTION_CONNECTION_H
#define WEFT_CONNECTION_CONNECTION_H

#include "base/map.h"
#include "http/exchange.h"
#include "net/transport.h"

/* One buffer serves all of a pool's connections, since a codec keeps none of what it is given. */
#define WEFT_READ_BUFFER_SIZE (128 * WEFT_KIB)

typedef struct weft_connection weft_connection;

struct weft_connection {
    weft_loop *loop;
    weft_route *route;
    weft_codec *codec;
    weft_transport *transport; /* NULL once closed. */
    char *read_buffer;
    weft_buffer out;
    weft_error *write_failure;
    bool blocked;         /* The transport is waiting for room. */
    bool stalled;         /* Reading stopped because the codec paused. */
    bool verifying;       /* Silent for long, and not to be used until it answers a ping. */
    bool interval_pinged; /* The ping that is unanswered counts against the interval. */
    bool failed_unproven; /* It failed a call before it had completed any exchange. */
    bool rested;          /* It has sat idle, when the server may have given it up. */
    uint32_t ping_interval;
    int64_t opened_at, heard_at, next_ping, give_up_at;
    weft_task flush, read, settle;
    weft_timer timer;

    /* Runs from the top of the stack after any change, and frees a connection that has closed. */
    void (*on_change)(weft_connection *connection);

    /* The pool's. */
    struct weft_origin *origin; /* The one that it was opened for. */
    uint32_t reserved;          /* Leases that have yet to start their exchange. */
    bool pending;               /* Counted as about to become free. */
    bool coalescable;
    weft_link in_pool, in_idle, in_origin;
    weft_list shares;
    weft_map_node by_peer;
    int64_t idle_since;
    weft_timer expiry;
};

/* Takes the transport and the route, also when it gives NULL for want of memory. */
weft_connection *weft_connection_new(weft_loop *loop, weft_transport *transport, weft_route *route,
                                     char *read_buffer, uint32_t assumed_streams,
                                     uint32_t ping_interval);

/* Closes it, if no exchange is left, and frees it. */
void weft_connection_free(weft_connection *connection);

static inline bool weft_connection_is_multiplexed(const weft_connection *connection)
{
    return connection->route->protocol == WEFT_HTTP_2;
}

static inline uint32_t weft_connection_load(const weft_connection *connection)
{
    return connection->codec->exchange_count + connection->reserved;
}

/* It takes no more exchanges, and closes after the last. */
void weft_connection_retire(weft_connection *connection);

/* Asks the system whether the server has closed an idle connection, or sent something. */
void weft_connection_probe(weft_connection *connection);

/* Sets `verifying` until the server answers a ping, and retires the connection if it does not. */
void weft_connection_verify(weft_connection *connection);

/* Gives NULL if it used up a reservation and `on_result` will run, or else the error. */
weft_error *weft_connection_exchange(weft_connection *connection, weft_scope *scope,
                                     weft_request *request, weft_exchange_fn *on_result,
                                     void *context);

#endif
