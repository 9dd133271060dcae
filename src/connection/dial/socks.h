/* The client's side of SOCKS5 (RFC 1928), with a username and password (RFC 1929). No I/O. */
#ifndef WEFT_CONNECTION_DIAL_SOCKS_H
#define WEFT_CONNECTION_DIAL_SOCKS_H

#include "base/buffer.h"
#include "base/error.h"

/* The longest reply: four bytes, a counted name and a port. */
enum {
    WEFT_SOCKS_MAX_REPLY = 4 + 1 + 255 + 2
};

/* Set the first four, which are borrowed; zero the rest. */
typedef struct weft_socks {
    weft_slice host; /* A name or an IP address. */
    uint16_t port;
    weft_slice username, password; /* Absent without credentials. */

    enum {
        WEFT_SOCKS_METHOD,
        WEFT_SOCKS_AUTHENTICATION,
        WEFT_SOCKS_CONNECTION
    } awaiting;
    size_t received;
    uint8_t reply[WEFT_SOCKS_MAX_REPLY];
} weft_socks;

/* Appends the greeting to `out`. Gives NULL or the error. */
weft_error *weft_socks_begin(weft_socks *socks, weft_buffer *out);

/* How much may be read without taking bytes that belong to the origin. */
size_t weft_socks_wanted(const weft_socks *socks);

/*
 * Takes replies off `in`, and appends what to send next to `out`. Returns WEFT_OK once connected,
 * WEFT_AGAIN, or WEFT_ERR_PROXY with `*error`.
 */
weft_status weft_socks_receive(weft_socks *socks, weft_slice *in, weft_buffer *out,
                               weft_error **error);

#endif
