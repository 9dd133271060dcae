#include "addons/gather.h"

static weft_error *keep_piece(weft_gather *gather)
{
    weft_slice piece = weft_slice_take(&gather->upload.piece, SIZE_MAX);
    if (piece.length > gather->limit - weft_buffer_length(&gather->content))
        return weft_error_format(WEFT_ERR_LIMIT, "the body is larger than the limit of %zu bytes",
                                 gather->limit);
    return weft_buffer_append(&gather->content, piece) ? NULL : weft_error_nomem();
}

static void step(weft_task *task)
{
    weft_gather *gather = WEFT_OWNER(task, weft_gather, step);
    weft_error *error = keep_piece(gather);
    if (!error && weft_upload_peek(&gather->upload) == WEFT_AGAIN)
        return;
    if (!error)
        error = weft_error_retain(gather->upload.error);
    gather->on_done(gather, weft_buffer_slice(&gather->content), error);
    weft_error_release(error);
}

/* Going on at once would nest each pull inside the one before. */
static void on_ready(weft_upload *upload, bool waited)
{
    (void)waited;
    weft_task *task = &WEFT_OWNER(upload, weft_gather, upload)->step;
    if (upload->last)
        weft_loop_post(upload->loop, task);
    else
        weft_loop_later(upload->loop, task);
}

void weft_gather_start(weft_gather *gather, weft_loop *loop, weft_body *body, size_t limit,
                       weft_gathered_fn *on_done)
{
    *gather = (weft_gather){
        .body = weft_body_retain(body), .limit = limit, .step.run = step, .on_done = on_done};
    weft_upload_init(&gather->upload, loop, body, on_ready);
    step(&gather->step);
}

void weft_gather_stop(weft_gather *gather)
{
    weft_task_cancel(&gather->step);
    weft_upload_close(&gather->upload);
    weft_body_release(gather->body);
    gather->body = NULL;
    weft_buffer_free(&gather->content);
}
