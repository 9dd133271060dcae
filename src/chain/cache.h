/* The cache stage, and what its files share. */
#ifndef WEFT_CHAIN_CACHE_H
#define WEFT_CHAIN_CACHE_H

#include "cache/fetch.h"
#include "chain/call.h"

/* Its state is a weft_cache, counted as one of its clients. */
extern const weft_stage_ops weft_cache_stage;

/* A request's way through the stage. A hit from memory has it on the stack. */
typedef struct weft_visit {
    weft_attachment attachment;
    weft_call *call;
    weft_cache *cache;
    weft_cache_key key;
    weft_directives directives;
    weft_lookup lookup; /* Its entry is the one to serve, validate or fall back on. */
    const char *reason;
    weft_fetch *fetch; /* NULL if the response will not be stored. */
    bool invalidates;
    bool validating;
    uint8_t turns; /* Times that it gave way to another fetch. */
    bool followed;
} weft_visit;

/* Lets go of all that the visit holds. */
void weft_visit_clear(weft_visit *visit);

/* Looks in memory, and goes on from there. */
void weft_visit_look_up(weft_visit *visit);

/* Goes on with what the lookup found: serves it, waits, or asks the server. */
void weft_visit_decide(weft_visit *visit);

/* Suspend the call until the disk has been read, or the key's leader is done. False if not. */
bool weft_visit_load(weft_visit *visit);
bool weft_visit_follow(weft_visit *visit);

/* The response for the visit's entry, or NULL without memory. */
weft_response *weft_visit_stored_response(weft_visit *visit, weft_cache_status status,
                                          const char *reason);

/* Ends the visit, and goes up with `response`. NULL fails the call for want of memory. */
void weft_visit_serve(weft_visit *visit, weft_response *response);

/* The call has the result of the request that the visit sent on. */
void weft_visit_conclude(weft_visit *visit);

/* Brings the visit's entry up to date with a call of its own, unless another fetch is at it. */
void weft_visit_revalidate(const weft_visit *visit);

#endif
