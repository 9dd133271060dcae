/* The socket and TLS transports on a loop of their own, with the system calls counted. */
#include <openssl/err.h>

#include "net/socket.h"
#include "net/tls/tls.h"
#include "support/server.h"

static _Thread_local int sends, receives;

/* The C library's header gives these parameters reserved names. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
ssize_t send(int fd, const void *data, size_t length, int flags)
{
    sends++;
    return sendto(fd, data, length, flags, NULL, 0);
}

ssize_t recv(int fd, void *data, size_t length, int flags)
{
    receives++;
    return recvfrom(fd, data, length, flags, NULL, NULL);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

/* The loop's lock is held from connect_to() to the end of the test. */
typedef struct link_under_test {
    bool tls;
    test_server *server;
    weft_loop *loop;
    weft_waiter waiter;
    weft_tls_context *context;
    weft_buffer scratch;
    weft_transport *transport;
} link_under_test;

static void wake(void *owner)
{
    link_under_test *l = owner;
    weft_loop_wake(l->loop, &l->waiter);
}

static void await_ready(link_under_test *l)
{
    l->transport->on_ready = wake;
    l->transport->owner = l;
    l->waiter = (weft_waiter){0};
    weft_loop_wait(l->loop, &l->waiter, weft_loop_deadline(l->loop, PATIENCE_MS));
    assert_true(l->waiter.ready);
}

static void start_connecting(link_under_test *l, void (*serve)(test_wire *, void *), void *user)
{
    l->server = server_start(
        (server_options){.tls = l->tls, .no_resumption = true, .serve = serve, .user = user});
    l->context = weft_tls_context_new(NULL);
    assert_true(
        weft_tls_context_set(l->context, WEFT_TLS_CA_FILE, weft_str(test_authority()->file)));
    assert_ok(weft_loop_new(&l->loop, NULL));
    weft_loop_lock(l->loop);

    weft_endpoint endpoint;
    assert_true(weft_endpoint_parse(WEFT_TEXT("127.0.0.1"), &endpoint));
    weft_endpoint_set_port(&endpoint, server_port(l->server));
    assert_int_equal(weft_socket_connect(l->loop, &endpoint, WEFT_ABSENT, &l->transport), 0);
    await_ready(l);
    assert_int_equal(weft_socket_outcome(l->transport), 0);
}

static void start_tls(link_under_test *l)
{
    l->transport = weft_tls_connect(
        l->loop, l->transport,
        &(weft_tls_plan){l->context, WEFT_TEXT("localhost"), .scratch = &l->scratch});
}

static link_under_test *connect_to(void **state, void (*serve)(test_wire *, void *), void *user)
{
    link_under_test *l = *state;
    start_connecting(l, serve, user);
    if (l->tls) {
        start_tls(l);
        await_ready(l);
        assert_null(weft_tls_outcome(l->transport, &(weft_handshake){0}, &(weft_protocol){0}));
    }
    return l;
}

static int tear_down(void **state)
{
    link_under_test *l = *state;
    if (l->transport)
        l->transport->ops->close(l->transport);
    weft_loop_close(l->loop);
    weft_loop_unlock(l->loop);
    server_stop(l->server);
    weft_loop_release(l->loop);
    weft_tls_context_release(l->context);
    weft_buffer_free(&l->scratch);
    *l = (link_under_test){0};
    return 0;
}

static weft_status write_all(link_under_test *l, weft_slice bytes)
{
    weft_status status;
    while ((status = l->transport->ops->write(l->transport, &bytes, NULL)) == WEFT_AGAIN)
        await_ready(l);
    return status;
}

/* Reads `step` bytes at a time until `expected` has come, or the stream ends if it is empty. */
static weft_status read_expecting(link_under_test *l, weft_slice expected, size_t step)
{
    char *buffer = scratch_alloc(step);
    for (;;) {
        size_t count = 0;
        weft_status status = l->transport->ops->read(l->transport, buffer, step, &count, NULL);
        if (status == WEFT_AGAIN) {
            await_ready(l);
            continue;
        }
        assert_true(
            weft_slice_equal(weft_slice_take(&expected, count), (weft_slice){buffer, count}));
        /* Another connection may use the scratch buffer between two reads. */
        if (l->scratch.memory && step > 100)
            memset(l->scratch.memory, 0, l->scratch.capacity);
        if (status != WEFT_OK || expected.length == 0)
            return status;
    }
}

static void echo(test_wire *wire, void *user)
{
    size_t length = *(size_t *)user;
    if (!wire_await_gate(wire, 1))
        return;
    for (weft_slice bytes; (bytes = wire_read_exactly(wire, length)).data;)
        wire_write(wire, weft_str(scratch_copy(bytes)));
}

static void a_round_trip_is_one_send_and_one_receive(void **state)
{
    static size_t length = 5;
    link_under_test *l = connect_to(state, echo, &length);
    server_open_gate(l->server, 1);
    for (int round = 0; round < 4; round++) {
        sends = receives = 0;
        assert_ok(write_all(l, WEFT_TEXT("hello")));
        assert_ok(read_expecting(l, WEFT_TEXT("hello"), 4096));
        assert_status(l->transport->ops->read(l->transport, (char[1]){0}, 1, &(size_t){0}, NULL),
                      WEFT_AGAIN);
        assert_int_equal(sends, 1);
        /* The first may meet what is left of the handshake. */
        assert_true(receives == 1 || round == 0);
    }
}

static void records_are_gathered_into_one_send(void **state)
{
    static size_t length = 40000;
    link_under_test *l = connect_to(state, echo, &length);
    sends = 0;
    weft_slice bytes = scratch_pattern(length);
    assert_true(l->transport->ops->write(l->transport, &bytes, NULL) >= 0);
    assert_int_equal(sends, 1);
    assert_int_equal(bytes.length, 0);
}

static void bulk_survives_a_full_socket_and_any_size_of_read(void **state)
{
    static size_t length = 24 * WEFT_MIB;
    link_under_test *l = connect_to(state, echo, &length);
    weft_slice whole = scratch_pattern(length), rest = whole;
    assert_status(l->transport->ops->write(l->transport, &rest, NULL), WEFT_AGAIN);
    assert_true(rest.length > 0);
    server_open_gate(l->server, 1);
    assert_ok(write_all(l, rest));

    static const size_t steps[] = {1, 4096, 16384, 65536, 1024 * 1024};
    for (size_t i = 0; i < WEFT_COUNT(steps); i++)
        for (int repeat = 0; repeat < 8; repeat++) {
            char *buffer = scratch_alloc(steps[i]);
            size_t count = 0;
            while (l->transport->ops->read(l->transport, buffer, steps[i], &count, NULL) ==
                   WEFT_AGAIN)
                await_ready(l);
            assert_true(count > 0 && weft_slice_equal(weft_slice_take(&whole, count),
                                                      (weft_slice){buffer, count}));
        }
    assert_ok(read_expecting(l, whole, 50000));
}

static void say_and_end(test_wire *wire, void *user)
{
    wire_read(wire, 1);
    wire_write(wire, WEFT_TEXT("last words"));
    wire_end(wire, *(test_fault *)user);
}

static void check_ending(void **state, test_fault how, weft_status end)
{
    static test_fault fault;
    fault = how;
    link_under_test *l = connect_to(state, say_and_end, &fault);
    assert_ok(write_all(l, WEFT_TEXT("?")));
    server_await(l->server, SERVER_CLOSED, 1);
    assert_ok(read_expecting(l, WEFT_TEXT("last words"), 4096));
    assert_status(read_expecting(l, WEFT_ABSENT, 4096), end);
    assert_status(read_expecting(l, WEFT_ABSENT, 4096), end);

    server_stop(l->server);
    l->server = NULL;
    /* The first write draws a reset. The next would raise SIGPIPE, and end this program. */
    await_that(write_all(l, WEFT_TEXT("?")) == WEFT_ERR_CONNECTION_LOST);
    assert_status(write_all(l, WEFT_TEXT("?")), WEFT_ERR_CONNECTION_LOST);
}

static void bytes_come_before_an_orderly_end(void **state)
{
    check_ending(state, FAULT_CLOSE, WEFT_END);
}

static void bytes_come_before_a_reset(void **state)
{
    check_ending(state, FAULT_TCP_RESET, WEFT_ERR_CONNECTION_LOST);
}

static void an_end_without_close_notify_is_a_loss(void **state)
{
    check_ending(state, FAULT_CUT, WEFT_ERR_CONNECTION_LOST);
}

static void the_hosts_own_openssl_errors_do_no_harm(void **state)
{
    static size_t length = 40000;
    link_under_test *l = connect_to(state, echo, &length);
    server_open_gate(l->server, 1);
    ERR_raise(ERR_LIB_USER, 1);
    assert_ok(write_all(l, scratch_pattern(length)));
    ERR_raise(ERR_LIB_USER, 1);
    assert_ok(read_expecting(l, scratch_pattern(length), 101));
    assert_int_equal(ERR_peek_error(), 0);
}

static void a_busy_loop_leaves_the_handshake_to_a_thread(void **state)
{
    static size_t length = 1;
    link_under_test *l = *state;
    start_connecting(l, echo, &length);
    l->loop->exchanges = 1;
    start_tls(l);
    assert_int_equal(l->loop->handshakes.threads, 1);
    await_ready(l);
    l->loop->exchanges = 0;
    assert_null(weft_tls_outcome(l->transport, &(weft_handshake){0}, &(weft_protocol){0}));
}

static void closes_while_the_handshake_is_computing(void **state)
{
    static size_t length = 1;
    link_under_test *l = *state;
    start_connecting(l, echo, &length);
    start_tls(l);
    assert_int_equal(l->loop->handshakes.threads, 0);
    l->transport->ops->close(l->transport);
    l->transport = NULL;
    server_await(l->server, SERVER_CLOSED, 1);
}

#define PLAIN(test)                                                                                \
    {                                                                                              \
#test, test, NULL, tear_down, &(link_under_test)                                           \
        {                                                                                          \
            .tls = false                                                                           \
        }                                                                                          \
    }
#define SECURE(test)                                                                               \
    {                                                                                              \
#test " (TLS)", test, NULL, tear_down, &(link_under_test)                                  \
        {                                                                                          \
            .tls = true                                                                            \
        }                                                                                          \
    }
#define BOTH(test) PLAIN(test), SECURE(test)

int main(void)
{
    const struct CMUnitTest tests[] = {
        BOTH(a_round_trip_is_one_send_and_one_receive),
        BOTH(bulk_survives_a_full_socket_and_any_size_of_read),
        BOTH(bytes_come_before_an_orderly_end),
        BOTH(bytes_come_before_a_reset),
        SECURE(records_are_gathered_into_one_send),
        SECURE(an_end_without_close_notify_is_a_loss),
        SECURE(the_hosts_own_openssl_errors_do_no_harm),
        SECURE(a_busy_loop_leaves_the_handshake_to_a_thread),
        SECURE(closes_while_the_handshake_is_computing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
