/* The connect stage: has the pool reserve a connection for the stages below. */
#include "chain/call.h"

weft_address weft_call_address(const weft_call *call, weft_url *url)
{
    weft_address address = weft_config_address(call->config, url);
    address.plan.connect_timeout = call->scope.timeouts.connect;
    address.plan.upgrades = call->current->flags & WEFT_REQUEST_UPGRADE;
    if (address.plan.upgrades || call->follow_up.needs_http1)
        address.plan.protocols = WEFT_PROTOCOLS_HTTP_1_1;
    return address;
}

static void on_acquired(weft_lease *lease, weft_error *error)
{
    weft_call *call = WEFT_OWNER(lease, weft_call, lease);
    weft_trace *trace = call->scope.trace;
    if (error) {
        weft_stage_fail(call, error);
        return;
    }
    trace->attempt->connection_id = lease->connection->route->connection_id;
    weft_trace_emit(trace, WEFT_NOTICE_CONNECTION_ACQUIRED,
                    &(weft_detail){(int64_t)trace->attempt->connection_id});
    /* A WebSocket's exchange is nothing that a network interceptor could make sense of. */
    if (call->current->flags & WEFT_REQUEST_UPGRADE)
        call->stage = call->config->stage_count - 2;
    weft_stage_proceed(call);
}

static void on_request(weft_call *call, const weft_stage *stage)
{
    (void)stage;
    weft_lease *lease = &call->lease;
    if (call->root->ticket.state == WEFT_TICKET_LENT &&
        !call->config->admission->reclaim(call->root, call))
        return;
    weft_address address = weft_call_address(call, call->current->url);
    lease->on_done = on_acquired;
    /* Idle connections die together, as when a server restarts, so the last retry gets a new one.
     */
    if (call->follow_up.retries == WEFT_MAX_RETRIES &&
        call->scope.trace->attempt->reason == WEFT_ATTEMPT_RETRY)
        weft_pool_evict_idle(call->config->pool, &address);
    /* A request that cannot be sent twice is worth a system call to find a closed socket first. */
    bool cautious = !call->policy.retry_on_failure || !weft_request_is_idempotent(call->current) ||
                    (call->current->body && call->current->body->one_shot);
    weft_status status =
        weft_pool_acquire(call->config->pool, lease, &address, &call->scope, cautious);
    if (status != WEFT_AGAIN)
        on_acquired(lease, status == WEFT_OK ? NULL : weft_error_nomem());
}

static void on_result(weft_call *call, const weft_stage *stage)
{
    (void)stage;
    if (call->lease.connection) {
        weft_detail detail = {(int64_t)call->lease.connection->route->connection_id};
        weft_trace_emit(call->scope.trace, WEFT_NOTICE_CONNECTION_RELEASED, &detail);
        weft_lease_return(&call->lease);
    }
    weft_stage_return(call);
}

const weft_stage_ops weft_connect_stage = {on_request, on_result};
