/* Interceptors on a queue, where the test itself holds each chain and sees every status. */
#include "support/fixture.h"

enum {
    CALL = 1,
    CHILD,
    APPLICATION,
    NETWORK
};

static weft_chain *suspend(fixture *f)
{
    fixture_set(f, add_queue_interceptor, f->queue, APPLICATION);
    fixture_submit(f, "/", CALL);
    return expect_event(f->queue, WEFT_EVENT_INTERCEPT, APPLICATION);
}

static weft_call *child_of(weft_chain *chain)
{
    weft_call *child;
    assert_ok(weft_chain_proceed(chain, weft_chain_request(chain), &child));
    return child;
}

static weft_response *proceed(fixture *f, weft_chain *chain)
{
    submit(child_of(chain), f->queue, CHILD);
    return expect_event(f->queue, WEFT_EVENT_RESPONSE, CHILD);
}

static void finish(weft_chain *chain, weft_response *response)
{
    assert_ok(weft_chain_finish(chain, response));
    assert_null(weft_response_body(response));
    weft_response_release(response);
    weft_chain_release(chain);
}

static void both_kinds_nest_on_one_thread(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.body = "abcdef", .body_gate = 1});
    fixture_set(f, add_queue_network_interceptor, f->queue, NETWORK);
    weft_chain *outer = suspend(f);
    assert_null(weft_chain_route(outer));
    submit(child_of(outer), f->queue, CHILD);
    weft_chain *inner = expect_event(f->queue, WEFT_EVENT_INTERCEPT, NETWORK);
    assert_int_equal(weft_route_protocol(weft_chain_route(inner)),
                     f->http2 ? WEFT_HTTP_2 : WEFT_HTTP_1_1);
    assert_ptr_equal(weft_chain_call(inner), weft_chain_call(outer));
    finish(inner, proceed(f, inner));
    finish(outer, expect_event(f->queue, WEFT_EVENT_RESPONSE, CHILD));
    weft_event event = next_event(f->queue);
    assert_int_equal(event.tag, CALL);
    server_open_gate(f->server, 1);
    assert_answer(outcome_of_event(event), 200, "abcdef");
}

static void a_thread_in_execute_waits_for_a_queue_interceptor(void **state)
{
    fixture *f = *state;
    fixture_set(f, add_queue_interceptor, f->queue, APPLICATION);
    pending_call *pending = pending_execute(fixture_call(f, "/"));
    weft_chain *chain = expect_event(f->queue, WEFT_EVENT_INTERCEPT, APPLICATION);
    assert_ptr_equal(weft_chain_call(chain), pending->call);
    finish(chain, proceed(f, chain));
    assert_answer(pending_finish(pending), 200, "");
}

static void a_chain_finishes_once(void **state)
{
    fixture *f = *state;
    weft_chain *chain = suspend(f);
    weft_response *response = proceed(f, chain);
    assert_ok(weft_chain_finish(chain, response));
    weft_call *child;
    assert_status(weft_chain_finish(chain, response), WEFT_ERR_STATE);
    assert_status(weft_chain_forward(chain, weft_chain_request(chain)), WEFT_ERR_STATE);
    assert_status(weft_chain_proceed(chain, weft_chain_request(chain), &child), WEFT_ERR_STATE);
    assert_null(child);
    weft_response_release(response);
    weft_chain_release(chain);
    assert_answer(outcome_of_event(next_event(f->queue)), 200, "");
    assert_no_event(f->queue);
}

static void dropping_a_chain_fails_the_call(void **state)
{
    fixture *f = *state;
    weft_chain_release(suspend(f));
    call_outcome outcome = outcome_of_event(next_event(f->queue));
    assert_failure(outcome, WEFT_ERR_HOOK);
    assert_int_equal(outcome.phase, WEFT_PHASE_HOOK);
    assert_int_equal(outcome.delivery, WEFT_DELIVERY_NOT_SENT);
}

static void dropping_a_chain_stops_its_running_child(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.instead = FAULT_STALL});
    weft_chain *chain = suspend(f);
    pending_call *child = pending_enqueue(child_of(chain));
    server_await(f->server, SERVER_HELD, 1);
    weft_chain_release(chain);
    call_outcome outcome = outcome_of_event(next_event(f->queue));
    assert_failure(outcome, WEFT_ERR_HOOK);
    assert_int_equal(outcome.delivery, WEFT_DELIVERY_MAYBE_PROCESSED);
    assert_true(pending_finish(child).result < 0);
    server_await(f->server, f->http2 ? SERVER_RESETS : SERVER_CLOSED, 1);
}

static void a_call_that_failed_as_not_sent_sends_nothing_later(void **state)
{
    fixture *f = *state;
    weft_chain *chain = suspend(f);
    weft_call *child = child_of(chain);
    weft_chain_release(chain);
    assert_int_equal(outcome_of_event(next_event(f->queue)).delivery, WEFT_DELIVERY_NOT_SENT);
    assert_failure(pending_finish(pending_execute(child)), WEFT_ERR_HOOK);
    assert_int_equal(server_count(f->server, SERVER_REQUESTS), 0);
}

static void a_failure_of_ones_own_keeps_the_calls_verdict(void **state)
{
    fixture *f = *state;
    weft_chain *chain = suspend(f);
    weft_response_release(proceed(f, chain));
    weft_error *error;
    assert_ok(weft_error_new(WEFT_ERR_FORBIDDEN, WEFT_TEXT("not\r\ntoday"), &error));
    assert_ok(weft_chain_fail(chain, error));
    weft_error_release(error);
    weft_chain_release(chain);
    call_outcome outcome = outcome_of_event(next_event(f->queue));
    assert_failure(outcome, WEFT_ERR_FORBIDDEN);
    assert_int_equal(outcome.delivery, WEFT_DELIVERY_MAYBE_PROCESSED);
    assert_contains(outcome.message, "today");
    assert_null(strpbrk(outcome.message, "\r\n"));
}

static void only_an_application_interceptor_may_override_settings(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.status = 302, .headers = "Location: /b"});
    fixture_set(f, add_queue_network_interceptor, f->queue, NETWORK);
    weft_chain *outer = suspend(f);
    weft_call *child = child_of(outer), *clone;
    assert_status(weft_call_clone(child, &clone), WEFT_ERR_STATE);
    assert_ok(weft_call_set_follow_redirects(child, false));
    submit(child, f->queue, CHILD);
    weft_chain *inner = expect_event(f->queue, WEFT_EVENT_INTERCEPT, NETWORK);
    child = child_of(inner);
    assert_status(weft_call_set_read_timeout(child, 1), WEFT_ERR_STATE);
    submit(child, f->queue, CHILD);
    finish(inner, expect_event(f->queue, WEFT_EVENT_RESPONSE, CHILD));
    finish(outer, expect_event(f->queue, WEFT_EVENT_RESPONSE, CHILD));
    assert_answer(outcome_of_event(next_event(f->queue)), 302, "");
}

static void a_network_interceptors_unstarted_call_never_reaches_another_origin(void **state)
{
    fixture *f = *state;
    fixture_other(f, (server_options){0});
    fixture_set(f, add_queue_network_interceptor, f->queue, NETWORK);
    fixture_submit(f, "/", CALL);
    weft_chain *chain = expect_event(f->queue, WEFT_EVENT_INTERCEPT, NETWORK);
    weft_call *child = child_of(chain);
    weft_response_builder *builder = weft_response_builder_new(NULL);
    weft_response_builder_set_status(builder, 302, WEFT_ABSENT);
    weft_response_builder_set_header(builder, WEFT_TEXT("Location"),
                                     weft_str(server_url(f->other, "/")));
    weft_response *redirect;
    assert_ok(weft_response_builder_build(builder, &redirect, NULL));
    assert_status(weft_chain_finish(chain, redirect), WEFT_ERR_STATE);
    weft_response_release(redirect);
    weft_chain_release(chain);
    assert_failure(pending_finish(pending_execute(child)), WEFT_ERR_STATE);
    assert_failure(outcome_of_event(next_event(f->queue)), WEFT_ERR_STATE);
    assert_int_equal(server_count(f->other, SERVER_CONNECTIONS), 0);
}

static void an_interceptor_may_race_two_children(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.instead = FAULT_STALL});
    server_add(f->server, (test_reply){.body = "hedge"});
    weft_chain *chain = suspend(f);
    pending_call *slow = pending_enqueue(child_of(chain));
    server_await(f->server, SERVER_HELD, 1);
    weft_response *response = proceed(f, chain);
    weft_call_cancel(slow->call);
    assert_failure(pending_finish(slow), WEFT_ERR_CANCELED);
    finish(chain, response);
    assert_answer(outcome_of_event(next_event(f->queue)), 200, "hedge");
}

/* Answers the call with a body that the test writes through the sink. */
static weft_sink *answer_with_pipe(fixture *f, weft_chain *chain)
{
    weft_body *body;
    weft_sink *sink;
    weft_response *response;
    assert_ok(weft_body_new_pipe(f->client, WEFT_ABSENT, -1, &body, &sink));
    weft_response_builder *builder = weft_response_builder_new(NULL);
    weft_response_builder_set_body(builder, body);
    weft_body_release(body);
    assert_ok(weft_response_builder_build(builder, &response, NULL));
    finish(chain, response);
    return sink;
}

static void a_response_body_can_be_rewritten_as_it_streams(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.body = "ab", .body_gate = 1});
    weft_chain *chain = suspend(f);
    weft_response *original = proceed(f, chain);
    weft_sink *sink = answer_with_pipe(f, chain);
    weft_response *rewritten = expect_event(f->queue, WEFT_EVENT_RESPONSE, CALL);
    weft_slice piece;
    for (const char *letter = "ab"; *letter; letter++) {
        assert_ok(weft_source_read(weft_response_body(original), &piece));
        assert_ok(weft_sink_write(sink, weft_str(scratch_printf("<%.*s>", WEFT_SHOW(piece)))));
        assert_ok(weft_source_read(weft_response_body(rewritten), &piece));
        assert_text(piece, scratch_printf("<%c>", *letter));
        server_open_gate(f->server, 1);
    }
    assert_ok(weft_sink_finish(sink, NULL, 0));
    assert_status(weft_source_read(weft_response_body(rewritten), &piece), WEFT_END);
    weft_sink_release(sink);
    weft_response_release(original);
    weft_response_release(rewritten);
}

static void cancel_reaches_a_body_that_an_interceptor_made(void **state)
{
    fixture *f = *state;
    weft_chain *chain = suspend(f);
    weft_call *call = weft_call_retain(weft_chain_call(chain));
    weft_sink *sink = answer_with_pipe(f, chain);
    weft_event event = next_event(f->queue);
    weft_call_cancel(call);
    assert_failure(outcome_of_event(event), WEFT_ERR_CANCELED);
    assert_status(weft_sink_write(sink, WEFT_TEXT("late")), WEFT_ERR_CANCELED);
    weft_sink_release(sink);
    weft_call_release(call);
}

static void a_connection_that_dies_under_a_network_interceptor_is_replaced(void **state)
{
    fixture *f = *state;
    fixture_set(f, add_queue_network_interceptor, f->queue, NETWORK);
    submit(call_build(f->client, fixture_request(f, "POST", "/", NULL, "once")), f->queue, CALL);
    for (int attempt = 0; attempt < 2; attempt++) {
        weft_chain *chain = expect_event(f->queue, WEFT_EVENT_INTERCEPT, NETWORK);
        if (attempt == 0) {
            server_await(f->server, SERVER_CONNECTIONS, 1);
            server_drop_connections(f->server, FAULT_CLOSE);
        }
        assert_ok(weft_chain_forward(chain, weft_chain_request(chain)));
        weft_chain_release(chain);
    }
    assert_answer(outcome_of_event(next_event(f->queue)), 200, "");
    assert_int_equal(server_request(f->server, 0)->connection, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_BOTH(both_kinds_nest_on_one_thread),
        OVER_BOTH(a_thread_in_execute_waits_for_a_queue_interceptor),
        OVER_HTTP1(a_chain_finishes_once),
        OVER_HTTP1(dropping_a_chain_fails_the_call),
        OVER_BOTH(dropping_a_chain_stops_its_running_child),
        OVER_HTTP1(a_call_that_failed_as_not_sent_sends_nothing_later),
        OVER_HTTP1(a_failure_of_ones_own_keeps_the_calls_verdict),
        OVER_HTTP1(only_an_application_interceptor_may_override_settings),
        OVER_HTTP1(a_network_interceptors_unstarted_call_never_reaches_another_origin),
        OVER_BOTH(an_interceptor_may_race_two_children),
        OVER_BOTH(a_response_body_can_be_rewritten_as_it_streams),
        OVER_HTTP1(cancel_reaches_a_body_that_an_interceptor_made),
        OVER_BOTH(a_connection_that_dies_under_a_network_interceptor_is_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
