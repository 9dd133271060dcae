/* The inside of a response. Only its sole owner may change one, as stages do on its way up. */
#ifndef WEFT_HTTP_RESPONSE_H
#define WEFT_HTTP_RESPONSE_H

#include "http/request.h"

/* Every pointer is owned, and all but `request` may be NULL. */
struct weft_response {
    weft_refs refs;
    int32_t status;
    weft_protocol protocol;
    bool from_network; /* Exactly as the server sent it. */
    weft_slice reason;
    weft_fields fields;
    _Atomic(weft_source *) body;
    weft_request *request, *network_request;
    weft_response *prior, *network, *cached;
    weft_response *base; /* Owns the text of shared fields. */
    weft_route *route;
    int64_t sent_at, received_at;
    int32_t cache_status;     /* The cache's verdict. 0 without a cache. */
    const char *cache_reason; /* Static. */
};

/* An empty 200 without a body or request. NULL without memory. */
weft_response *weft_response_new(void);

/*
 * A changeable copy of `base` without its body and the fields in `except`. It shares the text and
 * links of `base`, which becomes its network response if it is one. NULL without memory.
 */
weft_response *weft_response_derive(weft_response *base, uint64_t except);

/* A copy of the status and fields that does not keep `response`, or its body, alive. */
weft_response *weft_response_snapshot(const weft_response *response);

/* The body, now the caller's, or NULL. */
static inline weft_source *weft_response_take_body(weft_response *response)
{
    return atomic_exchange(&response->body, NULL);
}

/* Takes `body`, for a response that has none. */
static inline void weft_response_give_body(weft_response *response, weft_source *body)
{
    atomic_store_explicit(&response->body, body, memory_order_release);
}

/* Makes the response answer `request`. */
void weft_response_set_request(weft_response *response, weft_request *request);

#endif
