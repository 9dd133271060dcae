/* The permessage-deflate extension (RFC 7692). No I/O. */
#ifndef WEFT_WEBSOCKET_DEFLATE_H
#define WEFT_WEBSOCKET_DEFLATE_H

#include "websocket/frame.h"

#define WEFT_DEFLATE_OFFER "permessage-deflate; client_max_window_bits"

/* What the server agreed to. All zeroes is no compression. */
typedef struct weft_deflate_terms {
    bool accepted;
    bool client_no_context_takeover;
    uint8_t client_window_bits; /* 0 unless the server set a limit. */
} weft_deflate_terms;

/* Adds one item of Sec-WebSocket-Extensions. False unless it is a valid answer to the offer. */
bool weft_deflate_accept(weft_deflate_terms *terms, weft_slice extension);

/* zlib cannot keep to the smallest window, so a server that asks for it gets plain messages. */
static inline bool weft_deflate_usable(weft_deflate_terms terms)
{
    return terms.accepted && terms.client_window_bits != 8;
}

/* All zeroes is fresh. Each sets zlib up at its first message, since that takes much memory. */
typedef struct weft_deflater {
    struct z_stream_s *stream;
    weft_buffer output;
} weft_deflater;

typedef struct weft_inflater {
    struct z_stream_s *stream;
    bool needs_tail; /* Bytes have come since the message began or a final block ended. */
} weft_inflater;

/* Lends the payload for `message` until the next call. False without memory. */
bool weft_deflate(weft_deflater *deflater, weft_deflate_terms terms, weft_slice message,
                  weft_slice *payload);

/* Makes the next message stand alone. */
void weft_deflater_forget(weft_deflater *deflater);
void weft_deflater_free(weft_deflater *deflater);

/* Appends to `out`, which may grow to `limit`. Gives NULL or the violation. */
const weft_violation *weft_inflate(weft_inflater *inflater, const weft_fragment *fragment,
                                   weft_buffer *out, uint64_t limit);
void weft_inflater_free(weft_inflater *inflater);

#endif
