/* A body made of a source. It can be opened again until the first of its bytes has been pulled. */
#include "http/body.h"
#include "http/pipe.h"

/* `state` is these two bits under the number of the newest opening, which alone may pull. */
enum {
    PULLING = 1,
    SPENT = 2,
    OPENING = 4
};

typedef struct one_shot {
    weft_body body;
    weft_source *source;
    _Atomic uint32_t state;
    atomic_flag abandoned;
    weft_job abandonment;
} one_shot;

typedef struct opening {
    weft_source source;
    one_shot *owner;
    uint32_t state;
} opening;

static one_shot *one_shot_of(const weft_body *body)
{
    return WEFT_OWNER(body, one_shot, body);
}

static weft_error *spent_error(void)
{
    return weft_error_format(WEFT_ERR_BODY, "the body can be read only once, and has been");
}

static weft_status pull(weft_source *source, weft_wait *wait, weft_slice *piece)
{
    opening *self = WEFT_OWNER(source, opening, source);
    uint32_t expected = self->state;
    if (!atomic_compare_exchange_strong(&self->owner->state, &expected, self->state | PULLING))
        return weft_source_fail(source, spent_error());
    weft_status status = weft_source_pull_upstream(source, wait, piece);
    if (status == WEFT_OK) {
        self->state |= SPENT;
        source->exhausted = source->upstream->exhausted;
        source->terminated = source->upstream->terminated;
    }
    self->owner->state = self->state;
    return status;
}

static void destroy_opening(weft_source *source)
{
    opening *self = WEFT_OWNER(source, opening, source);
    if (self->state & SPENT)
        weft_body_abandon(&self->owner->body);
    weft_source_deinit(source);
    weft_body_release(&self->owner->body);
    free(self);
}

static weft_error *open_body(weft_body *body, weft_source **source)
{
    static const weft_source_ops ops = {pull, destroy_opening};
    one_shot *owner = one_shot_of(body);
    opening *self = malloc(sizeof *self);
    if (!self)
        return weft_error_nomem();
    uint32_t state = owner->state;
    if (state & (PULLING | SPENT) ||
        !atomic_compare_exchange_strong(&owner->state, &state, state + OPENING)) {
        free(self);
        return spent_error();
    }
    weft_source_init(&self->source, &ops, weft_source_retain(owner->source), body->length);
    weft_body_retain(body);
    self->owner = owner;
    self->state = state + OPENING;
    *source = &self->source;
    return NULL;
}

static bool spent(const weft_body *body)
{
    return (one_shot_of(body)->state & (PULLING | SPENT)) != 0;
}

static void stop_producer(weft_job *job)
{
    one_shot *self = WEFT_OWNER(job, one_shot, abandonment);
    weft_pipe *pipe = weft_source_pipe(self->source);
    if (pipe)
        weft_pipe_stop(pipe);
    weft_body_release(&self->body);
}

static void abandon(weft_body *body)
{
    one_shot *self = one_shot_of(body);
    if (atomic_flag_test_and_set(&self->abandoned))
        return;
    weft_body_retain(body);
    self->abandonment.run = stop_producer;
    weft_defer(&self->abandonment);
}

static void destroy(weft_body *body)
{
    one_shot *self = one_shot_of(body);
    weft_source_release(self->source);
    weft_body_deinit(body);
    free(self);
}

weft_status weft_body_new_source(weft_slice media_type, int64_t length, weft_source *source,
                                 weft_body **body)
{
    static const weft_body_ops ops = {open_body, spent, abandon, destroy};
    *body = NULL;
    if (!source)
        return WEFT_ERR_INVALID;
    one_shot *self = calloc(1, sizeof *self);
    weft_status status =
        self ? weft_body_init(&self->body, &ops, media_type, length) : WEFT_ERR_NOMEM;
    if (status != WEFT_OK) {
        free(self);
        return status;
    }
    self->body.one_shot = true;
    self->source = weft_source_retain(source);
    *body = &self->body;
    return WEFT_OK;
}
