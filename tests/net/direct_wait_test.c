/* A driver that sleeps in the read of its only socket misses nothing that the poller would give. */
#include <fcntl.h>
#include <sys/un.h>
#include <unistd.h>

#include "net/socket.h"
#include "support/fixture.h"

/* The test holds the lock, but while it waits. */
typedef struct link_under_test {
    weft_loop *loop;
    weft_transport *transport;
    weft_watch *watch;
    int peer;
    weft_waiter waiter;
    weft_timer timer;
} link_under_test;

static void wake(void *context)
{
    link_under_test *self = context;
    weft_loop_wake(self->loop, &self->waiter);
}

/* As if the last wait had been short, which on a busy machine it may not be. */
static void wait_briskly(link_under_test *self)
{
    self->waiter.ready = false;
    self->loop->brisk = self->watch;
    weft_loop_wait(self->loop, &self->waiter, WEFT_NEVER);
}

static weft_status read_some(link_under_test *self, weft_buffer *out, size_t most)
{
    for (;; wait_briskly(self)) {
        size_t count;
        weft_status status = self->transport->ops->read(
            self->transport, weft_buffer_reserve(out, most), most, &count, NULL);
        weft_buffer_commit(out, count);
        if (status != WEFT_AGAIN)
            return status;
    }
}

static void transfer(link_under_test *self, size_t length, size_t step)
{
    weft_slice content = scratch_pattern(length);
    weft_buffer got = {0};
    assert_int_equal(write(self->peer, content.data, length), length);
    while (weft_buffer_length(&got) < length)
        assert_ok(read_some(self, &got, step));
    assert_true(weft_slice_equal(scratch_keep(&got), content));
}

static int set_up(void **state)
{
    link_under_test *self = *state = scratch_alloc(sizeof *self);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    weft_slice path = weft_str(scratch_printf("%s/socket", scratch_folder()));
    weft_slice_copy_to(address.sun_path, path);
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    REQUIRE(bind(listener, (struct sockaddr *)&address, sizeof address) == 0 &&
            listen(listener, 1) == 0);

    *self = (link_under_test){0};
    assert_ok(weft_loop_new(&self->loop, NULL));
    weft_loop_lock(self->loop);
    REQUIRE(weft_socket_connect_unix(self->loop, path, &self->transport) == 0);
    self->peer = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    close(listener);
    self->transport->on_ready = wake;
    self->transport->owner = self;
    for (size_t fd = 0; !self->watch; fd++)
        self->watch = self->loop->watches[fd];
    for (int i = 0; i < 10; i++)
        transfer(self, 1, 100);
    /* Only a direct wait makes the socket a blocking one. */
    assert_false(fcntl(self->watch->fd, F_GETFL) & O_NONBLOCK);
    return 0;
}

static int tear_down(void **state)
{
    link_under_test *self = *state;
    if (self->transport)
        self->transport->ops->close(self->transport);
    weft_loop_close(self->loop);
    weft_loop_unlock(self->loop);
    weft_loop_release(self->loop);
    close(self->peer);
    return 0;
}

static void bytes_come_in_order_and_then_the_end(void **state)
{
    link_under_test *self = *state;
    static const size_t lengths[] = {100, 32 * WEFT_KIB, 32 * WEFT_KIB + 1, 100000};
    for (size_t i = 0; i < WEFT_COUNT(lengths) * 2; i++)
        transfer(self, lengths[i / 2], i % 2 ? 7 : 200000);
    weft_buffer got = {0};
    assert_int_equal(write(self->peer, "last", 4), 4);
    shutdown(self->peer, SHUT_WR);
    assert_ok(read_some(self, &got, 100));
    assert_status(read_some(self, &got, 100), WEFT_END);
    assert_text(scratch_keep(&got), "last");
}

static void a_reset_is_no_orderly_end(void **state)
{
    link_under_test *self = *state;
    weft_buffer got = {0};
    assert_ok(self->transport->ops->write(self->transport, &WEFT_TEXT("unread"), NULL));
    close(self->peer);
    self->peer = -1;
    assert_status(read_some(self, &got, 100), WEFT_ERR_CONNECTION_LOST);
    weft_buffer_free(&got);
}

static void a_full_socket_never_blocks_a_write(void **state)
{
    link_under_test *self = *state;
    weft_slice content = scratch_pattern(8 * WEFT_MIB);
    assert_status(self->transport->ops->write(self->transport, &content, NULL), WEFT_AGAIN);
}

static void on_timer(weft_timer *timer)
{
    wake(WEFT_OWNER(timer, link_under_test, timer));
}

static void a_timer_fires_though_the_peer_is_silent(void **state)
{
    link_under_test *self = *state;
    self->timer.fire = on_timer;
    weft_timer_set(self->loop, &self->timer, weft_loop_deadline(self->loop, 1));
    wait_briskly(self);
    assert_false(weft_timer_running(&self->timer));
}

static void *close_and_wake(void *context)
{
    link_under_test *self = context;
    weft_loop_lock(self->loop);
    self->transport->ops->close(self->transport);
    self->transport = NULL;
    wake(self);
    weft_loop_unlock(self->loop);
    return NULL;
}

static void another_thread_may_close_the_socket_meanwhile(void **state)
{
    link_under_test *self = *state;
    pthread_t thread = thread_start(close_and_wake, self);
    wait_briskly(self);
    thread_join(thread);
    char byte;
    assert_int_equal(read(self->peer, &byte, 1), 0);
    assert_null(self->loop->brisk);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(bytes_come_in_order_and_then_the_end, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_reset_is_no_orderly_end, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_full_socket_never_blocks_a_write, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_timer_fires_though_the_peer_is_silent, set_up, tear_down),
        cmocka_unit_test_setup_teardown(another_thread_may_close_the_socket_meanwhile, set_up,
                                        tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
