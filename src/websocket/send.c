/* Sending messages. They are checked, deflated and masked without the lock. */
#include "call/queue.h"
#include "websocket/websocket.h"

static weft_status check_sendable(const weft_websocket *socket)
{
    if (socket->channel.error)
        return socket->channel.error->kind;
    return socket->outbox->sealed ? WEFT_ERR_STATE : WEFT_OK;
}

/* Only this thread adds to the queue, so the room is still there when the frame is ready. */
static weft_status await_room(weft_websocket *socket, size_t length, weft_wait *wait,
                              weft_deflate_terms *terms)
{
    /* The terms of an open socket never change, so most sends need not take the lock for this. */
    if (length < socket->known_room) {
        *terms = socket->terms;
        return WEFT_OK;
    }
    weft_loop *loop = socket->channel.loop;
    if (!weft_loop_enter(loop))
        return WEFT_ERR_FORKED;
    weft_websocket_start(socket, wait);
    weft_status status = check_sendable(socket);
    while (status == WEFT_OK && length > weft_outbox_room(socket->outbox)) {
        status = weft_signal_await(&socket->outbox->drained, loop, wait);
        if (status == WEFT_OK)
            status = check_sendable(socket);
    }
    *terms = socket->terms;
    weft_loop_unlock(loop);
    return status;
}

static weft_status queue_frame(weft_websocket *socket, weft_deflate_terms terms, weft_opcode opcode,
                               weft_slice message)
{
    if (!socket->batch)
        socket->batch = calloc(1, sizeof *socket->batch);
    if (!socket->batch)
        return WEFT_ERR_NOMEM;
    weft_buffer *frames = &socket->batch->frames;
    weft_buffer_clear(frames);
    weft_status status = weft_message_write(&socket->writer, terms, opcode, message, frames);
    if (status != WEFT_OK)
        return status;

    if (!weft_loop_enter(socket->channel.loop))
        return WEFT_ERR_FORKED;
    status = check_sendable(socket);
    if (status == WEFT_OK)
        weft_outbox_push(socket->outbox, &socket->batch);
    socket->known_room = socket->opened ? weft_outbox_room(socket->outbox) : 0;
    weft_loop_unlock(socket->channel.loop);
    return status;
}

static weft_status send_message(weft_websocket *socket, weft_message_kind kind, weft_slice message,
                                weft_wait *wait)
{
    if (kind == WEFT_MESSAGE_TEXT ? !weft_utf8_valid(message) : kind != WEFT_MESSAGE_BINARY)
        return WEFT_ERR_INVALID;
    if (atomic_exchange_explicit(&socket->sending, true, memory_order_acquire))
        return WEFT_ERR_STATE;
    weft_deflate_terms terms;
    weft_status status = await_room(socket, message.length, wait, &terms);
    if (status == WEFT_OK)
        status = queue_frame(socket, terms, (weft_opcode)kind, message);
    atomic_store_explicit(&socket->sending, false, memory_order_release);
    return status;
}

weft_status weft_websocket_send(weft_websocket *socket, weft_message_kind kind, weft_slice message)
{
    return send_message(socket, kind, message, NULL);
}

weft_status weft_websocket_try_send(weft_websocket *socket, weft_message_kind kind,
                                    weft_slice message, weft_queue *queue, uint64_t tag)
{
    weft_queue_wait wait = weft_queue_wait_for(queue, tag, WEFT_EVENT_WRITABLE);
    return send_message(socket, kind, message, &wait.wait);
}
