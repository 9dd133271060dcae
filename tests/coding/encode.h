/* Compressing, with the libraries' own encoders. */
#ifndef WEFT_TESTS_CODING_ENCODE_H
#define WEFT_TESTS_CODING_ENCODE_H

#include "base/buffer.h"

typedef enum encoding {
    GZIP,
    ZLIB,
    RAW_DEFLATE,
    BROTLI,
    ZSTD
} encoding;

/* Appends a stream of `content`. One that is not `finished` is only flushed, as after an event. */
void encode(weft_buffer *out, encoding kind, weft_slice content, bool finished);

#endif
