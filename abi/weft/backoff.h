/* Retrying after a wait, when a server is overloaded or out of reach. */
#ifndef WEFT_BACKOFF_H
#define WEFT_BACKOFF_H

#include "types.h"

WEFT_BEGIN_DECLS

/**
 * Makes a call go again, up to `retries` times, after 429, 408, 500, 502, 503, 504 or a passing
 * failure of the network. A request that the server may have processed goes again only if it is
 * idempotent. 0 retries, the default, switches this off.
 *
 * The wait is random, between half and all of a span that starts at `first_delay` and doubles up to
 * `max_delay`, and is never shorter than Retry-After. If that asks for more than `max_delay`, or
 * the wait would pass the call's deadline, the call ends at once with the result that it has.
 *
 * The client and those derived from it share a `budget` of retries. Ten calls that need none earn
 * one back. For each of the last three arguments, 0 means its default: 500 ms, 30 s and 100.
 */
WEFT_API void weft_client_builder_set_backoff(weft_client_builder *builder, uint32_t retries,
                                              uint32_t first_delay, uint32_t max_delay,
                                              uint32_t budget);

WEFT_END_DECLS

#endif
