/* The inside of a request. Only its sole owner may change one. */
#ifndef WEFT_HTTP_REQUEST_H
#define WEFT_HTTP_REQUEST_H

#include "http/body.h"
#include "http/url/url.h"

/* Above the public WEFT_REQUEST_ bits. */
enum {
    /* Once it has answered, the call gives back its slot and has no call or read timeout. */
    WEFT_REQUEST_LONG_LIVED = 1 << 17
};

typedef struct weft_tag weft_tag;

struct weft_request {
    weft_refs refs;
    uint32_t flags;
    weft_url *url;
    weft_body *body;
    weft_slice method;
    weft_fields fields;
    uint64_t suppressed; /* Fields that weft may not supply. */
    weft_tag *tags;
    weft_request *base; /* Owns the text of the method and of shared fields. */
    /* Keeps cache entries apart, in place of Authorization. Absent unless the user set it. */
    weft_slice cache_partition;
    /* What the cache files the response under, in place of `url`. NULL unless the user set it. */
    weft_url *cache_url;
};

/* A builder is its request before anyone else has seen it. */
struct weft_request_builder {
    weft_request request;
    weft_error *error;
};

/*
 * A changeable copy of `base` without the fields in `except`. It shares the text of `base`, and has
 * room for `extra` more fields and `text` bytes in its arena. NULL without memory.
 */
weft_request *weft_request_derive_roomy(weft_request *base, uint64_t except, size_t extra,
                                        size_t text);

static inline weft_request *weft_request_derive(weft_request *base, uint64_t except, size_t extra)
{
    return weft_request_derive_roomy(base, except, extra, 0);
}

static inline bool weft_request_is(const weft_request *request, weft_slice method)
{
    return weft_slice_equal(request->method, method);
}

/* RFC 9110 sections 9.2.1 and 9.2.2. */
bool weft_request_is_safe(const weft_request *request);
bool weft_request_is_idempotent(const weft_request *request);

#endif
