/* A non-blocking byte stream: a socket, or TLS over another transport. Under the loop's lock. */
#ifndef WEFT_NET_TRANSPORT_H
#define WEFT_NET_TRANSPORT_H

#include "loop/loop.h"

typedef struct weft_transport weft_transport;

typedef struct weft_transport_ops {
    /*
     * Fills as much of `buffer` as has arrived. Returns WEFT_OK with a count above 0; WEFT_AGAIN,
     * with no system call if the socket is known to be drained; WEFT_END when the peer closed in
     * good order; or a failure with `*error`. A TLS stream that ends without close_notify gives
     * WEFT_ERR_CONNECTION_LOST, as a reset does. Bytes that arrived come before any end.
     */
    weft_status (*read)(weft_transport *transport, char *buffer, size_t capacity, size_t *count,
                        weft_error **error);

    /*
     * Takes bytes off the front of `bytes`, with as few system calls as it can. What it takes it
     * will send by itself, and the caller may offer other bytes next time. Returns WEFT_OK if all
     * were taken and sent, WEFT_AGAIN if it is now waiting for room, or a failure with `*error`,
     * after which reading still works.
     */
    weft_status (*write)(weft_transport *transport, weft_slice *bytes, weft_error **error);

    /* Makes reads ask the system until it has no more, ahead of the loop's next poll. */
    void (*recheck)(weft_transport *transport);

    /* Says goodbye if that needs no waiting, closes and frees. May be called from `on_ready`. */
    void (*close)(weft_transport *transport);

    /* Optional. Takes what a read would only copy, and lends it while the lock is held. */
    weft_slice (*borrow)(weft_transport *transport);
} weft_transport_ops;

struct weft_transport {
    const weft_transport_ops *ops;
    /* Set by the owner. Runs when a read or write that gave WEFT_AGAIN may do better. */
    void (*on_ready)(void *owner);
    void *owner;
    /* May be set by a read or a borrow that gives bytes: the next would give WEFT_AGAIN. */
    bool drained;
};

#endif
