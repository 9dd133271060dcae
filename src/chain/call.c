/* A call's life: made, opened, delivered, ended. */
#include "chain/call.h"

#include "http/pipe.h"

static weft_call *call_of(weft_scope *scope)
{
    return WEFT_OWNER(scope, weft_call, scope);
}

static void lend_slot(weft_scope *scope)
{
    /* From the connect stage on, lending at once would let every waiting call open a connection. */
    weft_call *call = call_of(scope);
    call->config->admission->lend(call->root,
                                  call->config->stages[call->stage].place < WEFT_PLACE_CONNECT);
}

/* The producer of a one-shot body is told to stop, unless an outer call may yet send it. */
static void abandon_body(const weft_call *call)
{
    const weft_body *outer = call->parent ? call->parent->request->body : NULL;
    if (!outer || !outer->one_shot)
        weft_body_abandon(call->request->body);
}

static void announce_end(weft_call *call)
{
    const weft_error *failure = call->error ? call->error : call->trace.failure;
    if (failure)
        weft_trace_emit(&call->trace, WEFT_NOTICE_CALL_FAILED,
                        &(weft_detail){failure->kind, weft_str(failure->message)});
    else
        weft_trace_emit(&call->trace, WEFT_NOTICE_CALL_END, NULL);
}

static void settle(weft_task *task)
{
    weft_call *call = call_of(WEFT_OWNER(task, weft_scope, settle));
    if (!call->delivered || call->ended || !weft_list_empty(&call->scope.activities))
        return;
    call->ended = true;
    weft_timer_stop(call->scope.loop, &call->deadline);
    weft_link_remove(&call->subscriber.link);
    for (weft_attachment *attachment; (attachment = call->attachments);) {
        call->attachments = attachment->next;
        attachment->destroy(attachment);
    }
    abandon_body(call);
    weft_request_release(call->current);
    call->current = NULL;
    if (call->parent) {
        weft_activity_leave(&call->in_parent);
    } else {
        announce_end(call);
        call->config->admission->on_ended(call);
    }
    weft_task_cancel(task);
    weft_call_release(call);
}

static void on_deadline(weft_timer *timer)
{
    weft_call *call = WEFT_OWNER(timer, weft_call, deadline);
    weft_call_abort(
        call,
        weft_error_format(WEFT_ERR_TIMEOUT,
                          "the call took longer than its timeout of %u ms, and was in the phase %s",
                          call->scope.timeouts.call, weft_phase_name(call->scope.trace->phase)));
}

static void on_parent_aborted(weft_activity *activity, weft_error *error)
{
    weft_call_abort(WEFT_OWNER(activity, weft_call, in_parent), weft_error_retain(error));
}

weft_call *weft_call_create(weft_client *client, const weft_config *config, weft_request *request)
{
    static const weft_scope_ops ops = {lend_slot};
    weft_call *call = malloc(sizeof *call);
    if (!call)
        return NULL;
    *call = (weft_call){
        .refs = 1,
        .client = weft_client_retain(client),
        .config = config,
        .request = weft_request_retain(request),
        .root = call,
        .policy = config->policy,
        .next_reason = WEFT_ATTEMPT_INTERCEPTOR,
        .scope = {.loop = config->loop,
                  .ops = &ops,
                  .trace = &call->trace,
                  .settle.run = settle,
                  .timeouts = config->timeouts},
        .deadline.fire = on_deadline,
    };
    weft_list_init(&call->scope.activities);
    weft_trace_init(&call->trace, config->loop, call, &config->listeners);
    return call;
}

static weft_call *create_below(weft_call *above, uint16_t stage, weft_request *request)
{
    weft_call *call = weft_call_create(above->client, above->config, request);
    if (call)
        call->first_stage = call->stage = stage + 1;
    return call;
}

weft_call *weft_call_create_child(weft_call *parent, uint16_t stage, weft_request *request)
{
    weft_call *call = create_below(parent, stage, request);
    if (!call)
        return NULL;
    call->parent = weft_call_retain(parent);
    call->root = parent->root;
    call->network = parent->config->stages[stage].place == WEFT_PLACE_NETWORK;
    call->policy = parent->policy;
    call->next_reason = parent->next_reason;
    call->scope.parent = &parent->scope;
    call->scope.trace = parent->scope.trace;
    call->scope.timeouts = parent->scope.timeouts;
    call->scope.timeouts.call = 0;
    call->in_parent.abort = on_parent_aborted;
    return call;
}

weft_call *weft_call_create_background(weft_call *origin, weft_request *request)
{
    weft_call *call = create_below(origin, origin->stage, request);
    if (!call)
        return NULL;
    call->trace.listeners = NULL;
    /* It starts below the stage that opens attempts. */
    if (weft_trace_begin_attempt(&call->trace, WEFT_ATTEMPT_FIRST, request->url))
        return call;
    weft_call_release(call);
    return NULL;
}

weft_call *weft_call_retain(weft_call *call)
{
    if (call)
        weft_refs_add(&call->refs);
    return call;
}

void weft_call_release(weft_call *call)
{
    while (call && weft_refs_drop(&call->refs)) {
        weft_call *parent = call->parent;
        weft_response_release(call->response);
        weft_error_release(call->error);
        weft_error_release(call->scope.aborted);
        weft_request_release(call->request);
        weft_trace_free(&call->trace);
        weft_client_release(call->client);
        free(call);
        call = parent;
    }
}

void weft_call_open(weft_call *call, weft_result_fn *on_result)
{
    weft_loop *loop = call->scope.loop;
    weft_call_retain(call);
    call->started = true;
    call->on_result = on_result;
    call->current = weft_request_retain(call->request);
    if (call->scope.timeouts.call > 0)
        weft_timer_set(loop, &call->deadline, weft_loop_deadline(loop, call->scope.timeouts.call));
    if (!call->parent) {
        call->trace.started_at = weft_loop_now(loop);
        weft_trace_emit(&call->trace, WEFT_NOTICE_CALL_START, NULL);
        if (call->scope.aborted)
            weft_trace_emit(&call->trace, WEFT_NOTICE_CANCELED, NULL);
    } else if (call->parent->scope.aborted) {
        weft_scope_abort(&call->scope, weft_error_retain(call->parent->scope.aborted));
    } else if (!call->parent->ended) {
        weft_scope_join(&call->parent->scope, &call->in_parent);
    }
}

static void hand_out_body(weft_call *call)
{
    weft_source *body = weft_response_body(call->response);
    weft_source_adopt(body, &call->scope);
    if (call->parent)
        return;
    body->of_response = true;
    call->trace.phase = WEFT_PHASE_RESPONSE_BODY;
    /* An interceptor may have answered in place of an attempt that failed. */
    if (call->trace.failure && call->trace.failure->phase != WEFT_PHASE_RESPONSE_BODY) {
        weft_error_release(call->trace.failure);
        call->trace.failure = NULL;
    }
    if (weft_call_stays_open(call, WEFT_REQUEST_LONG_LIVED | WEFT_REQUEST_DUPLEX))
        weft_timer_stop(call->scope.loop, &call->deadline);
    if (call->config->max_response_bytes > 0 &&
        !weft_call_stays_open(call, WEFT_REQUEST_LONG_LIVED))
        body->limit = call->config->max_response_bytes;
}

void weft_call_deliver(weft_call *call)
{
    weft_scope *scope = &call->scope;
    if (scope->aborted && call->response) {
        weft_response_release(call->response);
        call->response = NULL;
        call->error = weft_error_retain(scope->aborted);
    }
    if (call->error) {
        call->error = weft_scope_stamp(scope, call->error);
        /* A call that an interceptor proceeded with could yet send, and so belie the verdict. */
        weft_scope_abort(scope, weft_error_retain(call->error));
    } else {
        hand_out_body(call);
    }
    call->delivered = true;
    if (!call->parent) {
        call->config->admission->on_delivered(call);
    } else if (!call->root->delivered) {
        scope->trace->phase = WEFT_PHASE_HOOK;
        if (call->lends_on_result)
            lend_slot(scope);
    }
    call->on_result(call);
    if (weft_list_empty(&scope->activities))
        weft_loop_post(scope->loop, &scope->settle);
}

void weft_call_abort(weft_call *call, weft_error *error)
{
    if (call->ended)
        weft_error_keep_first(&call->scope.aborted, error);
    else
        weft_scope_abort(&call->scope, error);
}
