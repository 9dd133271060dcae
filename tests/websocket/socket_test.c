#include "websocket/peer.h"

#include "websocket/websocket.h"

#define DEFLATE "Sec-WebSocket-Extensions: permessage-deflate"

/* True once the socket has read all that it can and will, without the user. */
static bool at_rest(weft_websocket *socket, bool full)
{
    weft_loop_lock(socket->channel.loop);
    const weft_inbox *inbox = &socket->inbox;
    bool rests = !inbox->busy && (full ? weft_buffer_length(&inbox->backlog) >= WEFT_MIB
                                       : socket->channel.listening && !socket->awaiting_pong);
    weft_loop_unlock(socket->channel.loop);
    return rests;
}

static void ping_every_hour(fixture *f)
{
    weft_client_builder *builder = fixture_derive(f);
    weft_client_builder_set_ping_interval(builder, 3600000);
    fixture_adopt(f, builder);
}

static void assert_echo(weft_websocket *socket, weft_message_kind kind, weft_slice message)
{
    weft_message_kind echo_kind;
    weft_slice echo;
    assert_ok(weft_websocket_send(socket, kind, message));
    assert_ok(weft_websocket_receive(socket, &echo_kind, &echo));
    assert_int_equal(echo_kind, kind);
    assert_true(weft_slice_equal(echo, message));
}

static void messages_of_every_size_come_back(void **state)
{
    fixture *f = *state;
    static const size_t sizes[] = {0, 1, 125, 126, 65536, 3 * WEFT_MIB, 5, 5};
    test_peer *peer = peer_add(f->server, (peer_script){.echoes = true});
    weft_websocket *socket = socket_open(f);
    for (size_t i = 0; i < WEFT_COUNT(sizes); i++)
        assert_echo(socket, i % 2 ? WEFT_MESSAGE_TEXT : WEFT_MESSAGE_BINARY,
                    scratch_pattern(sizes[i]));
    assert_ok(weft_websocket_close(socket, 4000, WEFT_TEXT("done")));
    assert_frame(peer, WEFT_COUNT(sizes), 0x88,
                 "\x0f\xa0"
                 "done");
    assert_false(peer->frames[0].key == peer->frames[1].key &&
                 peer->frames[1].key == peer->frames[2].key);
    weft_slice reason;
    assert_int_equal(weft_websocket_close_code(socket, &reason), 4000);
    assert_text(reason, "done");
    assert_status(receive_end(socket), WEFT_END);
    assert_status(weft_websocket_send(socket, WEFT_MESSAGE_TEXT, reason), WEFT_ERR_STATE);
    assert_null(weft_websocket_error(socket));
    await_that(peer->gone);
    weft_websocket_release(socket);
}

static void a_burst_leaves_though_the_user_never_waits(void **state)
{
    fixture *f = *state;
    test_peer *peer = peer_add(f->server, (peer_script){0});
    weft_websocket *socket = socket_open(f);
    for (size_t i = 0; i < 600; i++)
        assert_ok(weft_websocket_send(socket, WEFT_MESSAGE_TEXT, (weft_slice){"message", i % 8}));
    for (size_t i = 0; i < 600; i++)
        assert_true(weft_slice_equal(peer_await(peer, i).payload, (weft_slice){"message", i % 8}));
    weft_websocket_release(socket);
}

static void compresses_from_1024_bytes_on_the_agreed_terms(void **state)
{
    fixture *f = *state;
    for (int forgets = 0; forgets < 2; forgets++) {
        const char *terms = forgets ? DEFLATE "; client_no_context_takeover\r\n" : DEFLATE "\r\n";
        test_peer *peer = peer_add(f->server, (peer_script){.headers = terms, .echoes = true});
        weft_websocket *socket = socket_open(f);
        static const size_t sizes[] = {1023, 1024, 1024, WEFT_MIB};
        for (size_t i = 0; i < WEFT_COUNT(sizes); i++) {
            assert_echo(socket, WEFT_MESSAGE_TEXT, scratch_pattern(sizes[i]));
            assert_int_equal(peer_await(peer, i).first_byte, i == 0 ? 0x81 : 0xc1);
        }
        assert_int_equal(weft_slice_equal(peer->frames[1].payload, peer->frames[2].payload),
                         forgets);
        weft_websocket_release(socket);
    }
}

static void bad_arguments_leave_the_socket_usable(void **state)
{
    fixture *f = *state;
    peer_add(f->server, (peer_script){.echoes = true});
    weft_websocket *socket = socket_open(f);
    weft_slice broken = WEFT_TEXT("\xc3");
    assert_status(weft_websocket_send(socket, WEFT_MESSAGE_TEXT, broken), WEFT_ERR_INVALID);
    assert_status(weft_websocket_send(socket, 9, WEFT_ABSENT), WEFT_ERR_INVALID);
    assert_status(weft_websocket_close(socket, 1005, WEFT_ABSENT), WEFT_ERR_INVALID);
    assert_status(weft_websocket_close(socket, 1000, broken), WEFT_ERR_INVALID);
    assert_status(weft_websocket_close(socket, 1000, scratch_pattern(124)), WEFT_ERR_INVALID);
    assert_echo(socket, WEFT_MESSAGE_BINARY, broken);
    assert_ok(weft_websocket_close(socket, 1000, scratch_pattern(123)));
    weft_websocket_release(socket);
}

static void works_through_a_queue(void **state)
{
    fixture *f = *state;
    peer_add(f->server, (peer_script){.echoes = true, .read_gate = 1});
    weft_websocket *socket = socket_new(f, NULL);
    weft_message_kind kind;
    weft_slice message;
    weft_status status;
    assert_ok(weft_websocket_try_send(socket, WEFT_MESSAGE_TEXT, WEFT_TEXT("hi"), f->queue, 1));
    assert_status(weft_websocket_try_receive(socket, f->queue, 2, &kind, &message), WEFT_AGAIN);
    server_open_gate(f->server, 1);
    do {
        expect_event(f->queue, WEFT_EVENT_READABLE, 2);
        status = weft_websocket_try_receive(socket, f->queue, 2, &kind, &message);
    } while (status == WEFT_AGAIN);
    assert_text(message, "hi");
    while ((status = weft_websocket_try_close(socket, 1000, WEFT_ABSENT, f->queue, 3)) ==
           WEFT_AGAIN)
        expect_event(f->queue, WEFT_EVENT_WRITABLE, 3);
    assert_ok(status);
    weft_websocket_release(socket);
}

static void a_full_queue_pushes_back_and_pongs_go_first(void **state)
{
    fixture *f = *state;
    test_peer *peer = peer_add(f->server, (peer_script){.read_gate = 1});
    weft_websocket *socket = socket_open(f);
    weft_slice message = scratch_pattern(WEFT_MIB);
    size_t sent = 0;
    while (weft_websocket_try_send(socket, WEFT_MESSAGE_BINARY, message, f->queue, 1) == WEFT_OK)
        assert_in_range(++sent, 1, 64);
    assert_in_range(sent, 15, 64);
    server_send(f->server, 0, WEFT_TEXT("\x89\x01!\x81\x04seen"));
    assert_string_equal(receive_text(socket), "seen");

    server_open_gate(f->server, 1);
    expect_event(f->queue, WEFT_EVENT_WRITABLE, 1);
    assert_ok(weft_websocket_send(socket, WEFT_MESSAGE_BINARY, scratch_pattern(17 * WEFT_MIB)));
    assert_ok(weft_websocket_close(socket, 1000, WEFT_ABSENT));
    assert_frame(peer, sent + 2, 0x88, "\x03\xe8");
    size_t pong = 0;
    while (weft_slice_equal(peer->frames[pong].payload, message))
        pong++;
    assert_frame(peer, pong, 0x8a, "!");
    assert_true(pong < sent);
    weft_websocket_release(socket);
}

static void pings_and_the_close_are_answered_while_the_user_is_away(void **state)
{
    fixture *f = *state;
    test_peer *peer =
        peer_add(f->server, (peer_script){.greeting = WEFT_TEXT("\x81\x03one\x01\x01t\x89\x01!"),
                                          .ignores_close = true});
    weft_websocket *socket = socket_open(f);
    const char *lent = receive_text(socket);
    assert_frame(peer, 0, 0x8a, "!");
    server_send(f->server, 0, WEFT_TEXT("\x80\x02wo\x89\x01?\x88\x00\x81\x04late"));
    assert_frame(peer, 1, 0x8a, "?");
    assert_frame(peer, 2, 0x88, "");
    await_that(peer->gone);
    assert_string_equal(lent, "one");
    assert_string_equal(receive_text(socket), "two");
    assert_status(receive_end(socket), WEFT_END);
    assert_int_equal(weft_websocket_close_code(socket, NULL), WEFT_CLOSE_NO_CODE);
    assert_ok(weft_websocket_close(socket, 1000, WEFT_ABSENT));
    weft_websocket_release(socket);
}

static weft_slice many_messages(size_t count, weft_slice message)
{
    weft_buffer frames = {0};
    for (size_t i = 0; i < count; i++)
        peer_encode(&frames, 0x81, message);
    return scratch_keep(&frames);
}

static void a_cancel_comes_before_messages_that_have_arrived(void **state)
{
    fixture *f = *state;
    test_peer *peer =
        peer_add(f->server, (peer_script){.greeting = many_messages(9, WEFT_TEXT("more"))});
    weft_websocket *socket = socket_open(f);
    assert_string_equal(receive_text(socket), "more");
    assert_string_equal(receive_text(socket), "more");
    weft_websocket_cancel(socket);
    assert_null(socket->channel.stream);
    assert_status(receive_end(socket), WEFT_ERR_CANCELED);
    await_that(peer->gone);
    weft_websocket_release(socket);
}

static void *patrol_until_closed(void *argument)
{
    weft_websocket *socket = argument;
    while (!socket->ended)
        weft_loop_advance_clock(socket->channel.loop, 60 * WEFT_MILLISECOND);
    return NULL;
}

static void messages_keep_their_order_while_the_reading_ahead_cuts_in(void **state)
{
    fixture *f = *state;
    enum {
        COUNT = 20000
    };
    weft_buffer frames = {0};
    for (int i = 0; i < COUNT; i++)
        peer_encode(&frames, 0x81, weft_str(scratch_printf("%d", i)));
    peer_add(f->server, (peer_script){.echoes = true});
    weft_websocket *socket = socket_open(f);
    pthread_t patrol = thread_start(patrol_until_closed, socket);
    weft_slice rest = scratch_keep(&frames);
    for (int i = 0; i < COUNT; i++) {
        /* In instalments that end inside frames, and always stay ahead of the receiver. */
        if (i % 100 == 0 && rest.length > 0)
            server_send(f->server, 0, weft_slice_take(&rest, 701));
        assert_string_equal(receive_text(socket), scratch_printf("%d", i));
    }
    weft_websocket_cancel(socket);
    thread_join(patrol);
    weft_websocket_release(socket);
}

typedef struct next_receiver {
    weft_job job;
    fixture *f;
    weft_websocket *socket;
    weft_status status;
} next_receiver;

static void receive_next(weft_job *job)
{
    next_receiver *next = WEFT_OWNER(job, next_receiver, job);
    next->status = weft_websocket_try_receive(next->socket, next->f->queue, 2,
                                              &(weft_message_kind){0}, &(weft_slice){0});
}

/* Another thread may get the event as soon as the lock is free, which is when deferred jobs run. */
static void a_receive_is_over_before_its_event_can_come(void **state)
{
    fixture *f = *state;
    peer_add(f->server, (peer_script){0});
    next_receiver next = {{.run = receive_next}, f, socket_open(f)};
    weft_jobs_push(&weft_thread_self()->deferred, &next.job);
    assert_status(weft_websocket_try_receive(next.socket, f->queue, 1, &(weft_message_kind){0},
                                             &(weft_slice){0}),
                  WEFT_AGAIN);
    assert_status(next.status, WEFT_AGAIN);
    weft_websocket_release(next.socket);
}

static void reading_ahead_is_bounded_and_excuses_a_late_pong(void **state)
{
    fixture *f = *state;
    ping_every_hour(f);
    weft_slice message = scratch_pattern(10000);
    peer_add(f->server, (peer_script){.greeting = many_messages(500, message)});
    weft_websocket *socket = socket_open(f);
    await_that(at_rest(socket, true));
    for (int i = 0; i < 4; i++)
        advance_clock(f->client, 3600000);
    assert_in_range(weft_buffer_length(&socket->inbox.backlog), WEFT_MIB, WEFT_MIB + 11000);

    assert_ok(weft_websocket_close(socket, 1000, WEFT_ABSENT));
    for (int i = 0; i < 500; i++)
        assert_true(weft_slice_equal(weft_str(receive_text(socket)), message));
    assert_status(receive_end(socket), WEFT_END);
    weft_websocket_release(socket);
}

static void a_close_gets_past_answers_that_nobody_receives(void **state)
{
    fixture *f = *state;
    peer_add(f->server, (peer_script){.echoes = true});
    weft_websocket *socket = socket_open(f);
    weft_slice message = scratch_pattern(WEFT_MIB);
    for (int i = 0; i < 15; i++)
        assert_ok(weft_websocket_send(socket, WEFT_MESSAGE_BINARY, message));
    assert_ok(weft_websocket_close(socket, 1000, WEFT_ABSENT));
    weft_websocket_release(socket);
}

static void answered_pings_keep_the_socket(void **state)
{
    fixture *f = *state;
    ping_every_hour(f);
    test_peer *peer = peer_add(f->server, (peer_script){0});
    weft_websocket *socket = socket_open(f);
    for (size_t i = 0; i < 3; i++) {
        await_that(at_rest(socket, false));
        advance_clock(f->client, 3600000);
        assert_frame(peer, i, 0x89, "");
    }
    assert_ok(weft_websocket_close(socket, 1000, WEFT_ABSENT));
    weft_websocket_release(socket);
}

static void a_missing_pong_fails_the_socket(void **state)
{
    fixture *f = *state;
    ping_every_hour(f);
    test_peer *peer = peer_add(f->server, (peer_script){.ignores_pings = true});
    weft_websocket *socket = socket_open(f);
    await_that(at_rest(socket, false));
    advance_clock(f->client, 3600000);
    assert_frame(peer, 0, 0x89, "");
    assert_null(weft_websocket_error(socket));
    advance_clock(f->client, 3600000);
    await_that(peer->gone);
    assert_status(receive_end(socket), WEFT_ERR_TIMEOUT);
    weft_websocket_release(socket);
}

static bool close_has_left(weft_websocket *socket)
{
    weft_loop_lock(socket->channel.loop);
    bool left = socket->outbox->stopped;
    weft_loop_unlock(socket->channel.loop);
    return left;
}

static void an_unanswered_close_times_out(void **state)
{
    fixture *f = *state;
    test_peer *peer = peer_add(f->server, (peer_script){.ignores_close = true});
    weft_websocket *socket = socket_open(f);
    assert_status(weft_websocket_try_close(socket, 1001, WEFT_ABSENT, f->queue, 1), WEFT_AGAIN);
    assert_frame(peer, 0, 0x88, "\x03\xe9");
    await_that(close_has_left(socket));
    advance_clock(f->client, 30000);
    assert_null(weft_websocket_error(socket));
    advance_clock(f->client, 30000);
    await_that(peer->gone);
    assert_status(weft_websocket_close(socket, 1001, WEFT_ABSENT), WEFT_ERR_TIMEOUT);
    assert_int_equal(peer->count, 1);
    weft_websocket_release(socket);
}

static void messages_come_before_the_loss_of_the_connection(void **state)
{
    fixture *f = *state;
    peer_add(f->server,
             (peer_script){.greeting = WEFT_TEXT("\x81\x04last\x81\x05par"), .hangs_up = true});
    weft_websocket *socket = socket_open(f);
    await_that(weft_websocket_error(socket));
    assert_string_equal(receive_text(socket), "last");
    assert_status(receive_end(socket), WEFT_ERR_CONNECTION_LOST);
    assert_int_equal(weft_websocket_close_code(socket, NULL), 0);
    weft_websocket_release(socket);
}

static void a_server_may_hang_up_right_after_its_close(void **state)
{
    fixture *f = *state;
    peer_add(f->server, (peer_script){.greeting = WEFT_TEXT("\x88\x02\x03\xe9"), .hangs_up = true});
    weft_websocket *socket = socket_new(f, NULL);
    assert_status(receive_end(socket), WEFT_END);
    assert_int_equal(weft_websocket_close_code(socket, NULL), WEFT_CLOSE_GOING_AWAY);
    weft_websocket_release(socket);
}

enum {
    MANY = 4000
};

static void *send_many_and_close(void *socket)
{
    for (int i = 0; i < MANY; i++) {
        weft_slice text = weft_str(scratch_printf("%0*d", i % 700, i));
        REQUIRE(weft_websocket_send(socket, WEFT_MESSAGE_TEXT, text) == WEFT_OK);
    }
    REQUIRE(weft_websocket_close(socket, 1000, WEFT_ABSENT) == WEFT_OK);
    return NULL;
}

static void one_thread_sends_while_another_receives(void **state)
{
    fixture *f = *state;
    peer_add(f->server, (peer_script){.echoes = true});
    weft_websocket *socket = socket_new(f, NULL);
    pthread_t sender = thread_start(send_many_and_close, socket);
    for (int i = 0; i < MANY; i++)
        assert_string_equal(receive_text(socket), scratch_printf("%0*d", i % 700, i));
    assert_status(receive_end(socket), WEFT_END);
    thread_join(sender);
    weft_websocket_release(socket);
}

static void *receive_until_canceled(void *socket)
{
    weft_message_kind kind;
    weft_slice message;
    weft_status status;
    while ((status = weft_websocket_receive(socket, &kind, &message)) == WEFT_ERR_STATE)
        continue;
    return status == WEFT_ERR_CANCELED ? socket : NULL;
}

static void cancel_wakes_the_only_receiver(void **state)
{
    fixture *f = *state;
    test_peer *peer = peer_add(f->server, (peer_script){0});
    weft_websocket *socket = socket_open(f);
    pthread_t receiver = thread_start(receive_until_canceled, socket);
    weft_message_kind kind;
    weft_slice message;
    await_that(weft_websocket_try_receive(socket, f->queue, 1, &kind, &message) == WEFT_ERR_STATE);
    weft_websocket_cancel(socket);
    assert_non_null(thread_join(receiver));
    assert_status(weft_websocket_send(socket, WEFT_MESSAGE_TEXT, message), WEFT_ERR_CANCELED);
    await_that(peer->gone);
    weft_websocket_release(socket);
}

static const struct violation_case {
    const char *name;
    weft_slice frames;
    weft_status error;
    int code;
} violations[] = {
    {"a masked frame", WEFT_SLICE_OF("\x81\x80"), WEFT_ERR_PROTOCOL, 1002},
    {"a bad close code", WEFT_SLICE_OF("\x88\x02\x03\xed"), WEFT_ERR_PROTOCOL, 1002},
    {"invalid text", WEFT_SLICE_OF("\x81\x01\xff\x81\x00"), WEFT_ERR_PROTOCOL, 1007},
    {"corrupt compression", WEFT_SLICE_OF("\xc2\x01\x07"), WEFT_ERR_DECODING, 1007},
    {"too large", WEFT_SLICE_OF("\x82\x15"), WEFT_ERR_LIMIT, 1009},
    {"too large once inflated", WEFT_SLICE_OF("\xc2\x06\xaa\xa8\x20\x1e\x00\x00"), WEFT_ERR_LIMIT,
     1009},
};

static void check_violation(void **state)
{
    fixture *f = *state;
    const struct violation_case *row = f->row;
    weft_buffer greeting = {0};
    peer_encode(&greeting, 0x81, WEFT_TEXT("fine"));
    weft_buffer_append(&greeting, row->frames);
    test_peer *peer = peer_add(
        f->server, (peer_script){.headers = DEFLATE "\r\n", .greeting = scratch_keep(&greeting)});
    weft_websocket *socket = socket_new(f, NULL);
    assert_ok(weft_websocket_set_max_message_bytes(socket, 20));
    assert_string_equal(receive_text(socket), "fine");
    assert_status(receive_end(socket), row->error);
    assert_status(receive_end(socket), row->error);
    weft_websocket_release(socket);
    peer_frame close = peer_await(peer, 0);
    assert_int_equal(close.first_byte, 0x88);
    assert_int_equal((uint8_t)close.payload.data[0] << 8 | (uint8_t)close.payload.data[1],
                     row->code);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_HTTP1(messages_of_every_size_come_back),
        OVER_HTTP1_TLS(messages_of_every_size_come_back),
        OVER_HTTP1(a_burst_leaves_though_the_user_never_waits),
        OVER_HTTP1(compresses_from_1024_bytes_on_the_agreed_terms),
        OVER_HTTP1(bad_arguments_leave_the_socket_usable),
        OVER_HTTP1(works_through_a_queue),
        OVER_HTTP1(a_full_queue_pushes_back_and_pongs_go_first),
        OVER_HTTP1(pings_and_the_close_are_answered_while_the_user_is_away),
        OVER_HTTP1(a_cancel_comes_before_messages_that_have_arrived),
        OVER_HTTP1(messages_keep_their_order_while_the_reading_ahead_cuts_in),
        OVER_HTTP1_TLS(messages_keep_their_order_while_the_reading_ahead_cuts_in),
        OVER_HTTP1(a_receive_is_over_before_its_event_can_come),
        OVER_HTTP1(reading_ahead_is_bounded_and_excuses_a_late_pong),
        OVER_HTTP1(a_close_gets_past_answers_that_nobody_receives),
        OVER_HTTP1(answered_pings_keep_the_socket),
        OVER_HTTP1(a_missing_pong_fails_the_socket),
        OVER_HTTP1(an_unanswered_close_times_out),
        OVER_HTTP1(messages_come_before_the_loss_of_the_connection),
        OVER_HTTP1(a_server_may_hang_up_right_after_its_close),
        OVER_HTTP1(one_thread_sends_while_another_receives),
        OVER_HTTP1(cancel_wakes_the_only_receiver),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) +
           RUN_ROWS(violations, check_violation, .http2 = false);
}
