/* The inside of a HAR recording. Any thread may use one, with or without an engine's lock. */
#ifndef WEFT_ADDONS_HAR_H
#define WEFT_ADDONS_HAR_H

#include <pthread.h>

#include "addons/har_entry.h"

struct weft_har {
    weft_refs refs;
    size_t max_bytes, max_body_bytes;
    weft_secrets secrets;
    _Atomic uint64_t started; /* Entries. */

    pthread_mutex_t mutex; /* Guards the rest. */
    weft_list entries;     /* In the order in which they ended. */
    size_t count, bytes;
    uint64_t dropped;
};

/* Takes `entry`, and seals it. */
void weft_har_add(weft_har *har, weft_har_entry *entry);

#endif
