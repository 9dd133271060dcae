/* What a user can do with a call besides starting it. */
#include "client/client.h"

weft_status weft_call_new(weft_client *client, weft_request *request, weft_call **call)
{
    *call = NULL;
    if (!client || !request)
        return WEFT_ERR_INVALID;
    *call = weft_call_create(client, &client->config, request);
    return *call ? WEFT_OK : WEFT_ERR_NOMEM;
}

weft_status weft_call_clone(weft_call *call, weft_call **clone)
{
    *clone = NULL;
    if (call->parent)
        return WEFT_ERR_STATE;
    if (!weft_loop_enter(call->scope.loop))
        return WEFT_ERR_FORKED;
    weft_status status = weft_call_new(call->client, call->request, clone);
    if (*clone) {
        (*clone)->policy = call->policy;
        (*clone)->scope.timeouts = call->scope.timeouts;
        (*clone)->start_at_once = call->start_at_once;
    }
    weft_loop_unlock(call->scope.loop);
    return status;
}

void weft_call_cancel(weft_call *call)
{
    weft_loop *loop = call->scope.loop;
    if (!weft_loop_enter(loop))
        return;
    if (!call->scope.aborted) {
        if (call->started && !call->parent)
            weft_trace_emit(&call->trace, WEFT_NOTICE_CANCELED, NULL);
        weft_call_abort(call, weft_error_format(WEFT_ERR_CANCELED, "the call was canceled"));
    }
    call->canceled = true;
    weft_loop_unlock(loop);
}

bool weft_call_canceled(weft_call *call)
{
    if (!weft_loop_enter(call->scope.loop))
        return false;
    bool canceled = call->canceled || weft_error_kind(call->scope.aborted) == WEFT_ERR_CANCELED;
    weft_loop_unlock(call->scope.loop);
    return canceled;
}

weft_request *weft_call_request(const weft_call *call)
{
    return call->request;
}

weft_error *weft_call_error(weft_call *call)
{
    if (!weft_loop_enter(call->scope.loop))
        return weft_error_forked();
    weft_error *error = call->delivered ? call->error : NULL;
    weft_loop_unlock(call->scope.loop);
    return error;
}

void weft_call_progress(weft_call *call, uint64_t *sent, uint64_t *received)
{
    bool entered = weft_loop_enter(call->scope.loop);
    if (sent)
        *sent = call->scope.trace->bytes_sent;
    if (received)
        *received = call->scope.trace->bytes_received;
    if (entered)
        weft_loop_unlock(call->scope.loop);
}

uint32_t weft_call_attempt_count(weft_call *call)
{
    return weft_loop_read_count(call->scope.loop, &call->scope.trace->attempt_count);
}

weft_status weft_call_attempt(weft_call *call, uint32_t index, weft_attempt *attempt, size_t size)
{
    const weft_trace *trace = call->scope.trace;
    if (!weft_loop_enter(call->scope.loop))
        return WEFT_ERR_FORKED;
    bool exists = index < trace->attempt_count;
    memset(attempt, 0, size);
    if (exists)
        memcpy(attempt, &trace->attempts[index], WEFT_MIN(size, sizeof *attempt));
    weft_loop_unlock(call->scope.loop);
    return exists ? WEFT_OK : WEFT_ERR_INVALID;
}

static weft_status override(weft_call *call, void *setting, const void *value, size_t size)
{
    if (!weft_loop_enter(call->scope.loop))
        return WEFT_ERR_FORKED;
    bool allowed = !call->started && !call->network;
    if (allowed)
        memcpy(setting, value, size);
    weft_loop_unlock(call->scope.loop);
    return allowed ? WEFT_OK : WEFT_ERR_STATE;
}

weft_status weft_call_set_call_timeout(weft_call *call, uint32_t timeout)
{
    return override(call, &call->scope.timeouts.call, &timeout, sizeof timeout);
}

weft_status weft_call_set_connect_timeout(weft_call *call, uint32_t timeout)
{
    return override(call, &call->scope.timeouts.connect, &timeout, sizeof timeout);
}

weft_status weft_call_set_read_timeout(weft_call *call, uint32_t timeout)
{
    return override(call, &call->scope.timeouts.read, &timeout, sizeof timeout);
}

weft_status weft_call_set_write_timeout(weft_call *call, uint32_t timeout)
{
    return override(call, &call->scope.timeouts.write, &timeout, sizeof timeout);
}

weft_status weft_call_set_follow_redirects(weft_call *call, bool follow)
{
    return override(call, &call->policy.follow_redirects, &follow, sizeof follow);
}

weft_status weft_call_set_retry_on_failure(weft_call *call, bool retry)
{
    return override(call, &call->policy.retry_on_failure, &retry, sizeof retry);
}

weft_status weft_call_set_start_at_once(weft_call *call, bool at_once)
{
    return override(call, &call->start_at_once, &at_once, sizeof at_once);
}
