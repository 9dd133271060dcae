/* Samples: the first bytes of a body, copied as they stream by. Any thread may use one. */
#ifndef WEFT_ADDONS_SAMPLE_H
#define WEFT_ADDONS_SAMPLE_H

#include <pthread.h>

#include "http/response.h"

/* The members are for reading once it is sealed. */
typedef struct weft_sample {
    weft_refs refs;
    pthread_mutex_t mutex;
    bool sealed;
    bool whole;     /* The body was seen to its end. */
    uint64_t total; /* The bytes that were seen, kept or not. */
    size_t limit;
    weft_buffer bytes;
} weft_sample;

/* NULL without memory. */
weft_sample *weft_sample_new(size_t limit);
void weft_sample_release(weft_sample *sample);

/* Makes the sample take no more, and gives its bytes. */
weft_slice weft_sample_seal(weft_sample *sample);

/* A request like `request` whose body, if it has one, fills `sample`. NULL without memory. */
weft_request *weft_sample_request(weft_sample *sample, weft_request *request);

/* The body ended, failed with `error`, or was released. Any engine's lock may be held. */
typedef void weft_sampled_fn(void *context, weft_error *error);

/*
 * Makes the response's body fill `sample`. `on_end` runs exactly once: before this returns for a
 * switch of protocols, and without memory.
 */
void weft_sample_response(weft_sample *sample, weft_response *response, weft_sampled_fn *on_end,
                          void *context);

#endif
