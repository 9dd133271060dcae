/* The dispatcher's limits, and when a call gives up its slot. */
#include "support/fixture.h"

#define assert_counts(f, running, queued)                                                          \
    do {                                                                                           \
        assert_int_equal(weft_dispatcher_running_calls(dispatcher_of(f)), running);                \
        assert_int_equal(weft_dispatcher_queued_calls(dispatcher_of(f)), queued);                  \
    } while (0)

static weft_dispatcher *dispatcher_of(const fixture *f)
{
    return weft_client_dispatcher(f->client);
}

/* Holds the reply to "/N" at gate N. */
static void hold_by_target(test_exchange *exchange, void *user)
{
    (void)user;
    unsigned gate = (unsigned)strtoul(exchange_request(exchange)->target + 1, NULL, 10);
    exchange_reply(exchange, (test_reply){.gate = gate});
}

static void serve_gates(fixture *f)
{
    fixture_serve(f, (server_options){.otherwise = {.handler = hold_by_target}});
    fixture_resolve_all(f);
}

/* The gate is also the call's tag. */
static void submit_held(fixture *f, const char *host, unsigned gate, size_t count)
{
    const char *url = server_url_at(f->server, host, scratch_printf("/%u", gate));
    for (size_t i = 0; i < count; i++)
        submit(call_get(f->client, url), f->queue, gate);
}

static void finish_held(fixture *f, unsigned gate, size_t count)
{
    server_open_gate(f->server, gate);
    for (size_t i = 0; i < count; i++)
        weft_response_release(expect_event(f->queue, WEFT_EVENT_RESPONSE, gate));
}

static void runs_64_calls_by_default(void **state)
{
    fixture *f = *state;
    serve_gates(f);
    for (int host = 0; host < 14; host++)
        submit_held(f, scratch_printf("h%d.weft.test", host), 1, 5);
    server_await(f->server, SERVER_HELD, 64);
    assert_counts(f, 64, 6);
    finish_held(f, 1, 70);
    assert_counts(f, 0, 0);
}

static void runs_5_calls_per_host_name_whatever_the_port(void **state)
{
    fixture *f = *state;
    serve_gates(f);
    submit_held(f, "a.weft.test", 1, 5);
    submit(call_get(f->client,
                    server_url_at(fixture_other(f, (server_options){0}), "A.weft.test", "/")),
           f->queue, 1);
    submit_held(f, "b.weft.test", 1, 1);
    server_await(f->server, SERVER_HELD, 6);
    assert_counts(f, 6, 1);
    assert_int_equal(server_count(f->other, SERVER_CONNECTIONS), 0);
    finish_held(f, 1, 7);
}

static void http2_lifts_the_default_host_limit_while_it_lives(void **state)
{
    fixture *f = *state;
    serve_gates(f);
    submit_held(f, "a.weft.test", 1, 70);
    server_await(f->server, SERVER_HELD, 64);
    assert_counts(f, 64, 6);
    finish_held(f, 1, 70);
    assert_int_equal(server_count(f->server, SERVER_CONNECTIONS), 1);

    weft_pool_evict_all(weft_client_pool(f->client));
    fixture_set(f, set_protocols, WEFT_PROTOCOLS_HTTP_1_1);
    submit_held(f, "a.weft.test", 2, 7);
    assert_counts(f, 5, 2);
    finish_held(f, 2, 7);
}

static void a_host_limit_that_was_set_holds_on_http2(void **state)
{
    fixture *f = *state;
    serve_gates(f);
    assert_ok(weft_dispatcher_set_max_calls_per_host(dispatcher_of(f), 5));
    submit_held(f, "a.weft.test", 1, 8);
    server_await(f->server, SERVER_HELD, 5);
    assert_counts(f, 5, 3);
    assert_ok(weft_dispatcher_set_max_calls_per_host(dispatcher_of(f), 0));
    assert_counts(f, 8, 0);
    finish_held(f, 1, 8);
}

static void promotes_the_oldest_call_whose_host_has_room(void **state)
{
    fixture *f = *state;
    serve_gates(f);
    assert_ok(weft_dispatcher_set_max_calls(dispatcher_of(f), 2));
    assert_ok(weft_dispatcher_set_max_calls_per_host(dispatcher_of(f), 1));
    const char *hosts[] = {"a.test", "b.test", "a.test", "c.test", "d.test", "b.test"};
    for (unsigned i = 0; i < WEFT_COUNT(hosts); i++)
        submit_held(f, hosts[i], i + 1, 1);
    server_await(f->server, SERVER_HELD, 2);
    const struct {
        unsigned finishes;
        const char *starts;
    } steps[] = {{2, "/4"}, {1, "/3"}, {4, "/5"}, {3, "/6"}};
    for (size_t i = 0; i < WEFT_COUNT(steps); i++) {
        finish_held(f, steps[i].finishes, 1);
        assert_string_equal(server_request(f->server, 2 + i)->target, steps[i].starts);
        assert_counts(f, 2, 3 - i);
    }
}

static void raising_a_limit_promotes_and_lowering_stops_nothing(void **state)
{
    fixture *f = *state;
    serve_gates(f);
    assert_status(weft_dispatcher_set_max_calls(dispatcher_of(f), 0), WEFT_ERR_INVALID);
    assert_ok(weft_dispatcher_set_max_calls(dispatcher_of(f), 1));
    assert_ok(weft_dispatcher_set_max_calls_per_host(dispatcher_of(f), 2));
    for (unsigned gate = 1; gate <= 4; gate++)
        submit_held(f, "a.test", gate, 1);
    assert_counts(f, 1, 3);
    assert_ok(weft_dispatcher_set_max_calls(dispatcher_of(f), 10));
    assert_counts(f, 2, 2);
    assert_ok(weft_dispatcher_set_max_calls_per_host(dispatcher_of(f), 3));
    assert_counts(f, 3, 1);
    assert_ok(weft_dispatcher_set_max_calls(dispatcher_of(f), 1));
    finish_held(f, 1, 1);
    finish_held(f, 2, 1);
    assert_counts(f, 1, 1);
    finish_held(f, 3, 1);
    finish_held(f, 4, 1);
}

static void synchronous_calls_count_but_take_no_slot(void **state)
{
    fixture *f = *state;
    serve_gates(f);
    assert_ok(weft_dispatcher_set_max_calls(dispatcher_of(f), 1));
    pending_call *first = pending_execute(fixture_call(f, "/1"));
    server_await(f->server, SERVER_HELD, 1);
    submit_held(f, "127.0.0.1", 2, 2);
    pending_call *second = pending_execute(fixture_call(f, "/1"));
    weft_call *urgent = fixture_call(f, "/3");
    assert_ok(weft_call_set_start_at_once(urgent, true));
    submit(urgent, f->queue, 3);
    server_await(f->server, SERVER_HELD, 4);
    assert_counts(f, 4, 1);
    finish_held(f, 3, 1);
    server_open_gate(f->server, 1);
    assert_answer(pending_finish(first), 200, "");
    assert_answer(pending_finish(second), 200, "");
    assert_counts(f, 1, 1);
}

static void a_bounded_line_refuses_only_calls_that_would_wait(void **state)
{
    fixture *f = *state;
    serve_gates(f);
    assert_ok(weft_dispatcher_set_max_calls_per_host(dispatcher_of(f), 1));
    assert_ok(weft_dispatcher_set_max_queued_calls(dispatcher_of(f), 2));
    submit_held(f, "127.0.0.1", 1, 3);
    weft_call *call = fixture_call(f, "/1");
    assert_status(weft_call_submit(call, f->queue, 9), WEFT_ERR_QUEUE_FULL);
    weft_call_release(call);
    submit_held(f, "b.test", 1, 1);
    assert_counts(f, 2, 2);
    finish_held(f, 1, 4);
    assert_no_event(f->queue);
}

static void a_long_line_over_many_hosts_can_be_canceled(void **state)
{
    fixture *f = *state;
    enum {
        CALLS = 20000
    };
    serve_gates(f);
    assert_ok(weft_dispatcher_set_max_calls(dispatcher_of(f), 1));
    for (int host = 0; host < CALLS / 2; host++)
        submit_held(f, scratch_printf("h%d.test", host), 1, 2);
    server_await(f->server, SERVER_HELD, 1);
    assert_counts(f, 1, CALLS - 1);
    weft_dispatcher_cancel_all(dispatcher_of(f));
    assert_counts(f, 0, 0);
    for (int i = 0; i < CALLS; i++)
        weft_error_release(expect_event(f->queue, WEFT_EVENT_FAILURE, 1));
    assert_int_equal(server_count(f->server, SERVER_CONNECTIONS), 1);
}

static void a_redirect_keeps_the_first_hosts_slot(void **state)
{
    fixture *f = *state;
    serve_gates(f);
    assert_ok(weft_dispatcher_set_max_calls_per_host(dispatcher_of(f), 1));
    server_add(f->server,
               (test_reply){.status = 302,
                            .headers = scratch_printf("Location: %s",
                                                      server_url_at(f->server, "b.test", "/1"))});
    submit_held(f, "a.test", 1, 1);
    server_await(f->server, SERVER_HELD, 1);
    submit_held(f, "b.test", 1, 1);
    assert_counts(f, 2, 0);
    submit_held(f, "a.test", 1, 1);
    assert_counts(f, 2, 1);
    finish_held(f, 1, 3);
}

static void linger(weft_call *call, weft_response *response, void *user)
{
    (void)call, (void)response;
    _Atomic int *stage = user;
    *stage = 1;
    thread_await_that(*stage == 2);
}

static void an_enqueued_call_holds_its_slot_until_its_callback_returns(void **state)
{
    fixture *f = *state;
    _Atomic int *stage = scratch_alloc(sizeof *stage);
    assert_ok(weft_dispatcher_set_max_calls(dispatcher_of(f), 1));
    weft_call *call = fixture_call(f, "/");
    assert_ok(weft_call_enqueue(call, linger, stage));
    weft_call_release(call);
    fixture_submit(f, "/", 1);
    await_that(*stage == 1);
    advance_clock(f->client, 10000);
    assert_counts(f, 1, 1);
    *stage = 2;
    assert_answer(outcome_of_event(next_event(f->queue)), 200, "");
}

/* Leaves a call with tag 2 waiting behind the response that it gives. */
static weft_response *start_with_one_behind(fixture *f, test_reply reply)
{
    assert_ok(weft_dispatcher_set_max_calls(dispatcher_of(f), 1));
    server_add(f->server, reply);
    fixture_submit(f, "/", 1);
    fixture_submit(f, "/", 2);
    return expect_event(f->queue, WEFT_EVENT_RESPONSE, 1);
}

static void a_submitted_call_holds_its_slot_while_its_reader_waits(void **state)
{
    fixture *f = *state;
    weft_response *response = start_with_one_behind(f, (test_reply){.body = "a", .body_gate = 1});
    weft_slice piece;
    assert_status(weft_source_try_read(weft_response_body(response), f->queue, 3, &piece),
                  WEFT_AGAIN);
    advance_clock(f->client, 10000);
    assert_counts(f, 1, 1);
    server_open_gate(f->server, 1);
    expect_event(f->queue, WEFT_EVENT_READABLE, 3);
    weft_response_release(expect_event(f->queue, WEFT_EVENT_RESPONSE, 2));
    weft_response_release(response);
}

static void releasing_a_body_frees_the_slot(void **state)
{
    fixture *f = *state;
    weft_response_release(start_with_one_behind(f, (test_reply){.body = "ab", .body_gate = 1}));
    assert_int_equal(weft_dispatcher_queued_calls(dispatcher_of(f)), 0);
    weft_response_release(expect_event(f->queue, WEFT_EVENT_RESPONSE, 2));
}

static void an_unread_body_frees_the_slot_in_time(void **state)
{
    fixture *f = *state;
    weft_response *response = start_with_one_behind(f, (test_reply){.body = "ab", .body_gate = 1});
    weft_response_release(expect_event(f->queue, WEFT_EVENT_RESPONSE, 2));
    server_open_gate(f->server, 1);
    assert_answer(outcome_of_response(response), 200, "ab");
    weft_response_release(response);
    assert_counts(f, 0, 0);
}

static void idle_comes_when_nothing_runs_or_waits(void **state)
{
    fixture *f = *state;
    serve_gates(f);
    assert_ok(weft_dispatcher_set_max_calls(dispatcher_of(f), 1));
    assert_ok(weft_dispatcher_set_queue_idle_hook(dispatcher_of(f), f->queue, 9));
    submit_held(f, "a.test", 1, 3);
    pending_call *synchronous = pending_execute(fixture_call(f, "/2"));
    server_await(f->server, SERVER_HELD, 2);
    finish_held(f, 1, 3);
    assert_no_event(f->queue);
    server_open_gate(f->server, 2);
    assert_answer(pending_finish(synchronous), 200, "");
    expect_event(f->queue, WEFT_EVENT_IDLE, 9);
    assert_no_event(f->queue);
    assert_ok(weft_dispatcher_set_idle_hook(dispatcher_of(f), NULL, NULL, NULL));
    expect_event(f->queue, WEFT_EVENT_RETIRED, 9);
}

static void the_idle_function_runs_each_time(void **state)
{
    fixture *f = *state;
    _Atomic int *runs = scratch_alloc(sizeof *runs);
    assert_ok(weft_dispatcher_set_idle_hook(dispatcher_of(f), count_up, runs, count_up));
    for (int round = 1; round <= 3; round++) {
        assert_answer(pending_finish(pending_enqueue(fixture_call(f, "/"))), 200, "");
        await_that(*runs == round);
    }
    assert_ok(weft_dispatcher_set_idle_hook(dispatcher_of(f), NULL, NULL, NULL));
    await_that(*runs == 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_BOTH(runs_64_calls_by_default),
        OVER_HTTP1(runs_5_calls_per_host_name_whatever_the_port),
        OVER_HTTP2_TLS(http2_lifts_the_default_host_limit_while_it_lives),
        OVER_HTTP2(a_host_limit_that_was_set_holds_on_http2),
        OVER_BOTH(promotes_the_oldest_call_whose_host_has_room),
        OVER_BOTH(raising_a_limit_promotes_and_lowering_stops_nothing),
        OVER_BOTH(synchronous_calls_count_but_take_no_slot),
        OVER_HTTP1(a_bounded_line_refuses_only_calls_that_would_wait),
        OVER_HTTP1(a_long_line_over_many_hosts_can_be_canceled),
        OVER_HTTP1(a_redirect_keeps_the_first_hosts_slot),
        OVER_BOTH(an_enqueued_call_holds_its_slot_until_its_callback_returns),
        OVER_BOTH(a_submitted_call_holds_its_slot_while_its_reader_waits),
        OVER_BOTH(releasing_a_body_frees_the_slot),
        OVER_BOTH(an_unread_body_frees_the_slot_in_time),
        OVER_BOTH(idle_comes_when_nothing_runs_or_waits),
        OVER_HTTP1(the_idle_function_runs_each_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
