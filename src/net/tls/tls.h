/* The transport that speaks TLS over another. Under the loop's lock. */
#ifndef WEFT_NET_TLS_TLS_H
#define WEFT_NET_TLS_TLS_H

#include "base/buffer.h"
#include "net/tls/context.h"
#include "net/transport.h"

typedef struct weft_tls_plan {
    weft_tls_context *context; /* Retained. */
    weft_slice host;           /* Copied, as the pins are. */
    uint16_t port;
    weft_slice pins; /* A run of weft_pin. */
    bool offer_http_2;
    /*
     * Holds records only within one read or write, so all of a loop's connections share it. TLS
     * inside TLS needs a second. It outlives the transport.
     */
    weft_buffer *scratch;
} weft_tls_plan;

/* Takes `lower` and starts the handshake. NULL without memory. */
weft_transport *weft_tls_connect(weft_loop *loop, weft_transport *lower, const weft_tls_plan *plan);

/*
 * For `on_ready`, which first runs when the handshake has ended. Gives the error, or else NULL and
 * the facts, whose peer is borrowed.
 */
weft_error *weft_tls_outcome(weft_transport *transport, weft_handshake *handshake,
                             weft_protocol *protocol);

#endif
