/* The status and fields of a stored response: making them, and validating them (RFC 9111 4.3). */
#ifndef WEFT_CACHE_HEAD_H
#define WEFT_CACHE_HEAD_H

#include "http/response.h"

/*
 * A head is a response that holds its own text, has no body or links, and answers a bare GET, so
 * it keeps nothing of any call alive. Those that make one give NULL without memory.
 */
weft_response *weft_head_new(weft_url *url, int32_t status, weft_slice reason);

/* What is kept of a response from the network (RFC 9111 section 3.1). */
weft_response *weft_head_from(const weft_response *response, weft_url *url);

/* `head` brought up to date by a 304 (RFC 9111 section 3.2). */
weft_response *weft_head_merge(const weft_response *head, const weft_response *not_modified);

bool weft_head_has_validator(const weft_response *head);

/* `request` with the validators of `head`, or NULL without memory. */
weft_request *weft_head_make_conditional(const weft_response *head, weft_request *request);

/* False if the 304 is about some other representation (RFC 9111 section 4.3.4). */
bool weft_head_is_confirmed_by(const weft_response *head, const weft_response *not_modified);

#endif
