#include "support/pieces.h"

weft_wait impatient;

typedef struct pieces {
    weft_source source;
    weft_slice rest;
    size_t step;
    weft_status ending;
    bool waited;
    char *lent;
} pieces;

static weft_status pieces_pull(weft_source *source, weft_wait *wait, weft_slice *piece)
{
    pieces *self = WEFT_OWNER(source, pieces, source);
    free(self->lent);
    self->lent = NULL;
    self->waited = !self->waited;
    if (wait && self->waited)
        return WEFT_AGAIN;
    if (self->rest.length == 0)
        return self->ending < 0 ? weft_source_fail(source, weft_error_from_status(self->ending))
                                : self->ending;
    weft_slice next = weft_slice_take(&self->rest, self->step);
    self->lent = malloc(next.length);
    if (!self->lent)
        return weft_source_fail(source, weft_error_nomem());
    *piece = (weft_slice){memcpy(self->lent, next.data, next.length), next.length};
    /* Sources may or may not say so with their last piece. Odd steps do. */
    source->exhausted = self->rest.length == 0 && self->ending == WEFT_END && self->step % 2 == 1;
    return WEFT_OK;
}

static void pieces_destroy(weft_source *source)
{
    pieces *self = WEFT_OWNER(source, pieces, source);
    weft_source_deinit(source);
    free(self->lent);
    free(self);
}

weft_source *source_in_pieces(weft_slice bytes, size_t step, weft_status ending)
{
    static const weft_source_ops ops = {pieces_pull, pieces_destroy};
    pieces *self = malloc(sizeof *self);
    if (!self)
        abort();
    *self = (pieces){.rest = bytes, .step = step, .ending = ending};
    weft_source_init(&self->source, &ops, NULL, -1);
    return &self->source;
}

weft_status drain_source(weft_source *source, weft_buffer *out)
{
    for (;;) {
        weft_slice piece;
        weft_status status = weft_source_pull(source, &impatient, &piece);
        if (status == WEFT_OK)
            weft_buffer_append(out, piece);
        else if (status != WEFT_AGAIN)
            return status;
    }
}
