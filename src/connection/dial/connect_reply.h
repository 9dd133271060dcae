/* Reading a proxy's reply to CONNECT (RFC 9110 section 9.3.6), split at any byte. No I/O. */
#ifndef WEFT_CONNECTION_DIAL_CONNECT_REPLY_H
#define WEFT_CONNECTION_DIAL_CONNECT_REPLY_H

#include "http1/parser/head.h"

/* All zeroes is ready. */
typedef struct weft_connect_reply {
    weft_head_parser parser;
    size_t head_bytes;
    weft_status_line line;
    weft_fields fields;
    uint64_t body_left;
    bool reusable; /* A 407 after which the connection can take another request. */
} weft_connect_reply;

/*
 * Takes interim replies and the final head off `in`, and the body too if the connection is
 * reusable. Returns WEFT_OK, whatever the status; WEFT_AGAIN; or a failure with `*error`.
 */
weft_status weft_connect_reply_parse(weft_connect_reply *reply, weft_slice *in, weft_error **error);

/* Leaves it ready for another. */
void weft_connect_reply_free(weft_connect_reply *reply);

#endif
