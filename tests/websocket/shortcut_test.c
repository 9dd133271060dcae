/*
 * The two shortcuts of a lone exchange of short messages: a receiver that sleeps in a read with no
 * timeout, and a message that is lent to the connection without being queued.
 */
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>

#include "http/exchange.h"
#include "websocket/peer.h"
#include "websocket/websocket.h"

typedef struct sleeper {
    weft_websocket *socket;
    weft_loop *loop;
    pthread_t thread;
    _Atomic unsigned attempts;
    weft_status status; /* Of the receive that it slept in. */
    const char *message;
} sleeper;

static weft_watch *only_watch(const weft_loop *loop)
{
    size_t fd = 0;
    while (!loop->watches[fd])
        fd++;
    return loop->watches[fd];
}

static void *warm_up_and_sleep(void *argument)
{
    sleeper *self = argument;
    weft_message_kind kind;
    weft_slice message;
    do {
        for (int i = 0; i < 12; i++)
            REQUIRE(weft_websocket_send(self->socket, WEFT_MESSAGE_TEXT, WEFT_ABSENT) == WEFT_OK &&
                    weft_websocket_receive(self->socket, &kind, &message) == WEFT_OK);
        /* As if the last wait had been short, which on a busy machine it may not be. */
        weft_loop_lock(self->loop);
        self->loop->brisk = only_watch(self->loop);
        self->loop->contended = false;
        weft_loop_unlock(self->loop);
        self->attempts++;
        self->status = weft_websocket_receive(self->socket, &kind, &message);
    } while (weft_slice_equal(message, WEFT_TEXT("more")));
    self->message = message.data;
    return NULL;
}

static bool is_blocked(sleeper *self, unsigned attempt)
{
    weft_loop_lock(self->loop);
    bool blocked = self->attempts > attempt && self->socket->channel.pipe->readable.waiter;
    weft_loop_unlock(self->loop);
    return blocked;
}

static bool is_reading(sleeper *self)
{
    weft_loop_lock(self->loop);
    bool reading = self->loop->reading;
    weft_loop_unlock(self->loop);
    return reading;
}

static sleeper *start_sleeper(fixture *f)
{
    sleeper *self = scratch_alloc(sizeof *self);
    peer_add(f->server, (peer_script){.echoes = true, .ignores_pings = true});
    self->socket = socket_open(f);
    self->loop = self->socket->channel.loop;
    self->thread = thread_start(warm_up_and_sleep, self);
    return self;
}

/* A receiver that finds the keeper driving sleeps beside it, and has to try again. */
static sleeper *put_to_sleep(fixture *f)
{
    sleeper *self = start_sleeper(f);
    for (unsigned attempt = 0;; attempt++) {
        assert_in_range(attempt, 0, 300);
        await_that(is_blocked(self, attempt));
        if (is_reading(self))
            return self;
        server_send(f->server, 0, WEFT_TEXT("\x81\x04more"));
    }
}

static void assert_wakes_with(sleeper *self, weft_status status, const char *message)
{
    thread_join(self->thread);
    assert_status(self->status, status);
    if (message)
        assert_string_equal(self->message, message);
    weft_websocket_release(self->socket);
}

static void a_cancel_ends_the_sleep(void **state)
{
    sleeper *self = put_to_sleep(*state);
    weft_websocket_cancel(self->socket);
    assert_wakes_with(self, WEFT_ERR_CANCELED, NULL);
}

static void cancelling_every_call_ends_the_sleep(void **state)
{
    fixture *f = *state;
    sleeper *self = put_to_sleep(f);
    weft_dispatcher_cancel_all(weft_client_dispatcher(f->client));
    assert_wakes_with(self, WEFT_ERR_CANCELED, NULL);
}

static void a_close_ends_the_sleep(void **state)
{
    sleeper *self = put_to_sleep(*state);
    assert_ok(weft_websocket_close(self->socket, 1000, WEFT_ABSENT));
    assert_wakes_with(self, WEFT_END, NULL);
}

static void a_lost_connection_ends_the_sleep(void **state)
{
    fixture *f = *state;
    sleeper *self = put_to_sleep(f);
    server_drop_connections(f->server, FAULT_TCP_RESET);
    assert_wakes_with(self, WEFT_ERR_CONNECTION_LOST, NULL);
}

/* No thread of the test's drives, so this is the keeper's doing. */
static void a_timer_ends_the_sleep(void **state)
{
    sleeper *self = put_to_sleep(*state);
    weft_loop_lock(self->loop);
    weft_timer_set(self->loop, &self->socket->close_timer, weft_loop_deadline(self->loop, 1));
    weft_loop_unlock(self->loop);
    assert_wakes_with(self, WEFT_ERR_TIMEOUT, NULL);
}

static bool has_hung_up(int fd)
{
    struct pollfd events = {.fd = fd};
    return poll(&events, 1, 0) == 1 && events.revents & POLLHUP;
}

static void a_failed_write_loses_nothing_that_the_sleeper_has_read(void **state)
{
    fixture *f = *state;
    sleeper *self = put_to_sleep(f);
    weft_loop_lock(self->loop);
    server_send(f->server, 0, WEFT_TEXT("\x81\x04last"));
    server_drop_connections(f->server, FAULT_TCP_RESET);
    await_that(has_hung_up(only_watch(self->loop)->fd));
    assert_ok(weft_websocket_send(self->socket, WEFT_MESSAGE_TEXT, WEFT_TEXT("too late")));
    weft_loop_unlock(self->loop);
    weft_websocket *socket = weft_websocket_retain(self->socket);
    assert_wakes_with(self, WEFT_OK, "last");
    assert_status(receive_end(socket), WEFT_ERR_CONNECTION_LOST);
    weft_websocket_release(socket);
}

/* Only a thread that reads the socket itself can tell that no pong is there. */
static void a_pinging_receiver_stays_the_driver(void **state)
{
    fixture *f = *state;
    fixture_set(f, set_ping_interval, 3600000);
    sleeper *self = start_sleeper(f);
    await_that(is_blocked(self, 0));
    assert_false(is_reading(self));
    for (int ping = 0; ping < 3; ping++)
        advance_clock(f->client, 3600000);
    assert_wakes_with(self, WEFT_ERR_TIMEOUT, NULL);
}

static void another_call_goes_on_meanwhile(void **state)
{
    fixture *f = *state;
    sleeper *self = put_to_sleep(f);
    server_add(f->server, (test_reply){.body = "beside"});
    assert_answer(fixture_get(f, "/"), 200, "beside");
    server_send(f->server, 0, WEFT_TEXT("\x81\x04last"));
    assert_wakes_with(self, WEFT_OK, "last");
}

static void a_gathered_message_calls_the_keeper_at_once(void **state)
{
    sleeper *self = put_to_sleep(*state);
    weft_loop_lock(self->loop);
    weft_burst *burst = &self->socket->outbox->burst;
    burst->expected = true;
    burst->written_at = weft_loop_now(self->loop);
    assert_ok(weft_websocket_send(self->socket, WEFT_MESSAGE_TEXT, WEFT_TEXT("gathered")));
    assert_true(weft_link_listed(&burst->offer.link));
    bool keeper_drove = self->loop->driver;
    weft_loop_unlock(self->loop);

    weft_loop_lock(self->loop);
    assert_true(keeper_drove || self->loop->contended);
    weft_loop_unlock(self->loop);
    assert_wakes_with(self, WEFT_OK, "gathered");
}

static void do_nothing(int signal)
{
    (void)signal;
}

static void a_signal_loses_no_message(void **state)
{
    fixture *f = *state;
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = do_nothing}, NULL);
    sleeper *self = put_to_sleep(f);
    pthread_kill(self->thread, SIGUSR1);
    server_send(f->server, 0, WEFT_TEXT("\x81\x04last"));
    assert_wakes_with(self, WEFT_OK, "last");
}

static weft_slice numbered(size_t index)
{
    return weft_str(scratch_printf("%01000zu", index));
}

static bool connection_waits(weft_websocket *socket)
{
    weft_loop_lock(socket->channel.loop);
    weft_upload *upload = weft_upload_waiting_on(&socket->outbox->filled, &socket->outbox->source);
    bool waits = upload && !WEFT_OWNER(upload, weft_exchange, upload)->codec->backlogged;
    socket->outbox->burst.streak = 0; /* So that the next message is a lone one. */
    weft_loop_unlock(socket->channel.loop);
    return waits;
}

/* Sends lone messages until the system has not taken all of one. Gives their count. */
static size_t send_until_stuck(weft_websocket *socket)
{
    weft_loop *loop = socket->channel.loop;
    weft_loop_lock(loop);
    int fd = only_watch(loop)->fd;
    setsockopt(fd, SOL_SOCKET, SO_SNDBUF, &(int){4096}, sizeof(int));
    /* With no word of the room that the server's system may yet make, it stays stuck. */
    weft_poller_remove(&loop->poller, fd);
    weft_loop_unlock(loop);
    await_that(connection_waits(socket));
    size_t sent = 0;
    while (connection_waits(socket))
        assert_ok(weft_websocket_send(socket, WEFT_MESSAGE_TEXT, numbered(sent++)));
    assert_in_range(sent, 2, 4000);
    return sent;
}

static void unstick(weft_loop *loop)
{
    weft_loop_lock(loop);
    weft_watch *watch = only_watch(loop);
    weft_watch_stop(loop, watch);
    REQUIRE(weft_watch_start(loop, watch, watch->fd) == 0);
    weft_loop_unlock(loop);
}

static void frames_wait_behind_a_lent_message(void **state)
{
    fixture *f = *state;
    test_peer *peer = peer_add(f->server, (peer_script){.read_gate = 1});
    weft_websocket *socket = socket_open(f);
    size_t sent = send_until_stuck(socket);
    weft_loop_lock(socket->channel.loop);
    assert_ok(weft_outbox_push_control(socket->outbox, WEFT_OPCODE_PONG, WEFT_TEXT("!")));
    assert_ok(weft_websocket_send(socket, WEFT_MESSAGE_TEXT, WEFT_TEXT("last")));
    weft_loop_unlock(socket->channel.loop);

    unstick(socket->channel.loop);
    server_open_gate(f->server, 1);
    for (size_t i = 0; i < sent; i++)
        assert_true(weft_slice_equal(peer_await(peer, i).payload, numbered(i)));
    assert_frame(peer, sent, 0x8a, "!");
    assert_frame(peer, sent + 1, 0x81, "last");
    weft_websocket_release(socket);
}

static void a_lent_message_is_under_the_write_timeout(void **state)
{
    fixture *f = *state;
    peer_add(f->server, (peer_script){.read_gate = 1});
    weft_websocket *socket = socket_open(f);
    send_until_stuck(socket);
    advance_clock(f->client, 3600000);
    assert_status(receive_end(socket), WEFT_ERR_TIMEOUT);
    weft_websocket_release(socket);
}

#define WITH_AND_WITHOUT_TLS(test) OVER_HTTP1(test), OVER_HTTP1_TLS(test)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_AND_WITHOUT_TLS(a_cancel_ends_the_sleep),
        OVER_HTTP1(cancelling_every_call_ends_the_sleep),
        WITH_AND_WITHOUT_TLS(a_close_ends_the_sleep),
        WITH_AND_WITHOUT_TLS(a_lost_connection_ends_the_sleep),
        WITH_AND_WITHOUT_TLS(a_timer_ends_the_sleep),
        WITH_AND_WITHOUT_TLS(a_failed_write_loses_nothing_that_the_sleeper_has_read),
        OVER_HTTP1(a_pinging_receiver_stays_the_driver),
        WITH_AND_WITHOUT_TLS(another_call_goes_on_meanwhile),
        OVER_HTTP1(a_gathered_message_calls_the_keeper_at_once),
        OVER_HTTP1(a_signal_loses_no_message),
        WITH_AND_WITHOUT_TLS(frames_wait_behind_a_lent_message),
        WITH_AND_WITHOUT_TLS(a_lent_message_is_under_the_write_timeout),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
