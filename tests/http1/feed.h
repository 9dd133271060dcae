/* Runs the HTTP/1 parsers over input in pieces, and writes down what they make of it. */
#ifndef WEFT_TESTS_HTTP1_FEED_H
#define WEFT_TESTS_HTTP1_FEED_H

#include "base/buffer.h"

typedef struct fed {
    weft_status status;
    size_t taken;     /* How much of the input was used, unless it failed. */
    weft_buffer text; /* A body's data, or a head in its plainest form. */
} fed;

fed feed_head(weft_slice input, size_t step, size_t budget, bool trailers);
fed feed_chunks(weft_slice input, size_t step);

bool fed_equal(const fed *a, const fed *b);

#endif
