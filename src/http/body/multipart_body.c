#include "http/body/multipart_body.h"

typedef struct multipart_body {
    weft_body body;
    weft_layout layout;
    const weft_insert *inserts;
    size_t count;
} multipart_body;

/* A part is opened when its turn comes, so that a thousand files need one descriptor. */
typedef struct multipart_source {
    weft_source source;
    multipart_body *multipart;
    size_t offset; /* In the text. */
    size_t index;  /* Of the insert being read, or the next. */
    weft_source *part;
} multipart_source;

void weft_layout_insert(weft_layout *layout, weft_body *body)
{
    weft_insert insert = {weft_buffer_length(&layout->text), body};
    if (weft_buffer_append(&layout->inserts, (weft_slice){(const char *)&insert, sizeof insert}))
        weft_body_retain(body);
    else
        layout->text.failed = true;
}

void weft_layout_free(weft_layout *layout)
{
    size_t count;
    const weft_insert *inserts = weft_layout_inserts(layout, &count);
    for (size_t i = 0; i < count; i++)
        weft_body_release(inserts[i].body);
    weft_buffer_free(&layout->inserts);
    weft_buffer_free(&layout->text);
}

static weft_status pull_part(multipart_source *self, weft_wait *wait, weft_slice *piece)
{
    weft_error *error;
    if (!self->part &&
        weft_body_open(self->multipart->inserts[self->index].body, &self->part, &error) != WEFT_OK)
        return weft_source_fail(&self->source, error);
    weft_status status = weft_source_pull(self->part, wait, piece);
    if (status < 0)
        return weft_source_fail(&self->source, weft_source_failure(self->part, status));
    if (status == WEFT_END) {
        weft_source_release(self->part);
        self->part = NULL;
        self->index++;
    }
    return status;
}

static weft_status multipart_pull(weft_source *source, weft_wait *wait, weft_slice *piece)
{
    multipart_source *self = WEFT_OWNER(source, multipart_source, source);
    const multipart_body *multipart = self->multipart;
    if (self->index < multipart->count && self->offset == multipart->inserts[self->index].offset) {
        weft_status status = pull_part(self, wait, piece);
        if (status != WEFT_END)
            return status;
    }
    weft_slice text = weft_buffer_slice(&multipart->layout.text);
    source->exhausted = self->index == multipart->count;
    size_t end = source->exhausted ? text.length : multipart->inserts[self->index].offset;
    *piece = (weft_slice){text.data + self->offset, end - self->offset};
    self->offset = end;
    return WEFT_OK;
}

static void multipart_source_destroy(weft_source *source)
{
    multipart_source *self = WEFT_OWNER(source, multipart_source, source);
    weft_source_release(self->part);
    weft_body_release(&self->multipart->body);
    weft_source_deinit(source);
    free(self);
}

static bool multipart_spent(const weft_body *body)
{
    const multipart_body *multipart = WEFT_OWNER(body, multipart_body, body);
    for (size_t i = 0; i < multipart->count; i++)
        if (!weft_body_replayable(multipart->inserts[i].body))
            return true;
    return false;
}

static weft_error *multipart_open(weft_body *body, weft_source **source)
{
    static const weft_source_ops ops = {multipart_pull, multipart_source_destroy};
    if (multipart_spent(body))
        return weft_error_format(WEFT_ERR_BODY,
                                 "a part of the multipart body can be read only once");
    multipart_source *self = malloc(sizeof *self);
    if (!self)
        return weft_error_nomem();
    *self =
        (multipart_source){.multipart = WEFT_OWNER(weft_body_retain(body), multipart_body, body)};
    weft_source_init(&self->source, &ops, NULL, body->length);
    *source = &self->source;
    return NULL;
}

static void multipart_abandon(weft_body *body)
{
    const multipart_body *multipart = WEFT_OWNER(body, multipart_body, body);
    for (size_t i = 0; i < multipart->count; i++)
        weft_body_abandon(multipart->inserts[i].body);
}

static void multipart_destroy(weft_body *body)
{
    multipart_body *multipart = WEFT_OWNER(body, multipart_body, body);
    weft_layout_free(&multipart->layout);
    weft_body_deinit(body);
    free(multipart);
}

weft_status weft_multipart_body_new(weft_slice media_type, weft_layout *layout, weft_body **body)
{
    static const weft_body_ops ops = {multipart_open, multipart_spent, multipart_abandon,
                                      multipart_destroy};
    multipart_body *self = malloc(sizeof *self);
    if (!self)
        return WEFT_ERR_NOMEM;
    self->inserts = weft_layout_inserts(layout, &self->count);
    int64_t length = (int64_t)weft_buffer_length(&layout->text);
    bool known = true, one_shot = false;
    for (size_t i = 0; i < self->count; i++) {
        const weft_body *part = self->inserts[i].body;
        known =
            known && part->length >= 0 && !__builtin_add_overflow(length, part->length, &length);
        one_shot |= part->one_shot;
    }
    weft_status status = weft_body_init(&self->body, &ops, media_type, known ? length : -1);
    if (status != WEFT_OK) {
        free(self);
        return status;
    }
    self->body.one_shot = one_shot;
    self->layout = *layout;
    *layout = (weft_layout){0};
    if (self->count == 0)
        self->body.bytes = weft_buffer_text(&self->layout.text);
    *body = &self->body;
    return WEFT_OK;
}
