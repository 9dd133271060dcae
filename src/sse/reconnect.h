/* When an event source connects again. */
#ifndef WEFT_SSE_RECONNECT_H
#define WEFT_SSE_RECONNECT_H

#include "base/base.h"

/*
 * The wait in milliseconds, given the server's `retry` or -1, and the number of connections in a
 * row that brought nothing. Up to a quarter of it is added at random.
 */
int64_t weft_sse_reconnect_delay(int64_t retry, uint32_t failures);

#endif
