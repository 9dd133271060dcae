/* What a fetch does with the server's answer. Under the lock of the loop that brought it. */
#ifndef WEFT_CACHE_ADMISSION_H
#define WEFT_CACHE_ADMISSION_H

#include "cache/fetch.h"

typedef struct weft_arrival {
    weft_response *response;
    weft_loop *loop;
    bool supersedes;    /* There was an entry, and it had to be validated or fetched again. */
    bool in_background; /* Nobody will read the body. */
} weft_arrival;

/* Takes `fetch`. Stores the response if it may, as its body arrives. */
void weft_fetch_admit(weft_fetch *fetch, weft_arrival arrival);

/* Stores and gives `entry` as a 304 that confirms it leaves it. NULL without memory. */
weft_entry *weft_fetch_refresh(weft_fetch *fetch, const weft_entry *entry,
                               const weft_response *not_modified);

#endif
