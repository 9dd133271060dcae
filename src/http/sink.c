#include "http/sink.h"

#include <inttypes.h>

#include "http/pipe.h"
#include "loop/burst.h"

#define BUFFER_LIMIT (256 * WEFT_KIB)
#define MOST_GATHERED (32 * WEFT_KIB)

struct weft_sink {
    weft_pipe pipe;
    weft_refs refs;
    int64_t length;
    weft_job dropping;
    weft_invocation invocation;

    /* Under the lock. */
    uint64_t written;
    weft_status closed; /* What writing gives once the pipe has ended. */
    weft_signal writable;
    weft_burst burst;
};

static weft_sink *sink_of(weft_pipe *pipe)
{
    return WEFT_OWNER(pipe, weft_sink, pipe);
}

/* Takes `failure`. */
static void end(weft_sink *sink, weft_error *failure, weft_status closed)
{
    if (sink->closed == WEFT_OK)
        sink->closed = closed;
    weft_task_cancel(&sink->burst.offer);
    weft_pipe_end(&sink->pipe, failure);
    weft_signal_raise(&sink->writable, sink->pipe.loop);
}

static void on_taken(weft_pipe *pipe, size_t count)
{
    if (count > 0 && pipe->unread <= BUFFER_LIMIT / 2)
        weft_signal_raise(&sink_of(pipe)->writable, pipe->loop);
}

static void on_stop(weft_pipe *pipe, weft_error *error)
{
    end(sink_of(pipe),
        error
            ? weft_error_retain(error)
            : weft_error_format(WEFT_ERR_BODY, "the body was given up when an earlier call ended"),
        WEFT_ERR_CANCELED);
}

static void destroy_sink(weft_pipe *pipe)
{
    free(sink_of(pipe));
}

static void drop(weft_job *job)
{
    weft_sink *sink = WEFT_OWNER(job, weft_sink, dropping);
    if (!weft_loop_enter(sink->pipe.loop))
        return;
    if (sink->closed == WEFT_OK)
        end(sink,
            weft_error_format(WEFT_ERR_BODY, "the body's sink was released before it was finished"),
            WEFT_ERR_STATE);
    weft_loop_unlock(sink->pipe.loop);
    weft_pipe_release(&sink->pipe);
}

static void offer_gathered(weft_task *task)
{
    weft_pipe_wake_reader(&WEFT_OWNER(task, weft_sink, burst.offer)->pipe);
}

/* The caller owns the sink, and its pipe's source. */
static weft_sink *create(weft_loop *loop, int64_t length)
{
    static const weft_pipe_ops ops = {on_taken, on_stop, destroy_sink};
    weft_sink *sink = calloc(1, sizeof *sink);
    if (sink) {
        weft_pipe_init(&sink->pipe, &ops, loop, length);
        sink->refs = 1;
        sink->length = length;
        sink->dropping.run = drop;
        sink->burst.offer.run = offer_gathered;
    }
    return sink;
}

weft_sink *weft_sink_retain(weft_sink *sink)
{
    if (sink)
        weft_refs_add(&sink->refs);
    return sink;
}

void weft_sink_release(weft_sink *sink)
{
    if (sink && weft_refs_drop(&sink->refs))
        weft_defer(&sink->dropping);
}

static weft_status fail_for_length(weft_sink *sink, const char *comparison)
{
    end(sink,
        weft_error_format(WEFT_ERR_BODY, "the body is %s than its declared %" PRId64 " bytes",
                          comparison, sink->length),
        WEFT_ERR_BODY);
    return WEFT_ERR_BODY;
}

static weft_status write_locked(weft_sink *sink, weft_slice *bytes, weft_wait *wait)
{
    weft_pipe *pipe = &sink->pipe;
    if (sink->closed == WEFT_OK && sink->length >= 0 &&
        bytes->length > (uint64_t)sink->length - sink->written)
        return fail_for_length(sink, "longer");
    while (sink->closed == WEFT_OK && bytes->length > 0) {
        if (pipe->unread >= BUFFER_LIMIT) {
            weft_status status = weft_signal_await(&sink->writable, pipe->loop, wait);
            if (status != WEFT_OK)
                return status;
            continue;
        }
        weft_slice part = weft_slice_take(bytes, BUFFER_LIMIT - pipe->unread);
        sink->written += part.length;
        if (!weft_pipe_write(pipe, part))
            end(sink, weft_error_nomem(), WEFT_ERR_NOMEM);
        else if (pipe->unread >= MOST_GATHERED || !weft_burst_gather(&sink->burst, pipe->loop))
            weft_pipe_wake_reader(pipe);
    }
    return sink->closed;
}

static weft_status write_bytes(weft_sink *sink, weft_slice *bytes, weft_wait *wait)
{
    if (!weft_loop_enter(sink->pipe.loop))
        return WEFT_ERR_FORKED;
    weft_status status = write_locked(sink, bytes, wait);
    weft_loop_unlock(sink->pipe.loop);
    return status;
}

weft_status weft_sink_write(weft_sink *sink, weft_slice bytes)
{
    return write_bytes(sink, &bytes, NULL);
}

weft_status weft_sink_try_write(weft_sink *sink, weft_slice bytes, weft_queue *queue, uint64_t tag,
                                size_t *written)
{
    weft_queue_wait wait = weft_queue_wait_for(queue, tag, WEFT_EVENT_WRITABLE);
    weft_slice rest = bytes;
    weft_status status = write_bytes(sink, &rest, &wait.wait);
    *written = bytes.length - rest.length;
    return status;
}

static weft_status finish_locked(weft_sink *sink, const weft_header *trailers, size_t count)
{
    if (sink->closed != WEFT_OK)
        return sink->closed;
    if (sink->length >= 0 && sink->written < (uint64_t)sink->length)
        return fail_for_length(sink, "shorter");
    weft_error *error = NULL;
    if (count > 0) {
        sink->pipe.trailers = calloc(1, sizeof(weft_fields));
        error = sink->pipe.trailers ? weft_fields_add_checked(sink->pipe.trailers, trailers, count)
                                    : weft_error_nomem();
    }
    weft_status status = weft_error_kind(error);
    end(sink, error, WEFT_ERR_STATE);
    return status;
}

weft_status weft_sink_finish(weft_sink *sink, const weft_header *trailers, size_t count)
{
    if (!weft_loop_enter(sink->pipe.loop))
        return WEFT_ERR_FORKED;
    weft_status status = finish_locked(sink, trailers, count);
    weft_loop_unlock(sink->pipe.loop);
    return status;
}

void weft_sink_fail(weft_sink *sink, weft_error *error)
{
    if (!weft_loop_enter(sink->pipe.loop))
        return;
    end(sink,
        error ? weft_error_retain(error)
              : weft_error_format(WEFT_ERR_BODY, "the body's producer failed"),
        WEFT_ERR_STATE);
    weft_loop_unlock(sink->pipe.loop);
}

weft_status weft_sink_body_new(weft_loop *loop, weft_slice media_type, int64_t length,
                               weft_body **body, weft_sink **out)
{
    *body = NULL;
    *out = NULL;
    weft_sink *sink = create(loop, length);
    if (!sink)
        return WEFT_ERR_NOMEM;
    weft_status status = weft_body_new_source(media_type, length, &sink->pipe.source, body);
    weft_source_release(&sink->pipe.source);
    if (status == WEFT_OK)
        *out = sink;
    else
        weft_sink_release(sink);
    return status;
}

typedef struct producer_body {
    weft_body body;
    weft_loop *loop;
    weft_hook *producer;
} producer_body;

static void call_producer(const weft_hook *hook, void *sink)
{
    ((weft_producer_fn *)hook->function)(sink, hook->data->pointer);
}

static void refuse_producer(void *sink, weft_error *error)
{
    weft_sink_fail(sink, error);
    weft_error_release(error);
}

static weft_error *open_producer(weft_body *body, weft_source **source)
{
    static const weft_invocation_ops ops = {WEFT_EVENT_PRODUCE, call_producer, refuse_producer};
    producer_body *self = WEFT_OWNER(body, producer_body, body);
    if (!weft_loop_enter(self->loop))
        return weft_error_from_status(WEFT_ERR_FORKED);
    weft_sink *sink = create(self->loop, body->length);
    if (sink) {
        *source = &sink->pipe.source;
        weft_hook_invoke(self->producer, self->loop, NULL, &sink->invocation, &ops, sink);
    }
    weft_loop_unlock(self->loop);
    return sink ? NULL : weft_error_nomem();
}

static void destroy_producer(weft_body *body)
{
    producer_body *self = WEFT_OWNER(body, producer_body, body);
    weft_hook_release(self->producer);
    weft_loop_release(self->loop);
    weft_body_deinit(body);
    free(self);
}

weft_status weft_producer_body_new(weft_loop *loop, weft_slice media_type, int64_t length,
                                   weft_hook *producer, weft_body **body)
{
    static const weft_body_ops ops = {.open = open_producer, .destroy = destroy_producer};
    *body = NULL;
    producer_body *self = producer ? malloc(sizeof *self) : NULL;
    weft_status status =
        self ? weft_body_init(&self->body, &ops, media_type, length) : WEFT_ERR_NOMEM;
    if (status != WEFT_OK) {
        weft_hook_release(producer);
        free(self);
        return status;
    }
    self->loop = weft_loop_retain(loop);
    self->producer = producer;
    *body = &self->body;
    return WEFT_OK;
}

weft_status weft_body_new_queue_producer(weft_queue *queue, uint64_t tag, weft_slice media_type,
                                         int64_t length, weft_body **body)
{
    return weft_producer_body_new(queue->loop, media_type, length, weft_hook_new_queue(queue, tag),
                                  body);
}
