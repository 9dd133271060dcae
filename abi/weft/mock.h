/* A test double for the network: it answers from a script, and records the requests. */
#ifndef WEFT_MOCK_H
#define WEFT_MOCK_H

#include "error.h"

WEFT_BEGIN_DECLS

typedef struct weft_mock weft_mock;

WEFT_API weft_status weft_mock_new(weft_mock **mock);
WEFT_API weft_mock *weft_mock_retain(weft_mock *mock);
WEFT_API void weft_mock_release(weft_mock *mock);

/**
 * Adds to the script: the next request gets `response` after `delay`. Its body moves on without a
 * copy, and you still release it. Errors: WEFT_ERR_STATE if the body was passed on before.
 */
WEFT_API weft_status weft_mock_add_response(weft_mock *mock, weft_response *response,
                                            uint32_t delay);

/**
 * Adds to the script: the next request fails after `delay`, with this kind and verdict.
 * Errors: WEFT_ERR_INVALID unless `kind` is negative and `delivery` is a verdict.
 */
WEFT_API weft_status weft_mock_add_failure(weft_mock *mock, weft_status kind,
                                           weft_delivery delivery, uint32_t delay);

/**
 * Takes the oldest request that the mock has seen, with the headers that weft added and its whole
 * body in memory. Returns: WEFT_OK, or WEFT_END if there is none.
 */
WEFT_API weft_status weft_mock_take_request(weft_mock *mock, weft_request **request);

/**
 * Puts `mock` in the place of connections and network interceptors. Everything above them works as
 * usual: interceptors, backoff, redirects, cookies, the cache and timeouts. A request past the
 * script's end fails with WEFT_ERR_STATE. NULL restores the network.
 */
WEFT_API void weft_client_builder_set_mock(weft_client_builder *builder, weft_mock *mock);

WEFT_END_DECLS

#endif
