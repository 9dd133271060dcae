/* The connect, read and write timeouts, and what the call timeout spans. */
#include "http/source.h"
#include "support/fixture.h"

enum {
    TIMEOUT = 100000,
    MOST = 60000 /* Of TIMEOUT, leaving more than a test's patience. Twice this is past it. */
};

static void check_timeout(call_outcome outcome, weft_phase phase, const char *word)
{
    assert_failure(outcome, WEFT_ERR_TIMEOUT);
    assert_string_equal(weft_phase_name(outcome.phase), weft_phase_name(phase));
    assert_contains(outcome.message, word);
}

/* For a call that is submitted and waiting, and whose TIMEOUT has just begun. */
static call_outcome run_out(fixture *f)
{
    advance_clock(f->client, MOST);
    assert_no_event(f->queue);
    advance_clock(f->client, MOST);
    weft_event event;
    assert_int_equal(weft_queue_poll(f->queue, &event, 1, 0), 1);
    return outcome_of_event(event);
}

static void connect_timeout_ends_a_silent_dial(void **state)
{
    fixture *f = *state;
    fixture_set(f, set_connect_timeout, TIMEOUT);
    notice_log *log = fixture_listen(f);
    submit(call_get(f->client, scratch_printf("http://127.0.0.1:%u/", silent_port())), f->queue, 1);
    await_notice(log, WEFT_NOTICE_CONNECT_START, 1);
    call_outcome outcome = run_out(f);
    check_timeout(outcome, WEFT_PHASE_CONNECT, "127.0.0.1");
    assert_int_equal(outcome.delivery, WEFT_DELIVERY_NOT_SENT);
}

static void connect_timeout_spans_the_handshake(void **state)
{
    fixture *f = *state;
    fixture_serve(f, (server_options){.accept_gate = 1});
    notice_log *log = fixture_listen(f);
    weft_call *call = fixture_call(f, "/");
    assert_ok(weft_call_set_connect_timeout(call, TIMEOUT));
    submit(call, f->queue, 1);
    await_notice(log, WEFT_NOTICE_SECURE_CONNECT_START, 1);
    check_timeout(run_out(f), WEFT_PHASE_TLS, "127.0.0.1");
}

static void read_timeout_ends_the_wait_for_headers_without_a_retry(void **state)
{
    fixture *f = *state;
    assert_answer(fixture_get(f, "/"), 200, "");
    server_add(f->server, (test_reply){.instead = FAULT_STALL});
    weft_call *call = fixture_call(f, "/");
    assert_ok(weft_call_set_read_timeout(call, TIMEOUT));
    submit(call, f->queue, 1);
    server_await(f->server, SERVER_HELD, 1);
    call_outcome outcome = run_out(f);
    check_timeout(outcome, WEFT_PHASE_RESPONSE_HEADERS, "read timeout");
    assert_int_equal(outcome.delivery, WEFT_DELIVERY_MAYBE_PROCESSED);
    server_await(f->server, f->http2 ? SERVER_RESETS : SERVER_CLOSED, 1);
    assert_int_equal(server_count(f->server, SERVER_REQUESTS), 2);
}

static void read_timeout_is_a_minute_by_default_and_0_is_none(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.gate = 1, .always = true});
    fixture_submit(f, "/", 1);
    fixture_set(f, set_read_timeout, 0);
    fixture_submit(f, "/", 2);
    server_await(f->server, SERVER_HELD, 2);
    advance_clock(f->client, 35000);
    assert_no_event(f->queue);
    advance_clock(f->client, 25000);
    weft_error_release(expect_event(f->queue, WEFT_EVENT_FAILURE, 1));
    advance_clock(f->client, 100000000);
    server_open_gate(f->server, 1);
    assert_answer(outcome_of_event(next_event(f->queue)), 200, "");
}

static void trickle(test_exchange *exchange, void *user)
{
    (void)user;
    exchange_head(exchange, 200, NULL);
    for (unsigned gate = 1; exchange_await_gate(exchange, gate); gate++)
        exchange_write(exchange, WEFT_TEXT("x"));
}

static void read_timeout_is_for_each_wait(void **state)
{
    fixture *f = *state;
    fixture_set(f, set_read_timeout, TIMEOUT);
    server_add(f->server, (test_reply){.handler = trickle});
    fixture_submit(f, "/", 1);
    weft_response *response = expect_event(f->queue, WEFT_EVENT_RESPONSE, 1);
    weft_source *source = weft_response_body(response);
    weft_slice piece;
    for (unsigned gate = 1; gate <= 4; gate++) {
        advance_clock(f->client, MOST);
        server_open_gate(f->server, gate);
        assert_ok(weft_source_read(source, &piece));
    }
    assert_status(weft_source_try_read(source, f->queue, 2, &piece), WEFT_AGAIN);
    advance_clock(f->client, TIMEOUT);
    expect_event(f->queue, WEFT_EVENT_READABLE, 2);
    check_timeout(outcome_of_response(response), WEFT_PHASE_RESPONSE_BODY, "read timeout");
    weft_response_release(response);
}

static void read_timeout_pauses_while_the_reader_stalls(void **state)
{
    fixture *f = *state;
    notice_log *log = fixture_listen(f);
    weft_slice content = scratch_pattern(20 * WEFT_MIB);
    server_add(f->server, (test_reply){.body = content.data});
    fixture_submit(f, "/", 1);
    weft_response *response = expect_event(f->queue, WEFT_EVENT_RESPONSE, 1);
    await_notice(log, WEFT_NOTICE_RESPONSE_BODY_START, 1);
    server_await(f->server, SERVER_BLOCKED, 1);
    for (int i = 0; i < 10; i++) {
        assert_no_event(f->queue);
        advance_clock(f->client, TIMEOUT);
    }
    call_outcome outcome = outcome_of_response(response);
    assert_answer(outcome, 200, content.data);
    weft_response_release(response);
}

static void write_timeout_ends_an_upload_that_the_server_does_not_take(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.early = true, .instead = FAULT_STALL});
    weft_call *call = call_build(
        f->client, fixture_request(f, "PUT", "/", NULL, scratch_pattern(16 * WEFT_MIB).data));
    assert_ok(weft_call_set_read_timeout(call, 1000));
    assert_ok(weft_call_set_write_timeout(call, TIMEOUT));
    pending_call *pending = pending_execute(call);
    server_await(f->server, SERVER_HELD, 1);
    check_timeout(pending_time_out(pending, f->client, TIMEOUT), WEFT_PHASE_REQUEST,
                  "write timeout");
    assert_int_equal(server_count(f->server, SERVER_REQUESTS), 1);
}

/* Each piece is as long as one write to the socket, so the stall finds none in hand. */
static weft_status pull_endlessly(weft_source *source, weft_wait *wait, weft_slice *piece)
{
    (void)source, (void)wait;
    static const char zeros[128 * WEFT_KIB];
    *piece = (weft_slice){zeros, sizeof zeros};
    return WEFT_OK;
}

static void destroy_endless(weft_source *source)
{
    weft_source_deinit(source);
    free(source);
}

static void write_timeout_runs_between_the_pieces_of_a_body(void **state)
{
    fixture *f = *state;
    static const weft_source_ops ops = {pull_endlessly, destroy_endless};
    weft_source *source = malloc(sizeof *source);
    assert_non_null(source);
    weft_source_init(source, &ops, NULL, -1);
    weft_body *body;
    assert_ok(weft_body_new_source(WEFT_ABSENT, -1, source, &body));
    weft_source_release(source);
    server_add(f->server, (test_reply){.early = true, .instead = FAULT_STALL});
    weft_call *call = fixture_post(f, "/", body, 0);
    assert_ok(weft_call_set_write_timeout(call, TIMEOUT));
    pending_call *pending = pending_execute(call);
    server_await(f->server, SERVER_HELD, 1);
    check_timeout(pending_time_out(pending, f->client, TIMEOUT), WEFT_PHASE_REQUEST,
                  "write timeout");
}

static void no_timeout_runs_while_the_application_is_slow_to_write(void **state)
{
    fixture *f = *state;
    weft_body *body;
    weft_sink *sink;
    assert_ok(weft_body_new_pipe(f->client, WEFT_ABSENT, -1, &body, &sink));
    submit(fixture_post(f, "/", body, 0), f->queue, 1);
    assert_ok(weft_sink_write(sink, WEFT_TEXT("slow")));
    server_await(f->server, SERVER_BODY_BYTES, 4);
    advance_clock(f->client, 10 * TIMEOUT);
    assert_ok(weft_sink_finish(sink, NULL, 0));
    weft_sink_release(sink);
    assert_answer(outcome_of_event(next_event(f->queue)), 200, "");
}

static void call_timeout_spans_redirects(void **state)
{
    fixture *f = *state;
    fixture_set(f, set_call_timeout, TIMEOUT);
    fixture_set(f, set_read_timeout, 0);
    server_add(f->server, (test_reply){.gate = 1, .status = 302, .headers = "Location: /b"});
    server_add(f->server, (test_reply){.instead = FAULT_STALL});
    fixture_submit(f, "/", 1);
    server_await(f->server, SERVER_HELD, 1);
    advance_clock(f->client, MOST);
    server_open_gate(f->server, 1);
    server_await(f->server, SERVER_HELD, 2);
    advance_clock(f->client, MOST);
    check_timeout(outcome_of_event(next_event(f->queue)), WEFT_PHASE_RESPONSE_HEADERS,
                  "timeout of 100000 ms");
}

static void call_timeout_spares_a_body_that_has_arrived(void **state)
{
    fixture *f = *state;
    fixture_set(f, set_call_timeout, TIMEOUT);
    notice_log *log = fixture_listen(f);
    server_add(f->server, (test_reply){.body = "whole"});
    fixture_submit(f, "/", 1);
    weft_event event = next_event(f->queue);
    await_notice(log, WEFT_NOTICE_RESPONSE_BODY_END, 1);
    advance_clock(f->client, 2 * TIMEOUT);
    assert_answer(outcome_of_event(event), 200, "whole");
}

static void a_child_call_has_its_own_deadline_within_its_parents(void **state)
{
    fixture *f = *state;
    fixture_set(f, set_read_timeout, 0);
    fixture_set(f, set_call_timeout, 2 * TIMEOUT);
    fixture_set(f, add_queue_interceptor, f->queue, 9);
    server_add(f->server, (test_reply){.instead = FAULT_STALL, .always = true});
    fixture_submit(f, "/", 1);
    weft_chain *chain = expect_event(f->queue, WEFT_EVENT_INTERCEPT, 9);
    weft_call *child;
    assert_ok(weft_chain_proceed(chain, weft_chain_request(chain), &child));
    assert_ok(weft_call_set_call_timeout(child, TIMEOUT));
    submit(child, f->queue, 2);
    server_await(f->server, SERVER_HELD, 1);
    assert_failure(run_out(f), WEFT_ERR_TIMEOUT);
    assert_no_event(f->queue);

    assert_ok(weft_chain_proceed(chain, weft_chain_request(chain), &child));
    assert_ok(weft_call_set_call_timeout(child, 100 * TIMEOUT));
    pending_call *second = pending_enqueue(child);
    server_await(f->server, SERVER_HELD, 2);
    advance_clock(f->client, TIMEOUT);
    assert_failure(pending_finish(second), WEFT_ERR_TIMEOUT);
    assert_failure(outcome_of_event(next_event(f->queue)), WEFT_ERR_TIMEOUT);
    weft_chain_release(chain);
}

static void a_timeout_fires_by_the_real_clock_too(void **state)
{
    fixture *f = *state;
    fixture_set(f, set_read_timeout, 20);
    server_add(f->server, (test_reply){.instead = FAULT_STALL, .always = true});
    assert_failure(pending_finish(pending_execute(fixture_call(f, "/"))), WEFT_ERR_TIMEOUT);
    assert_failure(pending_finish(pending_enqueue(fixture_call(f, "/"))), WEFT_ERR_TIMEOUT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_HTTP1(connect_timeout_ends_a_silent_dial),
        OVER_HTTP1_TLS(connect_timeout_spans_the_handshake),
        OVER_BOTH(read_timeout_ends_the_wait_for_headers_without_a_retry),
        OVER_BOTH(read_timeout_is_a_minute_by_default_and_0_is_none),
        OVER_BOTH(read_timeout_is_for_each_wait),
        OVER_BOTH(read_timeout_pauses_while_the_reader_stalls),
        OVER_ALL(write_timeout_ends_an_upload_that_the_server_does_not_take),
        OVER_ALL(write_timeout_runs_between_the_pieces_of_a_body),
        OVER_BOTH(no_timeout_runs_while_the_application_is_slow_to_write),
        OVER_BOTH(call_timeout_spans_redirects),
        OVER_BOTH(call_timeout_spares_a_body_that_has_arrived),
        OVER_BOTH(a_child_call_has_its_own_deadline_within_its_parents),
        OVER_BOTH(a_timeout_fires_by_the_real_clock_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
