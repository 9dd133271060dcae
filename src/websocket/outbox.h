/*
 * Frames waiting to be sent: a one-shot body that lends them to the connection, pings and pongs
 * first. A request may keep it long after its socket is gone. Under the loop's lock.
 */
#ifndef WEFT_WEBSOCKET_OUTBOX_H
#define WEFT_WEBSOCKET_OUTBOX_H

#include "http/body.h"
#include "loop/burst.h"
#include "websocket/frame.h"

/* Whole frames. */
typedef struct weft_batch {
    weft_link link;
    weft_buffer frames;
} weft_batch;

typedef struct weft_outbox {
    weft_body body;
    weft_source source;
    weft_loop *loop;
    _Atomic bool opened;
    weft_job source_closing;

    bool flowing; /* The handshake's answer has passed its check. */
    bool sealed;  /* The close frame is queued. */
    bool stopped; /* The connection has taken the close frame, or will take nothing more. */
    weft_task *on_stopped;

    weft_masks masks;
    weft_buffer urgent, lent_urgent, farewell;
    weft_buffer lone; /* A short message that found the connection waiting, and was not queued. */
    bool farewell_lent;
    weft_list batches;
    size_t queued_bytes;
    weft_batch *lent, *spare;
    weft_signal filled, drained;

    weft_burst burst;
} weft_outbox;

/* Needs no lock. NULL without memory. Release its `body`. */
weft_outbox *weft_outbox_new(weft_loop *loop, weft_task *on_stopped);

/* Lets the connection have what is queued, from now on. */
void weft_outbox_flow(weft_outbox *outbox);

/* The longest message that it takes now. `drained` is raised when that may have grown. */
size_t weft_outbox_room(const weft_outbox *outbox);

/*
 * Queues the frames in `*batch`. It may take the batch, and leave an empty one or NULL for the
 * writer's next frame.
 */
void weft_outbox_push(weft_outbox *outbox, weft_batch **batch);

/* Frames a short message where it is queued. Errors: WEFT_ERR_NOMEM, WEFT_ERR_SYSTEM. */
weft_status weft_outbox_push_short(weft_outbox *outbox, weft_opcode opcode, weft_slice message);

/*
 * Queues a ping or pong ahead of the messages, or a close frame behind them, which is the last.
 * Errors: WEFT_ERR_NOMEM, WEFT_ERR_SYSTEM.
 */
weft_status weft_outbox_push_control(weft_outbox *outbox, weft_opcode opcode, weft_slice payload);

/* Drops the queued messages. Call it before letting go of the outbox. */
void weft_outbox_discard(weft_outbox *outbox);

/* Needs no lock, and accepts NULL. */
void weft_batch_free(weft_batch *batch);

#endif
