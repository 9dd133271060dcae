/* Users' interceptors: the call is suspended, and its chain handle goes to the hook. */
#include "chain/call.h"

struct weft_chain {
    /* These never change. */
    weft_refs refs;
    uint16_t stage;
    bool network, on_queue;
    weft_call *call;
    weft_request *request;
    weft_route *route;
    weft_invocation invocation;
    weft_job dropping;

    /* Under the lock. */
    weft_status closed; /* What using the chain gives once it has finished. */
    weft_activity activity;
    weft_call *last_child;
};

static weft_loop *loop_of(const weft_chain *chain)
{
    return chain->call->scope.loop;
}

static void close_chain(weft_chain *chain, weft_status closed)
{
    chain->closed = closed;
    weft_activity_leave(&chain->activity);
}

/* Takes `error`, and returns its kind. */
static weft_status fail_call(weft_chain *chain, weft_error *error)
{
    weft_status kind = error->kind;
    close_chain(chain, WEFT_ERR_STATE);
    weft_stage_fail(chain->call, error);
    return kind;
}

static void on_abort(weft_activity *activity, weft_error *error)
{
    weft_chain *chain = WEFT_OWNER(activity, weft_chain, activity);
    close_chain(chain, error->kind);
    weft_stage_fail(chain->call, weft_error_retain(error));
}

/* Takes the lock, and keeps it if it returns WEFT_OK. */
static weft_status enter(weft_chain *chain)
{
    if (!weft_loop_enter(loop_of(chain)))
        return WEFT_ERR_FORKED;
    weft_status status = chain->closed;
    if (status != WEFT_OK)
        weft_loop_unlock(loop_of(chain));
    return status;
}

static weft_status leave(weft_chain *chain, weft_status status)
{
    weft_loop_unlock(loop_of(chain));
    return status;
}

static weft_error *reason_for_drop(const weft_chain *chain)
{
    const weft_call *child = chain->last_child;
    if (child && child->delivered && child->error)
        return weft_error_retain(child->error);
    return weft_error_format(WEFT_ERR_HOOK,
                             chain->invocation.posting.dropped
                                 ? "the hook's queue was released"
                                 : "an interceptor let go of its chain without finishing it");
}

static void drop(weft_job *job)
{
    weft_chain *chain = WEFT_OWNER(job, weft_chain, dropping);
    weft_status status = enter(chain);
    if (status == WEFT_ERR_FORKED)
        return;
    if (status == WEFT_OK)
        leave(chain, fail_call(chain, reason_for_drop(chain)));
    weft_call_release(chain->last_child);
    weft_request_release(chain->request);
    weft_route_release(chain->route);
    weft_call_release(chain->call);
    free(chain);
}

static void call_interceptor(const weft_hook *hook, void *chain)
{
    ((weft_interceptor_fn *)hook->function)(chain, hook->data->pointer);
}

static void refuse(void *chain, weft_error *error)
{
    weft_chain_fail(chain, error);
    weft_error_release(error);
}

static void on_request(weft_call *call, const weft_stage *stage)
{
    static const weft_invocation_ops ops = {WEFT_EVENT_INTERCEPT, call_interceptor, refuse};
    weft_hook *hook = stage->state;
    weft_chain *chain = malloc(sizeof *chain);
    if (!chain) {
        weft_stage_fail(call, weft_error_nomem());
        return;
    }
    bool network = stage->place == WEFT_PLACE_NETWORK;
    weft_connection *connection = network ? weft_call_lease(call)->connection : NULL;
    *chain = (weft_chain){
        .refs = 1,
        .stage = call->stage,
        .network = network,
        .on_queue = hook->queue != NULL,
        .call = weft_call_retain(call),
        .request = weft_request_retain(call->current),
        .route = connection ? weft_route_retain(connection->route) : NULL,
        .dropping.run = drop,
        .activity.abort = on_abort,
    };
    weft_scope_join(&call->scope, &chain->activity);
    call->scope.trace->phase = WEFT_PHASE_HOOK;
    if (chain->on_queue)
        call->scope.ops->lend_slot(&call->scope);
    weft_hook_invoke(hook, call->scope.loop, &call->scope, &chain->invocation, &ops, chain);
}

static void retain_hook(void *hook)
{
    weft_hook_retain(hook);
}

static void release_hook(void *hook)
{
    weft_hook_release(hook);
}

const weft_stage_ops weft_interceptor_stage = {on_request, NULL, retain_hook, release_hook};

weft_chain *weft_chain_retain(weft_chain *chain)
{
    if (chain)
        weft_refs_add(&chain->refs);
    return chain;
}

void weft_chain_release(weft_chain *chain)
{
    if (chain && weft_refs_drop(&chain->refs))
        weft_defer(&chain->dropping);
}

weft_request *weft_chain_request(const weft_chain *chain)
{
    return chain->request;
}

weft_call *weft_chain_call(const weft_chain *chain)
{
    return chain->call->root;
}

weft_route *weft_chain_route(const weft_chain *chain)
{
    return chain->route;
}

static weft_status check_proceeding(weft_chain *chain, const weft_request *request)
{
    if (!request)
        return WEFT_ERR_INVALID;
    if (chain->network && chain->last_child)
        return fail_call(
            chain,
            weft_error_format(WEFT_ERR_STATE, "a network interceptor proceeded more than once"));
    if (chain->network && !weft_url_same_origin(request->url, chain->request->url))
        return fail_call(chain,
                         weft_error_format(WEFT_ERR_STATE,
                                           "a network interceptor changed the request's origin"));
    return WEFT_OK;
}

/*
 * What the interceptor passes down, or NULL without memory. One that it built afresh lacks the
 * flags of a WebSocket or event stream.
 */
static weft_request *onward_request(const weft_chain *chain, weft_request *request)
{
    uint32_t lost =
        chain->request->flags & ~request->flags & (WEFT_REQUEST_UPGRADE | WEFT_REQUEST_LONG_LIVED);
    if (lost == 0)
        return weft_request_retain(request);
    weft_request *onward = weft_request_derive(request, 0, 0);
    if (onward)
        onward->flags |= lost;
    if (onward && lost & WEFT_REQUEST_UPGRADE) {
        weft_body_release(onward->body);
        onward->body = weft_body_retain(chain->request->body);
    }
    return onward;
}

weft_status weft_chain_proceed(weft_chain *chain, weft_request *request, weft_call **call)
{
    *call = NULL;
    weft_status status = enter(chain);
    if (status != WEFT_OK)
        return status;
    if ((status = check_proceeding(chain, request)) != WEFT_OK)
        return leave(chain, status);
    weft_request *onward = onward_request(chain, request);
    weft_call *child = onward ? weft_call_create_child(chain->call, chain->stage, onward) : NULL;
    weft_request_release(onward);
    if (!child)
        return leave(chain, fail_call(chain, weft_error_nomem()));
    child->lends_on_result = chain->on_queue;
    if (chain->last_child)
        child->next_reason = WEFT_ATTEMPT_INTERCEPTOR;
    weft_call_release(chain->last_child);
    chain->last_child = weft_call_retain(child);
    *call = child;
    return leave(chain, WEFT_OK);
}

weft_status weft_chain_forward(weft_chain *chain, weft_request *request)
{
    weft_status status = enter(chain);
    if (status != WEFT_OK)
        return status;
    if ((status = check_proceeding(chain, request)) == WEFT_OK) {
        close_chain(chain, WEFT_ERR_STATE);
        weft_stage_proceed_with(chain->call, onward_request(chain, request));
    }
    return leave(chain, status);
}

/* A copy for the stages above to change, which takes the body. */
static weft_status pass_up(weft_chain *chain, weft_response *response)
{
    /* A child that went on would use the next attempt's connection, to whatever origin. */
    if (chain->network && !(chain->last_child && chain->last_child->delivered))
        return fail_call(
            chain,
            weft_error_format(WEFT_ERR_STATE, "a network interceptor answered without proceeding"));
    weft_response *copy = weft_response_derive(response, 0);
    if (!copy)
        return fail_call(chain, weft_error_nomem());
    weft_response_give_body(copy, weft_response_take_body(response));
    if (!weft_response_body(copy)) {
        weft_response_release(copy);
        return fail_call(
            chain, weft_error_format(
                       WEFT_ERR_STATE,
                       "an interceptor answered with a response whose body was passed on before"));
    }
    if (!copy->request)
        weft_response_set_request(copy, chain->request);
    if (copy->received_at == 0)
        copy->sent_at = copy->received_at = weft_loop_wall_time(loop_of(chain));
    /* To the cache and the cookie jar, a network interceptor speaks for the server. */
    copy->from_network = chain->network;
    close_chain(chain, WEFT_ERR_STATE);
    weft_stage_respond(chain->call, copy);
    return WEFT_OK;
}

weft_status weft_chain_finish(weft_chain *chain, weft_response *response)
{
    weft_status status = response ? enter(chain) : WEFT_ERR_INVALID;
    return status == WEFT_OK ? leave(chain, pass_up(chain, response)) : status;
}

weft_status weft_chain_fail(weft_chain *chain, weft_error *error)
{
    weft_status status = error ? enter(chain) : WEFT_ERR_INVALID;
    if (status != WEFT_OK)
        return status;
    fail_call(chain, weft_error_retain(error));
    return leave(chain, WEFT_OK);
}
