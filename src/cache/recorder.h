/* A source that passes a body on, and stores the response once the body has proved whole. */
#ifndef WEFT_CACHE_RECORDER_H
#define WEFT_CACHE_RECORDER_H

#include "cache/fetch.h"

/*
 * It touches no file before it has passed on `in_memory` bytes. Takes the first three arguments,
 * unless it gives NULL for want of memory.
 */
weft_source *weft_recorder_new(weft_fetch *fetch, weft_response *head, weft_source *body,
                               size_t in_memory);

/* The fetch, or NULL once it has stored the response or given up. For the recorder's reader. */
weft_fetch *weft_recorder_fetch(weft_source *source);

#endif
