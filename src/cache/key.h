/* What a response is filed under: a URL, an owner, and the request fields that Vary names. */
#ifndef WEFT_CACHE_KEY_H
#define WEFT_CACHE_KEY_H

#include "http/request.h"

/* It owns its members, and does not change. */
typedef struct weft_cache_key {
    weft_url *url;         /* Without credentials or a fragment. */
    weft_buffer owner;     /* Whose response it is. Usually empty, and otherwise secret. */
    weft_request *request; /* For Vary. */
} weft_cache_key;

/* `url` without credentials or a fragment, or NULL without memory. */
weft_url *weft_cache_url_of(weft_url *url);

/* `realm` tells apart clients to whom a URL may mean different servers. False without memory. */
bool weft_cache_key_init(weft_cache_key *key, weft_request *request, weft_slice realm);
bool weft_cache_key_copy(weft_cache_key *copy, const weft_cache_key *key);
void weft_cache_key_free(weft_cache_key *key);

/* Appends the normal form of the request's fields that the response's Vary names. */
bool weft_variant_append(weft_buffer *out, const weft_fields *response, const weft_fields *request);

/* Whether that would be `variant`. */
bool weft_variant_matches(weft_slice variant, const weft_fields *response,
                          const weft_fields *request);

#endif
