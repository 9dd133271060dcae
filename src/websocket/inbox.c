/*
 * Receiving. A thread in receive reads the stream itself, one message at a time. While the user is
 * away, whoever drives the loop reads ahead so as to answer control frames. That only splits
 * frames: inflating and checking the messages is left to the user's thread.
 */
#include "call/queue.h"
#include "websocket/websocket.h"

#define PATROL_INTERVAL (50 * WEFT_MILLISECOND)
/* Less work than this costs no more than letting go of the lock for it. */
#define BRIEF_BYTES (4 * WEFT_KIB)
#define READ_AHEAD_BYTES WEFT_MIB
/* The server may need us to read before it takes our close frame, or we can find its own. */
#define CLOSING_READ_AHEAD_BYTES (16 * WEFT_MIB)

static void reject(weft_websocket *socket, const weft_violation *violation)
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
        reject(socket, violation);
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

/* Gives the stream's next fragment of a message. False if there is none for now, or for good. */
static bool read_fragment(weft_websocket *socket, weft_fragment *fragment)
{
    weft_inbox *inbox = &socket->inbox;
    while (!inbox->exhausted) {
        if (weft_frame_read(&inbox->frames, &inbox->input, fragment)) {
            if (!weft_opcode_is_control(fragment->opcode))
                return true;
            receive_control(socket, fragment);
        } else if (inbox->frames.violation) {
            reject(socket, inbox->frames.violation);
        } else {
            weft_status status = weft_channel_pull(&socket->channel, &inbox->input);
            if (status == WEFT_AGAIN)
                break;
            if (status != WEFT_OK)
                lose_stream(socket, status);
        }
    }
    return false;
}

static void hand_back(weft_websocket *socket)
{
    socket->inbox.busy = false;
    if (socket->ended)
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
            reject(socket, &weft_violation_nomem);
        }
    }
    weft_loop_lock(socket->channel.loop);
    hand_back(socket);
    weft_signal_raise(&inbox->readable, socket->channel.loop);
    weft_loop_unlock(socket->channel.loop);
    weft_channel_drop(&socket->channel);
}

void weft_inbox_attend(weft_websocket *socket)
{
    weft_inbox *inbox = &socket->inbox;
    weft_loop *loop = socket->channel.loop;
    if (!socket->opened || socket->ended || inbox->busy || inbox->exhausted ||
        socket->channel.listening)
        return;
    bool closing = socket->outbox->stopped && socket->outbox->sealed;
    if (!inbox->unattended && !closing) {
        if (!weft_timer_running(&inbox->patrol))
            weft_timer_set(loop, &inbox->patrol, weft_loop_now(loop) + PATROL_INTERVAL);
        return;
    }
    bool ending = socket->outbox->stopped || socket->outbox->sealed;
    inbox->backlog_limit = ending ? CLOSING_READ_AHEAD_BYTES : READ_AHEAD_BYTES;
    if (weft_buffer_length(&inbox->backlog) < inbox->backlog_limit) {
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
    if (!socket->channel.listening) {
        inbox->lagged |= inbox->visited;
        inbox->unattended = !inbox->visited;
    }
    inbox->visited = false;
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

static bool take_from_backlog(weft_buffer *backlog, weft_fragment *fragment)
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

/* The kind of the message that is now whole, or 0. Lets go of the lock for all but brief work. */
static weft_message_kind assemble(weft_websocket *socket)
{
    weft_inbox *inbox = &socket->inbox;
    weft_loop *loop = socket->channel.loop;
    weft_message_kind kind = 0;
    weft_fragment fragment;
    size_t work = 0;
    inbox->busy = true;
    inbox->exhausted |= socket->ended;
    const weft_source *stream = socket->channel.stream;
    bool locked = !stream || stream->brief_under == loop;
    if (!locked)
        weft_loop_unlock(loop);
    while (kind == 0 &&
           (take_from_backlog(&inbox->backlog, &fragment) || read_fragment(socket, &fragment))) {
        work += sizeof fragment + fragment.bytes.length;
        if (locked && (fragment.compressed || work > BRIEF_BYTES)) {
            weft_loop_unlock(loop);
            locked = false;
        }
        const weft_violation *violation =
            weft_message_add(&inbox->messages, &fragment, inbox->frames.max_message_bytes);
        if (violation) {
            weft_buffer_free(&inbox->backlog);
            reject(socket, violation);
        } else if (fragment.last) {
            kind = (weft_message_kind)fragment.opcode;
        }
    }
    if (!locked)
        weft_loop_lock(loop);
    hand_back(socket);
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
        inbox->visited = true;
        inbox->unattended = false;
        if (socket->canceled)
            return socket->channel.error->kind;
        if (!inbox->busy && has_input(socket)) {
            *kind = assemble(socket);
        } else if (!inbox->busy && socket->ended) {
            return socket->channel.error ? socket->channel.error->kind : WEFT_END;
        } else {
            status = weft_signal_await(&inbox->readable, socket->channel.loop, wait);
        }
    }
    return status;
}

static weft_status receive(weft_websocket *socket, weft_wait *wait, weft_message_kind *kind,
                           weft_slice *message)
{
    *kind = 0;
    *message = WEFT_ABSENT;
    weft_status status = weft_channel_enter_reader(&socket->channel);
    if (status != WEFT_OK)
        return status;
    weft_websocket_start(socket, wait);
    status = await_message(socket, wait, kind);
    if (status == WEFT_OK)
        *message = weft_buffer_text(&socket->inbox.messages.content);
    weft_channel_leave_reader(&socket->channel);
    return status;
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
