/* The ways to start a call. They differ only in who takes its result. */
#include "client/client.h"
#include "client/dispatcher.h"

/* Takes the lock, and keeps it if it returns WEFT_OK. */
static weft_status enter_unstarted(weft_call *call)
{
    if (!weft_loop_enter(call->scope.loop))
        return WEFT_ERR_FORKED;
    if (!call->started)
        return WEFT_OK;
    weft_loop_unlock(call->scope.loop);
    return WEFT_ERR_STATE;
}

static weft_status start(weft_call *call, bool limited, weft_result_fn *on_result)
{
    if (call->parent) {
        weft_call_open(call, on_result);
        weft_stage_enter(call);
        return WEFT_OK;
    }
    /* A hook that waits for a call of its own may be holding the last slot. */
    limited = limited && !call->start_at_once && weft_thread_self()->hook_depth == 0;
    return weft_dispatcher_admit(call->client->engine->dispatcher, call, limited, on_result);
}

static weft_response *take_response(weft_call *call)
{
    weft_response *response = call->response;
    call->response = NULL;
    return response;
}

static void wake_caller(weft_call *call)
{
    weft_loop_wake(call->scope.loop, call->scope.waiter);
}

weft_status weft_call_execute(weft_call *call, weft_response **response)
{
    weft_loop *loop = call->scope.loop;
    *response = NULL;
    weft_status status = enter_unstarted(call);
    if (status != WEFT_OK)
        return status;
    weft_waiter waiter = {0};
    call->scope.waiter = &waiter;
    start(call, false, wake_caller);
    while (waiter.jobs.first || !call->delivered) {
        weft_job *job = weft_jobs_pop(&waiter.jobs);
        if (job) {
            weft_loop_unlock(loop);
            job->run(job);
            weft_loop_lock(loop);
        } else {
            waiter.ready = false;
            weft_loop_wait(loop, &waiter, WEFT_NEVER);
        }
    }
    call->scope.waiter = NULL;
    *response = take_response(call);
    status = weft_error_kind(call->error);
    weft_loop_unlock(loop);
    return status;
}

weft_status weft_client_get(weft_client *client, weft_slice url, weft_response **response,
                            weft_error **error)
{
    *response = NULL;
    weft_request *request;
    weft_status status = weft_request_new_get(url, &request, error);
    if (status != WEFT_OK)
        return status;
    weft_call *call;
    status = weft_call_new(client, request, &call);
    if (status == WEFT_OK)
        status = weft_call_execute(call, response);
    if (status != WEFT_OK)
        weft_error_report(error, call ? weft_error_retain(weft_call_error(call))
                                      : weft_error_from_status(status));
    weft_call_release(call);
    weft_request_release(request);
    return status;
}

static void call_back(weft_job *job)
{
    weft_call *call = WEFT_OWNER(job, weft_call, taker.enqueued.job);
    weft_response *response = call->taker.enqueued.response;
    call->taker.enqueued.callback(call, response, call->taker.enqueued.user);
    weft_response_release(response);
    if (!call->parent && weft_loop_enter(call->scope.loop)) {
        call->ticket.held = false;
        weft_dispatcher_finish(call);
        weft_loop_unlock(call->scope.loop);
    }
    weft_call_release(call);
}

static void call_back_rejected(weft_job *job)
{
    weft_call *call = WEFT_OWNER(job, weft_call, taker.enqueued.job);
    weft_loop_lock(call->scope.loop);
    weft_response_release(call->taker.enqueued.response);
    call->taker.enqueued.response = NULL;
    if (!call->error)
        call->error = weft_scope_stamp(
            &call->scope, weft_error_format(WEFT_ERR_REJECTED,
                                            "the executor refused to run the call's callback"));
    weft_loop_unlock(call->scope.loop);
    call_back(job);
}

static void schedule_callback(weft_call *call)
{
    weft_loop *loop = call->scope.loop;
    loop->urgent--;
    weft_call_retain(call);
    call->taker.enqueued.response = take_response(call);
    call->taker.enqueued.job = (weft_job){.run = call_back, .reject = call_back_rejected};
    weft_executor_submit(&loop->executor, &call->taker.enqueued.job);
}

weft_status weft_call_enqueue(weft_call *call, weft_callback_fn *callback, void *user)
{
    weft_loop *loop = call->scope.loop;
    weft_status status = callback ? enter_unstarted(call) : WEFT_ERR_INVALID;
    if (status != WEFT_OK)
        return status;
    call->taker.enqueued.callback = callback;
    call->taker.enqueued.user = user;
    call->ticket.held = true;
    loop->urgent++;
    status = weft_keeper_start(loop) == 0 ? start(call, true, schedule_callback) : WEFT_ERR_SYSTEM;
    if (status != WEFT_OK) {
        call->ticket.held = false;
        loop->urgent--;
    }
    weft_loop_unlock(loop);
    return status;
}

static void dispose_posting(weft_posting *posting)
{
    weft_call_release(WEFT_OWNER(posting, weft_call, taker.submitted.posting));
}

static void post_result(weft_call *call)
{
    weft_queue *queue = call->taker.submitted.queue;
    weft_posting *posting = &call->taker.submitted.posting;
    posting->event.kind = call->error ? WEFT_EVENT_FAILURE : WEFT_EVENT_RESPONSE;
    posting->event.handle =
        call->error ? (void *)weft_error_retain(call->error) : take_response(call);
    weft_call_retain(call);
    weft_queue_push(queue, posting);
    weft_queue_drop(queue);
}

static void cancel_subscriber(weft_subscriber *subscriber)
{
    weft_call_cancel(WEFT_OWNER(subscriber, weft_call, subscriber));
}

weft_status weft_call_submit(weft_call *call, weft_queue *queue, uint64_t tag)
{
    weft_loop *loop = call->scope.loop;
    weft_status status = queue && queue->loop == loop ? enter_unstarted(call) : WEFT_ERR_INVALID;
    if (status != WEFT_OK)
        return status;
    call->taker.submitted.queue = weft_queue_hold(queue);
    call->taker.submitted.posting = (weft_posting){.event.tag = tag, .dispose = dispose_posting};
    call->subscriber.cancel = cancel_subscriber;
    weft_list_append(&queue->subscribers, &call->subscriber.link);
    status = start(call, true, post_result);
    if (status != WEFT_OK) {
        weft_link_remove(&call->subscriber.link);
        weft_queue_drop(queue);
    }
    weft_loop_unlock(loop);
    return status;
}

weft_status weft_call_begin(weft_call *call, weft_result_fn *on_result, void *context)
{
    weft_loop *loop = call->scope.loop;
    weft_status status = enter_unstarted(call);
    if (status != WEFT_OK)
        return status;
    call->taker.context = context;
    status = start(call, true, on_result);
    weft_loop_unlock(loop);
    return status;
}
