/* A user's pointer and its destructor, which runs after the last release and outside the lock. */
#ifndef WEFT_BASE_USER_DATA_H
#define WEFT_BASE_USER_DATA_H

#include "base/job.h"

typedef struct weft_user_data {
    weft_refs refs;
    void *pointer;
    weft_destroy_fn *destroy;
    weft_job destruction;
} weft_user_data;

/* Without memory it destroys `pointer` and gives NULL. */
weft_user_data *weft_user_data_new(void *pointer, weft_destroy_fn *destroy);

weft_user_data *weft_user_data_retain(weft_user_data *data);
void weft_user_data_release(weft_user_data *data);

/* For a public function that fails before it has taken `pointer` over. */
static inline void weft_user_data_discard(void *pointer, weft_destroy_fn *destroy)
{
    if (destroy)
        destroy(pointer);
}

#endif
