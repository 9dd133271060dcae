/*
 * The descriptor stays in blocking mode, since other processes may share it, and is read only once
 * it is ready. A reader that must not block has it watched by the loop that the reader waits on, so
 * a silent pipe costs no thread and a canceled call leaves nothing reading it.
 */
#include "http/body/stream.h"

#include "http/body.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

typedef struct stream_body {
    weft_body body;
    int fd;
    _Atomic bool claimed; /* By the one source that has read from it. */
    char name[];
} stream_body;

typedef struct stream_source {
    weft_source source;
    stream_body *stream;
    int fd; /* A duplicate, because a loop has one watch for each descriptor. */
    bool has_claim;
    weft_job closing;
    weft_loop *loop; /* Where the latest wait was. */

    /* Under that loop's lock. */
    weft_watch watch;
    weft_waker *waker;

    char buffer[64 * 1024];
} stream_source;

static void fire(stream_source *self)
{
    weft_waker *waker = self->waker;
    if (!waker)
        return;
    self->waker = NULL;
    weft_watch_stop(self->loop, &self->watch);
    waker->fire(waker);
}

static void on_ready(weft_watch *watch, uint32_t events)
{
    if (events & (WEFT_READABLE | WEFT_HUNG_UP))
        fire(WEFT_OWNER(watch, stream_source, watch));
}

static void end_wait(stream_source *self)
{
    if (!self->loop)
        return;
    if (weft_loop_enter(self->loop)) {
        fire(self);
        weft_loop_unlock(self->loop);
    }
    weft_loop_release(self->loop);
    self->loop = NULL;
}

static weft_status start_wait(stream_source *self, weft_wait *wait)
{
    end_wait(self);
    weft_waker *waker = wait->arm(wait);
    if (!waker)
        return weft_source_fail(&self->source, weft_error_nomem());
    weft_loop *loop = waker->loop;
    if (!weft_loop_enter(loop))
        return weft_source_fail(&self->source, weft_error_from_status(WEFT_ERR_FORKED));
    self->loop = weft_loop_retain(loop);
    self->watch = (weft_watch){.ready = on_ready};
    int code = weft_watch_start(loop, &self->watch, self->fd);
    if (code == 0)
        self->waker = waker;
    else
        waker->fire(waker);
    weft_loop_unlock(loop);
    if (code == 0)
        return WEFT_AGAIN;
    return weft_source_fail(&self->source, code == ENOMEM
                                               ? weft_error_nomem()
                                               : weft_unreadable(self->stream->name, code));
}

static weft_error *already_read(const stream_body *stream)
{
    return weft_error_format(WEFT_ERR_BODY, "%s can be read only once", stream->name);
}

static weft_status stream_pull(weft_source *source, weft_wait *wait, weft_slice *piece)
{
    stream_source *self = WEFT_OWNER(source, stream_source, source);
    struct pollfd input = {.fd = self->fd, .events = POLLIN};
    ssize_t count = poll(&input, 1, wait ? 0 : -1);
    if (count == 0 && wait)
        return start_wait(self, wait);
    if (count > 0) {
        if (!self->has_claim && atomic_exchange(&self->stream->claimed, true))
            return weft_source_fail(source, already_read(self->stream));
        self->has_claim = true;
        count = read(self->fd, self->buffer, sizeof self->buffer);
    }
    if (count < 0 && errno != EINTR && errno != EAGAIN)
        return weft_source_fail(source, weft_unreadable(self->stream->name, errno));
    *piece = (weft_slice){self->buffer, (size_t)WEFT_MAX(count, 0)};
    return count == 0 ? WEFT_END : WEFT_OK;
}

static void close_source(weft_job *job)
{
    stream_source *self = WEFT_OWNER(job, stream_source, closing);
    end_wait(self);
    close(self->fd);
    weft_body_release(&self->stream->body);
    weft_source_deinit(&self->source);
    free(self);
}

static void stream_source_destroy(weft_source *source)
{
    weft_defer(&WEFT_OWNER(source, stream_source, source)->closing);
}

static bool stream_spent(const weft_body *body)
{
    return WEFT_OWNER(body, stream_body, body)->claimed;
}

static weft_error *stream_open(weft_body *body, weft_source **source)
{
    static const weft_source_ops ops = {stream_pull, stream_source_destroy};
    stream_body *stream = WEFT_OWNER(body, stream_body, body);
    if (stream->claimed)
        return already_read(stream);
    int fd = fcntl(stream->fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (fd < 0)
        return weft_unreadable(stream->name, errno);
    stream_source *self = calloc(1, sizeof *self);
    if (!self) {
        close(fd);
        return weft_error_nomem();
    }
    weft_body_retain(body);
    self->stream = stream;
    self->fd = fd;
    self->closing.run = close_source;
    weft_source_init(&self->source, &ops, NULL, -1);
    *source = &self->source;
    return NULL;
}

static void stream_destroy(weft_body *body)
{
    stream_body *stream = WEFT_OWNER(body, stream_body, body);
    close(stream->fd);
    weft_body_deinit(body);
    free(stream);
}

weft_status weft_stream_body_new(weft_slice media_type, int fd, const char *name, weft_body **body)
{
    static const weft_body_ops ops = {
        .open = stream_open, .spent = stream_spent, .destroy = stream_destroy};
    stream_body *stream = malloc(sizeof *stream + strlen(name) + 1);
    if (!stream)
        return WEFT_ERR_NOMEM;
    *stream = (stream_body){.fd = fd};
    weft_slice_copy_to(stream->name, weft_str(name));
    weft_status status = weft_body_init(&stream->body, &ops, media_type, -1);
    if (status != WEFT_OK) {
        free(stream);
        return status;
    }
    stream->body.one_shot = true;
    *body = &stream->body;
    return WEFT_OK;
}
