#include "addons/script.h"

enum {
    MAYBE = WEFT_DELIVERY_MAYBE_PROCESSED,
    HOUR = 3600 * 1000
};

static const struct decision {
    const char *name, *method;
    int result; /* A status, or the kind of a failure. */
    weft_delivery delivery;
    uint32_t flags;
    int requests;
} decisions[] = {
    {"429", "GET", 429, .requests = 2},
    {"500", "GET", 500, .requests = 2},
    {"503 for PUT", "PUT", 503, .requests = 2},
    {"not 501", "GET", 501, .requests = 1},
    {"not 404", "GET", 404, .requests = 1},
    {"not 503 for POST", "POST", 503, .requests = 1},
    {"503 for an idempotent POST", "POST", 503, .flags = WEFT_REQUEST_IDEMPOTENT, .requests = 2},
    {"a POST that was not sent", "POST", WEFT_ERR_CONNECT, WEFT_DELIVERY_NOT_SENT, .requests = 2},
    {"a refused POST", "POST", WEFT_ERR_STREAM_RESET, WEFT_DELIVERY_REFUSED, .requests = 2},
    {"not a POST that may be processed", "POST", WEFT_ERR_TIMEOUT, MAYBE, .requests = 1},
    {"a GET that may be processed", "GET", WEFT_ERR_TIMEOUT, MAYBE, .requests = 2},
    {"not a proxy's refusal", "GET", WEFT_ERR_PROXY, .requests = 1},
    {"not a bad certificate", "GET", WEFT_ERR_CERTIFICATE, .requests = 1},
};

static void decides(void **state)
{
    fixture *f = *state;
    const struct decision *row = f->row;
    fixture_set(f, set_backoff, 3, 1, 1, 0);
    weft_mock *mock = use_mock(f);
    if (row->result > 0)
        script(mock, row->result);
    else
        assert_ok(weft_mock_add_failure(mock, row->result, row->delivery, 0));
    script(mock, 200);
    weft_request_builder *builder =
        fixture_request(f, row->method, "/", NULL, row->method[0] == 'P' ? "x" : NULL);
    weft_request_builder_set_flags(builder, row->flags);
    call_outcome outcome = perform(f->client, builder);
    assert_int_equal(outcome.status ? outcome.status : outcome.result,
                     row->requests == 2 ? 200 : row->result);
    assert_int_equal(count_requests(mock), row->requests);
}

static void retries_on_the_network_and_gives_the_last_answer(void **state)
{
    fixture *f = *state;
    fixture_set(f, set_backoff, 2, 1, 2, 0);
    server_add(f->server, (test_reply){.status = 502, .body = "down", .always = true});
    weft_call *call = call_build(f->client, fixture_request(f, "PUT", "/", NULL, "again"));
    assert_answer(outcome_of_call(call), 502, "down");
    assert_text(server_request(f->server, 2)->body, "again");
    assert_int_equal(weft_call_attempt_count(call), 3);
    weft_attempt attempt;
    assert_ok(weft_call_attempt(call, 2, &attempt, sizeof attempt));
    assert_int_equal(attempt.reason, WEFT_ATTEMPT_REPEAT);
    weft_call_release(call);
}

static void answer_the_hello(test_wire *wire, void *answer)
{
    wire_read(wire, 4096);
    wire_write(wire, weft_str(answer));
}

static size_t handshakes_against(fixture *f, const char *answer)
{
    fixture_serve(f, (server_options){.serve = answer_the_hello, .user = (void *)answer});
    const char *url = scratch_printf("https://127.0.0.1:%u/", server_port(f->server));
    assert_failure(perform(f->client, request_builder("POST", url, NULL, "pay")), WEFT_ERR_TLS);
    return server_count(f->server, SERVER_CONNECTIONS);
}

static void repeats_a_handshake_that_was_cut_off_and_none_that_was_wrong(void **state)
{
    fixture *f = *state;
    fixture_set(f, set_backoff, 2, 1, 1, 0);
    assert_int_equal(handshakes_against(f, ""), 3);
    assert_int_equal(handshakes_against(f, "HTTP/1.1 400 Bad Request\r\n\r\n"), 1);
}

static void does_not_repeat_a_post_for_its_redirect(void **state)
{
    fixture *f = *state;
    fixture_set(f, set_backoff, 2, 1, 1, 0);
    const char *location = scratch_printf("Location: http://127.0.0.1:%u/", refusing_port());
    server_add(f->server, (test_reply){.status = 303, .headers = location});
    assert_failure(perform(f->client, fixture_request(f, "POST", "/", NULL, "pay")),
                   WEFT_ERR_CONNECT);
    assert_int_equal(server_count(f->server, SERVER_REQUESTS), 1);
}

static void does_not_repeat_a_spent_body(void **state)
{
    fixture *f = *state;
    fixture_set(f, set_backoff, 2, 1, 1, 0);
    server_add(f->server, (test_reply){.status = 503});
    weft_call *call =
        fixture_post(f, "/", streamed_body(WEFT_TEXT("once")), WEFT_REQUEST_IDEMPOTENT);
    assert_answer(finish_call(call), 503, "");
}

/* Waits until backoff has announced its next wait, and gives that in milliseconds. */
static long next_wait(notice_log *log, size_t count)
{
    await_notice(log, WEFT_NOTICE_RETRY_DECISION, count);
    return strtol(strchr(notice_last(log, WEFT_NOTICE_RETRY_DECISION).text, '(') +
                      strlen("(waiting "),
                  NULL, 10);
}

static void doubles_with_jitter_up_to_the_limit(void **state)
{
    fixture *f = *state;
    fixture_set(f, set_backoff, 8, HOUR, 4 * HOUR, 0);
    weft_mock *mock = use_mock(f);
    notice_log *log = fixture_listen(f);
    for (int i = 0; i < 9; i++)
        script(mock, i < 8 ? 500 : 200);
    fixture_submit(f, "/", 1);
    int at_the_top = 0;
    for (size_t i = 0; i < 8; i++) {
        long span = (long)HOUR << WEFT_MIN(i, 2), wait = next_wait(log, i + 1);
        assert_in_range(wait, span / 2, span);
        at_the_top += wait == span;
        advance_clock(f->client, wait - 60000);
        assert_int_equal(count_requests(mock), 1);
        advance_clock(f->client, 60000);
    }
    assert_true(at_the_top < 4);
    assert_answer(outcome_of_event(next_event(f->queue)), 200, "");
}

static void honours_retry_after_and_lends_its_slot(void **state)
{
    fixture *f = *state;
    fixture_set(f, set_backoff, 1, 1, HOUR, 0);
    notice_log *log = fixture_listen(f);
    assert_ok(weft_dispatcher_set_max_calls(weft_client_dispatcher(f->client), 1));
    server_add(f->server, (test_reply){.status = 429, .headers = "Retry-After: 600"});
    server_add(f->server, (test_reply){.body = "other"});
    server_add(f->server, (test_reply){.body = "later"});
    fixture_submit(f, "/", 1);
    assert_int_equal(next_wait(log, 1), 600000);
    fixture_submit(f, "/", 2);
    assert_answer(outcome_of_event(next_event(f->queue)), 200, "other");
    advance_clock(f->client, 600000);
    assert_answer(outcome_of_event(next_event(f->queue)), 200, "later");
}

static void gives_up_at_once_on_too_long_a_wait(void **state)
{
    fixture *f = *state;
    fixture_set(f, set_backoff, 1, 1, HOUR, 0);
    weft_mock *mock = use_mock(f);
    script(mock, 503, "Retry-After", "3601", "past the limit");
    assert_answer(fixture_get(f, "/"), 503, "past the limit");
    fixture_set(f, set_call_timeout, 60000);
    fixture_set(f, add_interceptor, proceed_plainly, NULL, NULL);
    script(mock, 503, "Retry-After", "61", "past the deadline");
    assert_answer(fixture_get(f, "/"), 503, "past the deadline");
}

static void is_canceled_while_it_waits(void **state)
{
    fixture *f = *state;
    fixture_set(f, set_backoff, 1, HOUR, HOUR, 0);
    weft_mock *mock = use_mock(f);
    notice_log *log = fixture_listen(f);
    script(mock, 500);
    pending_call *pending = pending_execute(fixture_call(f, "/"));
    next_wait(log, 1);
    weft_call_cancel(pending->call);
    call_outcome outcome = pending_finish(pending);
    assert_failure(outcome, WEFT_ERR_CANCELED);
    assert_int_equal(outcome.delivery, MAYBE);
    advance_clock(f->client, HOUR);
    assert_int_equal(count_requests(mock), 1);
}

static int requests_for(fixture *f, weft_mock *mock, int failures, int status)
{
    for (int i = 0; i < failures; i++)
        script(mock, 500);
    script(mock, status);
    assert_answer(fixture_get(f, "/"), status, "");
    return count_requests(mock);
}

static void spends_a_budget_that_successes_refill(void **state)
{
    fixture *f = *state;
    fixture_set(f, set_backoff, 5, 1, 1, 2);
    weft_mock *mock = use_mock(f);
    assert_int_equal(requests_for(f, mock, 2, 500), 3);
    fixture_set(f, set_read_timeout, 50000); /* A derived client has the same budget. */
    for (int i = 0; i < 10; i++) {
        assert_int_equal(requests_for(f, mock, 0, 500), 1);
        assert_int_equal(requests_for(f, mock, 0, 200), 1);
    }
    assert_int_equal(requests_for(f, mock, 1, 500), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_BOTH(retries_on_the_network_and_gives_the_last_answer),
        OVER_HTTP1(does_not_repeat_a_post_for_its_redirect),
        OVER_HTTP1(does_not_repeat_a_spent_body),
        OVER_HTTP1(repeats_a_handshake_that_was_cut_off_and_none_that_was_wrong),
        OVER_HTTP1(doubles_with_jitter_up_to_the_limit),
        OVER_HTTP1(honours_retry_after_and_lends_its_slot),
        OVER_HTTP1(gives_up_at_once_on_too_long_a_wait),
        OVER_HTTP1(is_canceled_while_it_waits),
        OVER_HTTP1(spends_a_budget_that_successes_refill),
    };
    return RUN_ROWS(decisions, decides, .http2 = false) + cmocka_run_group_tests(tests, NULL, NULL);
}
