/* IP addresses as a URL may spell them. */
#ifndef WEFT_HTTP_URL_ADDRESS_H
#define WEFT_HTTP_URL_ADDRESS_H

#include "base/buffer.h"

/* True if lower-case `host` is an IPv4 address or nothing: it cannot be a name. */
bool weft_ends_in_number(weft_slice host);

/* Takes one to four numbers, each decimal, octal or hexadecimal. */
bool weft_ipv4_parse(weft_slice host, uint32_t *address);
void weft_ipv4_write(weft_buffer *out, uint32_t address);

/* Appends the canonical form of `text`, in brackets. False if that is no IPv6 address. */
bool weft_ipv6_rewrite(weft_buffer *out, weft_slice text);

/* Appends a colon and the number. */
void weft_port_write(weft_buffer *out, uint16_t port);

#endif
