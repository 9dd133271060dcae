#include "connection/origin.h"

enum {
    DEFAULT_MAX_IDLE = 5,
    DEFAULT_KEEP_ALIVE = 5 * 60 * 1000
};

/* Idle connections beyond the limit get this long, so that bursts do not churn. */
#define SURPLUS_GRACE WEFT_SECOND

/* No more than this many of them pile up, or quick calls to many hosts would use every descriptor.
 */
#define SURPLUS_LIMIT 128

/* A request that can be sent again relies on a poll this recent, and does not ask the socket. */
#define TRUSTED_POLL (5 * WEFT_MILLISECOND)

/* After this long, a middlebox may have dropped an HTTP/2 connection without a word. */
#define LONG_SILENCE (30 * WEFT_SECOND)

static weft_pool *pool_of(const weft_connection *connection)
{
    return connection->origin->pool;
}

/* ---- Shares */

static bool add_share(weft_origin *origin, weft_connection *connection)
{
    weft_share *share = malloc(sizeof *share);
    if (!share)
        return false;
    *share = (weft_share){.origin = origin, .connection = connection};
    weft_list_append(&origin->shares, &share->in_origin);
    weft_list_append(&connection->shares, &share->in_connection);
    weft_pool_listener *listener = &origin->pool->listener;
    listener->on_multiplexed(listener->context, origin->address.plan.url->host, true);
    return true;
}

static void remove_share(weft_share *share)
{
    weft_origin *origin = share->origin;
    weft_link_remove(&share->in_origin);
    weft_link_remove(&share->in_connection);
    free(share);
    weft_pool_listener *listener = &origin->pool->listener;
    listener->on_multiplexed(listener->context, origin->address.plan.url->host, false);
    weft_origin_review(origin);
}

/* Removes every share but that of `keep`, which may be NULL. */
static void stop_sharing(weft_connection *connection, const weft_origin *keep)
{
    if (connection->coalescable)
        weft_map_remove(&pool_of(connection)->peers, &connection->by_peer);
    connection->coalescable = false;
    WEFT_EACH_SAFE (link, &connection->shares) {
        weft_share *share = WEFT_OWNER(link, weft_share, in_connection);
        if (share->origin != keep)
            remove_share(share);
    }
}

static weft_slice peer_of(const weft_connection *connection)
{
    socklen_t length = 0;
    const struct sockaddr *peer = weft_dialed_peer(connection->route, &length);
    return (weft_slice){(const char *)peer, length};
}

static bool has_room(const weft_connection *connection)
{
    return !connection->codec->retired &&
           weft_connection_load(connection) < connection->codec->capacity;
}

bool weft_pool_coalesce(weft_origin *origin, weft_slice peer)
{
    weft_pool *pool = origin->pool;
    const weft_dial_plan *plan = &origin->address.plan;
    for (weft_map_node *node = weft_map_find(&pool->peers, weft_hash(peer, (uintptr_t)pool)); node;
         node = weft_map_find_next(node)) {
        weft_connection *connection = WEFT_OWNER(node, weft_connection, by_peer);
        if (weft_slice_equal(peer_of(connection), peer) && has_room(connection) &&
            weft_address_compatible(&connection->origin->address, &origin->address) &&
            weft_dialed_covers(connection->route, plan->network, plan->url))
            return add_share(origin, connection);
    }
    return false;
}

bool weft_pool_stop_coalescing(weft_pool *pool, const weft_address *address,
                               const weft_route *route)
{
    if (route->protocol != WEFT_HTTP_2 || route->origin_hash == weft_origin_hash(pool, address))
        return false;
    weft_origin *origin = weft_origin_find(pool, address);
    if (!origin)
        return true;
    WEFT_EACH (link, &origin->shares) {
        weft_connection *connection = WEFT_OWNER(link, weft_share, in_origin)->connection;
        if (connection->route == route) {
            stop_sharing(connection, connection->origin);
            break;
        }
    }
    return true;
}

/* ---- Idle connections */

static int64_t expiry_of(const weft_connection *connection)
{
    const weft_pool *pool = pool_of(connection);
    int64_t allowed = pool->keep_alive > 0 ? pool->keep_alive * WEFT_MILLISECOND : WEFT_NEVER;
    if (connection->codec->keep_alive > 0)
        allowed = WEFT_MIN(allowed, connection->codec->keep_alive);
    int64_t expiry = allowed == WEFT_NEVER ? WEFT_NEVER : connection->idle_since + allowed;
    return pool->max_age > 0
               ? WEFT_MIN(expiry, connection->opened_at + pool->max_age * WEFT_MILLISECOND)
               : expiry;
}

static bool is_idle(const weft_connection *connection)
{
    return weft_link_listed(&connection->in_idle);
}

static void leave_idle(weft_connection *connection)
{
    if (!is_idle(connection))
        return;
    weft_link_remove(&connection->in_idle);
    weft_link_remove(&connection->in_origin);
    weft_timer_stop(connection->loop, &connection->expiry);
    pool_of(connection)->idle_count--;
}

static void evict(weft_connection *connection)
{
    leave_idle(connection);
    weft_connection_retire(connection);
}

static void on_expiry(weft_timer *timer)
{
    evict(WEFT_OWNER(timer, weft_connection, expiry));
}

static void evict_surplus(weft_timer *timer)
{
    weft_pool *pool = WEFT_OWNER(timer, weft_pool, surplus);
    while (pool->idle_count > pool->max_idle) {
        weft_connection *oldest =
            WEFT_OWNER(weft_list_first(&pool->idle), weft_connection, in_idle);
        if (weft_loop_now(pool->loop) < oldest->idle_since + SURPLUS_GRACE) {
            weft_timer_set(pool->loop, timer, oldest->idle_since + SURPLUS_GRACE);
            return;
        }
        evict(oldest);
    }
}

static void enter_idle(weft_connection *connection)
{
    weft_pool *pool = pool_of(connection);
    weft_origin *origin = connection->origin;
    if (is_idle(connection))
        return;
    if (pool->max_idle == 0 && origin->waiter_count == 0) {
        weft_connection_retire(connection);
        return;
    }
    connection->idle_since = weft_loop_now(pool->loop);
    connection->rested |= origin->waiter_count == 0;
    weft_list_append(&pool->idle, &connection->in_idle);
    if (!weft_connection_is_multiplexed(connection))
        weft_list_prepend(&origin->idle, &connection->in_origin);
    weft_timer_set(pool->loop, &connection->expiry, expiry_of(connection));
    if (++pool->idle_count > pool->max_idle && !weft_timer_running(&pool->surplus))
        evict_surplus(&pool->surplus);
}

void weft_pool_evict_idle(weft_pool *pool, const weft_address *address)
{
    weft_origin *origin = weft_origin_find(pool, address);
    for (weft_link *link; origin && (link = weft_list_first(&origin->idle));)
        evict(WEFT_OWNER(link, weft_connection, in_origin));
}

/* ---- Finding */

static bool is_healthy(weft_connection *connection, bool cautious)
{
    const weft_pool *pool = pool_of(connection);
    weft_loop *loop = pool->loop;
    bool too_old = pool->max_age > 0 &&
                   weft_loop_now(loop) - connection->opened_at >= pool->max_age * WEFT_MILLISECOND;
    if (too_old || (is_idle(connection) && weft_loop_now(loop) >= expiry_of(connection))) {
        evict(connection);
        return false;
    }
    if (is_idle(connection) && connection->heard_at < weft_loop_now(loop) &&
        (cautious || weft_loop_now(loop) - loop->polled_at > TRUSTED_POLL))
        weft_connection_probe(connection);
    if (connection->codec->retired) {
        leave_idle(connection);
        return false;
    }
    if (weft_loop_now(loop) - connection->heard_at > LONG_SILENCE &&
        weft_connection_is_multiplexed(connection))
        weft_connection_verify(connection);
    return !connection->verifying;
}

weft_connection *weft_pool_find(weft_origin *origin, bool cautious)
{
    WEFT_EACH (link, &origin->shares) {
        weft_connection *connection = WEFT_OWNER(link, weft_share, in_origin)->connection;
        if (has_room(connection) && is_healthy(connection, cautious) && has_room(connection))
            return connection;
    }
    for (weft_link *link; (link = weft_list_first(&origin->idle));) {
        weft_connection *connection = WEFT_OWNER(link, weft_connection, in_origin);
        if (is_healthy(connection, cautious))
            return connection;
    }
    return NULL;
}

void weft_pool_reserve(weft_connection *connection)
{
    connection->reserved++;
    leave_idle(connection);
}

void weft_lease_return(weft_lease *lease)
{
    weft_connection *connection = lease->connection;
    lease->connection = NULL;
    connection->reserved--;
    weft_codec_changed(connection->codec);
}

/* ---- A connection's life */

static void remove_connection(weft_connection *connection)
{
    weft_pool *pool = pool_of(connection);
    leave_idle(connection);
    stop_sharing(connection, NULL);
    if (connection->failed_unproven)
        weft_dialer_note_failure(pool->dialer, connection->route);
    weft_link_remove(&connection->in_pool);
    pool->connection_count--;
    connection->origin->connection_count--;
    weft_origin_review(connection->origin);
    weft_connection_free(connection);
}

static void on_change(weft_connection *connection)
{
    weft_origin *origin = connection->origin;
    const weft_codec *codec = connection->codec;
    origin->pending_count += (uint32_t)codec->draining - (uint32_t)connection->pending;
    connection->pending = codec->draining;
    if (!connection->transport && connection->reserved == 0) {
        remove_connection(connection);
        return;
    }
    if (codec->retired) {
        leave_idle(connection);
        stop_sharing(connection, NULL);
    } else if (weft_connection_load(connection) == 0 && !codec->draining) {
        enter_idle(connection);
    }
    if (weft_connection_is_multiplexed(connection))
        origin->stream_limit = WEFT_MAX(codec->capacity, 1);
    if (origin->waiter_count > 0)
        weft_origin_review(origin);
    WEFT_EACH (link, &connection->shares) {
        weft_origin *sharer = WEFT_OWNER(link, weft_share, in_connection)->origin;
        if (sharer->waiter_count > 0)
            weft_origin_review(sharer);
    }
}

weft_connection *weft_pool_add(weft_origin *origin, weft_transport *transport, weft_route *route)
{
    weft_pool *pool = origin->pool;
    if (pool->idle_count > (uint64_t)pool->max_idle + SURPLUS_LIMIT)
        evict(WEFT_OWNER(weft_list_first(&pool->idle), weft_connection, in_idle));
    route->connection_id = ++pool->last_id;
    route->origin_hash = origin->node.hash;
    weft_connection *connection =
        weft_connection_new(pool->loop, transport, route, pool->read_buffer, origin->stream_limit,
                            origin->address.ping_interval);
    if (!connection)
        return NULL;
    connection->origin = origin;
    connection->on_change = on_change;
    connection->expiry.fire = on_expiry;
    weft_list_append(&pool->connections, &connection->in_pool);
    pool->connection_count++;
    origin->connection_count++;
    origin->known_http1 = !weft_connection_is_multiplexed(connection);
    weft_codec_changed(connection->codec);
    if (origin->known_http1)
        return connection;
    if (!add_share(origin, connection)) {
        remove_connection(connection);
        return NULL;
    }
    weft_slice peer = peer_of(connection);
    connection->coalescable = peer.data != NULL;
    if (connection->coalescable)
        weft_map_insert(&pool->peers, &connection->by_peer, weft_hash(peer, (uintptr_t)pool));
    return connection;
}

weft_pool *weft_pool_new(weft_loop *loop, weft_pool_listener listener)
{
    weft_pool *pool = malloc(sizeof *pool + WEFT_READ_BUFFER_SIZE);
    weft_dialer *dialer = pool ? weft_dialer_new(loop) : NULL;
    if (!dialer) {
        free(pool);
        return NULL;
    }
    *pool = (weft_pool){.loop = loop,
                        .dialer = dialer,
                        .listener = listener,
                        .surplus.fire = evict_surplus,
                        .read_buffer = (char *)(pool + 1),
                        .max_idle = DEFAULT_MAX_IDLE,
                        .keep_alive = DEFAULT_KEEP_ALIVE};
    weft_list_init(&pool->connections);
    weft_list_init(&pool->idle);
    return pool;
}

void weft_pool_free(weft_pool *pool)
{
    if (!pool)
        return;
    WEFT_EACH_SAFE (link, &pool->connections)
        remove_connection(WEFT_OWNER(link, weft_connection, in_pool));
    for (weft_map_node *node = weft_map_after(&pool->origins, NULL), *next; node; node = next) {
        next = weft_map_after(&pool->origins, node);
        weft_origin_free(WEFT_OWNER(node, weft_origin, node));
    }
    weft_timer_stop(pool->loop, &pool->surplus);
    weft_map_free(&pool->origins);
    weft_map_free(&pool->peers);
    weft_dialer_free(pool->dialer);
    free(pool);
}

/* ---- Settings and counts */

static void change_setting(weft_pool *pool, uint32_t *setting, uint32_t value)
{
    if (!weft_loop_enter(pool->loop))
        return;
    *setting = value;
    WEFT_EACH_SAFE (link, &pool->idle) {
        weft_connection *connection = WEFT_OWNER(link, weft_connection, in_idle);
        if (pool->max_idle == 0 || weft_loop_now(pool->loop) >= expiry_of(connection))
            evict(connection);
        else
            weft_timer_set(pool->loop, &connection->expiry, expiry_of(connection));
    }
    evict_surplus(&pool->surplus);
    for (weft_map_node *node = NULL; (node = weft_map_after(&pool->origins, node));)
        weft_origin_review(WEFT_OWNER(node, weft_origin, node));
    weft_loop_unlock(pool->loop);
}

void weft_pool_set_max_idle_connections(weft_pool *pool, uint32_t count)
{
    change_setting(pool, &pool->max_idle, count);
}

void weft_pool_set_keep_alive(weft_pool *pool, uint32_t duration)
{
    change_setting(pool, &pool->keep_alive, duration);
}

void weft_pool_set_max_age(weft_pool *pool, uint32_t age)
{
    change_setting(pool, &pool->max_age, age);
}

void weft_pool_set_max_connections_per_host(weft_pool *pool, uint32_t count)
{
    change_setting(pool, &pool->max_per_host, count);
}

uint32_t weft_pool_connections(weft_pool *pool)
{
    return weft_loop_read_count(pool->loop, &pool->connection_count);
}

uint32_t weft_pool_idle_connections(weft_pool *pool)
{
    return weft_loop_read_count(pool->loop, &pool->idle_count);
}

void weft_pool_evict_all(weft_pool *pool)
{
    if (!weft_loop_enter(pool->loop))
        return;
    WEFT_EACH_SAFE (link, &pool->idle)
        evict(WEFT_OWNER(link, weft_connection, in_idle));
    weft_loop_unlock(pool->loop);
}
