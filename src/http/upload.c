#include "http/upload.h"

/* The part of an upload that its jobs use, and that so may outlive it. */
typedef struct weft_feed {
    weft_refs refs; /* The upload, a job that is pulling, and an armed waker. */
    weft_loop *loop;
    weft_job job;
    weft_task task; /* In place of the job, for a source that can be pulled under the lock. */
    weft_wait wait;
    weft_waker waker;

    /* The job's while `pulling`. */
    weft_body *body;
    weft_source *source;

    /* Under the lock. */
    weft_upload *upload; /* NULL once it is closed. */
    bool pulling, parked, woken, waited;
} weft_feed;

static void release_feed(weft_feed *feed)
{
    if (weft_refs_drop(&feed->refs)) {
        weft_loop_release(feed->loop);
        free(feed);
    }
}

/* Not left to the last release, since the source may be what holds the waker. */
static void drop_content(weft_feed *feed)
{
    weft_source_release(feed->source);
    weft_body_release(feed->body);
}

static void start_pull(weft_feed *feed)
{
    feed->pulling = true;
    feed->parked = feed->woken = false;
    weft_refs_add(&feed->refs);
    if (feed->source && feed->source->brief_under == feed->loop)
        weft_loop_post(feed->loop, &feed->task);
    else
        weft_defer(&feed->job);
}

static void on_woken(weft_waker *waker)
{
    weft_feed *feed = WEFT_OWNER(waker, weft_feed, waker);
    feed->woken = feed->waited = true;
    if (feed->parked && feed->upload && feed->upload->piece.length == 0)
        start_pull(feed);
    feed->parked = false;
    release_feed(feed);
}

static weft_waker *arm(weft_wait *wait)
{
    weft_feed *feed = WEFT_OWNER(wait, weft_feed, wait);
    weft_refs_add(&feed->refs);
    return &feed->waker;
}

static void hand_in(weft_feed *feed, weft_slice piece, weft_error *error)
{
    weft_upload *upload = feed->upload;
    bool waited = feed->waited;
    feed->waited = false;
    upload->piece = piece;
    upload->error = error;
    upload->last = !error && feed->source->exhausted;
    upload->on_ready(upload, waited);
}

static void pull(weft_job *job)
{
    weft_feed *feed = WEFT_OWNER(job, weft_feed, job);
    weft_slice piece = WEFT_ABSENT;
    weft_error *error = feed->source ? NULL : feed->body->ops->open(feed->body, &feed->source);
    weft_status status = error ? error->kind : weft_source_pull(feed->source, &feed->wait, &piece);
    if (status < 0 && !error)
        error = weft_source_failure(feed->source, status);

    weft_loop_lock(feed->loop);
    feed->pulling = false;
    if (!feed->upload) {
        weft_error_release(error);
        drop_content(feed);
    } else if (status != WEFT_AGAIN) {
        hand_in(feed, piece, error);
    } else if (feed->woken) {
        start_pull(feed);
    } else {
        feed->parked = true;
    }
    weft_loop_unlock(feed->loop);
    release_feed(feed);
}

static void pull_under_lock(weft_task *task)
{
    pull(&WEFT_OWNER(task, weft_feed, task)->job);
}

void weft_upload_init(weft_upload *upload, weft_loop *loop, weft_body *body,
                      void (*on_ready)(weft_upload *upload, bool waited))
{
    *upload = (weft_upload){.loop = loop,
                            .body = body,
                            .piece = body->bytes,
                            .last = body->bytes.data != NULL,
                            .on_ready = on_ready};
}

static bool open_feed(weft_upload *upload)
{
    weft_feed *feed = upload->feed = malloc(sizeof *feed);
    if (feed)
        *feed = (weft_feed){.refs = 1,
                            .loop = weft_loop_retain(upload->loop),
                            .job.run = pull,
                            .task.run = pull_under_lock,
                            .wait.arm = arm,
                            .waker = {upload->loop, on_woken},
                            .body = weft_body_retain(upload->body),
                            .upload = upload,
                            .waited = true};
    return feed != NULL;
}

weft_status weft_upload_peek(weft_upload *upload)
{
    if (upload->piece.length > 0)
        return WEFT_OK;
    if (upload->last)
        return WEFT_END;
    if (!upload->error && !upload->feed && !open_feed(upload))
        upload->error = weft_error_nomem();
    if (upload->error)
        return upload->error->kind;
    if (!upload->feed->pulling && !upload->feed->parked)
        start_pull(upload->feed);
    return WEFT_AGAIN;
}

weft_upload *weft_upload_waiting_on(const weft_signal *signal, const weft_source *source)
{
    if (!signal->waker || signal->waker->fire != on_woken ||
        signal->waker->loop != source->brief_under)
        return NULL;
    const weft_feed *feed = WEFT_OWNER(signal->waker, weft_feed, waker);
    weft_upload *upload = feed->upload;
    return upload && feed->parked && feed->source == source && upload->piece.length == 0 ? upload
                                                                                         : NULL;
}

bool weft_upload_awaits_producer(const weft_upload *upload)
{
    return upload->feed && upload->piece.length == 0 &&
           (upload->feed->parked || upload->feed->pulling);
}

const weft_header *weft_upload_trailers(const weft_upload *upload, size_t *count)
{
    return weft_source_trailers(upload->feed ? upload->feed->source : NULL, count);
}

void weft_upload_close(weft_upload *upload)
{
    weft_feed *feed = upload->feed;
    weft_error_release(upload->error);
    *upload = (weft_upload){.last = true};
    if (!feed)
        return;
    feed->upload = NULL;
    if (!feed->pulling)
        drop_content(feed);
    release_feed(feed);
}
