#include "call/queue.h"

typedef struct poller {
    weft_link link;
    weft_waiter waiter;
} poller;

void weft_event_release(weft_event *event)
{
    void *handle = event->handle;
    event->handle = NULL;
    switch (event->kind) {
    case WEFT_EVENT_RESPONSE:
        weft_response_release(handle);
        break;
    case WEFT_EVENT_FAILURE:
        weft_error_release(handle);
        break;
    case WEFT_EVENT_INTERCEPT:
        weft_chain_release(handle);
        break;
    case WEFT_EVENT_PROMPT:
        weft_prompt_release(handle);
        break;
    case WEFT_EVENT_PRODUCE:
        weft_sink_release(handle);
        break;
    case WEFT_EVENT_NOTICE:
        weft_notice_release(handle);
        break;
    default:
        break;
    }
}

/* The posting may be part of its own handle, so the handle goes last. */
static void drop_posting(weft_posting *posting)
{
    weft_event event = posting->event;
    posting->dropped = true;
    if (posting->dispose)
        posting->dispose(posting);
    weft_event_release(&event);
}

static void signal_descriptor(weft_queue *queue)
{
    if (queue->has_descriptor && !queue->signaled) {
        queue->signaled = true;
        weft_poller_wake(&queue->descriptor);
    }
}

static void nudge(weft_host_loop *host)
{
    signal_descriptor(WEFT_OWNER(host, weft_queue, host));
}

/* One poller is enough: as it leaves, it passes on whatever it did not take. */
static void announce(weft_queue *queue)
{
    weft_link *first = weft_list_first(&queue->pollers);
    if (first)
        weft_loop_wake(queue->loop, &WEFT_OWNER(first, poller, link)->waiter);
    else
        signal_descriptor(queue);
}

void weft_queue_push(weft_queue *queue, weft_posting *posting)
{
    if (queue->closed) {
        drop_posting(posting);
        return;
    }
    weft_list_append(&queue->events, &posting->link);
    announce(queue);
}

static void close_queue(weft_job *job)
{
    weft_queue *queue = WEFT_OWNER(job, weft_queue, closing);
    weft_loop *loop = queue->loop;
    if (!weft_loop_enter(loop))
        return;
    queue->closed = true;
    for (weft_link *link; (link = weft_list_pop(&queue->subscribers));) {
        weft_subscriber *subscriber = WEFT_OWNER(link, weft_subscriber, link);
        subscriber->cancel(subscriber);
    }
    for (weft_link *link; (link = weft_list_pop(&queue->events));)
        drop_posting(WEFT_OWNER(link, weft_posting, link));
    if (loop->host == &queue->host)
        loop->host = NULL;
    if (queue->has_descriptor)
        weft_poller_close(&queue->descriptor);
    queue->has_descriptor = false;
    weft_loop_unlock(loop);
    weft_queue_drop(queue);
}

weft_status weft_queue_create(weft_loop *loop, weft_queue **out)
{
    *out = NULL;
    if (!*loop->same_process)
        return WEFT_ERR_FORKED;
    weft_queue *queue = malloc(sizeof *queue);
    if (!queue)
        return WEFT_ERR_NOMEM;
    *queue = (weft_queue){.refs = 1,
                          .holds = 1,
                          .loop = weft_loop_retain(loop),
                          .closing.run = close_queue,
                          .host.nudge = nudge};
    weft_list_init(&queue->events);
    weft_list_init(&queue->subscribers);
    weft_list_init(&queue->pollers);
    *out = queue;
    return WEFT_OK;
}

weft_queue *weft_queue_hold(weft_queue *queue)
{
    weft_refs_add(&queue->holds);
    return queue;
}

void weft_queue_drop(weft_queue *queue)
{
    if (queue && weft_refs_drop(&queue->holds)) {
        weft_loop_release(queue->loop);
        free(queue);
    }
}

weft_queue *weft_queue_retain(weft_queue *queue)
{
    if (queue)
        weft_refs_add(&queue->refs);
    return queue;
}

void weft_queue_release(weft_queue *queue)
{
    if (queue && weft_refs_drop(&queue->refs))
        weft_defer(&queue->closing);
}

static void await_events(weft_queue *queue, int64_t timeout)
{
    weft_loop *loop = queue->loop;
    bool endless = timeout < 0 || timeout > (WEFT_NEVER - weft_loop_now(loop)) / WEFT_MILLISECOND;
    int64_t deadline = endless ? WEFT_NEVER : weft_loop_now(loop) + timeout * WEFT_MILLISECOND;
    poller self = {0};
    weft_list_append(&queue->pollers, &self.link);
    do {
        self.waiter.ready = !weft_list_empty(&queue->events);
        weft_loop_wait(loop, &self.waiter, deadline);
    } while (weft_list_empty(&queue->events) && weft_loop_now(loop) < deadline);
    weft_link_remove(&self.link);
}

int32_t weft_queue_poll(weft_queue *queue, weft_event *events, uint32_t capacity, int64_t timeout)
{
    weft_loop *loop = queue->loop;
    if (capacity == 0 || capacity > INT32_MAX)
        return WEFT_ERR_INVALID;
    if (!weft_loop_enter(loop))
        return WEFT_ERR_FORKED;
    int64_t polled_before = loop->polled_at;
    await_events(queue, timeout);

    weft_list taken;
    weft_list_init(&taken);
    uint32_t count = 0;
    for (weft_link *link; count < capacity && (link = weft_list_pop(&queue->events));) {
        weft_posting *posting = WEFT_OWNER(link, weft_posting, link);
        events[count++] = posting->event;
        if (posting->dispose)
            weft_list_append(&taken, link);
    }
    if (!weft_list_empty(&queue->events)) {
        announce(queue);
    } else if (queue->signaled) {
        queue->signaled = false;
        weft_poller_clear(&queue->descriptor);
    }
    /* The edge that brought an event loop here may have been a socket's. */
    loop->host_missed |= loop->polled_at == polled_before && loop->host == &queue->host;
    weft_loop_unlock(loop);

    for (weft_link *link; (link = weft_list_pop(&taken));) {
        weft_posting *posting = WEFT_OWNER(link, weft_posting, link);
        posting->dispose(posting);
    }
    return (int32_t)count;
}

static bool open_descriptor(weft_queue *queue)
{
    weft_loop *loop = queue->loop;
    if (weft_poller_open(&queue->descriptor) != 0)
        return false;
    queue->has_descriptor = true;
    /* Only one queue nests the loop, or every socket would wake every event loop. */
    if (!loop->host && weft_poller_nest(&queue->descriptor, &loop->poller) == 0)
        loop->host = &queue->host;
    if (!weft_list_empty(&queue->events))
        signal_descriptor(queue);
    return true;
}

int32_t weft_queue_fd(weft_queue *queue)
{
    if (!weft_loop_enter(queue->loop))
        return WEFT_ERR_FORKED;
    int32_t fd =
        queue->has_descriptor || open_descriptor(queue) ? queue->descriptor.fd : WEFT_ERR_SYSTEM;
    weft_loop_unlock(queue->loop);
    return fd;
}

static void free_posting(weft_posting *posting)
{
    free(posting);
}

weft_posting *weft_posting_new(weft_event_kind kind, uint64_t tag, void *handle)
{
    weft_posting *posting = malloc(sizeof *posting);
    if (posting)
        *posting = (weft_posting){.event = {tag, handle, kind}, .dispose = free_posting};
    return posting;
}

weft_status weft_queue_post(weft_queue *queue, uint64_t tag)
{
    if (!weft_loop_enter(queue->loop))
        return WEFT_ERR_FORKED;
    weft_posting *posting = weft_posting_new(WEFT_EVENT_USER, tag, NULL);
    weft_status status = posting ? WEFT_OK : WEFT_ERR_NOMEM;
    if (posting)
        weft_queue_push(queue, posting);
    weft_loop_unlock(queue->loop);
    return status;
}

typedef struct queue_waker {
    weft_posting posting; /* First, so that freeing it frees the whole. */
    weft_waker waker;
    weft_queue *queue;
} queue_waker;

static void fire_waker(weft_waker *waker)
{
    queue_waker *self = WEFT_OWNER(waker, queue_waker, waker);
    weft_queue *queue = self->queue;
    weft_queue_push(queue, &self->posting);
    weft_queue_drop(queue);
}

static weft_waker *arm_waker(weft_wait *wait)
{
    weft_queue_wait *wanted = WEFT_OWNER(wait, weft_queue_wait, wait);
    queue_waker *self = malloc(sizeof *self);
    if (!self)
        return NULL;
    *self = (queue_waker){
        .posting = {.event = {wanted->tag, NULL, wanted->kind}, .dispose = free_posting},
        .waker = {.loop = wanted->queue->loop, .fire = fire_waker},
        .queue = weft_queue_hold(wanted->queue),
    };
    return &self->waker;
}

weft_queue_wait weft_queue_wait_for(weft_queue *queue, uint64_t tag, weft_event_kind kind)
{
    return (weft_queue_wait){{arm_waker}, queue, tag, kind};
}
