/* Sending messages. All but short ones are deflated and masked without the lock. */
#include "call/queue.h"
#include "websocket/websocket.h"

/* Masking no more than this costs less than letting go of the lock for it. */
#define SHORT_BYTES (16 * WEFT_KIB)

static bool is_short(const weft_websocket *socket, weft_slice message)
{
    return message.length <= SHORT_BYTES && !weft_message_is_deflated(socket->terms, message);
}

static weft_status check_sendable(const weft_websocket *socket)
{
    if (WEFT_UNLIKELY(socket->channel.error))
        return socket->channel.error->kind;
    return WEFT_UNLIKELY(socket->outbox->sealed) ? WEFT_ERR_STATE : WEFT_OK;
}

/* Only this thread adds to the queue, so the room is still there when the frame is ready. */
static weft_status await_room(weft_websocket *socket, size_t length, weft_wait *wait)
{
    weft_status status = check_sendable(socket);
    while (status == WEFT_OK && WEFT_UNLIKELY(length > weft_outbox_room(socket->outbox))) {
        status = weft_signal_await(&socket->outbox->drained, socket->channel.loop, wait);
        if (status == WEFT_OK)
            status = check_sendable(socket);
    }
    return status;
}

WEFT_OUT_OF_LINE weft_status queue_long(weft_websocket *socket, weft_opcode opcode,
                                        weft_slice message)
{
    if (!socket->batch)
        socket->batch = calloc(1, sizeof *socket->batch);
    if (!socket->batch)
        return WEFT_ERR_NOMEM;
    uint32_t key;
    if (!weft_masks_next(&socket->outbox->masks, &key))
        return WEFT_ERR_SYSTEM;
    weft_deflate_terms terms = socket->terms;
    weft_buffer *frames = &socket->batch->frames;
    weft_buffer_clear(frames);

    weft_loop_unlock(socket->channel.loop);
    bool written = weft_message_write(&socket->deflater, terms, opcode, message, key, frames);
    weft_loop_lock(socket->channel.loop);

    weft_status status = written ? check_sendable(socket) : WEFT_ERR_NOMEM;
    if (status == WEFT_OK)
        weft_outbox_push(socket->outbox, &socket->batch);
    return status;
}

WEFT_HOT static weft_status send_message(weft_websocket *socket, weft_message_kind kind,
                                         weft_slice message, weft_wait *wait)
{
    if (kind == WEFT_MESSAGE_TEXT ? !weft_utf8_valid(message) : kind != WEFT_MESSAGE_BINARY)
        return WEFT_ERR_INVALID;
    if (!weft_loop_enter(socket->channel.loop))
        return WEFT_ERR_FORKED;
    weft_status status = WEFT_ERR_STATE;
    if (WEFT_LIKELY(!socket->sending)) {
        socket->sending = true;
        weft_websocket_start(socket, wait);
        status = await_room(socket, message.length, wait);
        if (WEFT_LIKELY(status == WEFT_OK))
            status = WEFT_LIKELY(is_short(socket, message))
                         ? weft_outbox_push_short(socket->outbox, (weft_opcode)kind, message)
                         : queue_long(socket, (weft_opcode)kind, message);
        socket->sending = false;
    }
    weft_loop_unlock(socket->channel.loop);
    return status;
}

WEFT_HOT weft_status weft_websocket_send(weft_websocket *socket, weft_message_kind kind,
                                         weft_slice message)
{
    return send_message(socket, kind, message, NULL);
}

weft_status weft_websocket_try_send(weft_websocket *socket, weft_message_kind kind,
                                    weft_slice message, weft_queue *queue, uint64_t tag)
{
    weft_queue_wait wait = weft_queue_wait_for(queue, tag, WEFT_EVENT_WRITABLE);
    return send_message(socket, kind, message, &wait.wait);
}
