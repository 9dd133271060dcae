/* The dispatcher's public settings and counts. */
#include "client/client.h"
#include "client/dispatcher.h"

weft_dispatcher *weft_client_dispatcher(const weft_client *client)
{
    return client->engine->dispatcher;
}

static weft_status set_limit(weft_dispatcher *dispatcher, uint32_t *limit, uint32_t count)
{
    if (!weft_loop_enter(dispatcher->loop))
        return WEFT_ERR_FORKED;
    *limit = count;
    weft_dispatcher_review_limits(dispatcher);
    weft_loop_unlock(dispatcher->loop);
    return WEFT_OK;
}

weft_status weft_dispatcher_set_max_calls(weft_dispatcher *dispatcher, uint32_t count)
{
    return count == 0 ? WEFT_ERR_INVALID : set_limit(dispatcher, &dispatcher->max_calls, count);
}

weft_status weft_dispatcher_set_max_calls_per_host(weft_dispatcher *dispatcher, uint32_t count)
{
    return set_limit(dispatcher, &dispatcher->max_calls_per_host, count);
}

weft_status weft_dispatcher_set_max_queued_calls(weft_dispatcher *dispatcher, uint32_t count)
{
    return set_limit(dispatcher, &dispatcher->max_queued, count);
}

uint32_t weft_dispatcher_queued_calls(weft_dispatcher *dispatcher)
{
    return weft_loop_read_count(dispatcher->loop, &dispatcher->queued);
}

uint32_t weft_dispatcher_running_calls(weft_dispatcher *dispatcher)
{
    return weft_loop_read_count(dispatcher->loop, &dispatcher->running);
}

void weft_dispatcher_cancel_all(weft_dispatcher *dispatcher)
{
    if (!weft_loop_enter(dispatcher->loop))
        return;
    /* Calls end, and others are promoted, only from tasks: after this loop. */
    WEFT_EACH (link, &dispatcher->calls)
        weft_call_cancel(WEFT_OWNER(link, weft_call, ticket.link));
    weft_loop_unlock(dispatcher->loop);
}

/* Takes `hook`. */
static weft_status replace_idle_hook(weft_dispatcher *dispatcher, weft_hook *hook)
{
    if (!weft_loop_enter(dispatcher->loop)) {
        weft_hook_release(hook);
        return WEFT_ERR_FORKED;
    }
    weft_hook_release(dispatcher->idle_hook);
    dispatcher->idle_hook = hook;
    weft_loop_unlock(dispatcher->loop);
    return WEFT_OK;
}

weft_status weft_dispatcher_set_idle_hook(weft_dispatcher *dispatcher, weft_idle_fn *idle,
                                          void *user, weft_destroy_fn *destroy)
{
    if (!idle) {
        weft_user_data_discard(user, destroy);
        return replace_idle_hook(dispatcher, NULL);
    }
    weft_hook *hook = weft_hook_new((weft_hook_fn *)idle, user, destroy);
    return hook ? replace_idle_hook(dispatcher, hook) : WEFT_ERR_NOMEM;
}

weft_status weft_dispatcher_set_queue_idle_hook(weft_dispatcher *dispatcher, weft_queue *queue,
                                                uint64_t tag)
{
    if (!queue || queue->loop != dispatcher->loop)
        return WEFT_ERR_INVALID;
    weft_hook *hook = weft_hook_new_queue(queue, tag);
    return hook ? replace_idle_hook(dispatcher, hook) : WEFT_ERR_NOMEM;
}

weft_status weft_dispatcher_set_executor(weft_dispatcher *dispatcher, weft_executor_fn *executor,
                                         void *user, weft_destroy_fn *destroy)
{
    weft_loop *loop = dispatcher->loop;
    weft_user_data *data = weft_user_data_new(user, destroy);
    if (!data)
        return WEFT_ERR_NOMEM;
    if (!weft_loop_enter(loop)) {
        weft_user_data_release(data);
        return WEFT_ERR_FORKED;
    }
    weft_user_data_release(loop->executor.custom_data);
    loop->executor.custom = executor;
    loop->executor.custom_data = data;
    weft_loop_unlock(loop);
    return WEFT_OK;
}
