/* Decoding the chunked transfer coding (RFC 9112 section 7.1), split at any byte. */
#ifndef WEFT_HTTP1_PARSER_CHUNKED_H
#define WEFT_HTTP1_PARSER_CHUNKED_H

#include "base/error.h"

/* All zeroes is ready for a body. */
typedef struct weft_chunked {
    int state;
    uint32_t line_length;
    uint64_t remaining;
} weft_chunked;

/*
 * Takes bytes off `in`. Returns WEFT_OK with `data` borrowed from them; WEFT_AGAIN, having taken
 * all; WEFT_END after the last chunk's line, where the trailers start; or WEFT_ERR_PROTOCOL or
 * WEFT_ERR_LIMIT with `*error`.
 */
weft_status weft_chunked_step(weft_chunked *chunked, weft_slice *in, weft_slice *data,
                              weft_error **error);

#endif
