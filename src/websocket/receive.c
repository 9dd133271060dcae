/*
 * Receiving messages. The user's thread reads the stream itself, one message at a time. Of those
 * that arrived together, only the first and the last take the lock.
 */
#include "call/queue.h"
#include "websocket/websocket.h"

/* Less work than this costs no more than letting go of the lock for it. */
#define BRIEF_BYTES (4 * WEFT_KIB)

/*
 * The kind of the message that is now whole, or 0. If `*locked`, it lets go of the lock for all but
 * brief work.
 */
WEFT_INLINE weft_message_kind assemble(weft_websocket *socket, bool *locked)
{
    weft_inbox *inbox = &socket->inbox;
    weft_fragment fragment;
    size_t work = 0;
    while (weft_inbox_next(socket, &fragment)) {
        work += sizeof fragment + fragment.bytes.length;
        if (*locked && (fragment.compressed || work > BRIEF_BYTES)) {
            weft_loop_unlock(socket->channel.loop);
            *locked = false;
        }
        const weft_violation *violation =
            weft_message_add(&inbox->messages, &fragment, inbox->frames.max_message_bytes);
        if (violation) {
            weft_buffer_free(&inbox->backlog);
            weft_inbox_reject(socket, violation);
        } else if (fragment.last) {
            return (weft_message_kind)fragment.opcode;
        }
    }
    return 0;
}

static bool deserves_lease(const weft_websocket *socket)
{
    return socket->inbox.input.length > 0 && !socket->inbox.exhausted && !socket->ended;
}

static weft_message_kind take_message(weft_websocket *socket)
{
    weft_inbox *inbox = &socket->inbox;
    weft_loop *loop = socket->channel.loop;
    inbox->busy = true;
    inbox->exhausted |= socket->ended;
    const weft_source *stream = socket->channel.stream;
    bool locked = !stream || stream->brief_under == loop;
    if (!locked)
        weft_loop_unlock(loop);
    weft_message_kind kind = assemble(socket, &locked);
    if (!locked)
        weft_loop_lock(loop);
    inbox->leased = kind != 0 && deserves_lease(socket);
    if (inbox->leased)
        weft_inbox_attend(socket);
    else
        weft_inbox_hand_back(socket);
    return kind;
}

static bool has_input(const weft_websocket *socket)
{
    const weft_inbox *inbox = &socket->inbox;
    bool stream_is_live = socket->opened && !socket->ended && !inbox->exhausted;
    return weft_buffer_length(&inbox->backlog) > 0 ||
           (stream_is_live && !socket->channel.listening);
}

static weft_status await_message(weft_websocket *socket, weft_wait *wait, weft_message_kind *kind)
{
    weft_inbox *inbox = &socket->inbox;
    weft_status status = WEFT_OK;
    while (status == WEFT_OK && *kind == 0) {
        atomic_store_explicit(&inbox->visited, true, memory_order_relaxed);
        inbox->unattended = false;
        if (socket->canceled)
            return socket->channel.error->kind;
        if (!inbox->busy && has_input(socket)) {
            *kind = take_message(socket);
        } else if (!inbox->busy && socket->ended) {
            return socket->channel.error ? socket->channel.error->kind : WEFT_END;
        } else {
            status = weft_signal_await(&inbox->readable, socket->channel.loop, wait);
        }
    }
    return status;
}

static void leave(weft_inbox *inbox, bool leasing)
{
    atomic_store_explicit(&inbox->receiver, leasing ? WEFT_RECEIVER_LEASING : WEFT_RECEIVER_AWAY,
                          memory_order_release);
}

/* Ends any lease, and waits for a message unless `*kind` says that one is whole already. */
WEFT_OUT_OF_LINE weft_status receive_under_lock(weft_websocket *socket, weft_wait *wait,
                                                weft_message_kind *kind, weft_slice *message)
{
    weft_inbox *inbox = &socket->inbox;
    weft_loop_lock(socket->channel.loop);
    if (inbox->leased) {
        inbox->unattended = false;
        weft_inbox_hand_back(socket);
    }
    weft_websocket_start(socket, wait);
    weft_status status = await_message(socket, wait, kind);
    if (status == WEFT_OK)
        *message = weft_buffer_text(&inbox->messages.content);
    /* Before the event of a wait can reach a thread that receives next. */
    leave(inbox, inbox->leased);
    weft_loop_unlock(socket->channel.loop);
    return status;
}

static weft_status receive(weft_websocket *socket, weft_wait *wait, weft_message_kind *kind,
                           weft_slice *message)
{
    weft_inbox *inbox = &socket->inbox;
    *kind = 0;
    *message = WEFT_ABSENT;
    if (!*socket->channel.loop->same_process)
        return WEFT_ERR_FORKED;
    weft_receiver before = atomic_exchange(&inbox->receiver, WEFT_RECEIVER_INSIDE);
    if (before == WEFT_RECEIVER_INSIDE)
        return WEFT_ERR_STATE;
    if (before == WEFT_RECEIVER_LEASING && !socket->ended) {
        atomic_store_explicit(&inbox->visited, true, memory_order_relaxed);
        *kind = assemble(socket, &(bool){false});
    }
    if (*kind == 0 || !deserves_lease(socket))
        return receive_under_lock(socket, wait, kind, message);
    *message = weft_buffer_text(&inbox->messages.content);
    leave(inbox, true);
    return WEFT_OK;
}

weft_status weft_websocket_receive(weft_websocket *socket, weft_message_kind *kind,
                                   weft_slice *message)
{
    return receive(socket, NULL, kind, message);
}

weft_status weft_websocket_try_receive(weft_websocket *socket, weft_queue *queue, uint64_t tag,
                                       weft_message_kind *kind, weft_slice *message)
{
    weft_queue_wait wait = weft_queue_wait_for(queue, tag, WEFT_EVENT_READABLE);
    return receive(socket, &wait.wait, kind, message);
}
