/* The backoff stage: sends a call down again after a wait. */
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "client/client.h"

enum {
    DEFAULT_FIRST_DELAY = 500,
    DEFAULT_MAX_DELAY = 30 * 1000,
    DEFAULT_BUDGET = 100,
    RETRY_COST = 10 /* A call that needs no retry earns 1. */
};

typedef struct backoff {
    weft_refs refs;
    uint32_t retries, first_delay, max_delay;
    uint64_t max_credit;
    uint64_t credit; /* Under the lock, which all clients that have this stage share. */
} backoff;

typedef struct retrying {
    weft_attachment attachment;
    weft_call *call;
    weft_request *request;
    uint32_t count;
    weft_timer timer;
    weft_activity waiting;
} retrying;

static void on_waited(weft_timer *timer)
{
    retrying *self = WEFT_OWNER(timer, retrying, timer);
    weft_activity_leave(&self->waiting);
    weft_stage_proceed_with(self->call, weft_request_retain(self->request));
}

static void on_abort(weft_activity *activity, weft_error *error)
{
    retrying *self = WEFT_OWNER(activity, retrying, waiting);
    weft_timer_stop(self->call->scope.loop, &self->timer);
    weft_stage_fail(self->call, weft_error_retain(error));
}

static void destroy_retrying(weft_attachment *attachment)
{
    retrying *self = WEFT_OWNER(attachment, retrying, attachment);
    weft_request_release(self->request);
    free(self);
}

static void on_request(weft_call *call, const weft_stage *stage)
{
    retrying *self = malloc(sizeof *self);
    if (!self) {
        weft_stage_fail(call, weft_error_nomem());
        return;
    }
    *self = (retrying){.attachment = {.stage = stage, .destroy = destroy_retrying},
                       .call = call,
                       .request = weft_request_retain(call->current),
                       .timer.fire = on_waited,
                       .waiting.abort = on_abort};
    weft_stage_attach(call, &self->attachment);
    weft_stage_proceed(call);
}

static bool may_pass(const weft_call *call)
{
    /* A proxy's refusal stands, and so does a fault that TLS itself found. */
    if (call->error)
        return weft_status_is_outage(call->error->kind) && call->error->kind != WEFT_ERR_PROXY &&
               (call->error->kind != WEFT_ERR_TLS || call->error->cause != WEFT_CAUSE_TLS);
    /* The 504 for only-if-cached is weft's own, and stale answers are the cache's choice. */
    if (!weft_response_network(call->response))
        return false;
    int32_t status = call->response->status;
    return status == 408 || status == 429 || status == 500 || (status >= 502 && status <= 504);
}

/* The verdict covers every attempt, so a POST is not repeated for what failed after its redirect.
 */
static bool is_safe_to_repeat(weft_call *call, const weft_request *request)
{
    if (call->error)
        call->error = weft_scope_stamp(&call->scope, call->error);
    bool processed = !call->error || call->error->delivery == WEFT_DELIVERY_MAYBE_PROCESSED;
    return weft_body_replayable(request->body) &&
           (!processed || weft_request_is_idempotent(request));
}

static int64_t choose_delay(const backoff *policy, uint32_t count, const weft_response *response)
{
    uint64_t span =
        WEFT_MIN((uint64_t)policy->first_delay << WEFT_MIN(count, 31), policy->max_delay);
    uint64_t chance;
    if (getentropy(&chance, sizeof chance) == 0)
        span -= chance % (span / 2 + 1);
    int64_t asked = response ? weft_response_retry_after(response) : -1;
    return WEFT_MAX((int64_t)span, asked);
}

static int64_t deadline_of(const weft_call *call)
{
    int64_t deadline = WEFT_NEVER;
    for (; call; call = call->parent)
        if (weft_timer_running(&call->deadline))
            deadline = WEFT_MIN(deadline, call->deadline.node.key);
    return deadline;
}

static void announce(const weft_call *call, int64_t delay)
{
    char text[256];
    if (call->error)
        (void)snprintf(text, sizeof text, "%.200s (waiting %" PRId64 " ms)", call->error->message,
                       delay);
    else
        (void)snprintf(text, sizeof text, "the server answered %d (waiting %" PRId64 " ms)",
                       call->response->status, delay);
    weft_trace_emit(call->scope.trace, WEFT_NOTICE_RETRY_DECISION,
                    &(weft_detail){1, weft_str(text)});
}

/* False if the wait would be too long. */
static bool start_waiting(retrying *self, const backoff *policy)
{
    weft_call *call = self->call;
    int64_t delay = choose_delay(policy, self->count, call->response);
    if (delay > policy->max_delay)
        return false;
    int64_t until = weft_loop_now(call->scope.loop) + delay * WEFT_MILLISECOND;
    if (until >= deadline_of(call))
        return false;
    announce(call, delay);
    self->count++;
    call->next_reason = call->error ? WEFT_ATTEMPT_RETRY : WEFT_ATTEMPT_REPEAT;
    weft_scope_join(&call->scope, &self->waiting);
    weft_timer_set(call->scope.loop, &self->timer, until);
    weft_response_release(call->response);
    call->response = NULL;
    call->scope.trace->phase = WEFT_PHASE_QUEUE;
    call->scope.ops->lend_slot(&call->scope);
    return true;
}

static void on_result(weft_call *call, const weft_stage *stage)
{
    backoff *policy = stage->state;
    retrying *self = WEFT_OWNER(weft_stage_attachment(call, stage), retrying, attachment);
    if (!may_pass(call)) {
        if (call->response && self->count == 0 && policy->credit < policy->max_credit)
            policy->credit++;
    } else if (!call->scope.aborted && self->count < policy->retries &&
               policy->credit >= RETRY_COST && is_safe_to_repeat(call, self->request) &&
               start_waiting(self, policy)) {
        policy->credit -= RETRY_COST;
        return;
    }
    weft_stage_return(call);
}

static void retain_policy(void *policy)
{
    weft_refs_add(&((backoff *)policy)->refs);
}

static void release_policy(void *policy)
{
    if (weft_refs_drop(&((backoff *)policy)->refs))
        free(policy);
}

void weft_client_builder_set_backoff(weft_client_builder *builder, uint32_t retries,
                                     uint32_t first_delay, uint32_t max_delay, uint32_t budget)
{
    static const weft_stage_ops ops = {on_request, on_result, retain_policy, release_policy};
    backoff *policy = retries > 0 ? malloc(sizeof *policy) : NULL;
    uint64_t credit = (uint64_t)(budget > 0 ? budget : DEFAULT_BUDGET) * RETRY_COST;
    if (policy)
        *policy = (backoff){.refs = 1,
                            .retries = retries,
                            .first_delay = first_delay > 0 ? first_delay : DEFAULT_FIRST_DELAY,
                            .max_delay = max_delay > 0 ? max_delay : DEFAULT_MAX_DELAY,
                            .max_credit = credit,
                            .credit = credit};
    else if (retries > 0)
        weft_client_builder_fail(builder, weft_error_nomem());
    weft_client_builder_put_stage(builder, WEFT_PLACE_BACKOFF, policy ? &ops : NULL, policy);
}
