#include "call/scope.h"

static void destroy(weft_job *job)
{
    weft_hook *hook = WEFT_OWNER(job, weft_hook, destruction);
    if (hook->queue && weft_loop_enter(hook->queue->loop)) {
        weft_queue_push(hook->queue, hook->retirement);
        weft_loop_unlock(hook->queue->loop);
        weft_queue_drop(hook->queue);
    }
    weft_user_data_release(hook->data);
    free(hook);
}

weft_hook *weft_hook_new(weft_hook_fn *function, void *user, weft_destroy_fn *destroy_user)
{
    weft_user_data *data = weft_user_data_new(user, destroy_user);
    weft_hook *hook = data ? malloc(sizeof *hook) : NULL;
    if (hook)
        *hook =
            (weft_hook){.refs = 1, .function = function, .data = data, .destruction.run = destroy};
    else
        weft_user_data_release(data);
    return hook;
}

weft_hook *weft_hook_new_queue(weft_queue *queue, uint64_t tag)
{
    weft_posting *retirement = weft_posting_new(WEFT_EVENT_RETIRED, tag, NULL);
    weft_hook *hook = retirement ? malloc(sizeof *hook) : NULL;
    if (hook)
        *hook = (weft_hook){.refs = 1,
                            .queue = weft_queue_hold(queue),
                            .tag = tag,
                            .retirement = retirement,
                            .destruction.run = destroy};
    else
        free(retirement);
    return hook;
}

weft_hook *weft_hook_retain(weft_hook *hook)
{
    if (hook)
        weft_refs_add(&hook->refs);
    return hook;
}

void weft_hook_release(weft_hook *hook)
{
    if (hook && weft_refs_drop(&hook->refs))
        weft_defer(&hook->destruction);
}

static void conclude(weft_invocation *invocation)
{
    weft_hook *hook = invocation->hook;
    weft_event event = invocation->posting.event;
    weft_event_release(&event);
    weft_hook_release(hook);
}

static void call_function(weft_job *job)
{
    weft_invocation *invocation = WEFT_OWNER(job, weft_invocation, job);
    weft_thread *thread = weft_thread_self();
    thread->hook_depth++;
    invocation->ops->call(invocation->hook, invocation->posting.event.handle);
    thread->hook_depth--;
    conclude(invocation);
}

static void refuse(weft_job *job)
{
    weft_invocation *invocation = WEFT_OWNER(job, weft_invocation, job);
    weft_error *error =
        invocation->hook->queue
            ? weft_error_format(WEFT_ERR_HOOK, "the hook's queue was released")
            : weft_error_format(WEFT_ERR_REJECTED, "the executor refused to run a hook");
    invocation->ops->refuse(invocation->posting.event.handle, error);
    conclude(invocation);
}

void weft_hook_invoke(weft_hook *hook, weft_loop *loop, weft_scope *scope,
                      weft_invocation *invocation, const weft_invocation_ops *ops, void *handle)
{
    *invocation = (weft_invocation){
        .ops = ops,
        .posting.event = {hook->tag, handle, ops->kind},
        .job = {.run = call_function, .reject = refuse},
    };
    if (hook->queue && !hook->queue->closed) {
        weft_queue_push(hook->queue, &invocation->posting);
        return;
    }
    invocation->hook = weft_hook_retain(hook);
    if (hook->queue) {
        invocation->job.run = refuse;
        weft_defer(&invocation->job);
    } else if (!scope || !weft_scope_offer_job(scope, &invocation->job)) {
        weft_executor_submit(&loop->executor, &invocation->job);
    }
}
