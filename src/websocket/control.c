/* Pings, pongs and the closing handshake. */
#include "call/queue.h"
#include "websocket/websocket.h"

enum {
    CLOSE_TIMEOUT_MS = 60000,   /* For the server's close frame, once ours has left. */
    FAREWELL_TIMEOUT_MS = 2000, /* For ours to leave, when nothing more is wanted of the server. */
    CODE_LENGTH = 2
};

static void set_timer(weft_websocket *socket, weft_timer *timer, uint32_t timeout)
{
    weft_loop *loop = socket->channel.loop;
    weft_timer_set(loop, timer, weft_loop_deadline(loop, timeout));
}

static void send_control(weft_websocket *socket, weft_opcode opcode, weft_slice payload)
{
    weft_status status = weft_outbox_push_control(socket->outbox, opcode, payload);
    if (status != WEFT_OK)
        weft_websocket_end(socket, weft_error_from_status(status));
}

void weft_control_schedule_ping(weft_websocket *socket)
{
    set_timer(socket, &socket->ping_timer, socket->channel.client->config.ping_interval);
}

static void on_ping_due(weft_timer *timer)
{
    weft_websocket *socket = WEFT_OWNER(timer, weft_websocket, ping_timer);
    if (socket->outbox->sealed)
        return;
    /* A pong may lie behind messages that the user has yet to take. */
    bool waiting = weft_channel_caught_up(&socket->channel);
    bool caught_up = waiting && !socket->inbox.lagged;
    socket->inbox.lagged = !waiting;
    weft_control_schedule_ping(socket);
    if (!socket->awaiting_pong) {
        socket->awaiting_pong = true;
        send_control(socket, WEFT_OPCODE_PING, WEFT_TEXT(""));
    } else if (caught_up) {
        weft_websocket_end(
            socket, weft_error_format(WEFT_ERR_TIMEOUT,
                                      "the server did not answer a WebSocket ping within %u ms",
                                      socket->channel.client->config.ping_interval));
    }
}

static bool needs_nothing_from_server(const weft_websocket *socket)
{
    return socket->close_code != 0 || socket->channel.error;
}

static void on_close_overdue(weft_timer *timer)
{
    weft_websocket *socket = WEFT_OWNER(timer, weft_websocket, close_timer);
    weft_websocket_end(
        socket,
        needs_nothing_from_server(socket)
            ? NULL
            : weft_error_format(WEFT_ERR_TIMEOUT,
                                "the server did not answer the WebSocket's close within %d ms",
                                CLOSE_TIMEOUT_MS));
}

/* Runs when either direction has finished. */
static void settle(weft_task *task)
{
    weft_websocket *socket = WEFT_OWNER(task, weft_websocket, settling);
    bool satisfied = needs_nothing_from_server(socket);
    if (satisfied && socket->outbox->stopped) {
        weft_websocket_end(socket, NULL);
        return;
    }
    set_timer(socket, &socket->close_timer, satisfied ? FAREWELL_TIMEOUT_MS : CLOSE_TIMEOUT_MS);
    weft_inbox_attend(socket);
}

void weft_control_init(weft_websocket *socket)
{
    socket->ping_timer.fire = on_ping_due;
    socket->close_timer.fire = on_close_overdue;
    socket->settling.run = settle;
}

static void send_close(weft_websocket *socket, int32_t code, weft_slice reason)
{
    char payload[WEFT_MAX_CONTROL_PAYLOAD + 1] = {(char)(code >> 8), (char)code};
    weft_slice_copy_to(payload + CODE_LENGTH, reason);
    size_t length = code == WEFT_CLOSE_NO_CODE ? 0 : CODE_LENGTH + reason.length;
    send_control(socket, WEFT_OPCODE_CLOSE, (weft_slice){payload, length});
}

static void say_farewell(weft_websocket *socket, int32_t code)
{
    if (socket->ended)
        return;
    weft_loop_post(socket->channel.loop, &socket->settling);
    send_close(socket, code, WEFT_ABSENT);
}

void weft_websocket_fail(weft_websocket *socket, int32_t code, weft_error *error)
{
    weft_channel_fail(&socket->channel, error);
    say_farewell(socket, code);
}

const weft_violation *weft_control_receive(weft_websocket *socket, const weft_fragment *frame)
{
    if (frame->opcode == WEFT_OPCODE_PONG) {
        socket->awaiting_pong = false;
    } else if (frame->opcode == WEFT_OPCODE_PING) {
        send_control(socket, WEFT_OPCODE_PONG, frame->bytes);
    } else {
        int32_t code;
        weft_slice reason;
        const weft_violation *violation = weft_frame_parse_close(frame->bytes, &code, &reason);
        if (violation)
            return violation;
        socket->close_code = code;
        socket->close_reason = weft_slice_copy_to(socket->close_text, reason);
        say_farewell(socket, code);
    }
    return NULL;
}

static weft_status close_socket(weft_websocket *socket, int32_t code, weft_slice reason,
                                weft_wait *wait)
{
    if (!weft_close_code_valid(code) || reason.length > WEFT_MAX_CONTROL_PAYLOAD - CODE_LENGTH ||
        !weft_utf8_valid(reason))
        return WEFT_ERR_INVALID;
    if (!weft_loop_enter(socket->channel.loop))
        return WEFT_ERR_FORKED;
    weft_websocket_start(socket, wait);
    send_close(socket, code, reason);
    weft_inbox_attend(socket);
    weft_status status = WEFT_OK;
    while (status == WEFT_OK && !socket->ended)
        status = weft_websocket_await(socket, &socket->on_ended, wait);
    if (status == WEFT_OK && socket->channel.error)
        status = socket->channel.error->kind;
    weft_loop_unlock(socket->channel.loop);
    return status;
}

weft_status weft_websocket_close(weft_websocket *socket, int32_t code, weft_slice reason)
{
    return close_socket(socket, code, reason, NULL);
}

weft_status weft_websocket_try_close(weft_websocket *socket, int32_t code, weft_slice reason,
                                     weft_queue *queue, uint64_t tag)
{
    weft_queue_wait wait = weft_queue_wait_for(queue, tag, WEFT_EVENT_WRITABLE);
    return close_socket(socket, code, reason, &wait.wait);
}

int32_t weft_websocket_close_code(weft_websocket *socket, weft_slice *reason)
{
    int32_t code = 0;
    if (weft_loop_enter(socket->channel.loop)) {
        code = socket->close_code;
        weft_loop_unlock(socket->channel.loop);
    }
    if (reason)
        *reason = code != 0 ? socket->close_reason : WEFT_ABSENT;
    return code;
}
