/* Reading a whole body for code that runs under the loop's lock, without a thread. */
#ifndef WEFT_ADDONS_GATHER_H
#define WEFT_ADDONS_GATHER_H

#include "http/upload.h"

typedef struct weft_gather weft_gather;

/* `content` and `error` are borrowed, until weft_gather_stop(), which this may call. */
typedef void weft_gathered_fn(weft_gather *gather, weft_slice content, weft_error *error);

/* All zeroes is stopped. */
struct weft_gather {
    weft_upload upload;
    weft_body *body;
    weft_buffer content;
    size_t limit;
    weft_task step;
    weft_gathered_fn *on_done;
};

/* `on_done` runs once unless the gather is stopped, and perhaps before this returns. */
void weft_gather_start(weft_gather *gather, weft_loop *loop, weft_body *body, size_t limit,
                       weft_gathered_fn *on_done);

/* Frees what it holds. May be repeated. */
void weft_gather_stop(weft_gather *gather);

#endif
