/* IP addresses: with a port, as text, in blocks, and by class. Pure functions. */
#ifndef WEFT_NET_ENDPOINT_H
#define WEFT_NET_ENDPOINT_H

#include <netinet/in.h>
#include <sys/socket.h>

#include "base/slice.h"

/* Unused bytes are zero, so that two can be hashed or compared whole. */
typedef union weft_endpoint {
    struct sockaddr_in6 v6;
    struct sockaddr_in v4;
    struct sockaddr any;
} weft_endpoint;

typedef struct weft_endpoint_text {
    char text[INET6_ADDRSTRLEN + sizeof "[]:65535"];
} weft_endpoint_text;

/* An address alone, in its standard form. IPv6 may be in brackets. The port is left 0. */
bool weft_endpoint_parse(weft_slice text, weft_endpoint *endpoint);

uint16_t weft_endpoint_port(const weft_endpoint *endpoint);
void weft_endpoint_set_port(weft_endpoint *endpoint, uint16_t port);

static inline socklen_t weft_endpoint_size(const weft_endpoint *endpoint)
{
    return endpoint->any.sa_family == AF_INET ? sizeof endpoint->v4 : sizeof endpoint->v6;
}

/* The address's 4 or 16 bytes. */
weft_slice weft_endpoint_bytes(const weft_endpoint *endpoint);

/* "192.0.2.1:80" or "[::1]:80". */
weft_endpoint_text weft_endpoint_show(const weft_endpoint *endpoint);

/* IPv4 is held in its IPv6-mapped form. */
typedef struct weft_block {
    uint8_t prefix[16];
    uint8_t bits;
} weft_block;

/* An address, with or without "/bits". */
bool weft_block_parse(weft_slice text, weft_block *block);
bool weft_block_contains(const weft_block *block, const weft_endpoint *endpoint);

/* What keeps the address from being public, such as "loopback", or NULL if it is public. */
const char *weft_endpoint_special_use(const weft_endpoint *endpoint);

#endif
