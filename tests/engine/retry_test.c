/* What is sent again after a failure, and the verdict when it is not. */
#include "support/fixture.h"

static const struct failure_case {
    const char *name, *method;
    test_fault fault;
    weft_status result;
    uint32_t flags;
} any_protocol[] =
    {
        {"GET after a close", "GET", FAULT_CLOSE},
        {"GET after a TCP reset", "GET", FAULT_TCP_RESET},
        {"HEAD", "HEAD", FAULT_CLOSE},
        {"OPTIONS", "OPTIONS", FAULT_CLOSE},
        {"PUT", "PUT", FAULT_CLOSE},
        {"DELETE", "DELETE", FAULT_CLOSE},
        {"QUERY", "QUERY", FAULT_CLOSE},
        {"PROPFIND", "PROPFIND", FAULT_CLOSE},
        {"POST flagged idempotent", "POST", FAULT_CLOSE, WEFT_OK, WEFT_REQUEST_IDEMPOTENT},
        {"no POST after a close", "POST", FAULT_CLOSE, WEFT_ERR_CONNECTION_LOST},
        {"no POST after a TCP reset", "POST", FAULT_TCP_RESET, WEFT_ERR_CONNECTION_LOST},
        {"no PATCH", "PATCH", FAULT_CLOSE, WEFT_ERR_CONNECTION_LOST},
        {"no unknown method", "get", FAULT_CLOSE, WEFT_ERR_CONNECTION_LOST},
},
  http2_only[] = {
      {"GET after a stream reset", "GET", FAULT_RESET_STREAM},
      {"no POST after a stream reset", "POST", FAULT_RESET_STREAM, WEFT_ERR_STREAM_RESET},
      {"POST after a refusal", "POST", FAULT_REFUSE},
      {"POST that GOAWAY left out", "POST", FAULT_GOAWAY},
};

static void on_a_used_connection_resends(void **state)
{
    fixture *f = *state;
    const struct failure_case *row = f->row;
    assert_answer(fixture_get(f, "/"), 200, "");
    server_add(f->server, (test_reply){.instead = row->fault});
    const char *body = strchr("PQ", row->method[0]) ? "payload" : NULL;
    weft_request_builder *builder = fixture_request(f, row->method, "/", NULL, body);
    weft_request_builder_set_flags(builder, row->flags);
    call_outcome outcome = perform(f->client, builder);
    assert_failure(outcome, row->result);
    assert_int_equal(server_count(f->server, SERVER_REQUESTS), row->result == WEFT_OK ? 3 : 2);
    if (row->result != WEFT_OK) {
        assert_int_equal(outcome.delivery, WEFT_DELIVERY_MAYBE_PROCESSED);
        assert_int_equal(outcome.phase, WEFT_PHASE_RESPONSE_HEADERS);
        return;
    }
    assert_text(server_request(f->server, 2)->body, body ? body : "");
    bool connection_lives = row->fault == FAULT_RESET_STREAM || row->fault == FAULT_REFUSE;
    assert_int_equal(outcome.connection, connection_lives ? 1 : 2);
}

static void a_new_connection_counts_as_used_once_another_stream_has_ended(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.target = "/slow", .instead = FAULT_STALL});
    pending_call *slow = pending_execute(fixture_call(f, "/slow"));
    server_await(f->server, SERVER_HELD, 1);
    assert_answer(fixture_get(f, "/"), 200, "");
    server_drop_connections(f->server, FAULT_CLOSE);
    call_outcome outcome = pending_finish(slow);
    assert_answer(outcome, 200, "");
    assert_int_equal(outcome.connection, 2);
}

static void retrying_can_be_turned_off(void **state)
{
    fixture *f = *state;
    fixture_set(f, set_retry_on_failure, false);
    assert_answer(fixture_get(f, "/"), 200, "");
    server_add(f->server, (test_reply){.instead = FAULT_CLOSE});
    assert_failure(fixture_get(f, "/"), WEFT_ERR_CONNECTION_LOST);

    assert_answer(fixture_get(f, "/"), 200, "");
    server_add(f->server, (test_reply){.instead = FAULT_CLOSE});
    weft_call *call = fixture_call(f, "/");
    assert_ok(weft_call_set_retry_on_failure(call, true));
    assert_answer(pending_finish(pending_execute(call)), 200, "");
}

static void a_refusal_is_retried_even_so(void **state)
{
    fixture *f = *state;
    fixture_set(f, set_retry_on_failure, false);
    server_add(f->server, (test_reply){.instead = FAULT_REFUSE});
    assert_answer(fixture_get(f, "/"), 200, "");
    assert_int_equal(server_count(f->server, SERVER_REQUESTS), 2);
}

static void a_call_is_resent_at_most_3_times(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.gate = 1, .always = true, .target = "/warm"});
    for (int i = 0; i < 5; i++)
        fixture_submit(f, "/warm", 1);
    server_await(f->server, SERVER_HELD, 5);
    server_open_gate(f->server, 1);
    for (int i = 0; i < 5; i++)
        assert_answer(outcome_of_event(next_event(f->queue)), 200, "");
    server_add(f->server, (test_reply){.instead = FAULT_RESET_STREAM, .always = true});
    assert_failure(fixture_get(f, "/"),
                   f->http2 ? WEFT_ERR_STREAM_RESET : WEFT_ERR_CONNECTION_LOST);
    assert_int_equal(server_count(f->server, SERVER_REQUESTS), 5 + 4);
}

static void refusals_have_their_own_budget_of_20(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.instead = FAULT_REFUSE, .always = true});
    call_outcome outcome = perform(f->client, fixture_request(f, "POST", "/", NULL, "payload"));
    assert_failure(outcome, WEFT_ERR_STREAM_RESET);
    assert_int_equal(outcome.delivery, WEFT_DELIVERY_REFUSED);
    assert_int_equal(outcome.cause, WEFT_CAUSE_HTTP2);
    assert_int_equal(outcome.cause_code, NGHTTP2_REFUSED_STREAM);
    assert_int_equal(server_count(f->server, SERVER_REQUESTS), 21);
    assert_int_equal(server_count(f->server, SERVER_CONNECTIONS), 1);
}

static void the_verdict_covers_every_attempt(void **state)
{
    fixture *f = *state;
    const char *location = scratch_printf("Location: http://127.0.0.1:%u/", refusing_port());
    server_add(f->server, (test_reply){.status = 303, .headers = location});
    call_outcome outcome = perform(f->client, fixture_request(f, "POST", "/", NULL, "payload"));
    assert_failure(outcome, WEFT_ERR_CONNECT);
    assert_int_equal(outcome.delivery, WEFT_DELIVERY_MAYBE_PROCESSED);
}

static void a_cut_body_is_an_error_and_is_not_resent(void **state)
{
    fixture *f = *state;
    const test_fault faults[] = {FAULT_CLOSE, FAULT_CUT, FAULT_TCP_RESET, FAULT_RESET_STREAM};
    for (size_t i = 0; i < 2 * WEFT_COUNT(faults); i++) {
        unsigned gate = (unsigned)i + 1;
        server_add(f->server, (test_reply){.body = "abcdef",
                                           .chunked = i % 2,
                                           .body_gate = gate,
                                           .midway = faults[i / 2]});
        pending_call *pending = pending_execute(fixture_call(f, "/"));
        await_that(pending->responded);
        server_open_gate(f->server, gate);
        call_outcome outcome = pending_finish(pending);
        assert_true(outcome.result == WEFT_ERR_TRUNCATED ||
                    (f->http2 && outcome.result == WEFT_ERR_STREAM_RESET));
        assert_int_equal(outcome.phase, WEFT_PHASE_RESPONSE_BODY);
        assert_int_equal(outcome.delivery, WEFT_DELIVERY_MAYBE_PROCESSED);
        assert_text(outcome.body, "abc");
        assert_int_equal(server_count(f->server, SERVER_REQUESTS), i + 1);
    }
}

static void a_protocol_violation_is_not_resent(void **state)
{
    fixture *f = *state;
    assert_answer(fixture_get(f, "/"), 200, "");
    server_add(f->server, (test_reply){.headers = "Content-Length: many"});
    assert_failure(fixture_get(f, "/"), WEFT_ERR_PROTOCOL);
    assert_int_equal(server_count(f->server, SERVER_REQUESTS), 2);
}

static void a_one_shot_body_that_was_sent_is_not_resent(void **state)
{
    fixture *f = *state;
    assert_answer(fixture_get(f, "/"), 200, "");
    server_add(f->server, (test_reply){.instead = FAULT_CLOSE});
    weft_body *body;
    weft_sink *sink;
    assert_ok(weft_body_new_pipe(f->client, WEFT_ABSENT, -1, &body, &sink));
    assert_ok(weft_sink_write(sink, WEFT_TEXT("once")));
    assert_ok(weft_sink_finish(sink, NULL, 0));
    weft_sink_release(sink);
    submit(fixture_post(f, "/", body, WEFT_REQUEST_IDEMPOTENT), f->queue, 1);
    assert_failure(outcome_of_event(next_event(f->queue)), WEFT_ERR_CONNECTION_LOST);
    assert_int_equal(server_count(f->server, SERVER_REQUESTS), 2);
}

static void a_one_shot_body_survives_a_refusal_until_its_first_byte(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.early = true, .instead = FAULT_REFUSE});
    weft_body *body;
    weft_sink *sink;
    assert_ok(weft_body_new_pipe(f->client, WEFT_ABSENT, -1, &body, &sink));
    submit(fixture_post(f, "/", body, 0), f->queue, 1);
    server_await(f->server, SERVER_REQUESTS, 2);
    assert_ok(weft_sink_write(sink, WEFT_TEXT("once")));
    assert_ok(weft_sink_finish(sink, NULL, 0));
    weft_sink_release(sink);
    assert_answer(outcome_of_event(next_event(f->queue)), 200, "");
    assert_text(server_request(f->server, 1)->body, "once");
}

static const struct status_case {
    const char *name, *method;
    int status;
    const char *headers;
    unsigned requests;
    bool retry_off;
} statuses[] = {
    {"408 once", "POST", 408, NULL, 2},
    {"408 with Retry-After 0", "PUT", 408, "Retry-After: 0", 2},
    {"no 408 that asks to wait", "PUT", 408, "Retry-After: 1", 1},
    {"no 408 with a date", "PUT", 408, "Retry-After: Fri, 31 Dec 2100 23:59:59 GMT", 1},
    {"no 408 with an unreadable wait", "PUT", 408, "Retry-After: 1.5", 1},
    {"no 408 with retry off", "PUT", 408, NULL, 1, true},
    {"503 with Retry-After 0, once", "PUT", 503, "Retry-After: 0", 2},
    {"no plain 503", "PUT", 503, NULL, 1},
    {"no 503 that asks to wait", "PUT", 503, "Retry-After: 99999999999999999999999", 1},
    {"no 503 to a POST", "POST", 503, "Retry-After: 0", 1},
    {"no 503 with retry off", "PUT", 503, "Retry-After: 0", 1, true},
    {"no 421 on the origin's own connection", "PUT", 421, NULL, 1},
    {"no 417 without Expect", "PUT", 417, NULL, 1},
    {"no 500", "PUT", 500, "Retry-After: 0", 1},
};

static void repeats(void **state)
{
    fixture *f = *state;
    const struct status_case *row = f->row;
    fixture_set(f, set_retry_on_failure, !row->retry_off);
    server_add(
        f->server,
        (test_reply){.always = true, .status = row->status, .headers = row->headers, .body = "no"});
    assert_answer(perform(f->client, fixture_request(f, row->method, "/", NULL, "payload")),
                  row->status, "no");
    assert_int_equal(server_count(f->server, SERVER_REQUESTS), row->requests);
    assert_text(server_request(f->server, row->requests - 1)->body, "payload");
}

static int64_t retry_after(fixture *f, const char *headers)
{
    server_add(f->server, (test_reply){.status = 429, .headers = headers});
    fixture_submit(f, "/", 1);
    weft_response *response = expect_event(f->queue, WEFT_EVENT_RESPONSE, 1);
    int64_t wait = weft_response_retry_after(response);
    weft_response_release(response);
    return wait;
}

static void retry_after_is_read_in_both_forms(void **state)
{
    fixture *f = *state;
    assert_int_equal(retry_after(f, NULL), -1);
    assert_int_equal(retry_after(f, "Retry-After: soon"), -1);
    assert_int_equal(retry_after(f, "Retry-After: 120"), 120000);
    assert_int_equal(retry_after(f, "Retry-After: Sun, 06 Nov 1994 08:49:37 GMT"), 0);
    assert_true(retry_after(f, "Retry-After: Fri, 31 Dec 2100 23:59:59 GMT") > INT32_MAX);
    assert_true(retry_after(f, "Retry-After: 99999999999999999999999") > INT32_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_HTTP2(a_new_connection_counts_as_used_once_another_stream_has_ended),
        OVER_BOTH(retrying_can_be_turned_off),
        OVER_BOTH(a_call_is_resent_at_most_3_times),
        OVER_HTTP2(a_refusal_is_retried_even_so),
        OVER_HTTP2(refusals_have_their_own_budget_of_20),
        OVER_BOTH(the_verdict_covers_every_attempt),
        OVER_ALL(a_cut_body_is_an_error_and_is_not_resent),
        OVER_BOTH(a_protocol_violation_is_not_resent),
        OVER_BOTH(a_one_shot_body_that_was_sent_is_not_resent),
        OVER_HTTP2(a_one_shot_body_survives_a_refusal_until_its_first_byte),
        OVER_HTTP1(retry_after_is_read_in_both_forms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) +
           RUN_ROWS_OVER_BOTH(any_protocol, on_a_used_connection_resends) +
           RUN_ROWS(any_protocol, on_a_used_connection_resends, .tls = true) +
           RUN_ROWS(http2_only, on_a_used_connection_resends, .http2 = true) +
           RUN_ROWS_OVER_BOTH(statuses, repeats);
}
