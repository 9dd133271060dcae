/* Notices as a call runs, and its attempts afterwards. */
#include "support/fixture.h"

#define SENT "request_headers_start request_headers_end "
#define HEADERS "response_headers_start response_headers_end "
#define BODY "response_body_start response_body_end "

static const char *names_at_end(notice_log *log)
{
    await_that(notice_count(log, WEFT_NOTICE_CALL_END) +
               notice_count(log, WEFT_NOTICE_CALL_FAILED));
    return notice_take_names(log);
}

static void a_cold_call_and_a_warm_one_tell_each_step(void **state)
{
    fixture *f = *state;
    fixture_resolve_all(f);
    notice_log *log = fixture_listen(f);
    const char *url = server_url_at(f->server, "a.weft.test", "/");
    const char *cold = "call_start dns_start dns_end connect_start secure_connect_start "
                       "secure_connect_end connect_end connection_acquired " SENT;
    const char *warm =
        "call_start connection_acquired " SENT "request_body_start request_body_end ";
    for (unsigned gate = 1; gate <= 2; gate++) {
        server_add(f->server, (test_reply){.body = "x", .body_gate = gate});
        pending_call *pending =
            pending_execute(call_build(f->client, request_builder(gate == 1 ? "GET" : "PUT", url,
                                                                  NULL, gate == 1 ? NULL : "ab")));
        await_that(pending->responded);
        server_open_gate(f->server, gate);
        assert_answer(pending_finish(pending), 200, "x");
        assert_string_equal(names_at_end(log),
                            scratch_printf("%s" HEADERS "follow_up_decision " BODY
                                           "connection_released call_end",
                                           gate == 1 ? cold : warm));
    }
}

static void notices_carry_their_values(void **state)
{
    fixture *f = *state;
    notice_log *log = fixture_listen(f);
    server_add(f->server, (test_reply){.status = 201, .body = scratch_pattern(900000).data});
    assert_answer(
        perform(f->client, fixture_request(f, "PUT", "/", NULL, scratch_pattern(200000).data)), 201,
        NULL);
    await_notice(log, WEFT_NOTICE_CALL_END, 1);
    assert_string_equal(notice_last(log, WEFT_NOTICE_CONNECT_START).text,
                        scratch_printf("127.0.0.1:%u", server_port(f->server)));
    assert_int_equal(notice_count(log, WEFT_NOTICE_DNS_START), 0);
    assert_int_equal(notice_last(log, WEFT_NOTICE_CONNECTION_ACQUIRED).value, 1);
    assert_true(notice_last(log, WEFT_NOTICE_REQUEST_HEADERS_END).has_request);
    assert_int_equal(notice_last(log, WEFT_NOTICE_REQUEST_BODY_PROGRESS).value, 200000);
    assert_int_equal(notice_last(log, WEFT_NOTICE_REQUEST_BODY_END).value, 200000);
    assert_int_equal(notice_last(log, WEFT_NOTICE_RESPONSE_HEADERS_END).value, 201);
    assert_true(notice_last(log, WEFT_NOTICE_RESPONSE_HEADERS_END).has_response);
    assert_in_range(notice_last(log, WEFT_NOTICE_RESPONSE_BODY_PROGRESS).value, 1, 900000);
    assert_int_equal(notice_last(log, WEFT_NOTICE_RESPONSE_BODY_END).value, 900000);
    assert_true(notice_last(log, WEFT_NOTICE_CALL_END).time >
                notice_last(log, WEFT_NOTICE_CALL_START).time);
}

static void a_failed_dial_is_told(void **state)
{
    fixture *f = *state;
    notice_log *log = fixture_listen(f);
    call_outcome outcome =
        fetch(f->client, scratch_printf("http://127.0.0.1:%u/", refusing_port()));
    await_notice(log, WEFT_NOTICE_CALL_FAILED, 1);
    assert_int_equal(notice_last(log, WEFT_NOTICE_CALL_FAILED).value, WEFT_ERR_CONNECT);
    assert_string_equal(notice_last(log, WEFT_NOTICE_CALL_FAILED).text, outcome.message);
    assert_string_equal(names_at_end(log),
                        "call_start connect_start connect_failed retry_decision call_failed");
}

static void a_cut_body_fails_the_call(void **state)
{
    fixture *f = *state;
    notice_log *log = fixture_listen(f);
    server_add(f->server, (test_reply){.body = "abcdef", .midway = FAULT_CLOSE});
    assert_failure(fixture_get(f, "/"), WEFT_ERR_TRUNCATED);
    const char *names = names_at_end(log);
    assert_contains(names, "response_failed connection_released");
    assert_contains(names, "call_failed");
    assert_null(strstr(names, "response_body_end"));
}

static void waiting_in_line_and_a_cancel_are_told_once(void **state)
{
    fixture *f = *state;
    assert_ok(weft_dispatcher_set_max_calls(weft_client_dispatcher(f->client), 1));
    server_add(f->server, (test_reply){.instead = FAULT_STALL});
    fixture_submit(f, "/", 1);
    notice_log *log = fixture_listen(f);
    pending_call *pending = pending_enqueue(fixture_call(f, "/"));
    weft_call_cancel(pending->call);
    weft_call_cancel(pending->call);
    assert_failure(pending_finish(pending), WEFT_ERR_CANCELED);
    assert_string_equal(names_at_end(log), "call_start queue_start canceled queue_end call_failed");
}

static void a_cancel_closes_what_had_started_and_nothing_follows_the_end(void **state)
{
    fixture *f = *state;
    fixture_serve(f, (server_options){.accept_gate = 1});
    notice_log *log = fixture_listen(f);
    pending_call *pending = pending_execute(fixture_call(f, "/"));
    await_notice(log, WEFT_NOTICE_SECURE_CONNECT_START, 1);
    weft_call_cancel(pending->call);
    assert_failure(pending_finish(pending), WEFT_ERR_CANCELED);
    assert_contains(names_at_end(log), "canceled connect_failed");

    server_open_gate(f->server, 1);
    weft_call *call = fixture_call(f, "/");
    assert_answer(outcome_of_call(call), 200, "");
    assert_contains(names_at_end(log), "call_end");
    weft_call_cancel(call);
    weft_call_release(call);
    assert_string_equal(notice_take_names(log), "");
}

static void a_queue_listener_hears_the_same_as_a_function(void **state)
{
    fixture *f = *state;
    notice_log *log = fixture_listen(f);
    fixture_set(f, add_queue_listener, f->queue, 9);
    weft_call *call = fixture_call(f, "/");
    assert_answer(outcome_of_call(call), 200, "");
    const char *heard = NULL;
    int64_t time = 0;
    for (weft_notice_kind kind = 0; kind != WEFT_NOTICE_CALL_END;) {
        weft_notice *notice = expect_event(f->queue, WEFT_EVENT_NOTICE, 9);
        kind = weft_notice_kind_of(notice);
        assert_ptr_equal(weft_notice_call(notice), call);
        assert_true(weft_notice_time(notice) >= time);
        time = weft_notice_time(notice);
        heard =
            heard ? scratch_printf("%s %s", heard, weft_notice_name(kind)) : weft_notice_name(kind);
        weft_notice_release(notice);
    }
    assert_string_equal(heard, names_at_end(log));
    assert_no_event(f->queue);
    weft_call_release(call);
}

static weft_attempt attempt_of(weft_call *call, uint32_t index)
{
    weft_attempt attempt;
    assert_ok(weft_call_attempt(call, index, &attempt, sizeof attempt));
    return attempt;
}

static void attempts_say_why_each_was_made(void **state)
{
    fixture *f = *state;
    notice_log *log = fixture_listen(f);
    server_add(f->server, (test_reply){.status = 302, .headers = "Location: /b"});
    server_add(f->server, (test_reply){.instead = FAULT_CLOSE});
    server_add(f->server, (test_reply){.status = 408});
    weft_call *call = fixture_call(f, "/a");
    assert_answer(outcome_of_call(call), 200, "");
    const weft_attempt expected[] = {
        {NULL, 1, WEFT_ATTEMPT_FIRST, WEFT_ACQUIRED_DIALED, 302},
        {NULL, 1, WEFT_ATTEMPT_REDIRECT, WEFT_ACQUIRED_POOLED, 0, WEFT_ERR_CONNECTION_LOST},
        {NULL, 2, WEFT_ATTEMPT_RETRY, WEFT_ACQUIRED_DIALED, 408},
        {NULL, 2, WEFT_ATTEMPT_REPEAT, WEFT_ACQUIRED_POOLED, 200},
    };
    assert_int_equal(weft_call_attempt_count(call), WEFT_COUNT(expected));
    for (uint32_t i = 0; i < WEFT_COUNT(expected); i++) {
        weft_attempt attempt = attempt_of(call, i);
        assert_text(weft_url_text(attempt.url), server_url(f->server, i == 0 ? "/a" : "/b"));
        assert_int_equal(attempt.connection_id, expected[i].connection_id);
        assert_int_equal(attempt.reason, expected[i].reason);
        assert_int_equal(attempt.acquisition, expected[i].acquisition);
        assert_int_equal(attempt.status, expected[i].status);
        assert_status(attempt.failure, expected[i].failure);
        assert_int_equal(attempt.connect_start < 0, attempt.acquisition == WEFT_ACQUIRED_POOLED);
    }
    assert_status(weft_call_attempt(call, 4, &(weft_attempt){0}, sizeof(weft_attempt)),
                  WEFT_ERR_INVALID);
    await_notice(log, WEFT_NOTICE_CALL_END, 1);
    assert_int_equal(notice_count(log, WEFT_NOTICE_FOLLOW_UP_DECISION), 3);
    assert_int_equal(notice_count(log, WEFT_NOTICE_RETRY_DECISION), 1);
    assert_int_equal(notice_last(log, WEFT_NOTICE_RETRY_DECISION).value, 1);
    assert_int_equal(notice_count(log, WEFT_NOTICE_CONNECTION_ACQUIRED),
                     notice_count(log, WEFT_NOTICE_CONNECTION_RELEASED));
    weft_call_release(call);
}

static void timings_are_in_order_and_show_where_the_time_went(void **state)
{
    fixture *f = *state;
    fixture_resolve_all(f);
    server_add(f->server, (test_reply){.gate = 1, .body = "x"});
    weft_call *call = call_get(f->client, server_url_at(f->server, "a.weft.test", "/"));
    pending_call *pending = pending_execute(weft_call_retain(call));
    server_await(f->server, SERVER_HELD, 1);
    advance_clock(f->client, 30000);
    server_open_gate(f->server, 1);
    assert_answer(pending_finish(pending), 200, "x");
    weft_attempt a = attempt_of(call, 0);
    const int64_t times[] = {
        0,         a.start,       a.dns_start,     a.dns_end,     a.connect_start,  a.tls_start,
        a.tls_end, a.connect_end, a.request_start, a.request_end, a.response_start, a.response_end};
    for (size_t i = 1; i < WEFT_COUNT(times); i++)
        assert_true(times[i - 1] <= times[i]);
    assert_true(a.response_start - a.request_end >= 30 * WEFT_SECOND);
    weft_call_release(call);
}

static void an_attempt_says_that_it_waited_for_anothers_dial(void **state)
{
    fixture *f = *state;
    fixture_serve(f, (server_options){.accept_gate = 1});
    fixture_submit(f, "/", 1);
    weft_call *call = fixture_call(f, "/");
    pending_call *pending = pending_enqueue(weft_call_retain(call));
    server_open_gate(f->server, 1);
    assert_answer(pending_finish(pending), 200, "");
    assert_int_equal(attempt_of(call, 0).acquisition, WEFT_ACQUIRED_WAITED);
    weft_call_release(call);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_BOTH_TLS(a_cold_call_and_a_warm_one_tell_each_step),
        OVER_BOTH(notices_carry_their_values),
        OVER_HTTP1(a_failed_dial_is_told),
        OVER_BOTH(a_cut_body_fails_the_call),
        OVER_HTTP1(waiting_in_line_and_a_cancel_are_told_once),
        OVER_HTTP1_TLS(a_cancel_closes_what_had_started_and_nothing_follows_the_end),
        OVER_BOTH(a_queue_listener_hears_the_same_as_a_function),
        OVER_BOTH(attempts_say_why_each_was_made),
        OVER_BOTH_TLS(timings_are_in_order_and_show_where_the_time_went),
        OVER_HTTP2_TLS(an_attempt_says_that_it_waited_for_anothers_dial),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
