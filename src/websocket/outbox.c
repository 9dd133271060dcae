#include "websocket/outbox.h"

#include "http/upload.h"

#define MAX_QUEUED_BYTES (16 * WEFT_MIB)
/* Small frames share a batch of up to this size, so a pong waits for little more than one frame. */
#define MAX_SHARED_BATCH (64 * WEFT_KIB)
#define MAX_URGENT_BYTES (64 * WEFT_KIB)

void weft_batch_free(weft_batch *batch)
{
    if (batch)
        weft_buffer_free(&batch->frames);
    free(batch);
}

static weft_batch *pop_batch(weft_outbox *outbox)
{
    weft_link *link = weft_list_pop(&outbox->batches);
    if (!link)
        return NULL;
    weft_batch *batch = WEFT_OWNER(link, weft_batch, link);
    outbox->queued_bytes -= weft_buffer_length(&batch->frames);
    return batch;
}

void weft_outbox_discard(weft_outbox *outbox)
{
    weft_task_cancel(&outbox->burst.offer);
    for (weft_batch *batch; (batch = pop_batch(outbox));)
        weft_batch_free(batch);
}

static void stop(weft_outbox *outbox)
{
    outbox->stopped = true;
    if (outbox->on_stopped)
        weft_loop_post(outbox->loop, outbox->on_stopped);
}

static void take_back_lent(weft_outbox *outbox)
{
    if (outbox->spare) {
        weft_batch_free(outbox->lent);
    } else if (outbox->lent) {
        weft_buffer_recycle(&outbox->lent->frames);
        outbox->spare = outbox->lent;
    }
    outbox->lent = NULL;
}

static bool lend_next(weft_outbox *outbox, weft_slice *piece)
{
    if (weft_buffer_length(&outbox->urgent) > 0) {
        weft_buffer used = outbox->lent_urgent;
        outbox->lent_urgent = outbox->urgent;
        outbox->urgent = used;
        weft_buffer_clear(&outbox->urgent);
        *piece = weft_buffer_slice(&outbox->lent_urgent);
        return true;
    }
    outbox->lent = pop_batch(outbox);
    if (outbox->lent) {
        weft_signal_raise(&outbox->drained, outbox->loop);
        *piece = weft_buffer_slice(&outbox->lent->frames);
        return true;
    }
    outbox->farewell_lent = outbox->sealed;
    *piece = weft_buffer_slice(&outbox->farewell);
    return outbox->sealed;
}

static weft_status pull(weft_source *source, weft_wait *wait, weft_slice *piece)
{
    weft_outbox *outbox = WEFT_OWNER(source, weft_outbox, source);
    weft_status status = WEFT_OK;
    weft_loop_lock(outbox->loop);
    take_back_lent(outbox);
    if (outbox->farewell_lent) {
        stop(outbox);
        status = WEFT_END;
    }
    while (status == WEFT_OK && !(outbox->flowing && lend_next(outbox, piece)))
        status = weft_signal_await(&outbox->filled, outbox->loop, wait);
    weft_loop_unlock(outbox->loop);
    return status < 0 ? weft_source_fail(source, weft_error_from_status(status)) : status;
}

static void close_source(weft_job *job)
{
    weft_outbox *outbox = WEFT_OWNER(job, weft_outbox, source_closing);
    if (weft_loop_enter(outbox->loop)) {
        weft_signal_raise(&outbox->filled, outbox->loop);
        weft_batch_free(outbox->lent);
        weft_batch_free(outbox->spare);
        outbox->lent = outbox->spare = NULL;
        stop(outbox);
        weft_loop_unlock(outbox->loop);
    }
    weft_source_deinit(&outbox->source);
    weft_body_release(&outbox->body);
}

static void destroy_source(weft_source *source)
{
    weft_defer(&WEFT_OWNER(source, weft_outbox, source)->source_closing);
}

static weft_error *open_body(weft_body *body, weft_source **source)
{
    static const weft_source_ops ops = {pull, destroy_source};
    weft_outbox *outbox = WEFT_OWNER(weft_body_retain(body), weft_outbox, body);
    if (atomic_exchange(&outbox->opened, true)) {
        weft_body_release(body);
        return weft_error_format(WEFT_ERR_STATE, "a WebSocket's frames can be sent only once");
    }
    weft_source_init(&outbox->source, &ops, NULL, -1);
    outbox->source.brief_under = outbox->loop;
    *source = &outbox->source;
    return NULL;
}

static bool spent(const weft_body *body)
{
    return WEFT_OWNER(body, weft_outbox, body)->opened;
}

static void destroy_body(weft_body *body)
{
    weft_outbox *outbox = WEFT_OWNER(body, weft_outbox, body);
    weft_outbox_discard(outbox);
    weft_batch_free(outbox->lent);
    weft_batch_free(outbox->spare);
    weft_buffer_free(&outbox->urgent);
    weft_buffer_free(&outbox->lent_urgent);
    weft_buffer_free(&outbox->farewell);
    weft_buffer_free(&outbox->lone);
    weft_loop_release(outbox->loop);
    weft_body_deinit(body);
    free(outbox);
}

static void offer_gathered(weft_task *task)
{
    weft_outbox *outbox = WEFT_OWNER(task, weft_outbox, burst.offer);
    weft_signal_raise(&outbox->filled, outbox->loop);
}

weft_outbox *weft_outbox_new(weft_loop *loop, weft_task *on_stopped)
{
    static const weft_body_ops ops = {.open = open_body, .spent = spent, .destroy = destroy_body};
    weft_outbox *outbox = calloc(1, sizeof *outbox);
    if (!outbox || weft_body_init(&outbox->body, &ops, WEFT_ABSENT, -1) != WEFT_OK) {
        free(outbox);
        return NULL;
    }
    outbox->body.one_shot = true;
    outbox->loop = weft_loop_retain(loop);
    outbox->source_closing.run = close_source;
    outbox->burst.offer.run = offer_gathered;
    outbox->on_stopped = on_stopped;
    weft_list_init(&outbox->batches);
    return outbox;
}

void weft_outbox_flow(weft_outbox *outbox)
{
    outbox->flowing = true;
    weft_signal_raise(&outbox->filled, outbox->loop);
}

size_t weft_outbox_room(const weft_outbox *outbox)
{
    size_t queued = outbox->queued_bytes;
    return queued == 0 ? SIZE_MAX : MAX_QUEUED_BYTES - WEFT_MIN(queued, MAX_QUEUED_BYTES);
}

/* The last batch's frames, if `count` more bytes may join them. */
static weft_buffer *shared_frames(weft_outbox *outbox, size_t count)
{
    if (outbox->queued_bytes == 0)
        return NULL;
    weft_buffer *last = &WEFT_OWNER(outbox->batches.ends.previous, weft_batch, link)->frames;
    return weft_buffer_length(last) + count <= MAX_SHARED_BATCH && !last->failed ? last : NULL;
}

static void note_queued(weft_outbox *outbox, size_t count, bool gathering)
{
    outbox->queued_bytes += count;
    if (WEFT_UNLIKELY(!gathering || outbox->queued_bytes >= MAX_SHARED_BATCH / 2))
        weft_signal_raise(&outbox->filled, outbox->loop);
}

void weft_outbox_push(weft_outbox *outbox, weft_batch **batch)
{
    weft_slice frames = weft_buffer_slice(&(*batch)->frames);
    weft_buffer *shared = shared_frames(outbox, frames.length);
    if (shared && weft_buffer_append(shared, frames)) {
        weft_buffer_recycle(&(*batch)->frames);
    } else {
        weft_list_append(&outbox->batches, &(*batch)->link);
        *batch = outbox->spare;
        outbox->spare = NULL;
    }
    note_queued(outbox, frames.length, weft_burst_gather(&outbox->burst, outbox->loop));
}

WEFT_INLINE weft_status write_frame(weft_outbox *outbox, weft_buffer *out, weft_opcode opcode,
                                    weft_slice payload)
{
    uint32_t key;
    if (!weft_masks_next(&outbox->masks, &key))
        return WEFT_ERR_SYSTEM;
    return weft_frame_write(out, WEFT_FRAME_FINAL | opcode, payload, key) ? WEFT_OK
                                                                          : WEFT_ERR_NOMEM;
}

/* Starts a batch at the end of the queue with one frame. */
WEFT_OUT_OF_LINE weft_status start_batch(weft_outbox *outbox, weft_opcode opcode,
                                         weft_slice message, bool gathering)
{
    if (!outbox->spare && !(outbox->spare = calloc(1, sizeof *outbox->spare)))
        return WEFT_ERR_NOMEM;
    weft_batch *batch = outbox->spare;
    weft_buffer_clear(&batch->frames);
    weft_status status = write_frame(outbox, &batch->frames, opcode, message);
    if (status != WEFT_OK)
        return status;
    weft_list_append(&outbox->batches, &batch->link);
    outbox->spare = NULL;
    note_queued(outbox, weft_buffer_length(&batch->frames), gathering);
    return WEFT_OK;
}

WEFT_HOT static weft_status queue_short(weft_outbox *outbox, weft_opcode opcode, weft_slice message,
                                        bool gathering)
{
    weft_buffer *frames = shared_frames(outbox, message.length);
    if (WEFT_UNLIKELY(!frames))
        return start_batch(outbox, opcode, message, gathering);
    size_t before = weft_buffer_length(frames);
    weft_status status = write_frame(outbox, frames, opcode, message);
    if (WEFT_LIKELY(status == WEFT_OK))
        note_queued(outbox, weft_buffer_length(frames) - before, gathering);
    return status;
}

WEFT_HOT weft_status weft_outbox_push_short(weft_outbox *outbox, weft_opcode opcode,
                                            weft_slice message)
{
    bool gathering = weft_burst_gather(&outbox->burst, outbox->loop);
    weft_upload *upload = NULL;
    if (WEFT_UNLIKELY(gathering || outbox->queued_bytes > 0 || !outbox->flowing ||
                      !(upload = weft_upload_waiting_on(&outbox->filled, &outbox->source))))
        return queue_short(outbox, opcode, message, gathering);
    weft_buffer_clear(&outbox->lone);
    weft_status status = write_frame(outbox, &outbox->lone, opcode, message);
    if (WEFT_LIKELY(status == WEFT_OK))
        weft_upload_lend(upload, weft_buffer_slice(&outbox->lone));
    return status;
}

weft_status weft_outbox_push_control(weft_outbox *outbox, weft_opcode opcode, weft_slice payload)
{
    bool closes = opcode == WEFT_OPCODE_CLOSE;
    if (closes ? outbox->sealed : outbox->farewell_lent)
        return WEFT_OK;
    /* A server that pings faster than it reads gets only the later pongs (section 5.5.3). */
    if (weft_buffer_length(&outbox->urgent) > MAX_URGENT_BYTES)
        weft_buffer_clear(&outbox->urgent);
    weft_status status =
        write_frame(outbox, closes ? &outbox->farewell : &outbox->urgent, opcode, payload);
    if (status != WEFT_OK)
        return status;
    outbox->sealed |= closes;
    weft_signal_raise(&outbox->filled, outbox->loop);
    weft_signal_raise(&outbox->drained, outbox->loop);
    return WEFT_OK;
}
