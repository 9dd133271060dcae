/* A WebSocket's life: making, opening and ending it. */
#include "websocket/websocket.h"

#include "call/queue.h"

#define DEFAULT_MAX_MESSAGE_BYTES (16 * WEFT_MIB)

weft_status weft_websocket_parse_url(weft_slice text, weft_url **url, weft_error **error)
{
    return weft_url_parse_websocket(text, url, error);
}

void weft_websocket_end(weft_websocket *socket, weft_error *error)
{
    weft_channel *channel = &socket->channel;
    if (socket->ended) {
        weft_error_release(error);
        return;
    }
    socket->ended = true;
    weft_channel_fail(channel, error);
    /* The body of a refusal stays readable. */
    if (channel->error && (!channel->response || channel->stream))
        weft_channel_abort(channel, channel->error);
    /* If the user is inside a lease, the next receive or the release closes it. */
    if (weft_inbox_reclaim(&socket->inbox))
        weft_channel_close(channel);
    else if (channel->pipe)
        weft_pipe_stop(channel->pipe); /* The user may be blocked on it. */

    weft_outbox_discard(socket->outbox);
    socket->outbox->on_stopped = NULL;
    weft_task_cancel(&socket->settling);
    weft_timer_stop(channel->loop, &socket->ping_timer);
    weft_timer_stop(channel->loop, &socket->close_timer);
    weft_timer_stop(channel->loop, &socket->inbox.patrol);
    weft_signal_raise(&socket->on_opened, channel->loop);
    weft_signal_raise(&socket->on_ended, channel->loop);
    weft_signal_raise(&socket->inbox.readable, channel->loop);
    weft_signal_raise(&socket->outbox->drained, channel->loop);
}

static void on_result(weft_channel *channel, weft_error *failure)
{
    weft_websocket *socket = WEFT_OWNER(channel, weft_websocket, channel);
    if (!channel->response || channel->response->status != 101) {
        weft_websocket_end(socket, channel->response ? weft_channel_refusal(channel, "a WebSocket")
                                                     : weft_error_retain(failure));
        return;
    }
    weft_channel_accept(channel);
    weft_error *error = weft_upgrade_check(&socket->upgrade, channel->response);
    if (error) {
        weft_websocket_end(socket, error);
        return;
    }
    weft_outbox_flow(socket->outbox);
    error = weft_upgrade_terms(&socket->upgrade, channel->response, &socket->terms);
    if (error) {
        weft_outbox_discard(socket->outbox);
        weft_websocket_fail(socket, WEFT_CLOSE_BAD_EXTENSION, error);
        return;
    }
    socket->opened = true;
    socket->inbox.frames.may_compress = socket->terms.accepted;
    weft_control_schedule_ping(socket);
    weft_signal_raise(&socket->on_opened, channel->loop);
    channel->ops->on_readable(channel);
}

static void on_readable(weft_channel *channel)
{
    weft_websocket *socket = WEFT_OWNER(channel, weft_websocket, channel);
    weft_burst_note_answer(&socket->outbox->burst);
    weft_signal_raise(&socket->inbox.readable, channel->loop);
    weft_inbox_attend(socket);
}

static void cancel(weft_channel *channel)
{
    weft_websocket *socket = WEFT_OWNER(channel, weft_websocket, channel);
    if (socket->ended)
        return;
    socket->canceled = true;
    weft_websocket_end(socket, weft_error_format(WEFT_ERR_CANCELED, "the WebSocket was canceled"));
}

static void destroy(weft_channel *channel)
{
    weft_websocket *socket = WEFT_OWNER(channel, weft_websocket, channel);
    weft_request_release(socket->upgrade.request);
    if (socket->outbox)
        weft_body_release(&socket->outbox->body);
    weft_inbox_free(&socket->inbox);
    weft_deflater_free(&socket->deflater);
    weft_batch_free(socket->batch);
    free(socket);
}

weft_status weft_websocket_new(weft_client *client, weft_request *request, weft_websocket **socket,
                               weft_error **error)
{
    static const weft_channel_ops ops = {on_result, on_readable, cancel, destroy};
    *socket = NULL;
    weft_websocket *made = calloc(1, sizeof *made);
    if (!made)
        return weft_error_report(error, weft_error_nomem());
    made->refs = 1;
    weft_channel_init(&made->channel, &ops, client);
    weft_control_init(made);
    weft_inbox_init(&made->inbox);
    made->inbox.frames.max_message_bytes = DEFAULT_MAX_MESSAGE_BYTES;
    made->outbox = weft_outbox_new(made->channel.loop, &made->settling);
    weft_error *failure = made->outbox
                              ? weft_upgrade_init(&made->upgrade, request, &made->outbox->body)
                              : weft_error_nomem();
    if (failure) {
        weft_channel_drop(&made->channel);
        return weft_error_report(error, failure);
    }
    *socket = made;
    return weft_error_none(error);
}

weft_websocket *weft_websocket_retain(weft_websocket *socket)
{
    weft_refs_add(&socket->refs);
    return socket;
}

void weft_websocket_release(weft_websocket *socket)
{
    if (socket && weft_refs_drop(&socket->refs))
        weft_channel_retire(&socket->channel);
}

void weft_websocket_cancel(weft_websocket *socket)
{
    weft_channel_cancel(&socket->channel);
}

weft_status weft_websocket_set_max_message_bytes(weft_websocket *socket, uint64_t limit)
{
    weft_status status = weft_channel_enter_unstarted(&socket->channel);
    if (status != WEFT_OK)
        return status;
    socket->inbox.frames.max_message_bytes = limit;
    weft_loop_unlock(socket->channel.loop);
    return WEFT_OK;
}

weft_status weft_websocket_set_compression(weft_websocket *socket, bool offer)
{
    weft_status status = weft_channel_enter_unstarted(&socket->channel);
    if (status != WEFT_OK)
        return status;
    weft_error *error = weft_upgrade_offer_deflate(&socket->upgrade, offer);
    weft_loop_unlock(socket->channel.loop);
    return error ? weft_error_report(NULL, error) : WEFT_OK;
}

WEFT_RARE static void start_call(weft_websocket *socket, const weft_wait *wait)
{
    weft_error *error = weft_channel_start(&socket->channel, socket->upgrade.request, !wait);
    if (error)
        weft_websocket_end(socket, error);
}

void weft_websocket_start(weft_websocket *socket, const weft_wait *wait)
{
    if (!socket->channel.call && !socket->ended)
        start_call(socket, wait);
}

weft_status weft_websocket_await(weft_websocket *socket, weft_signal *signal, weft_wait *wait)
{
    return signal->waiter ? WEFT_ERR_STATE : weft_signal_await(signal, socket->channel.loop, wait);
}

static weft_status open_socket(weft_websocket *socket, weft_wait *wait)
{
    if (!weft_loop_enter(socket->channel.loop))
        return WEFT_ERR_FORKED;
    weft_websocket_start(socket, wait);
    weft_status status = WEFT_OK;
    while (status == WEFT_OK && !socket->opened && !socket->ended)
        status = weft_websocket_await(socket, &socket->on_opened, wait);
    if (status == WEFT_OK && (!socket->opened || socket->canceled))
        status = socket->channel.error->kind;
    weft_loop_unlock(socket->channel.loop);
    return status;
}

weft_status weft_websocket_open(weft_websocket *socket)
{
    return open_socket(socket, NULL);
}

weft_status weft_websocket_try_open(weft_websocket *socket, weft_queue *queue, uint64_t tag)
{
    weft_queue_wait wait = weft_queue_wait_for(queue, tag, WEFT_EVENT_READABLE);
    return open_socket(socket, &wait.wait);
}

weft_response *weft_websocket_response(weft_websocket *socket)
{
    return weft_channel_response(&socket->channel);
}

weft_error *weft_websocket_error(weft_websocket *socket)
{
    return weft_channel_error(&socket->channel);
}
