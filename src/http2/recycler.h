/*
 * nghttp2's allocator for one session. It makes some ten small blocks for each request, and frees
 * them in batches that overflow malloc's own cache, so they are kept here by size.
 */
#ifndef WEFT_HTTP2_RECYCLER_H
#define WEFT_HTTP2_RECYCLER_H

#include <nghttp2/nghttp2.h>

#include "base/base.h"

enum {
    WEFT_RECYCLER_SIZES = 16
};

/* All zeroes is empty. */
typedef struct weft_recycler {
    struct weft_recycled *spare[WEFT_RECYCLER_SIZES];
    size_t spare_bytes;
    bool failed; /* The session must end, and freed blocks are only `held` until it has. */
    struct weft_recycled *held;
} weft_recycler;

nghttp2_mem weft_recycler_allocator(weft_recycler *recycler);

/* Frees the spare blocks. */
void weft_recycler_empty(weft_recycler *recycler);

#endif
