#include "http/pipe.h"

/* Credit goes back a piece at a time, so a slow reader holds one window and no more. */
#define LARGEST_PIECE (256 * WEFT_KIB)

/* A buffer stops doubling at this size, or it could take twice the window and never give it back.
 */
#define LARGEST_BUFFER WEFT_MIB

/* The buffers that pipes pass on: malloc serves smaller ones well, and larger ones are in use. */
#define SMALLEST_SHARED (4 * WEFT_KIB)
#define LARGEST_SHARED (40 * WEFT_KIB)
#define MANY_EXCHANGES 16

#define SMALLEST_ROOM (8 * WEFT_KIB)

typedef struct full_buffer {
    weft_link link;
    weft_buffer bytes;
} full_buffer;

static weft_pipe *pipe_of(weft_source *source)
{
    return WEFT_OWNER(source, weft_pipe, source);
}

/* Replaces `outgoing` with the oldest full buffer. False if there is none. */
static bool advance_backlog(weft_pipe *pipe)
{
    weft_link *link = weft_list_pop(&pipe->backlog);
    if (!link)
        return false;
    full_buffer *full = WEFT_OWNER(link, full_buffer, link);
    weft_buffer_free(&pipe->outgoing);
    pipe->outgoing = full->bytes;
    free(full);
    return true;
}

WEFT_INLINE weft_slice take(weft_pipe *pipe, size_t most)
{
    if (WEFT_LIKELY(weft_buffer_length(&pipe->outgoing) == 0 &&
                    (weft_list_empty(&pipe->backlog) || !advance_backlog(pipe)))) {
        weft_buffer drained = pipe->outgoing;
        pipe->outgoing = pipe->incoming;
        pipe->incoming = drained;
    }
    weft_slice buffered = weft_buffer_text(&pipe->outgoing);
    weft_slice piece = weft_slice_take(&buffered, most);
    weft_buffer_consume(&pipe->outgoing, piece.length);
    pipe->unread -= piece.length;
    return piece;
}

static weft_status pull_after_end(weft_pipe *pipe, weft_slice *piece)
{
    if (pipe->failure && (pipe->interrupted || pipe->unread == 0))
        return weft_source_fail(&pipe->source, weft_error_retain(pipe->failure));
    *piece = take(pipe, SIZE_MAX);
    if (pipe->unread == 0 && !pipe->failure) {
        pipe->source.exhausted = pipe->source.terminated = true;
        pipe->source.trailers = pipe->trailers;
        pipe->trailers = NULL;
    }
    return WEFT_OK;
}

WEFT_INLINE void note_reading(weft_pipe *pipe, size_t count)
{
    if (WEFT_LIKELY(pipe->trace))
        pipe->trace->read_at = count > 0 ? weft_loop_now(pipe->loop) : WEFT_NEVER;
    pipe->ops->on_taken(pipe, count);
}

/* malloc would give a batch of these back to the system, and fault it in again. */
static void share_buffer(weft_loop *loop, weft_buffer *buffer)
{
    if (buffer->capacity > LARGEST_SHARED)
        return;
    if (buffer->capacity < SMALLEST_SHARED || buffer->failed ||
        loop->spare_buffer_count == WEFT_SPARE_BUFFERS) {
        weft_buffer_free(buffer);
    } else {
        loop->spare_buffers[loop->spare_buffer_count++] = *buffer;
        *buffer = (weft_buffer){0};
    }
}

/* Many streams that each kept their drained buffers would not fit the processor's cache. */
static void share_buffers(weft_pipe *pipe)
{
    if (WEFT_LIKELY(pipe->loop->exchanges < MANY_EXCHANGES))
        return;
    share_buffer(pipe->loop, &pipe->incoming);
    share_buffer(pipe->loop, &pipe->outgoing);
}

void weft_pipe_free_spares(weft_loop *loop)
{
    while (loop->spare_buffer_count > 0)
        weft_buffer_free(&loop->spare_buffers[--loop->spare_buffer_count]);
}

static bool is_dry(const weft_pipe *pipe)
{
    return WEFT_LIKELY(!weft_pipe_ended(pipe)) && pipe->unread == 0;
}

/* Tells the producer that the reader has nothing to read. False if that ends the pipe. */
WEFT_INLINE bool ask_for_more(weft_pipe *pipe)
{
    share_buffers(pipe);
    note_reading(pipe, 0);
    return !weft_pipe_ended(pipe);
}

WEFT_INLINE weft_slice take_piece(weft_pipe *pipe)
{
    if (WEFT_UNLIKELY(weft_pipe_unread(pipe) == 0))
        return WEFT_ABSENT;
    weft_slice piece = take(pipe, LARGEST_PIECE);
    note_reading(pipe, piece.length);
    return piece;
}

WEFT_HOT weft_slice weft_pipe_read(weft_pipe *pipe, bool drive)
{
    if (WEFT_LIKELY(is_dry(pipe) && ask_for_more(pipe)))
        weft_signal_block(&pipe->readable, pipe->loop, pipe->tied && !drive);
    return take_piece(pipe);
}

static weft_status pull(weft_source *source, weft_wait *wait, weft_slice *piece)
{
    weft_pipe *pipe = pipe_of(source);
    if (weft_pipe_ended(pipe))
        return pull_after_end(pipe, piece);
    if (!weft_loop_enter(pipe->loop))
        return WEFT_ERR_FORKED;
    weft_status status = WEFT_OK;
    if (is_dry(pipe) && ask_for_more(pipe))
        status = weft_signal_await(&pipe->readable, pipe->loop, wait);
    *piece = take_piece(pipe);
    weft_loop_unlock(pipe->loop);
    return status;
}

void weft_pipe_stop(weft_pipe *pipe)
{
    if (weft_pipe_ended(pipe) || !weft_loop_enter(pipe->loop))
        return;
    if (!weft_pipe_ended(pipe))
        pipe->ops->on_stop(pipe, NULL);
    weft_loop_unlock(pipe->loop);
}

static void free_buffers(weft_pipe *pipe)
{
    while (advance_backlog(pipe))
        continue;
    weft_buffer_free(&pipe->incoming);
    weft_buffer_free(&pipe->outgoing);
}

static void close_reader(weft_job *job)
{
    weft_pipe *pipe = WEFT_OWNER(job, weft_pipe, closing);
    weft_pipe_stop(pipe);
    /* A sink's handle may be kept for long, such as by a garbage collector. */
    if (weft_pipe_ended(pipe))
        free_buffers(pipe);
    weft_pipe_release(pipe);
}

static void destroy_source(weft_source *source)
{
    weft_pipe *pipe = pipe_of(source);
    pipe->closing.run = close_reader;
    if (!weft_pipe_ended(pipe) && weft_loop_is_foreign(pipe->loop))
        weft_defer(&pipe->closing);
    else
        close_reader(&pipe->closing);
}

static const weft_source_ops source_ops = {pull, destroy_source};

void weft_pipe_init(weft_pipe *pipe, const weft_pipe_ops *ops, weft_loop *loop, int64_t length)
{
    weft_source_init(&pipe->source, &source_ops, NULL, length);
    atomic_init(&pipe->ends, 2);
    weft_list_init(&pipe->backlog);
    pipe->ops = ops;
    pipe->source.brief_under = pipe->loop = weft_loop_retain(loop);
}

void weft_pipe_release(weft_pipe *pipe)
{
    if (!weft_refs_drop(&pipe->ends))
        return;
    weft_loop *loop = pipe->loop;
    if (pipe->trailers)
        pipe->source.trailers = pipe->trailers;
    weft_source_deinit(&pipe->source);
    free_buffers(pipe);
    weft_error_release(pipe->failure);
    pipe->ops->destroy(pipe);
    weft_loop_release(loop);
}

/* A reader that was waiting has something to read, and may now leave it unread. */
WEFT_HOT void weft_pipe_wake_reader(weft_pipe *pipe)
{
    if (!weft_signal_awaited(&pipe->readable))
        return;
    if (WEFT_LIKELY(pipe->trace))
        pipe->trace->read_at = weft_loop_now(pipe->loop);
    weft_signal_wake(&pipe->readable, pipe->loop);
}

WEFT_OUT_OF_LINE void take_spare(weft_pipe *pipe, size_t count)
{
    weft_buffer *incoming = &pipe->incoming;
    int64_t length = pipe->source.length;
    /* A short body would keep the spare for as long as its response is kept. */
    bool long_body = length >= 0 ? length >= (int64_t)LARGEST_SHARED : count >= SMALLEST_SHARED;
    if (long_body && incoming->end == 0 && incoming->capacity < SMALLEST_SHARED &&
        !incoming->failed) {
        weft_buffer_free(incoming);
        *incoming = pipe->loop->spare_buffers[--pipe->loop->spare_buffer_count];
    }
}

static bool make_room(weft_pipe *pipe, size_t count)
{
    weft_buffer *incoming = &pipe->incoming;
    if (WEFT_UNLIKELY(pipe->loop->spare_buffer_count > 0))
        take_spare(pipe, count);
    if (WEFT_LIKELY(incoming->capacity <= LARGEST_BUFFER / 2) || incoming->end == 0 ||
        incoming->capacity - incoming->end > count)
        return true;
    full_buffer *full = malloc(sizeof *full);
    if (!full)
        return false;
    full->bytes = *incoming;
    weft_list_append(&pipe->backlog, &full->link);
    *incoming = (weft_buffer){0};
    return weft_buffer_reserve(incoming, LARGEST_BUFFER - 1) != NULL;
}

char *weft_pipe_room(weft_pipe *pipe, size_t *capacity)
{
    weft_buffer *incoming = &pipe->incoming;
    if (WEFT_LIKELY(WEFT_MIN(incoming->capacity - incoming->end, *capacity) <= SMALLEST_ROOM))
        return NULL;
    *capacity = WEFT_MIN(*capacity, incoming->capacity - incoming->end - 1);
    return incoming->memory + incoming->end;
}

WEFT_HOT bool weft_pipe_write(weft_pipe *pipe, weft_slice bytes)
{
    weft_buffer *incoming = &pipe->incoming;
    if (WEFT_LIKELY(incoming->memory) &&
        WEFT_UNLIKELY(bytes.data == incoming->memory + incoming->end))
        weft_buffer_commit(incoming, bytes.length);
    else if (!make_room(pipe, bytes.length) || !weft_buffer_append(incoming, bytes))
        return false;
    pipe->unread += bytes.length;
    return true;
}

void weft_pipe_end(weft_pipe *pipe, weft_error *failure)
{
    if (weft_pipe_ended(pipe)) {
        weft_error_release(failure);
        return;
    }
    pipe->failure = failure;
    atomic_store_explicit(&pipe->ended, true, memory_order_release);
    weft_pipe_wake_reader(pipe);
    pipe->trace = NULL;
    weft_activity_leave(&pipe->adoption);
}

weft_pipe *weft_source_pipe(weft_source *source)
{
    while (source->upstream)
        source = source->upstream;
    return source->ops == &source_ops ? pipe_of(source) : NULL;
}

static void abort_adopted(weft_activity *activity, weft_error *error)
{
    weft_pipe *pipe = WEFT_OWNER(activity, weft_pipe, adoption);
    pipe->interrupted = true;
    pipe->ops->on_stop(pipe, error);
}

void weft_source_adopt(weft_source *source, weft_scope *scope)
{
    weft_pipe *pipe = weft_source_pipe(source);
    if (!pipe || pipe->loop != scope->loop || weft_pipe_ended(pipe) || pipe->trace)
        return;
    pipe->trace = scope->trace;
    pipe->adoption.abort = abort_adopted;
    weft_scope_join(scope, &pipe->adoption);
}
