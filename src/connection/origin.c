/* The calls that wait for a connection to one address, and the dials made for them. */
#include "connection/origin.h"

enum {
    ASSUMED_STREAM_LIMIT = 100
};

/* How long calls wait for a stream on a full HTTP/2 connection before another is opened. */
#define STREAM_PATIENCE (100 * WEFT_MILLISECOND)
#define REDIAL_PAUSE WEFT_SECOND

/* In its origin's line. */
typedef struct waiting_call {
    weft_link link;
    weft_lease *lease;
    weft_scope *scope;
    weft_activity activity;
    weft_origin *origin;
    weft_dial_plan plan;
    bool cautious;
    struct origin_dial *dial; /* The one that reports its progress to this call. */
} waiting_call;

typedef struct origin_dial {
    weft_link link;
    weft_origin *origin;
    weft_dial *dial;
    waiting_call *sponsor; /* The call that hears of its progress. NULL if that has left. */
    uint32_t connect_timeout;
    bool unwanted;             /* Its sponsor was aborted. */
    bool selecting, resolving; /* With `connecting`, the spans that the sponsor has seen start. */
    uint32_t connecting;
} origin_dial;

bool weft_address_compatible(const weft_address *a, const weft_address *b)
{
    return a->plan.protocols == b->plan.protocols && a->plan.upgrades == b->plan.upgrades &&
           a->ping_interval == b->ping_interval &&
           (a->plan.network == b->plan.network ||
            weft_network_equal(a->plan.network, b->plan.network));
}

uint64_t weft_origin_hash(const weft_pool *pool, const weft_address *address)
{
    return weft_hash(address->plan.url->host, (uintptr_t)pool + address->plan.url->port);
}

weft_origin *weft_origin_find(const weft_pool *pool, const weft_address *address)
{
    for (weft_map_node *node = weft_map_find(&pool->origins, weft_origin_hash(pool, address)); node;
         node = weft_map_find_next(node)) {
        weft_origin *origin = WEFT_OWNER(node, weft_origin, node);
        if (weft_url_same_origin(origin->address.plan.url, address->plan.url) &&
            weft_address_compatible(&origin->address, address))
            return origin;
    }
    return NULL;
}

/* Until ALPN has answered, one connection may turn out to be enough for every call. */
static bool may_multiplex(const weft_origin *origin)
{
    const weft_dial_plan *plan = &origin->address.plan;
    if (origin->known_http1 || plan->protocols == WEFT_PROTOCOLS_HTTP_1_1)
        return false;
    return plan->url->secure || plan->protocols == WEFT_PROTOCOLS_HTTP_2_PRIOR_KNOWLEDGE;
}

static waiting_call *waiter_at(weft_link *link)
{
    return WEFT_OWNER(link, waiting_call, link);
}

/* ---- Leaving the line */

/* Closes the spans that the sponsor has seen start, since it will hear no more of the dial. */
static void part_with_sponsor(origin_dial *dial, weft_trace *trace)
{
    weft_detail detail = {.text = WEFT_TEXT("the call stopped waiting for this attempt")};
    if (dial->selecting)
        weft_trace_emit(trace, WEFT_NOTICE_PROXY_SELECT_END, NULL);
    if (dial->resolving)
        weft_trace_emit(trace, WEFT_NOTICE_DNS_END, NULL);
    for (; dial->connecting > 0; dial->connecting--)
        weft_trace_emit(trace, WEFT_NOTICE_CONNECT_FAILED, &detail);
    dial->sponsor->dial = NULL;
    dial->sponsor = NULL;
}

/* Frees the waiter, and gives its lease. */
static weft_lease *leave_line(waiting_call *waiter)
{
    weft_lease *lease = waiter->lease;
    weft_link_remove(&waiter->link);
    waiter->origin->waiter_count--;
    if (waiter->dial)
        part_with_sponsor(waiter->dial, waiter->scope->trace);
    weft_activity_leave(&waiter->activity);
    weft_origin_review(waiter->origin);
    free(waiter);
    return lease;
}

static void hand_over(weft_lease *lease, weft_scope *scope, weft_connection *connection,
                      weft_acquisition acquisition)
{
    weft_pool_reserve(connection);
    lease->connection = connection;
    scope->trace->attempt->acquisition = acquisition;
}

static void grant(waiting_call *waiter, weft_connection *connection, weft_acquisition acquisition)
{
    weft_scope *scope = waiter->scope;
    waiter->origin->served_at = weft_loop_now(connection->loop);
    weft_lease *lease = leave_line(waiter);
    hand_over(lease, scope, connection, acquisition);
    lease->on_done(lease, NULL);
}

/* Takes `error`. */
static void deny(waiting_call *waiter, weft_error *error)
{
    weft_lease *lease = leave_line(waiter);
    lease->on_done(lease, error);
}

static void on_abort(weft_activity *activity, weft_error *error)
{
    waiting_call *waiter = WEFT_OWNER(activity, waiting_call, activity);
    if (waiter->dial)
        waiter->dial->unwanted = true;
    deny(waiter, weft_error_retain(error));
}

/* ---- Dialling */

static void forget_dial(origin_dial *dial)
{
    if (dial->sponsor)
        part_with_sponsor(dial, dial->sponsor->scope->trace);
    weft_link_remove(&dial->link);
    dial->origin->dial_count--;
    weft_origin_review(dial->origin);
    free(dial);
}

static void cancel_dial(origin_dial *dial)
{
    weft_dial_cancel(dial->dial);
    forget_dial(dial);
}

static void on_progress(void *context, weft_notice_kind kind, weft_phase phase,
                        const weft_detail *detail)
{
    origin_dial *dial = context;
    if (!dial->sponsor)
        return;
    if (kind == WEFT_NOTICE_PROXY_SELECT_START || kind == WEFT_NOTICE_PROXY_SELECT_END)
        dial->selecting = kind == WEFT_NOTICE_PROXY_SELECT_START;
    else if (kind == WEFT_NOTICE_DNS_START || kind == WEFT_NOTICE_DNS_END)
        dial->resolving = kind == WEFT_NOTICE_DNS_START;
    else if (kind == WEFT_NOTICE_CONNECT_START)
        dial->connecting++;
    else if ((kind == WEFT_NOTICE_CONNECT_END || kind == WEFT_NOTICE_CONNECT_FAILED) &&
             dial->connecting > 0)
        dial->connecting--;
    weft_trace *trace = dial->sponsor->scope->trace;
    trace->phase = phase;
    if (kind != 0)
        weft_trace_emit(trace, kind, detail);
}

static weft_scope *sponsor_of(void *context)
{
    origin_dial *dial = context;
    return dial->sponsor ? dial->sponsor->scope : NULL;
}

static bool on_address(void *context, const struct sockaddr *address, socklen_t length)
{
    origin_dial *dial = context;
    weft_origin *origin = dial->origin;
    if (!may_multiplex(origin) || !weft_list_empty(&origin->shares) ||
        !weft_pool_coalesce(origin, (weft_slice){(const char *)address, length}))
        return false;
    forget_dial(dial);
    return true;
}

/* Calls that waited on one dial share its failure, but for those that would have waited longer. */
static void share_failure(weft_origin *origin, weft_error *error, uint32_t connect_timeout)
{
    weft_list line;
    weft_list_move(&line, &origin->waiters);
    for (weft_link *link; (link = weft_list_first(&line));) {
        uint32_t own = waiter_at(link)->plan.connect_timeout;
        if (error->kind == WEFT_ERR_TIMEOUT && connect_timeout > 0 &&
            (own == 0 || own > connect_timeout)) {
            weft_link_remove(link);
            weft_list_append(&origin->waiters, link);
        } else {
            deny(waiter_at(link), weft_error_retain(error));
        }
    }
}

static void on_dialed(void *context, weft_transport *transport, weft_route *route,
                      weft_error *error)
{
    origin_dial *dial = context;
    weft_origin *origin = dial->origin;
    waiting_call *sponsor = dial->sponsor;
    uint32_t connect_timeout = dial->connect_timeout;
    weft_connection *connection = error ? NULL : weft_pool_add(origin, transport, route);
    forget_dial(dial);
    if (connection) {
        if (sponsor)
            grant(sponsor, connection, WEFT_ACQUIRED_DIALED);
        return;
    }
    error = error ? error : weft_error_nomem();
    if (!weft_list_empty(&origin->shares))
        origin->served_at =
            weft_loop_now(origin->pool->loop) + REDIAL_PAUSE; /* The calls can wait for a stream. */
    else if (may_multiplex(origin))
        share_failure(origin, error, connect_timeout);
    else if (sponsor)
        deny(sponsor, weft_error_retain(error));
    weft_error_release(error);
}

static bool start_dial(weft_origin *origin, const weft_dial_plan *plan, waiting_call *sponsor)
{
    static const weft_dial_listener listener = {on_progress, sponsor_of, on_address, on_dialed};
    origin_dial *dial = malloc(sizeof *dial);
    if (!dial)
        return false;
    *dial = (origin_dial){
        .origin = origin, .sponsor = sponsor, .connect_timeout = plan->connect_timeout};
    dial->dial = weft_dial_start(origin->pool->dialer, plan, &listener, dial);
    if (!dial->dial) {
        free(dial);
        return false;
    }
    weft_list_append(&origin->dials, &dial->link);
    origin->dial_count++;
    if (sponsor)
        sponsor->dial = dial;
    return true;
}

static bool below_cap(const weft_origin *origin)
{
    uint32_t cap = origin->pool->max_per_host;
    return cap == 0 || origin->connection_count + origin->dial_count < cap;
}

static bool dial_for(waiting_call *waiter)
{
    bool started = start_dial(waiter->origin, &waiter->plan, waiter);
    if (!started)
        deny(waiter, weft_error_nomem());
    return started;
}

static void dial_one_for_all(weft_origin *origin)
{
    weft_loop *loop = origin->pool->loop;
    bool full = false;
    if (origin->dial_count > 0 || !below_cap(origin))
        return;
    WEFT_EACH (link, &origin->shares) {
        const weft_connection *connection = WEFT_OWNER(link, weft_share, in_origin)->connection;
        if (connection->verifying)
            return;
        full |= !connection->codec->retired;
    }
    if (full && weft_loop_now(loop) < origin->served_at + STREAM_PATIENCE)
        weft_timer_set(loop, &origin->patience, origin->served_at + STREAM_PATIENCE);
    else
        dial_for(waiter_at(weft_list_first(&origin->waiters)));
}

static void dial_one_for_each(weft_origin *origin)
{
    /* Without a cap, the older calls all have their dials, and are not worth walking past. */
    bool oldest_first = origin->pool->max_per_host > 0;
    weft_link *ends = &origin->waiters.ends;
    for (weft_link *link = oldest_first ? ends->next : ends->previous;
         link != ends && origin->dial_count + origin->pending_count < origin->waiter_count &&
         below_cap(origin);
         link = oldest_first ? link->next : link->previous)
        if (!waiter_at(link)->dial && !dial_for(waiter_at(link)))
            return;
}

static void cancel_unwanted_dials(weft_origin *origin)
{
    WEFT_EACH_SAFE (link, &origin->dials) {
        origin_dial *dial = WEFT_OWNER(link, origin_dial, link);
        if (origin->dial_count <= origin->waiter_count)
            return;
        if (dial->unwanted)
            cancel_dial(dial);
    }
}

static void serve(weft_task *task)
{
    weft_origin *origin = WEFT_OWNER(task, weft_origin, serve);
    for (weft_link *link; (link = weft_list_first(&origin->waiters));) {
        weft_connection *connection = weft_pool_find(origin, waiter_at(link)->cautious);
        if (!connection)
            break;
        grant(waiter_at(link), connection, WEFT_ACQUIRED_WAITED);
    }
    weft_timer_stop(origin->pool->loop, &origin->patience);
    cancel_unwanted_dials(origin);
    if (origin->waiter_count > 0 && may_multiplex(origin))
        dial_one_for_all(origin);
    else if (origin->waiter_count > 0)
        dial_one_for_each(origin);
    else if (origin->dial_count == 0 && origin->connection_count == 0 &&
             weft_list_empty(&origin->shares))
        weft_origin_free(origin);
}

static void on_patience(weft_timer *timer)
{
    weft_origin_review(WEFT_OWNER(timer, weft_origin, patience));
}

weft_origin *weft_origin_obtain(weft_pool *pool, const weft_address *address)
{
    weft_origin *origin = weft_origin_find(pool, address);
    if (origin || !(origin = malloc(sizeof *origin)))
        return origin;
    *origin = (weft_origin){.pool = pool,
                            .address = *address,
                            .stream_limit = ASSUMED_STREAM_LIMIT,
                            .serve.run = serve,
                            .patience.fire = on_patience};
    origin->address.plan.user_agent = WEFT_ABSENT;
    weft_network_retain(address->plan.network);
    weft_url_retain(address->plan.url);
    weft_list_init(&origin->shares);
    weft_list_init(&origin->idle);
    weft_list_init(&origin->waiters);
    weft_list_init(&origin->dials);
    weft_map_insert(&pool->origins, &origin->node, weft_origin_hash(pool, address));
    return origin;
}

void weft_origin_free(weft_origin *origin)
{
    WEFT_EACH_SAFE (link, &origin->dials)
        cancel_dial(WEFT_OWNER(link, origin_dial, link));
    weft_task_cancel(&origin->serve);
    weft_timer_stop(origin->pool->loop, &origin->patience);
    weft_map_remove(&origin->pool->origins, &origin->node);
    weft_network_release(origin->address.plan.network);
    weft_url_release(origin->address.plan.url);
    free(origin);
}

weft_status weft_pool_acquire(weft_pool *pool, weft_lease *lease, const weft_address *address,
                              weft_scope *scope, bool cautious)
{
    weft_origin *origin = weft_origin_obtain(pool, address);
    if (!origin)
        return WEFT_ERR_NOMEM;
    weft_connection *connection =
        origin->waiter_count == 0 ? weft_pool_find(origin, cautious) : NULL;
    if (connection) {
        hand_over(lease, scope, connection, WEFT_ACQUIRED_POOLED);
        return WEFT_OK;
    }
    weft_origin_review(origin);
    waiting_call *waiter = malloc(sizeof *waiter);
    if (!waiter)
        return WEFT_ERR_NOMEM;
    *waiter = (waiting_call){.lease = lease,
                             .scope = scope,
                             .activity.abort = on_abort,
                             .origin = origin,
                             .plan = address->plan,
                             .cautious = cautious};
    weft_scope_join(scope, &waiter->activity);
    scope->trace->phase = WEFT_PHASE_POOL;
    if (origin->waiter_count++ == 0)
        origin->served_at = WEFT_MAX(origin->served_at, weft_loop_now(pool->loop));
    weft_list_append(&origin->waiters, &waiter->link);
    return WEFT_AGAIN;
}

weft_status weft_pool_preconnect(weft_pool *pool, const weft_address *address)
{
    weft_origin *origin = weft_origin_obtain(pool, address);
    if (!origin)
        return WEFT_ERR_NOMEM;
    weft_origin_review(origin);
    bool served =
        origin->connection_count > 0 || origin->dial_count > 0 || !weft_list_empty(&origin->shares);
    return served || start_dial(origin, &address->plan, NULL) ? WEFT_OK : WEFT_ERR_NOMEM;
}
