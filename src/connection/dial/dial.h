/*
 * Opening one connection: proxy choice, DNS, racing the addresses, tunnel and TLS.
 *
 * A dial belongs to the pool, not to a call, since many calls may wait for it. Under the loop's
 * lock.
 */
#ifndef WEFT_CONNECTION_DIAL_DIAL_H
#define WEFT_CONNECTION_DIAL_DIAL_H

#include <sys/socket.h>

#include "call/scope.h"
#include "connection/dial/network.h"
#include "http/route.h"
#include "http/url/url.h"
#include "net/transport.h"

/* What an engine's dials share: lookups in flight, the DNS cache, failed routes, TLS sessions. */
typedef struct weft_dialer weft_dialer;

typedef struct weft_dial weft_dial;

typedef struct weft_dial_plan {
    weft_network *network; /* Retained. */
    weft_url *url;         /* Retained. Its origin is the target; a proxy selector sees it whole. */
    weft_protocol_choice protocols;
    uint32_t connect_timeout;
    weft_slice user_agent; /* For CONNECT. Copied. */
    bool upgrades;         /* Another protocol will follow HTTP, which a proxy cannot forward. */
} weft_dial_plan;

/* None of these runs before weft_dial_start() has returned. */
typedef struct weft_dial_listener {
    /* A notice from PROXY_SELECT_START to CONNECT_FAILED, or 0, and the phase that follows it. */
    void (*on_progress)(void *context, weft_notice_kind kind, weft_phase phase,
                        const weft_detail *detail);

    /* The call on whose behalf a hook should be asked, or NULL: see weft_prompt_ask_for(). */
    weft_scope *(*sponsor)(void *context);

    /*
     * Offers each permitted address of a direct TLS dial before any is tried. True means that the
     * pool has a connection there to share: the dial is freed, and nothing more is called.
     */
    bool (*on_address)(void *context, const struct sockaddr *address, socklen_t length);

    /* The dial is freed. Gives away either the transport and route, or the error with its phase. */
    void (*on_done)(void *context, weft_transport *transport, weft_route *route, weft_error *error);
} weft_dial_listener;

/* NULL without memory. Needs no lock. */
weft_dialer *weft_dialer_new(weft_loop *loop);

/* After every dial has ended and every transport is closed. Abandons lookups in flight. */
void weft_dialer_free(weft_dialer *dialer);

/* NULL without memory. */
weft_dial *weft_dial_start(weft_dialer *dialer, const weft_dial_plan *plan,
                           const weft_dial_listener *listener, void *context);

/* Frees the dial at once, in any phase. Nothing more is called. Not for use inside the listener. */
void weft_dial_cancel(weft_dial *dial);

/* The connection failed before it completed any exchange, so its route is tried last for a while.
 */
void weft_dialer_note_failure(weft_dialer *dialer, const weft_route *route);

/* The peer of a direct TLS connection, which other hosts may come to share. Else NULL. */
const struct sockaddr *weft_dialed_peer(const weft_route *route, socklen_t *length);

/* Whether that connection's verified certificate covers the host of `url`, and its pins pass. */
bool weft_dialed_covers(const weft_route *route, const weft_network *network, const weft_url *url);

#endif
