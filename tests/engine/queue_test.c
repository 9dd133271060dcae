/* Event queues, and their descriptor in a foreign event loop. */
#include <poll.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "support/fixture.h"

static bool is_readable(weft_queue *queue, int timeout)
{
    return poll(&(struct pollfd){weft_queue_fd(queue), POLLIN}, 1, timeout) == 1;
}

static void events_come_in_order_and_up_to_the_capacity(void **state)
{
    fixture *f = *state;
    assert_no_event(f->queue);
    assert_false(is_readable(f->queue, 0));
    for (uint64_t tag = 0; tag < 1000; tag++)
        assert_ok(weft_queue_post(f->queue, tag));
    weft_event events[300];
    for (uint64_t next = 0; next < 1000;) {
        assert_true(is_readable(f->queue, 0));
        int32_t count = weft_queue_poll(f->queue, events, WEFT_COUNT(events), -1);
        assert_int_equal(count, WEFT_MIN(1000 - next, WEFT_COUNT(events)));
        for (int32_t i = 0; i < count; i++) {
            assert_int_equal(events[i].kind, WEFT_EVENT_USER);
            assert_int_equal(events[i].tag, next++);
        }
    }
    assert_int_equal(weft_queue_poll(f->queue, events, 1, 5), 0);
    assert_false(is_readable(f->queue, 0));
}

static void *echo_posts(void *argument)
{
    weft_queue **queues = argument;
    weft_event event;
    while (weft_queue_poll(queues[0], &event, 1, -1) == 1 && event.tag != 0)
        weft_queue_post(queues[1], event.tag);
    return NULL;
}

static void a_post_wakes_a_thread_that_polls(void **state)
{
    fixture *f = *state;
    weft_queue *queues[] = {NULL, f->queue};
    assert_ok(weft_queue_new(f->client, &queues[0]));
    pthread_t thread = thread_start(echo_posts, queues);
    for (uint64_t tag = 1; tag <= 500; tag++) {
        assert_ok(weft_queue_post(queues[0], tag));
        expect_event(f->queue, WEFT_EVENT_USER, tag);
    }
    assert_ok(weft_queue_post(queues[0], 0));
    thread_join(thread);
    weft_queue_release(queues[0]);
}

enum {
    CALLS = 60,
    BODY_LENGTH = 150000
};

typedef struct downloads {
    weft_queue *queue;
    weft_response *responses[CALLS];
    size_t lengths[CALLS], finished;
} downloads;

static void on_download_event(downloads *all, weft_event event)
{
    assert_int_not_equal(event.kind, WEFT_EVENT_FAILURE);
    if (event.kind == WEFT_EVENT_RESPONSE)
        all->responses[event.tag] = event.handle;
    weft_source *source = weft_response_body(all->responses[event.tag]);
    weft_status result;
    for (weft_slice piece;
         (result = weft_source_try_read(source, all->queue, event.tag, &piece)) == WEFT_OK;)
        all->lengths[event.tag] += piece.length;
    if (result == WEFT_AGAIN)
        return;
    assert_status(result, WEFT_END);
    assert_int_equal(all->lengths[event.tag], BODY_LENGTH);
    weft_response_release(all->responses[event.tag]);
    all->finished++;
}

/* A lost wake-up leaves this asleep in epoll_wait. */
static void download_under_epoll(fixture *f, weft_queue *queue, uint32_t trigger)
{
    server_add(f->server, (test_reply){.always = true, .body = scratch_pattern(BODY_LENGTH).data});
    int poller = epoll_create1(EPOLL_CLOEXEC);
    struct epoll_event ready = {.events = EPOLLIN | trigger};
    assert_int_equal(epoll_ctl(poller, EPOLL_CTL_ADD, weft_queue_fd(queue), &ready), 0);
    downloads all = {.queue = queue};
    for (uint64_t tag = 0; tag < CALLS; tag++)
        submit(fixture_call(f, "/"), queue, tag);
    while (all.finished < CALLS) {
        assert_int_equal(epoll_wait(poller, &ready, 1, PATIENCE_MS), 1);
        weft_event events[3];
        int32_t count;
        do {
            count = weft_queue_poll(queue, events, WEFT_COUNT(events), 0);
            for (int32_t i = 0; i < count; i++)
                on_download_event(&all, events[i]);
        } while (trigger == EPOLLET && count == WEFT_COUNT(events));
    }
    close(poller);
    await_that(weft_queue_poll(queue, &(weft_event){0}, 1, 0) == 0 && !is_readable(queue, 0));
}

static void works_under_level_triggered_epoll(void **state)
{
    fixture *f = *state;
    download_under_epoll(f, f->queue, 0);
}

static void works_under_edge_triggered_epoll(void **state)
{
    fixture *f = *state;
    download_under_epoll(f, f->queue, EPOLLET);
}

static void a_second_descriptor_works_while_the_first_is_neglected(void **state)
{
    fixture *f = *state;
    assert_true(weft_queue_fd(f->queue) >= 0);
    weft_queue *second;
    assert_ok(weft_queue_new(f->client, &second));
    download_under_epoll(f, second, EPOLLET);
    weft_queue_release(second);
}

static void the_descriptor_works_while_another_thread_drives(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.gate = 1});
    pending_call *driver = pending_execute(fixture_call(f, "/"));
    server_await(f->server, SERVER_HELD, 1);
    download_under_epoll(f, f->queue, EPOLLET);
    server_open_gate(f->server, 1);
    assert_answer(pending_finish(driver), 200, "");
}

static void a_timer_makes_the_descriptor_readable(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.instead = FAULT_STALL});
    assert_false(is_readable(f->queue, 0));
    weft_call *call = fixture_call(f, "/");
    assert_ok(weft_call_set_call_timeout(call, 50));
    submit(call, f->queue, 1);
    weft_event event;
    do
        assert_true(is_readable(f->queue, PATIENCE_MS));
    while (weft_queue_poll(f->queue, &event, 1, 0) == 0);
    assert_failure(outcome_of_event(event), WEFT_ERR_TIMEOUT);
}

static void reading_everything_resumes_after_again(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.body = "abcdef", .body_gate = 1});
    fixture_submit(f, "/", 1);
    weft_response *response = expect_event(f->queue, WEFT_EVENT_RESPONSE, 1);
    weft_source *source = weft_response_body(response);
    weft_slice content;
    assert_status(weft_source_try_read_all(source, 6, f->queue, 2, &content), WEFT_AGAIN);
    server_open_gate(f->server, 1);
    weft_status result;
    do
        expect_event(f->queue, WEFT_EVENT_READABLE, 2);
    while ((result = weft_source_try_read_all(source, 6, f->queue, 2, &content)) == WEFT_AGAIN);
    assert_ok(result);
    assert_string_equal(content.data, "abcdef");
    assert_no_event(f->queue);
    weft_response_release(response);
}

static void releasing_a_queue_cancels_its_calls(void **state)
{
    fixture *f = *state;
    assert_ok(weft_dispatcher_set_max_calls(weft_client_dispatcher(f->client), 1));
    server_add(f->server, (test_reply){.body = "never taken"});
    server_add(f->server, (test_reply){.instead = FAULT_STALL});
    weft_call *waiting = fixture_call(f, "/");
    fixture_submit(f, "/", 1);
    fixture_submit(f, "/", 2);
    assert_ok(weft_call_submit(waiting, f->queue, 3));
    server_await(f->server, SERVER_HELD, 1);
    weft_queue_release(f->queue);
    f->queue = NULL;
    server_await(f->server, f->http2 ? SERVER_RESETS : SERVER_CLOSED, 1);
    assert_status(weft_error_kind(weft_call_error(waiting)), WEFT_ERR_CANCELED);
    assert_int_equal(weft_dispatcher_running_calls(weft_client_dispatcher(f->client)), 0);
    assert_answer(fixture_get(f, "/last"), 200, "");
    assert_string_equal(server_request(f->server, 2)->target, "/last");
    weft_call_release(waiting);
}

static void releasing_a_queue_fails_its_hooks(void **state)
{
    fixture *f = *state;
    fixture_set(f, add_queue_interceptor, f->queue, 1);
    pending_call *suspended = pending_enqueue(fixture_call(f, "/"));
    assert_true(is_readable(f->queue, PATIENCE_MS));
    weft_queue_release(f->queue);
    f->queue = NULL;
    assert_failure(pending_finish(suspended), WEFT_ERR_HOOK);
    assert_failure(fixture_get(f, "/"), WEFT_ERR_HOOK);
    assert_int_equal(server_count(f->server, SERVER_CONNECTIONS), 0);
}

static void a_hooks_tag_retires_with_its_last_client(void **state)
{
    fixture *f = *state;
    weft_client_builder *builder = fixture_derive(f);
    weft_client_builder_add_queue_interceptor(builder, f->queue, 7);
    weft_client *hooked = client_build(builder);
    weft_client *child = client_build(weft_client_builder_new(hooked));
    weft_client_release(hooked);
    assert_no_event(f->queue);
    weft_client_release(child);
    expect_event(f->queue, WEFT_EVENT_RETIRED, 7);
}

static void an_unrelated_clients_queue_is_refused(void **state)
{
    fixture *f = *state;
    weft_client *stranger = client_build(client_builder()), *none;
    weft_call *call = call_get(stranger, server_url(f->server, "/"));
    assert_status(weft_call_submit(call, f->queue, 1), WEFT_ERR_INVALID);
    assert_status(
        weft_dispatcher_set_queue_idle_hook(weft_client_dispatcher(stranger), f->queue, 1),
        WEFT_ERR_INVALID);
    weft_client_builder *builder = weft_client_builder_new(stranger);
    weft_client_builder_add_queue_interceptor(builder, f->queue, 1);
    assert_status(weft_client_builder_build(builder, &none, NULL), WEFT_ERR_INVALID);
    assert_null(none);
    assert_answer(outcome_of_call(call), 200, "");
    weft_call_release(call);
    weft_client_release(stranger);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_HTTP1(events_come_in_order_and_up_to_the_capacity),
        OVER_HTTP1(a_post_wakes_a_thread_that_polls),
        OVER_ALL(works_under_level_triggered_epoll),
        OVER_ALL(works_under_edge_triggered_epoll),
        OVER_BOTH(a_second_descriptor_works_while_the_first_is_neglected),
        OVER_BOTH(the_descriptor_works_while_another_thread_drives),
        OVER_HTTP1(a_timer_makes_the_descriptor_readable),
        OVER_BOTH(reading_everything_resumes_after_again),
        OVER_BOTH(releasing_a_queue_cancels_its_calls),
        OVER_HTTP1(releasing_a_queue_fails_its_hooks),
        OVER_HTTP1(a_hooks_tag_retires_with_its_last_client),
        OVER_HTTP1(an_unrelated_clients_queue_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
