#include "connection/connection.h"

#include <errno.h>

#include "http1/codec.h"
#include "http2/codec.h"

/* What one connection may read, or write, before the others get their turn. */
#define READ_TURN (256 * WEFT_KIB)
#define WRITE_TURN (128 * WEFT_KIB)

#define IDLE_BUFFER (16 * WEFT_KIB)
#define DRAIN_TIME (100 * WEFT_MILLISECOND)
#define PONG_TIME WEFT_SECOND

static void on_change(void *owner)
{
    weft_connection *connection = owner;
    weft_loop_post(connection->loop, &connection->settle);
}

WEFT_HOT static void on_output(void *owner, bool promptly)
{
    weft_connection *connection = owner;
    if (WEFT_LIKELY(promptly)) {
        weft_task_cancel(&connection->flush);
        weft_loop_post(connection->loop, &connection->flush);
    } else {
        weft_loop_gather(connection->loop, &connection->flush);
    }
}

static void close_transport(weft_connection *connection)
{
    connection->codec->retired = true;
    connection->codec->draining = connection->verifying = false;
    connection->transport->ops->close(connection->transport);
    connection->transport = NULL;
}

/* Takes `error`. */
static void fail(weft_connection *connection, weft_error *error)
{
    weft_codec *codec = connection->codec;
    connection->failed_unproven =
        codec->completed == 0 && codec->exchange_count > 0 && !connection->rested;
    weft_codec_fail_all(codec, error);
    weft_error_release(error);
    close_transport(connection);
    on_change(connection);
}

static void on_closed_by_peer(weft_connection *connection, weft_error *error)
{
    weft_codec *codec = connection->codec;
    weft_error *written = connection->write_failure;
    /* A failed write takes a reset's error for itself, and reading then sees an orderly end. */
    bool was_reset =
        written && !(written->cause == WEFT_CAUSE_ERRNO && written->cause_code == EPIPE);
    if (!error && !was_reset)
        codec->ops->receive_end(codec);
    weft_error *better = codec->farewell ? codec->farewell : written;
    if (better && (!error || error->kind == WEFT_ERR_CONNECTION_LOST)) {
        weft_error_release(error);
        error = weft_error_retain(better);
    }
    fail(connection,
         error ? error
               : weft_error_format(WEFT_ERR_CONNECTION_LOST, "the server closed the connection"));
}

WEFT_HOT static void read_some(weft_connection *connection)
{
    weft_codec *codec = connection->codec;
    for (size_t total = 0; WEFT_LIKELY(connection->transport);) {
        connection->stalled = codec->paused;
        if (WEFT_UNLIKELY(connection->stalled))
            return;
        if (WEFT_UNLIKELY(total >= READ_TURN)) {
            weft_loop_later(connection->loop, &connection->read);
            return;
        }
        size_t capacity = WEFT_READ_BUFFER_SIZE, count = 0;
        char *room = WEFT_LIKELY(codec->ops->room) ? codec->ops->room(codec, &capacity) : NULL;
        char *buffer = WEFT_UNLIKELY(room) ? room : connection->read_buffer;
        weft_error *error = NULL;
        weft_status status = connection->transport->ops->read(connection->transport, buffer,
                                                              capacity, &count, &error);
        if (WEFT_UNLIKELY(status == WEFT_AGAIN)) {
            if (connection->write_failure)
                fail(connection, weft_error_retain(connection->write_failure));
            return;
        }
        if (WEFT_UNLIKELY(status != WEFT_OK)) {
            on_closed_by_peer(connection, error);
            return;
        }
        total += count;
        bool drained = connection->transport->drained;
        connection->heard_at = weft_loop_now(connection->loop);
        error = codec->ops->receive(codec, (weft_slice){buffer, count});
        if (WEFT_UNLIKELY(error))
            fail(connection, error);
        else if (WEFT_LIKELY(drained && !codec->paused && !connection->write_failure))
            return;
    }
}

void weft_connection_probe(weft_connection *connection)
{
    connection->transport->ops->recheck(connection->transport);
    read_some(connection);
}

/* Takes what went off the front of `bytes`. True if that was everything. */
static bool write_bytes(weft_connection *connection, weft_slice *bytes)
{
    if (WEFT_UNLIKELY(connection->blocked || connection->write_failure))
        return false;
    weft_status status =
        connection->transport->ops->write(connection->transport, bytes, &connection->write_failure);
    connection->blocked = status == WEFT_AGAIN;
    return status == WEFT_OK;
}

static bool write_out(weft_connection *connection)
{
    weft_slice bytes = weft_buffer_slice(&connection->out);
    bool whole = write_bytes(connection, &bytes);
    weft_buffer_consume(&connection->out, weft_buffer_length(&connection->out) - bytes.length);
    return whole;
}

/* Writes a piece of a body from where it lies. Gives the count. */
static size_t write_unframed(weft_connection *connection)
{
    weft_codec *codec = connection->codec;
    weft_exchange *exchange =
        WEFT_LIKELY(codec->ops->unframed) ? codec->ops->unframed(codec) : NULL;
    if (WEFT_UNLIKELY(!exchange || exchange->upload.piece.length == 0 ||
                      weft_buffer_length(&connection->out) > 0))
        return 0;
    size_t offered = WEFT_MIN(exchange->upload.piece.length, WRITE_TURN);
    weft_slice bytes = {exchange->upload.piece.data, offered};
    write_bytes(connection, &bytes);
    if (WEFT_LIKELY(bytes.length < offered))
        weft_exchange_on_piece_sent(exchange, offered - bytes.length);
    return offered - bytes.length;
}

WEFT_HOT static void flush(weft_task *task)
{
    weft_connection *connection = WEFT_OWNER(task, weft_connection, flush);
    if (WEFT_UNLIKELY(!connection->transport || connection->blocked || connection->write_failure))
        return;
    size_t length = write_unframed(connection);
    weft_error *error =
        connection->codec->ops->send(connection->codec, &connection->out,
                                     WEFT_UNLIKELY(connection->blocked) ? 0 : WRITE_TURN - length);
    bool written = WEFT_LIKELY(!connection->blocked && !connection->write_failure);
    /* A write of nothing tells whether the transport has sent all that it took earlier. */
    if (WEFT_UNLIKELY(weft_buffer_length(&connection->out) > 0 ||
                      (length == 0 && connection->codec->backlogged))) {
        length += weft_buffer_length(&connection->out);
        written = write_out(connection);
    }
    if (WEFT_LIKELY(written))
        weft_codec_on_flushed(connection->codec);
    if (WEFT_UNLIKELY(error)) {
        fail(connection, error);
    } else if (WEFT_UNLIKELY(connection->write_failure)) {
        /* The server may have answered before it stopped listening. */
        weft_connection_retire(connection);
        weft_connection_probe(connection);
    } else if (WEFT_UNLIKELY(length >= WRITE_TURN) && written) {
        weft_loop_later(connection->loop, task);
    }
}

static void set_timer(weft_connection *connection)
{
    int64_t deadline = connection->transport
                           ? WEFT_MIN(connection->next_ping, connection->give_up_at)
                           : WEFT_NEVER;
    if (!weft_timer_running(&connection->timer) || connection->timer.node.key != deadline)
        weft_timer_set(connection->loop, &connection->timer, deadline);
}

static void expect_pong(void *owner)
{
    weft_connection *connection = owner;
    weft_codec *codec = connection->codec;
    if (!codec->ops->ping || connection->give_up_at != WEFT_NEVER)
        return;
    if (!codec->awaiting_pong)
        codec->ops->ping(codec);
    connection->give_up_at = weft_loop_now(connection->loop) + PONG_TIME;
    on_change(connection);
}

void weft_connection_verify(weft_connection *connection)
{
    connection->verifying = true;
    expect_pong(connection);
}

static void on_timer(weft_timer *timer)
{
    weft_connection *connection = WEFT_OWNER(timer, weft_connection, timer);
    weft_codec *codec = connection->codec;
    int64_t now = weft_loop_now(connection->loop);
    on_change(connection);
    if (now >= connection->give_up_at) {
        connection->give_up_at = WEFT_NEVER;
        codec->retired = true;
        codec->draining = connection->verifying = false;
    }
    if (now < connection->next_ping || !connection->transport)
        return;
    if (connection->interval_pinged) {
        fail(connection, weft_error_format(WEFT_ERR_CONNECTION_LOST,
                                           "the server did not answer a ping within %u ms",
                                           connection->ping_interval));
        return;
    }
    if (!codec->awaiting_pong)
        codec->ops->ping(codec);
    connection->interval_pinged = true;
    connection->next_ping = weft_loop_deadline(connection->loop, connection->ping_interval);
}

static void say_goodbye(weft_connection *connection)
{
    weft_codec *codec = connection->codec;
    if (!connection->blocked && !connection->write_failure && codec->ops->say_goodbye) {
        codec->ops->say_goodbye(codec, &connection->out);
        write_out(connection);
    }
    close_transport(connection);
}

static void settle(weft_task *task)
{
    weft_connection *connection = WEFT_OWNER(task, weft_connection, settle);
    weft_codec *codec = connection->codec;
    if (!codec->awaiting_pong)
        connection->verifying = connection->interval_pinged = false;
    if (!codec->awaiting_pong && !codec->draining)
        connection->give_up_at = WEFT_NEVER;
    else if (codec->draining && connection->give_up_at == WEFT_NEVER)
        connection->give_up_at = weft_loop_now(connection->loop) + DRAIN_TIME;
    if (connection->stalled && !codec->paused)
        weft_loop_later(connection->loop, &connection->read);
    if (codec->exchange_count == 0) {
        if (codec->retired && connection->transport)
            say_goodbye(connection);
        if (connection->out.capacity > IDLE_BUFFER && weft_buffer_length(&connection->out) == 0)
            weft_buffer_free(&connection->out);
    }
    set_timer(connection);
    connection->on_change(connection);
}

static void read_task(weft_task *task)
{
    weft_connection *connection = WEFT_OWNER(task, weft_connection, read);
    read_some(connection);
    /* Ahead of the responses' tasks, so that a redirect finds its connection free again. */
    if (WEFT_UNLIKELY(weft_link_listed(&connection->settle.link))) {
        weft_task_cancel(&connection->settle);
        settle(&connection->settle);
    }
}

WEFT_HOT static void on_ready(void *owner)
{
    weft_connection *connection = owner;
    if (WEFT_UNLIKELY(connection->blocked)) {
        connection->blocked = false;
        on_output(connection, true);
    }
    weft_task_cancel(&connection->read);
    read_task(&connection->read);
}

weft_connection *weft_connection_new(weft_loop *loop, weft_transport *transport, weft_route *route,
                                     char *read_buffer, uint32_t assumed_streams,
                                     uint32_t ping_interval)
{
    static const weft_codec_listener listener = {on_output, on_change, expect_pong};
    bool multiplexed = route->protocol == WEFT_HTTP_2;
    weft_connection *connection = malloc(sizeof *connection);
    weft_codec *codec = !connection   ? NULL
                        : multiplexed ? weft_http2_new(assumed_streams)
                                      : weft_http1_new();
    if (!codec) {
        transport->ops->close(transport);
        weft_route_release(route);
        free(connection);
        return NULL;
    }
    *connection = (weft_connection){
        .loop = loop,
        .route = route,
        .codec = codec,
        .transport = transport,
        .read_buffer = read_buffer,
        .ping_interval = ping_interval,
        .opened_at = weft_loop_now(loop),
        .heard_at = weft_loop_now(loop),
        .next_ping = multiplexed ? weft_loop_deadline(loop, ping_interval) : WEFT_NEVER,
        .give_up_at = WEFT_NEVER,
        .flush.run = flush,
        .read.run = read_task,
        .settle.run = settle,
        .timer.fire = on_timer,
    };
    weft_list_init(&connection->shares);
    codec->listener = &listener;
    codec->owner = transport->owner = connection;
    transport->on_ready = on_ready;
    /* The preface leaves with the first requests. What came with the handshake gives no new edge.
     */
    on_output(connection, false);
    weft_loop_later(loop, &connection->read);
    return connection;
}

void weft_connection_free(weft_connection *connection)
{
    if (connection->transport)
        say_goodbye(connection);
    connection->codec->ops->destroy(connection->codec);
    weft_task_cancel(&connection->flush);
    weft_task_cancel(&connection->read);
    weft_task_cancel(&connection->settle);
    weft_timer_stop(connection->loop, &connection->timer);
    weft_buffer_free(&connection->out);
    weft_error_release(connection->write_failure);
    weft_route_release(connection->route);
    free(connection);
}

void weft_connection_retire(weft_connection *connection)
{
    connection->codec->retired = true;
    on_change(connection);
}

weft_error *weft_connection_exchange(weft_connection *connection, weft_scope *scope,
                                     weft_request *request, weft_exchange_fn *on_result,
                                     void *context)
{
    weft_codec *codec = connection->codec;
    weft_error *error = NULL;
    if (codec->retired)
        error = weft_error_with_recoverable(
            weft_error_format(WEFT_ERR_CONNECTION_LOST,
                              "the connection closed before the request was sent"),
            true);
    else if (request->flags & WEFT_REQUEST_DUPLEX && !weft_connection_is_multiplexed(connection))
        error = weft_error_format(WEFT_ERR_PROTOCOL,
                                  "a duplex request needs HTTP/2, and the connection is HTTP/1.1");
    else if (!weft_exchange_start(codec, connection->route,
                                  connection->rested || codec->completed > 0, scope, request,
                                  on_result, context))
        error = weft_error_nomem();
    if (!error)
        connection->reserved--;
    return error;
}
