/* The transport over a TCP or Unix socket. Under the loop's lock. */
#ifndef WEFT_NET_SOCKET_H
#define WEFT_NET_SOCKET_H

#include "net/endpoint.h"
#include "net/transport.h"

/*
 * Each starts connecting, and gives 0 or an errno value. `interface` is a name or a local address,
 * followed by a NUL, or absent. The transport's `on_ready` runs once there is an outcome.
 */
int weft_socket_connect(weft_loop *loop, const weft_endpoint *endpoint, weft_slice interface,
                        weft_transport **transport);
int weft_socket_connect_unix(weft_loop *loop, weft_slice path, weft_transport **transport);

/* The same for a non-blocking socket that is connecting. It takes `fd` unless it fails. */
int weft_socket_adopt(weft_loop *loop, int fd, weft_transport **transport);

/* 0 once connected, else EINPROGRESS or the failure. */
int weft_socket_outcome(weft_transport *transport);

bool weft_socket_local_endpoint(weft_transport *transport, weft_endpoint *endpoint);

#endif
