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
    while (WEFT_LIKELY(weft_inbox_next(socket, &fragment))) {
        work += sizeof fragment + fragment.bytes.length;
        if (WEFT_UNLIKELY(fragment.compressed || work > BRIEF_BYTES) && *locked) {
            weft_loop_unlock(socket->channel.loop);
            *locked = false;
        }
        const weft_violation *violation =
            weft_message_add(&inbox->messages, &fragment, inbox->frames.max_message_bytes);
        if (WEFT_UNLIKELY(violation)) {
            weft_buffer_free(&inbox->backlog);
            weft_inbox_reject(socket, violation);
        } else if (WEFT_LIKELY(fragment.last)) {
            return (weft_message_kind)fragment.opcode;
        }
    }
    return 0;
}

static bool deserves_lease(const weft_websocket *socket)
{
    return socket->inbox.input.length > 0 && !socket->inbox.exhausted && !socket->ended;
}

/* A blocking user who has nothing in hand waits at the stream itself, which needs no callback. */
static void await_input(weft_websocket *socket)
{
    weft_inbox *inbox = &socket->inbox;
    if (WEFT_UNLIKELY(!socket->channel.pipe || inbox->exhausted || inbox->input.length > 0 ||
                      weft_buffer_length(&inbox->backlog) > 0))
        return;
    /* Another thread could take a pong that this one is reading for a missing one. */
    inbox->input = weft_pipe_read(socket->channel.pipe, weft_timer_running(&socket->ping_timer));
    weft_burst_note_answer(&socket->outbox->burst);
}

static weft_message_kind take_message(weft_websocket *socket, const weft_wait *wait)
{
    weft_inbox *inbox = &socket->inbox;
    weft_loop *loop = socket->channel.loop;
    inbox->busy = true;
    if (WEFT_LIKELY(!wait && !socket->ended))
        await_input(socket);
    inbox->exhausted |= socket->ended;
    const weft_source *stream = socket->channel.stream;
    bool locked = true;
    if (WEFT_UNLIKELY(stream && stream->brief_under != loop)) {
        weft_loop_unlock(loop);
        locked = false;
    }
    weft_message_kind kind = assemble(socket, &locked);
    if (WEFT_UNLIKELY(!locked))
        weft_loop_lock(loop);
    if (WEFT_UNLIKELY(deserves_lease(socket) && kind != 0)) {
        inbox->leased = true;
        weft_inbox_attend(socket);
    } else {
        weft_inbox_hand_back(socket);
    }
    return kind;
}

static bool worth_taking(const weft_websocket *socket, const weft_wait *wait)
{
    const weft_channel *channel = &socket->channel;
    if (WEFT_LIKELY(socket->opened && !socket->ended && !socket->inbox.exhausted &&
                    (WEFT_LIKELY(!channel->listening) || (!wait && channel->pipe))))
        return true;
    return weft_buffer_length(&socket->inbox.backlog) > 0;
}

static weft_status await_message(weft_websocket *socket, weft_wait *wait, weft_message_kind *kind)
{
    weft_inbox *inbox = &socket->inbox;
    weft_status status = WEFT_OK;
    while (status == WEFT_OK && *kind == 0) {
        atomic_store_explicit(&inbox->visited, true, memory_order_relaxed);
        inbox->unattended = false;
        if (WEFT_UNLIKELY(socket->canceled))
            return socket->channel.error->kind;
        if (WEFT_LIKELY(!inbox->busy && worth_taking(socket, wait))) {
            if (WEFT_LIKELY(*kind = take_message(socket, wait)))
                break;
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
WEFT_HOT WEFT_OUT_OF_LINE weft_status receive_under_lock(weft_websocket *socket, weft_wait *wait,
                                                         weft_message_kind *kind,
                                                         weft_slice *message)
{
    weft_inbox *inbox = &socket->inbox;
    weft_loop_lock(socket->channel.loop);
    if (WEFT_UNLIKELY(inbox->leased)) {
        inbox->unattended = false;
        weft_inbox_hand_back(socket);
    }
    weft_websocket_start(socket, wait);
    weft_status status = await_message(socket, wait, kind);
    if (WEFT_LIKELY(status == WEFT_OK))
        *message = weft_buffer_text(&inbox->messages.content);
    /* Before the event of a wait can reach a thread that receives next. */
    leave(inbox, inbox->leased);
    weft_loop_unlock(socket->channel.loop);
    return status;
}

WEFT_INLINE weft_status receive(weft_websocket *socket, weft_wait *wait, weft_message_kind *kind,
                                weft_slice *message)
{
    weft_inbox *inbox = &socket->inbox;
    *kind = 0;
    *message = WEFT_ABSENT;
    if (WEFT_UNLIKELY(!*socket->channel.loop->same_process))
        return WEFT_ERR_FORKED;
    weft_receiver before = atomic_exchange(&inbox->receiver, WEFT_RECEIVER_INSIDE);
    if (WEFT_UNLIKELY(before == WEFT_RECEIVER_INSIDE))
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

WEFT_HOT weft_status weft_websocket_receive(weft_websocket *socket, weft_message_kind *kind,
                                            weft_slice *message)
{
    return receive(socket, NULL, kind, message);
}

WEFT_HOT weft_status weft_websocket_try_receive(weft_websocket *socket, weft_queue *queue,
                                                uint64_t tag, weft_message_kind *kind,
                                                weft_slice *message)
{
    weft_queue_wait wait = weft_queue_wait_for(queue, tag, WEFT_EVENT_READABLE);
    return receive(socket, &wait.wait, kind, message);
}
