/*
 * The incoming stream, as fragments of messages. While the user is away, whoever drives the loop
 * reads ahead so as to answer control frames. That only splits frames: inflating and checking the
 * messages is left to the user's thread.
 */
#include "websocket/websocket.h"

#define PATROL_INTERVAL (50 * WEFT_MILLISECOND)
#define READ_AHEAD_BYTES WEFT_MIB
/* The server may need us to read before it takes our close frame, or we can find its own. */
#define CLOSING_READ_AHEAD_BYTES (16 * WEFT_MIB)

void weft_inbox_reject(weft_websocket *socket, const weft_violation *violation)
{
    socket->inbox.exhausted = true;
    weft_error *error = weft_error_format(violation->kind, "%s", violation->text);
    weft_loop_lock(socket->channel.loop);
    weft_websocket_fail(socket, violation->close_code, error);
    weft_loop_unlock(socket->channel.loop);
}

static void receive_control(weft_websocket *socket, const weft_fragment *frame)
{
    socket->inbox.exhausted = frame->opcode == WEFT_OPCODE_CLOSE;
    weft_loop_lock(socket->channel.loop);
    const weft_violation *violation = weft_control_receive(socket, frame);
    weft_loop_unlock(socket->channel.loop);
    if (violation)
        weft_inbox_reject(socket, violation);
}

static void lose_stream(weft_websocket *socket, weft_status status)
{
    socket->inbox.exhausted = true;
    weft_error *error = status == WEFT_END || status == WEFT_ERR_TRUNCATED
                            ? weft_error_format(WEFT_ERR_CONNECTION_LOST,
                                                "the WebSocket ended without a close frame")
                            : weft_source_failure(socket->channel.stream, status);
    weft_loop_lock(socket->channel.loop);
    weft_websocket_end(socket, error);
    weft_loop_unlock(socket->channel.loop);
}

WEFT_OUT_OF_LINE bool refill(weft_websocket *socket)
{
    weft_status status = weft_channel_pull(&socket->channel, &socket->inbox.input);
    if (status != WEFT_OK && status != WEFT_AGAIN)
        lose_stream(socket, status);
    return status == WEFT_OK;
}

/* Gives the stream's next fragment of a message. False if there is none for now, or for good. */
WEFT_INLINE bool read_fragment(weft_websocket *socket, weft_fragment *fragment)
{
    weft_inbox *inbox = &socket->inbox;
    while (WEFT_LIKELY(!inbox->exhausted)) {
        if (WEFT_UNLIKELY(inbox->input.length == 0) && !refill(socket))
            break;
        if (WEFT_LIKELY(weft_frame_read(&inbox->frames, &inbox->input, fragment))) {
            if (WEFT_LIKELY(!weft_opcode_is_control(fragment->opcode)))
                return true;
            receive_control(socket, fragment);
        } else if (inbox->frames.violation) {
            weft_inbox_reject(socket, inbox->frames.violation);
        }
    }
    return false;
}

void weft_inbox_hand_back(weft_websocket *socket)
{
    socket->inbox.busy = socket->inbox.leased = false;
    if (WEFT_UNLIKELY(socket->ended))
        weft_channel_close(&socket->channel);
    weft_inbox_attend(socket);
}

static void read_ahead(weft_job *job)
{
    weft_websocket *socket = WEFT_OWNER(job, weft_websocket, inbox.reading_ahead);
    weft_inbox *inbox = &socket->inbox;
    weft_fragment fragment;
    while (weft_buffer_length(&inbox->backlog) < inbox->backlog_limit &&
           read_fragment(socket, &fragment)) {
        if (weft_buffer_reserve(&inbox->backlog, sizeof fragment + fragment.bytes.length)) {
            weft_buffer_append(&inbox->backlog, (weft_slice){(char *)&fragment, sizeof fragment});
            weft_buffer_append(&inbox->backlog, fragment.bytes);
        } else {
            weft_inbox_reject(socket, &weft_violation_nomem);
        }
    }
    weft_loop_lock(socket->channel.loop);
    weft_inbox_hand_back(socket);
    weft_signal_raise(&inbox->readable, socket->channel.loop);
    weft_loop_unlock(socket->channel.loop);
    weft_channel_drop(&socket->channel);
}

bool weft_inbox_reclaim(weft_inbox *inbox)
{
    weft_receiver leasing = WEFT_RECEIVER_LEASING;
    if (inbox->leased &&
        atomic_compare_exchange_strong(&inbox->receiver, &leasing, WEFT_RECEIVER_AWAY))
        inbox->busy = inbox->leased = false;
    return !inbox->busy;
}

WEFT_HOT void weft_inbox_attend(weft_websocket *socket)
{
    weft_inbox *inbox = &socket->inbox;
    weft_loop *loop = socket->channel.loop;
    if (WEFT_UNLIKELY(!socket->opened || socket->ended || (inbox->busy && !inbox->leased) ||
                      socket->channel.listening))
        return;
    bool closing = WEFT_UNLIKELY(socket->outbox->stopped) && socket->outbox->sealed;
    /* A user with a lease leaves without a word, so the patrol has to look again. */
    if (WEFT_LIKELY(!inbox->unattended && !closing) || !weft_inbox_reclaim(inbox)) {
        if (WEFT_UNLIKELY(!weft_timer_running(&inbox->patrol)) &&
            (inbox->leased || !inbox->exhausted))
            weft_timer_set(loop, &inbox->patrol, weft_loop_now(loop) + PATROL_INTERVAL);
        return;
    }
    bool ending = socket->outbox->stopped || socket->outbox->sealed;
    inbox->backlog_limit = ending ? CLOSING_READ_AHEAD_BYTES : READ_AHEAD_BYTES;
    if (!inbox->exhausted && weft_buffer_length(&inbox->backlog) < inbox->backlog_limit) {
        inbox->busy = true;
        weft_channel_hold(&socket->channel);
        weft_defer(&inbox->reading_ahead);
    }
}

/* One timer for many messages, so that a busy reader pays nothing for being watched. */
static void on_patrol(weft_timer *timer)
{
    weft_websocket *socket = WEFT_OWNER(timer, weft_websocket, inbox.patrol);
    weft_inbox *inbox = &socket->inbox;
    bool visited = atomic_exchange_explicit(&inbox->visited, false, memory_order_relaxed);
    if (!weft_channel_caught_up(&socket->channel)) {
        inbox->lagged |= visited;
        inbox->unattended = !visited;
    }
    weft_inbox_attend(socket);
}

void weft_inbox_init(weft_inbox *inbox)
{
    inbox->patrol.fire = on_patrol;
    inbox->reading_ahead.run = read_ahead;
}

void weft_inbox_free(weft_inbox *inbox)
{
    weft_buffer_free(&inbox->backlog);
    weft_message_reader_free(&inbox->messages);
}

WEFT_OUT_OF_LINE bool take_from_backlog(weft_buffer *backlog, weft_fragment *fragment)
{
    weft_slice records = weft_buffer_slice(backlog);
    if (records.length == 0) {
        weft_buffer_free(backlog);
        return false;
    }
    memcpy(fragment, records.data, sizeof *fragment);
    fragment->bytes.data = records.data + sizeof *fragment;
    weft_buffer_consume(backlog, sizeof *fragment + fragment->bytes.length);
    return true;
}

WEFT_HOT_INLINE bool weft_inbox_next(weft_websocket *socket, weft_fragment *fragment)
{
    weft_buffer *backlog = &socket->inbox.backlog;
    return (WEFT_UNLIKELY(backlog->memory) && take_from_backlog(backlog, fragment)) ||
           read_fragment(socket, fragment);
}
