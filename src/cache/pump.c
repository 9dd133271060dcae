#include "cache/pump.h"

#include "http/pipe.h"

enum {
    DRAIN_TIMEOUT = 100
};

/* Under the loop's lock. Whoever has the recorder, the pump or the reader, pulls it. */
typedef struct pump {
    weft_source source;
    weft_loop *loop;
    weft_pipe *pipe; /* NULL unless the recorder reads the network itself. */
    size_t ahead;

    bool has_reader;
    bool pumping;
    bool off_loop;      /* A disk thread is pulling. */
    _Atomic bool armed; /* The waker has yet to fire. */
    _Atomic bool giving_up;
    weft_wait wait;
    weft_waker waker;
    weft_task step;
    weft_timer patience;
    weft_job draining, closing;

    weft_signal readable;
    weft_buffer incoming;
    weft_buffer outgoing; /* The reader's. */
} pump;

static weft_waker *arm(weft_wait *wait)
{
    pump *self = WEFT_OWNER(wait, pump, wait);
    self->armed = true;
    return &self->waker;
}

static void on_readable(weft_waker *waker)
{
    pump *self = WEFT_OWNER(waker, pump, waker);
    self->armed = false;
    weft_loop_post(self->loop, &self->step);
}

static void on_impatient(weft_timer *timer)
{
    pump *self = WEFT_OWNER(timer, pump, patience);
    self->giving_up = true;
    weft_loop_post(self->loop, &self->step);
}

static bool is_recording(const pump *self)
{
    return !self->giving_up && weft_recorder_fetch(self->source.upstream);
}

/* Anything but the network's own pipe may block, and a longer body goes to a file. */
static bool may_pull_under_lock(const pump *self)
{
    return self->pipe && self->source.upstream->position <= self->ahead;
}

static void drain_off_loop(weft_job *job)
{
    pump *self = WEFT_OWNER(job, pump, draining);
    weft_slice piece;
    while (is_recording(self) &&
           weft_source_pull(self->source.upstream, &self->wait, &piece) == WEFT_OK)
        ;
    weft_loop *loop = weft_loop_retain(self->loop);
    weft_loop_lock(loop);
    self->off_loop = false;
    weft_loop_post(loop, &self->step);
    weft_loop_unlock(loop);
    weft_loop_release(loop);
}

static void pull_under_lock(pump *self)
{
    weft_slice piece;
    while (!self->armed && is_recording(self) && may_pull_under_lock(self) &&
           weft_source_pull(self->source.upstream, &self->wait, &piece) == WEFT_OK) {
        if (self->has_reader && !weft_buffer_append(&self->incoming, piece))
            return;
    }
}

static void feed_reader(pump *self)
{
    pull_under_lock(self);
    self->pumping = self->armed;
    weft_fetch *fetch = weft_recorder_fetch(self->source.upstream);
    if (!self->pumping && fetch)
        weft_fetch_stop_leading(fetch);
    if (!self->pumping || weft_buffer_length(&self->incoming) > 0)
        weft_signal_raise(&self->readable, self->loop);
}

/* Closing the body fires the waker, which must happen before the pump is freed. */
static void shut_down(pump *self)
{
    weft_source *recorder = self->source.upstream;
    self->source.upstream = NULL;
    weft_timer_stop(self->loop, &self->patience);
    weft_source_release(recorder);
    if (self->armed)
        return;
    weft_task_cancel(&self->step);
    weft_defer(&self->closing);
}

static void drain(pump *self)
{
    if (self->source.upstream)
        pull_under_lock(self);
    if (self->source.upstream && is_recording(self)) {
        self->off_loop = !self->armed && weft_workers_submit(&self->loop->disk, &self->draining);
        if (self->armed || self->off_loop)
            return;
    }
    shut_down(self);
}

static void step(weft_task *task)
{
    pump *self = WEFT_OWNER(task, pump, step);
    if (self->has_reader)
        feed_reader(self);
    else if (!self->off_loop)
        drain(self);
}

static void free_pump(weft_job *job)
{
    pump *self = WEFT_OWNER(job, pump, closing);
    weft_source_deinit(&self->source);
    weft_buffer_free(&self->incoming);
    weft_buffer_free(&self->outgoing);
    weft_loop_release(self->loop);
    free(self);
}

static void lose_reader(weft_job *job)
{
    pump *self = WEFT_OWNER(job, pump, closing);
    weft_loop *loop = self->loop;
    if (!weft_loop_enter(loop))
        return;
    weft_loop_retain(loop);
    self->has_reader = false;
    self->closing.run = free_pump;
    weft_signal_raise(&self->readable, loop);
    if (is_recording(self)) {
        weft_timer_set(loop, &self->patience, weft_loop_deadline(loop, DRAIN_TIMEOUT));
    }
    weft_loop_post(loop, &self->step);
    weft_loop_unlock(loop);
    weft_loop_release(loop);
}

static void destroy(weft_source *source)
{
    weft_defer(&WEFT_OWNER(source, pump, source)->closing);
}

/* Under the lock. Gives WEFT_END when the reader is to go on with the recorder itself. */
static weft_status take_read_ahead(pump *self, weft_wait *wait, weft_slice *piece)
{
    if (self->incoming.failed)
        return WEFT_ERR_NOMEM;
    /* As from the pipe, a cancel comes ahead of what is buffered. */
    if (weft_buffer_length(&self->incoming) == 0 ||
        (self->pipe && self->pipe->interrupted && self->pipe->failure))
        return self->pumping ? weft_signal_await(&self->readable, self->loop, wait) : WEFT_END;
    weft_buffer filled = self->incoming;
    self->incoming = self->outgoing;
    weft_buffer_clear(&self->incoming);
    self->outgoing = filled;
    *piece = weft_buffer_text(&self->outgoing);
    self->source.exhausted = self->source.terminated = self->source.upstream->exhausted;
    return WEFT_OK;
}

static weft_status pull(weft_source *source, weft_wait *wait, weft_slice *piece)
{
    pump *self = WEFT_OWNER(source, pump, source);
    if (!weft_loop_enter(self->loop))
        return WEFT_ERR_FORKED;
    weft_status status = take_read_ahead(self, wait, piece);
    weft_loop_unlock(self->loop);
    if (status != WEFT_END)
        return status;
    status = weft_source_pull_upstream(source, wait, piece);
    source->exhausted = source->upstream->exhausted;
    return status;
}

static pump *pump_new(weft_source *recorder, weft_loop *loop, size_t ahead)
{
    static const weft_source_ops ops = {pull, destroy};
    weft_pipe *pipe = weft_source_pipe(recorder);
    pump *self = malloc(sizeof *self);
    if (!self)
        return NULL;
    bool direct = ahead > 0 && pipe && &pipe->source == recorder->upstream && pipe->loop == loop;
    *self = (pump){
        .loop = weft_loop_retain(loop),
        .pipe = direct ? pipe : NULL,
        .ahead = ahead,
        .wait = {arm},
        .waker = {loop, on_readable},
        .step.run = step,
        .patience.fire = on_impatient,
        .draining.run = drain_off_loop,
        .closing.run = free_pump,
    };
    weft_source_init(&self->source, &ops, recorder, recorder->length);
    return self;
}

weft_source *weft_pump_new(weft_source *recorder, weft_loop *loop, size_t ahead)
{
    pump *self = pump_new(recorder, loop, ahead);
    if (!self) {
        weft_fetch_stop_leading(weft_recorder_fetch(recorder));
        return recorder;
    }
    self->has_reader = self->pumping = true;
    self->closing.run = lose_reader;
    /* Not at once: the codec that brought the head may still be on the stack. */
    weft_loop_post(loop, &self->step);
    return &self->source;
}

void weft_pump_drain(weft_source *recorder, weft_loop *loop, size_t ahead)
{
    pump *self = pump_new(recorder, loop, ahead);
    if (self)
        weft_loop_post(loop, &self->step);
    else
        weft_source_release(recorder);
}
