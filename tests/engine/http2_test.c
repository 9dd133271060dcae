/* What is particular to HTTP/2: settings, fields, resets, GOAWAY and pings. */
#include "support/fixture.h"

static void the_client_turns_push_off_and_states_its_header_limit(void **state)
{
    fixture *f = *state;
    assert_answer(fixture_get(f, "/"), 200, "");
    assert_int_equal(server_client_setting(f->server, 0, NGHTTP2_SETTINGS_ENABLE_PUSH), 0);
    assert_int_equal(server_client_setting(f->server, 0, NGHTTP2_SETTINGS_MAX_HEADER_LIST_SIZE),
                     256 * WEFT_KIB);
}

static void alpn_decides_the_protocol(void **state)
{
    fixture *f = *state;
    assert_int_equal(fixture_get(f, "/").protocol, WEFT_HTTP_2);
    fixture_other(f, (server_options){.no_alpn = true});
    assert_int_equal(fetch(f->client, server_url(f->other, "/")).protocol, WEFT_HTTP_1_1);
    fixture_set(f, set_protocols, WEFT_PROTOCOLS_HTTP_1_1);
    assert_int_equal(fixture_get(f, "/").protocol, WEFT_HTTP_1_1);
}

static void prior_knowledge_of_an_http1_server_fails_clearly(void **state)
{
    fixture *f = *state;
    fixture_set(f, set_protocols, WEFT_PROTOCOLS_HTTP_2_PRIOR_KNOWLEDGE);
    fixture_serve(f, (server_options){.accept_gate = 1});
    pending_call *pending = pending_execute(fixture_call(f, "/"));
    server_send(f->server, 0, WEFT_TEXT("HTTP/1.1 400 Bad Request\r\nContent-Length: 0\r\n\r\n"));
    call_outcome outcome = pending_finish(pending);
    assert_failure(outcome, WEFT_ERR_PROTOCOL);
    assert_contains(outcome.message, "HTTP/2");
}

static void request_fields_are_fit_for_http2(void **state)
{
    fixture *f = *state;
    weft_request_builder *builder =
        fixture_request(f, "GET", "/",
                        "Host: virtual.test\nConnection: hop\nKeep-Alive: hop\nProxy-Connection: "
                        "hop\nUpgrade: hop\n"
                        "TE: hop\nMixed-Case: Value",
                        NULL);
    weft_request_builder_add_headers(
        builder, &(weft_header){WEFT_TEXT("Api-Key"), WEFT_TEXT("k"), WEFT_HEADER_SENSITIVE}, 1);
    assert_answer(perform(f->client, builder), 200, "");
    const test_request *request = server_request(f->server, 0);
    assert_string_equal(request->authority, "virtual.test");
    assert_text(recorded_header(request, "host"), NULL);
    assert_null(strstr(request->headers, "hop"));
    assert_contains(request->headers, "mixed-case: Value\n");
    assert_contains(request->never_indexed, "api-key\n");
    assert_answer(perform(f->client, fixture_request(f, "GET", "/", "TE: trailers", NULL)), 200,
                  "");
    assert_text(recorded_header(server_request(f->server, 1), "te"), "trailers");
}

static const struct malformed_case {
    const char *name, *head, *data, *trailers;
} malformed[] = {
    {"no status", "a: b", ""},
    {"two statuses", ":status: 200\n:status: 200", ""},
    {"101", ":status: 101", ""},
    {"a status below 100", ":status: 099", "hi"},
    {"data after an interim response", ":status: 103", "hi"},
    {"a connection field", ":status: 200\nconnection: close", ""},
    {"transfer-encoding", ":status: 200\ntransfer-encoding: chunked", ""},
    {"a CR in a value", ":status: 200\na: b\rc", ""},
    {"more data than declared", ":status: 200\ncontent-length: 1", "hi"},
    {"less data than declared", ":status: 200\ncontent-length: 3", "hi"},
    {"a status among trailers", ":status: 200", "hi", ":status: 500"},
};

static void send_malformed(test_exchange *exchange, void *user)
{
    const struct malformed_case *row = user;
    uint32_t stream = exchange_request(exchange)->stream;
    exchange_frame(exchange, frame_headers(stream, 0, row->head));
    exchange_frame(exchange, (test_frame){NGHTTP2_DATA, row->trailers ? 0 : NGHTTP2_FLAG_END_STREAM,
                                          stream, weft_str(row->data)});
    if (row->trailers)
        exchange_frame(exchange, frame_headers(stream, NGHTTP2_FLAG_END_STREAM, row->trailers));
}

static void a_malformed_response_fails(void **state)
{
    fixture *f = *state;
    const struct malformed_case *row = f->row;
    assert_answer(fixture_get(f, "/"), 200, ""); /* On a used connection, a retry is possible. */
    server_add(f->server, (test_reply){.handler = send_malformed, .user = (void *)row});
    assert_failure(fixture_get(f, "/"), WEFT_ERR_PROTOCOL);
    assert_answer(fixture_get(f, "/next"), 200, "");
    assert_string_equal(server_request(f->server, 2)->target, "/next");
}

static pending_call *post_and_hold(fixture *f, test_reply reply)
{
    size_t held = server_count(f->server, SERVER_HELD);
    server_add(f->server, reply);
    pending_call *pending =
        pending_execute(call_build(f->client, fixture_request(f, "POST", "/", NULL, "payload")));
    server_await(f->server, SERVER_HELD, held + 1);
    return pending;
}

static void a_reset_fails_its_own_stream_alone(void **state)
{
    fixture *f = *state;
    pending_call *bystander = post_and_hold(f, (test_reply){.gate = 1});
    pending_call *victim = post_and_hold(f, (test_reply){.instead = FAULT_STALL});
    server_send_frame(
        f->server, 0,
        frame_rst_stream(server_request(f->server, 1)->stream, NGHTTP2_ENHANCE_YOUR_CALM));
    call_outcome outcome = pending_finish(victim);
    assert_failure(outcome, WEFT_ERR_STREAM_RESET);
    assert_int_equal(outcome.cause_code, NGHTTP2_ENHANCE_YOUR_CALM);
    server_open_gate(f->server, 1);
    assert_answer(pending_finish(bystander), 200, "");
    assert_int_equal(fixture_get(f, "/").connection, 1);
}

static void a_reset_without_error_still_cuts_a_body(void **state)
{
    fixture *f = *state;
    pending_call *pending =
        post_and_hold(f, (test_reply){.body = "abcdef", .chunked = true, .midway = FAULT_STALL});
    server_send_frame(f->server, 0,
                      frame_rst_stream(server_request(f->server, 0)->stream, NGHTTP2_NO_ERROR));
    assert_true(pending_finish(pending).result < 0);
}

static void goaway_lets_earlier_streams_finish_and_moves_later_ones(void **state)
{
    fixture *f = *state;
    pending_call *earlier = post_and_hold(f, (test_reply){.gate = 1});
    pending_call *later = post_and_hold(f, (test_reply){.instead = FAULT_STALL});
    server_send_frame(f->server, 0,
                      frame_goaway(server_request(f->server, 0)->stream, NGHTTP2_NO_ERROR, NULL));
    assert_int_equal(pending_finish(later).connection, 2);
    assert_text(server_request(f->server, 2)->body, "payload");
    assert_int_equal(fixture_get(f, "/").connection, 2);
    server_open_gate(f->server, 1);
    call_outcome outcome = pending_finish(earlier);
    assert_answer(outcome, 200, "");
    assert_int_equal(outcome.connection, 1);
    server_await(f->server, SERVER_CLOSED, 1);
}

static void an_error_keeps_goaways_code_and_data(void **state)
{
    fixture *f = *state;
    pending_call *pending = post_and_hold(f, (test_reply){.instead = FAULT_STALL});
    server_send_frame(f->server, 0,
                      frame_goaway(server_request(f->server, 0)->stream, NGHTTP2_ENHANCE_YOUR_CALM,
                                   "too_many\npings"));
    server_drop_connections(f->server, FAULT_CLOSE);
    call_outcome outcome = pending_finish(pending);
    assert_failure(outcome, WEFT_ERR_CONNECTION_LOST);
    assert_int_equal(outcome.delivery, WEFT_DELIVERY_MAYBE_PROCESSED);
    assert_int_equal(outcome.cause, WEFT_CAUSE_HTTP2);
    assert_int_equal(outcome.cause_code, NGHTTP2_ENHANCE_YOUR_CALM);
    assert_contains(outcome.message, "too_many");
    assert_null(strchr(outcome.message, '\n'));
}

static void goaway_on_an_idle_connection_closes_it(void **state)
{
    fixture *f = *state;
    assert_answer(fixture_get(f, "/"), 200, "");
    server_send_frame(f->server, 0, frame_goaway(INT32_MAX, NGHTTP2_NO_ERROR, NULL));
    server_await(f->server, SERVER_CLOSED, 1);
    assert_int_equal(perform(f->client, fixture_request(f, "POST", "/", NULL, "x")).connection, 2);
}

static void a_server_that_always_goes_away_is_given_up_on(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.instead = FAULT_GOAWAY, .always = true});
    call_outcome outcome = perform(f->client, fixture_request(f, "POST", "/", NULL, "payload"));
    assert_true(outcome.result < 0);
    assert_int_equal(outcome.delivery, WEFT_DELIVERY_REFUSED);
    assert_int_equal(server_count(f->server, SERVER_REQUESTS), 21);
}

static void a_connection_error_fails_every_stream(void **state)
{
    fixture *f = *state;
    pending_call *calls[] = {post_and_hold(f, (test_reply){.instead = FAULT_STALL}),
                             post_and_hold(f, (test_reply){.body = "ab", .midway = FAULT_STALL})};
    server_send_frame(f->server, 0, (test_frame){NGHTTP2_DATA, 0, 0, WEFT_TEXT("on stream 0")});
    for (size_t i = 0; i < WEFT_COUNT(calls); i++)
        assert_failure(pending_finish(calls[i]), WEFT_ERR_PROTOCOL);
    server_await(f->server, SERVER_GOAWAYS, 1);
    assert_int_equal(fixture_get(f, "/").connection, 2);
}

static void an_idle_client_answers_pings_and_ignores_unknown_frames(void **state)
{
    fixture *f = *state;
    assert_answer(fixture_get(f, "/"), 200, "");
    server_send_frame(f->server, 0, (test_frame){0x7f, 0, 0, WEFT_TEXT("extension")});
    server_send_frame(f->server, 0, (test_frame){NGHTTP2_PING, 0, 0, WEFT_TEXT("8 octets")});
    server_await(f->server, SERVER_PING_ACKS, 1);
    assert_int_equal(fixture_get(f, "/").connection, 1);
}

static void frames_may_arrive_byte_by_byte(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.bytewise = true, .body = "hello", .trailers = "a: b"});
    call_outcome outcome = fixture_get(f, "/");
    assert_answer(outcome, 200, "hello");
    assert_string_equal(outcome.trailers, "a: b\n");
}

enum {
    PING_INTERVAL = 100000
};

static void an_unanswered_ping_fails_the_connection(void **state)
{
    fixture *f = *state;
    fixture_serve(f, (server_options){.ignore_pings = true});
    fixture_set(f, set_read_timeout, 0);
    fixture_set(f, set_ping_interval, PING_INTERVAL);
    pending_call *pending = post_and_hold(f, (test_reply){.instead = FAULT_STALL});
    advance_clock(f->client, PING_INTERVAL);
    server_await(f->server, SERVER_PINGS, 1);
    assert_false(pending->done);
    advance_clock(f->client, PING_INTERVAL);
    call_outcome outcome = pending_finish(pending);
    assert_true(outcome.result < 0);
    assert_contains(outcome.message, "ping");
    server_await(f->server, SERVER_CLOSED, 1);
}

static void answered_pings_keep_the_connection(void **state)
{
    fixture *f = *state;
    fixture_set(f, set_read_timeout, 0);
    fixture_set(f, set_ping_interval, PING_INTERVAL);
    pending_call *pending = post_and_hold(f, (test_reply){.gate = 1});
    for (size_t round = 1; round <= 3; round++) {
        advance_clock(f->client, PING_INTERVAL);
        server_await(f->server, SERVER_PINGS, round);
        /* This response travels behind the ping's answer. */
        assert_int_equal(fixture_get(f, "/").connection, 1);
    }
    server_open_gate(f->server, 1);
    assert_answer(pending_finish(pending), 200, "");
}

static void a_timeout_and_a_silent_ping_make_a_connection_unfit(void **state)
{
    fixture *f = *state;
    fixture_serve(f, (server_options){.ignore_pings = true});
    pending_call *impatient = post_and_hold(f, (test_reply){.instead = FAULT_STALL});
    fixture_set(f, set_read_timeout, 0);
    pending_call *patient = post_and_hold(f, (test_reply){.gate = 1});
    advance_clock(f->client, 60000);
    assert_failure(pending_finish(impatient), WEFT_ERR_TIMEOUT);
    server_await(f->server, SERVER_PINGS, 1);
    advance_clock(f->client, 1000);
    assert_int_equal(fixture_get(f, "/").connection, 2);
    server_open_gate(f->server, 1);
    assert_answer(pending_finish(patient), 200, "");
}

static void a_long_silent_connection_must_answer_a_ping_before_a_post(void **state)
{
    fixture *f = *state;
    fixture_serve(f, (server_options){.ignore_pings = true});
    assert_answer(fixture_get(f, "/"), 200, "");
    advance_clock(f->client, 240000);
    pending_call *pending =
        pending_execute(call_build(f->client, fixture_request(f, "POST", "/", NULL, "payload")));
    server_await(f->server, SERVER_PINGS, 1);
    advance_clock(f->client, 1000);
    assert_answer(pending_finish(pending), 200, "");
    assert_int_equal(server_request(f->server, 1)->connection, 1);
}

static void a_quiet_stream_does_not_spare_its_connection_that_ping(void **state)
{
    fixture *f = *state;
    fixture_serve(f, (server_options){.ignore_pings = true});
    fixture_set(f, set_read_timeout, 0);
    assert_answer(fixture_get(f, "/"), 200, "");
    server_add(f->server, (test_reply){.gate = 1, .body = "at last"});
    pending_call *long_poll = pending_execute(fixture_call(f, "/"));
    server_await(f->server, SERVER_HELD, 1);
    advance_clock(f->client, 240000);
    pending_call *pending = pending_execute(fixture_call(f, "/"));
    server_await(f->server, SERVER_PINGS, 1);
    advance_clock(f->client, 1000);
    assert_int_equal(pending_finish(pending).connection, 2);
    server_open_gate(f->server, 1);
    assert_answer(pending_finish(long_poll), 200, "at last");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_HTTP2(the_client_turns_push_off_and_states_its_header_limit),
        OVER_HTTP2_TLS(alpn_decides_the_protocol),
        OVER_HTTP1(prior_knowledge_of_an_http1_server_fails_clearly),
        OVER_HTTP2(request_fields_are_fit_for_http2),
        OVER_HTTP2(a_reset_fails_its_own_stream_alone),
        OVER_HTTP2(a_reset_without_error_still_cuts_a_body),
        OVER_HTTP2(goaway_lets_earlier_streams_finish_and_moves_later_ones),
        OVER_HTTP2_TLS(goaway_lets_earlier_streams_finish_and_moves_later_ones),
        OVER_HTTP2(an_error_keeps_goaways_code_and_data),
        OVER_HTTP2(goaway_on_an_idle_connection_closes_it),
        OVER_HTTP2(a_server_that_always_goes_away_is_given_up_on),
        OVER_HTTP2(a_connection_error_fails_every_stream),
        OVER_HTTP2(an_idle_client_answers_pings_and_ignores_unknown_frames),
        OVER_HTTP2(frames_may_arrive_byte_by_byte),
        OVER_HTTP2_TLS(frames_may_arrive_byte_by_byte),
        OVER_HTTP2(an_unanswered_ping_fails_the_connection),
        OVER_HTTP2(answered_pings_keep_the_connection),
        OVER_HTTP2(a_timeout_and_a_silent_ping_make_a_connection_unfit),
        OVER_HTTP2(a_long_silent_connection_must_answer_a_ping_before_a_post),
        OVER_HTTP2(a_quiet_stream_does_not_spare_its_connection_that_ping),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) +
           RUN_ROWS(malformed, a_malformed_response_fails, .http2 = true);
}
