/*
 * A source that something under the loop's lock fills: the network, or a sink.
 *
 * The reader swaps the filled buffer for its empty one, so it reads without the lock and without a
 * copy.
 */
#ifndef WEFT_HTTP_PIPE_H
#define WEFT_HTTP_PIPE_H

#include "call/scope.h"
#include "http/source.h"

typedef struct weft_pipe weft_pipe;

/* The first two run under the lock, and only while the pipe has not ended. */
typedef struct weft_pipe_ops {
    void (*on_taken)(weft_pipe *pipe, size_t count);
    /* The reader is gone, or the call was aborted with `error`. The producer must end the pipe. */
    void (*on_stop)(weft_pipe *pipe, weft_error *error);
    /* Both ends are done with it. A lock may or may not be held. */
    void (*destroy)(weft_pipe *pipe);
} weft_pipe_ops;

struct weft_pipe {
    weft_source source;
    weft_refs ends; /* The reader and the producer. */
    const weft_pipe_ops *ops;
    weft_loop *loop;
    weft_job closing;
    weft_buffer outgoing; /* The reader's. */

    /* Under the lock until `ended`, and the reader's from then on. */
    _Atomic bool ended;
    bool tied;         /* Its bytes have a connection to themselves, which its end closes. */
    bool interrupted;  /* The failure comes ahead of what is buffered. */
    weft_list backlog; /* Full buffers, older than `incoming`, while the reader is far behind. */
    weft_buffer incoming;
    size_t unread;
    weft_error *failure;
    weft_fields *trailers;
    weft_signal readable;
    weft_trace *trace;      /* Of the call whose body this is. */
    weft_activity adoption; /* In that call's scope, unless the producer is there itself. */
};

/* For a pipe of all zeroes. The producer holds one end, and `pipe->source` is the other. */
void weft_pipe_init(weft_pipe *pipe, const weft_pipe_ops *ops, weft_loop *loop, int64_t length);

/* Lets go of the producer's end. Needs no lock. */
void weft_pipe_release(weft_pipe *pipe);

static inline bool weft_pipe_ended(const weft_pipe *pipe)
{
    return atomic_load_explicit(&pipe->ended, memory_order_acquire);
}

/* What waits for the reader, as the producer may know it: the end hands the count to the reader. */
static inline size_t weft_pipe_unread(const weft_pipe *pipe)
{
    return WEFT_UNLIKELY(weft_pipe_ended(pipe)) ? 0 : pipe->unread;
}

/*
 * Memory that the pipe has already for its next bytes, if there is enough for a read of its own, or
 * NULL. Lowers `*capacity` to its size. Writing the bytes from there copies nothing.
 */
char *weft_pipe_room(weft_pipe *pipe, size_t *capacity);

/*
 * A blocking pull for a reader who holds the lock once, of a source with no length or limit to
 * check. It may give nothing, and leaves the end to weft_source_pull(). Unless the reader is to
 * `drive`, timers may fire on another thread before what has just arrived is read.
 */
weft_slice weft_pipe_read(weft_pipe *pipe, bool drive);

/* False without memory. A reader that waits hears of the bytes only once it is woken. */
bool weft_pipe_write(weft_pipe *pipe, weft_slice bytes);
void weft_pipe_wake_reader(weft_pipe *pipe);

/* Takes `failure`, which is NULL for a whole body. Does nothing more to a pipe that has ended. */
void weft_pipe_end(weft_pipe *pipe, weft_error *failure);

/* For a loop whose last exchange has ended. */
void weft_pipe_free_spares(weft_loop *loop);

/* The pipe at the bottom of a stack of sources, or NULL. */
weft_pipe *weft_source_pipe(weft_source *source);

/* Puts a body that is still arriving under a call's cancel and deadline, unless it has a call. */
void weft_source_adopt(weft_source *source, weft_scope *scope);

/* Tells the producer to stop, as the reader's release does. Takes the lock, which may be held. */
void weft_pipe_stop(weft_pipe *pipe);

#endif
