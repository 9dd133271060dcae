/* The retry and follow-up stage: recovers from failures, and follows redirects and challenges. */
#include "chain/call.h"
#include "chain/redirect.h"
#include "http/prompt.h"

enum {
    MAX_REFUSALS = 20
};

/* RFC 9113 section 7. */
enum {
    HTTP_1_1_REQUIRED = 0xd
};

static void forget(weft_follow_up *state)
{
    weft_request_release(state->request);
    weft_response_release(state->prior);
    *state = (weft_follow_up){0};
}

/* Takes `request`. */
static void attempt(weft_call *call, weft_request *request, weft_attempt_reason reason)
{
    weft_request_release(call->follow_up.request);
    call->follow_up.request = request;
    /* Closing the last body comes first, so that its notices stay with its attempt. */
    weft_response_release(call->response);
    call->response = NULL;
    if (!weft_trace_begin_attempt(call->scope.trace, reason, request->url)) {
        forget(&call->follow_up);
        weft_stage_fail(call, weft_error_nomem());
    } else if (request == call->current) {
        weft_stage_proceed(call);
    } else {
        weft_stage_proceed_with(call, weft_request_retain(request));
    }
}

static void on_request(weft_call *call, const weft_stage *stage)
{
    (void)stage;
    attempt(call, weft_request_retain(call->current), call->next_reason);
}

/* Takes `error`. */
static void give_up(weft_call *call, weft_error *error)
{
    forget(&call->follow_up);
    weft_stage_fail(call, error);
}

static void deliver(weft_call *call)
{
    weft_trace_emit(call->scope.trace, WEFT_NOTICE_FOLLOW_UP_DECISION, NULL);
    forget(&call->follow_up);
    weft_stage_return(call);
}

static bool may_retry(const weft_call *call, weft_follow_up *state)
{
    const weft_error *error = call->error;
    /* A refusal comes of weft's own multiplexing, and is no failure to the caller. */
    bool wanted = call->policy.retry_on_failure || error->delivery == WEFT_DELIVERY_REFUSED;
    if (!wanted || call->scope.aborted || !weft_body_replayable(state->request->body))
        return false;
    if (error->delivery == WEFT_DELIVERY_MAYBE_PROCESSED &&
        !weft_request_is_idempotent(state->request))
        return false;
    if (error->cause == WEFT_CAUSE_HTTP2 && error->cause_code == HTTP_1_1_REQUIRED &&
        !state->needs_http1)
        return state->needs_http1 = true;
    if (!error->recoverable)
        return false;
    /* A burst gets through a server that takes few requests per connection, however long it is. */
    if (error->delivery == WEFT_DELIVERY_REFUSED)
        return error->crowded_out || state->refusals++ < MAX_REFUSALS;
    return state->retries++ < WEFT_MAX_RETRIES;
}

bool weft_call_will_retry(const weft_call *call)
{
    weft_follow_up unspent = call->follow_up;
    return may_retry(call, &unspent);
}

static void on_failure(weft_call *call)
{
    weft_trace *trace = call->scope.trace;
    bool retry = may_retry(call, &call->follow_up);
    weft_trace_note_failure(trace, call->error);
    weft_trace_emit(trace, WEFT_NOTICE_RETRY_DECISION,
                    &(weft_detail){retry, weft_str(call->error->message)});
    if (retry)
        attempt(call, weft_request_retain(call->follow_up.request), WEFT_ATTEMPT_RETRY);
    else
        give_up(call, weft_error_retain(call->error));
}

/* Takes `next`. If its body cannot be sent again, the response is the caller's after all. */
static void follow(weft_call *call, weft_request *next, weft_attempt_reason reason)
{
    weft_follow_up *state = &call->follow_up;
    if (!next) {
        give_up(call, weft_error_nomem());
    } else if (!weft_body_replayable(next->body)) {
        weft_request_release(next);
        deliver(call);
    } else if (state->count++ >= call->config->max_follow_ups) {
        weft_request_release(next);
        give_up(call,
                weft_error_format(WEFT_ERR_FOLLOW_UPS,
                                  "the call needed more than %u redirects or other follow-ups",
                                  call->config->max_follow_ups));
    } else {
        weft_source_release(weft_response_take_body(call->response));
        weft_trace_emit(call->scope.trace, WEFT_NOTICE_FOLLOW_UP_DECISION,
                        &(weft_detail){1, .request = next});
        weft_response_release(state->prior);
        state->prior = weft_response_retain(call->response);
        attempt(call, next, reason);
    }
}

static void repeat_if(weft_call *call, bool wanted)
{
    if (wanted)
        follow(call, weft_request_retain(call->follow_up.request), WEFT_ATTEMPT_REPEAT);
    else
        deliver(call);
}

static void redirect(weft_call *call)
{
    weft_request *next = NULL;
    if (!call->policy.follow_redirects ||
        weft_redirect_request(call->response, call->follow_up.request,
                              call->config->follow_insecure_redirects, &next) == WEFT_END)
        deliver(call);
    else
        follow(call, next, WEFT_ATTEMPT_REDIRECT);
}

static void on_authenticated(void *context, const weft_answer *answer)
{
    weft_call *call = context;
    /* The authenticator may keep the challenge, so the body goes on a copy. */
    weft_response *response = answer->error ? NULL : weft_response_derive(call->response, 0);
    weft_source *body = call->follow_up.body;
    call->follow_up.body = NULL;
    if (!response) {
        weft_source_release(body);
        give_up(call, answer->error ? weft_error_retain(answer->error) : weft_error_nomem());
        return;
    }
    weft_response_give_body(response, body);
    weft_response_release(call->response);
    call->response = response;
    if (answer->request)
        follow(call, weft_request_retain(answer->request), WEFT_ATTEMPT_AUTHENTICATION);
    else
        deliver(call);
}

static void authenticate(weft_call *call, weft_hook *authenticator)
{
    if (!authenticator) {
        deliver(call);
        return;
    }
    weft_question question = {WEFT_PROMPT_AUTHENTICATE, call->follow_up.request->url,
                              call->response};
    call->follow_up.body = weft_response_take_body(call->response);
    if (!weft_prompt_ask(authenticator, &call->scope, &question, on_authenticated, call))
        on_authenticated(call, &(weft_answer){.error = weft_error_nomem()});
}

static void authenticate_to_proxy(weft_call *call)
{
    const weft_route *route = call->response->route;
    bool from_origin = route && !route->forwarded;
    /* A caller that handles redirects itself, such as a gateway, wants every status as it came. */
    if (from_origin && !call->policy.follow_redirects)
        deliver(call);
    else if (from_origin)
        give_up(call,
                weft_error_format(
                    WEFT_ERR_PROTOCOL,
                    "the origin, which is no proxy, answered 407 Proxy Authentication Required"));
    else
        authenticate(call, route ? weft_network_proxy_authenticator(call->config->network) : NULL);
}

static bool was_misdirected(weft_call *call)
{
    weft_address address = weft_call_address(call, call->follow_up.request->url);
    const weft_route *route = call->response->route;
    return route && weft_pool_stop_coalescing(call->config->pool, &address, route);
}

static bool may_repeat_once(const weft_call *call)
{
    const weft_response *prior = call->follow_up.prior;
    return call->policy.retry_on_failure && !(prior && prior->status == call->response->status);
}

static void on_response(weft_call *call)
{
    weft_response *response = call->response;
    weft_request *request = call->follow_up.request;
    call->scope.trace->attempt->status = response->status;
    if (response->prior != call->follow_up.prior) {
        weft_response_release(response->prior);
        response->prior = weft_response_retain(call->follow_up.prior);
    }
    switch (response->status) {
    case 300:
    case 301:
    case 302:
    case 303:
    case 307:
    case 308:
        redirect(call);
        break;
    case 401:
        authenticate(call, call->config->authenticator);
        break;
    case 407:
        authenticate_to_proxy(call);
        break;
    case 408:
        repeat_if(call,
                  may_repeat_once(call) && (!(response->fields.present & WEFT_BIT(RETRY_AFTER)) ||
                                            weft_response_retry_after(response) == 0));
        break;
    case 417:
        if (request->fields.present & WEFT_BIT(EXPECT))
            follow(call, weft_request_derive(request, WEFT_BIT(EXPECT), 0), WEFT_ATTEMPT_REPEAT);
        else
            deliver(call);
        break;
    case 421:
        repeat_if(call, was_misdirected(call));
        break;
    case 503:
        repeat_if(call, may_repeat_once(call) && weft_request_is_idempotent(request) &&
                            weft_response_retry_after(response) == 0);
        break;
    default:
        deliver(call);
    }
}

static void on_result(weft_call *call, const weft_stage *stage)
{
    (void)stage;
    if (call->error)
        on_failure(call);
    else
        on_response(call);
}

const weft_stage_ops weft_follow_up_stage = {on_request, on_result};
