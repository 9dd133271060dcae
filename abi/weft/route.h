/* Routes: the immutable facts of one connection. */
#ifndef WEFT_ROUTE_H
#define WEFT_ROUTE_H

#include "types.h"

WEFT_BEGIN_DECLS

WEFT_API weft_route *weft_route_retain(weft_route *route);
WEFT_API void weft_route_release(weft_route *route);

/** Counts from 1 in each pool. Calls that see the same number shared a connection. */
WEFT_API uint64_t weft_route_connection_id(const weft_route *route);

WEFT_API weft_protocol weft_route_protocol(const weft_route *route);

WEFT_END_DECLS

#endif
