/* The connection pool. Its settings can change while calls run. */
#ifndef WEFT_POOL_H
#define WEFT_POOL_H

#include "types.h"

WEFT_BEGIN_DECLS

/** Borrowed from `client`, and shared with derived clients. */
WEFT_API weft_pool *weft_client_pool(const weft_client *client);

/** Idle connections beyond this many, over all hosts, close after 1 s. 0 keeps none. Default: 5. */
WEFT_API void weft_pool_set_max_idle_connections(weft_pool *pool, uint32_t count);

/** How long a connection may sit idle. Default: 5 minutes. */
WEFT_API void weft_pool_set_keep_alive(weft_pool *pool, uint32_t duration);

/** Older connections take no new calls, so that DNS changes are seen. Default: 0, no limit. */
WEFT_API void weft_pool_set_max_age(weft_pool *pool, uint32_t age);

/** Further calls to the origin wait for a connection. Default: 0, no limit. */
WEFT_API void weft_pool_set_max_connections_per_host(weft_pool *pool, uint32_t count);

WEFT_API uint32_t weft_pool_connections(weft_pool *pool);
WEFT_API uint32_t weft_pool_idle_connections(weft_pool *pool);

/** Closes the idle connections. */
WEFT_API void weft_pool_evict_all(weft_pool *pool);

/**
 * Starts opening a connection to the origin of `url`, unless there is one. A failure goes
 * unreported: the first call meets it again.
 */
WEFT_API weft_status weft_client_preconnect(weft_client *client, weft_url *url);

WEFT_END_DECLS

#endif
