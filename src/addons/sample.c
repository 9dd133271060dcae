#include "addons/sample.h"

weft_sample *weft_sample_new(size_t limit)
{
    weft_sample *sample = malloc(sizeof *sample);
    if (sample)
        *sample = (weft_sample){.refs = 1, .mutex = PTHREAD_MUTEX_INITIALIZER, .limit = limit};
    return sample;
}

void weft_sample_release(weft_sample *sample)
{
    if (sample && weft_refs_drop(&sample->refs)) {
        pthread_mutex_destroy(&sample->mutex);
        weft_buffer_free(&sample->bytes);
        free(sample);
    }
}

/* A body that is sent again passes the same offsets again. */
static void add(weft_sample *sample, uint64_t offset, weft_slice piece, bool last)
{
    pthread_mutex_lock(&sample->mutex);
    size_t kept = weft_buffer_length(&sample->bytes);
    if (!sample->sealed) {
        sample->total = WEFT_MAX(sample->total, offset + piece.length);
        sample->whole |= last;
        if (offset <= kept && kept < sample->limit) {
            weft_slice_take(&piece, kept - (size_t)offset);
            weft_buffer_append(&sample->bytes, weft_slice_take(&piece, sample->limit - kept));
        }
    }
    pthread_mutex_unlock(&sample->mutex);
}

weft_slice weft_sample_seal(weft_sample *sample)
{
    pthread_mutex_lock(&sample->mutex);
    sample->sealed = true;
    pthread_mutex_unlock(&sample->mutex);
    return weft_buffer_slice(&sample->bytes);
}

typedef struct tap {
    weft_source source;
    weft_sample *sample;
    weft_sampled_fn *on_end; /* NULL once it has run. */
    void *context;
} tap;

static void end_tap(tap *self)
{
    weft_sampled_fn *on_end = self->on_end;
    self->on_end = NULL;
    if (on_end)
        on_end(self->context, self->source.error);
}

static weft_status pull_tap(weft_source *source, weft_wait *wait, weft_slice *piece)
{
    tap *self = WEFT_OWNER(source, tap, source);
    weft_status status = weft_source_pull_upstream(source, wait, piece);
    if (status == WEFT_OK || status == WEFT_END) {
        source->exhausted = source->upstream->exhausted;
        source->terminated = source->upstream->terminated;
        add(self->sample, source->position, *piece, source->exhausted);
    }
    if (status < 0 || source->exhausted)
        end_tap(self);
    return status;
}

static void destroy_tap(weft_source *source)
{
    tap *self = WEFT_OWNER(source, tap, source);
    if (source->length == (int64_t)source->position)
        add(self->sample, source->position, WEFT_ABSENT, true);
    end_tap(self);
    weft_sample_release(self->sample);
    weft_source_deinit(source);
    free(self);
}

/* Takes `upstream`, unless it gives NULL for want of memory. */
static weft_source *tap_new(weft_sample *sample, weft_source *upstream, weft_sampled_fn *on_end,
                            void *context)
{
    static const weft_source_ops ops = {pull_tap, destroy_tap};
    tap *self = malloc(sizeof *self);
    if (!self)
        return NULL;
    *self = (tap){.sample = sample, .on_end = on_end, .context = context};
    weft_refs_add(&sample->refs);
    weft_source_init(&self->source, &ops, upstream,
                     upstream->length < 0 ? -1 : upstream->length - (int64_t)upstream->position);
    return &self->source;
}

void weft_sample_response(weft_sample *sample, weft_response *response, weft_sampled_fn *on_end,
                          void *context)
{
    weft_source *tapped = response->status == 101
                              ? NULL
                              : tap_new(sample, weft_response_body(response), on_end, context);
    if (tapped)
        weft_response_give_body(response, tapped);
    else
        on_end(context, NULL);
}

typedef struct tapped_body {
    weft_body body;
    weft_body *inner;
    weft_sample *sample;
} tapped_body;

static weft_error *open_body(weft_body *body, weft_source **source)
{
    tapped_body *self = WEFT_OWNER(body, tapped_body, body);
    weft_source *inner = NULL;
    weft_error *error = self->inner->ops->open(self->inner, &inner);
    if (error || (*source = tap_new(self->sample, inner, NULL, NULL)))
        return error;
    weft_source_release(inner);
    return weft_error_nomem();
}

static bool is_spent(const weft_body *body)
{
    return !weft_body_replayable(WEFT_OWNER(body, tapped_body, body)->inner);
}

static void abandon_body(weft_body *body)
{
    weft_body_abandon(WEFT_OWNER(body, tapped_body, body)->inner);
}

static void destroy_body(weft_body *body)
{
    tapped_body *self = WEFT_OWNER(body, tapped_body, body);
    weft_body_release(self->inner);
    weft_sample_release(self->sample);
    weft_body_deinit(body);
    free(self);
}

weft_request *weft_sample_request(weft_sample *sample, weft_request *request)
{
    static const weft_body_ops ops = {open_body, is_spent, abandon_body, destroy_body};
    weft_body *inner = request->flags & WEFT_REQUEST_UPGRADE ? NULL : request->body;
    if (!inner || inner->bytes.data) {
        add(sample, 0, inner ? inner->bytes : WEFT_ABSENT, true);
        return weft_request_retain(request);
    }
    tapped_body *self = malloc(sizeof *self);
    weft_request *copy = self ? weft_request_derive(request, 0, 0) : NULL;
    if (!copy || weft_body_init(&self->body, &ops, inner->media_type, inner->length) != WEFT_OK) {
        weft_request_release(copy);
        free(self);
        return NULL;
    }
    self->body.one_shot = inner->one_shot;
    self->inner = copy->body;
    self->sample = sample;
    weft_refs_add(&sample->refs);
    copy->body = &self->body;
    return copy;
}
