/* Response bodies: backpressure, limits, interim responses and trailers. */
#include "client/client.h"
#include "support/fixture.h"

static weft_response *open_response(fixture *f, test_reply reply)
{
    server_add(f->server, reply);
    weft_call *call = fixture_call(f, "/");
    weft_response *response;
    assert_ok(weft_call_execute(call, &response));
    weft_call_release(call);
    return response;
}

static void a_large_body_arrives_whole(void **state)
{
    fixture *f = *state;
    const char *content = scratch_pattern(3 * WEFT_MIB + 1).data;
    for (int chunked = 0; chunked < 2; chunked++) {
        server_add(f->server, (test_reply){.body = content, .chunked = chunked});
        weft_call *call = fixture_call(f, "/");
        assert_answer(outcome_of_call(call), 200, content);
        uint64_t received;
        weft_call_progress(call, NULL, &received);
        assert_int_equal(received, strlen(content));
        weft_call_release(call);
    }
    assert_int_equal(server_count(f->server, SERVER_CONNECTIONS), 1);
}

static void send_without_end(test_exchange *exchange, void *user)
{
    (void)user;
    weft_slice piece = scratch_pattern(64 * WEFT_KIB);
    exchange_head(exchange, 200, NULL);
    for (int i = 0; i < 4096 && exchange_write(exchange, piece); i++)
        continue;
}

/* Runs other calls on the same loop until the server has stopped sending, and gives its total. */
static size_t sent_once_stalled(fixture *f)
{
    size_t before, after = server_count(f->server, SERVER_SENT_BYTES);
    server_await(f->server, SERVER_BLOCKED, 1);
    do {
        before = after;
        for (int i = 0; i < 20; i++)
            assert_answer(fixture_get(f, "/"), 200, "");
        after = server_count(f->server, SERVER_SENT_BYTES);
    } while (after != before);
    return after;
}

static void a_stalled_reader_holds_back_its_own_body_alone(void **state)
{
    fixture *f = *state;
    weft_response *response = open_response(f, (test_reply){.handler = send_without_end});
    size_t sent = sent_once_stalled(f);
    assert_in_range(sent, 1, (f->http2 ? 16 : 48) * WEFT_MIB);
    weft_slice piece;
    for (size_t read = 0; read < sent + WEFT_MIB; read += piece.length)
        assert_ok(weft_source_read(weft_response_body(response), &piece));
    weft_response_release(response);
    if (f->http2)
        assert_int_equal(server_await_reset(f->server, 0), NGHTTP2_CANCEL);
    else
        server_await(f->server, SERVER_CLOSED, 1);
}

static void many_stalled_streams_share_one_budget(void **state)
{
    fixture *f = *state;
    weft_response *responses[12];
    weft_slice piece;
    for (size_t i = 0; i < WEFT_COUNT(responses); i++) {
        responses[i] = open_response(f, (test_reply){.handler = send_without_end});
        assert_ok(weft_source_read(weft_response_body(responses[i]), &piece));
    }
    size_t sent = sent_once_stalled(f);
    assert_in_range(sent, 1, 64 * WEFT_MIB + WEFT_COUNT(responses) * 2 * WEFT_MIB);
    const char *content = scratch_pattern(WEFT_MIB).data;
    server_add(f->server, (test_reply){.body = content});
    assert_answer(fixture_get(f, "/"), 200, content);
    assert_int_equal(server_count(f->server, SERVER_CONNECTIONS), 1);
    for (size_t i = 0; i < WEFT_COUNT(responses); i++)
        weft_response_release(responses[i]);
}

static void abandoned_bodies_give_their_credit_back(void **state)
{
    fixture *f = *state;
    weft_slice piece;
    for (int i = 0; i < 10; i++) {
        weft_response *response = open_response(f, (test_reply){.handler = send_without_end});
        for (size_t read = 0; read < WEFT_MIB; read += piece.length)
            assert_ok(weft_source_read(weft_response_body(response), &piece));
        weft_response_release(response);
    }
    assert_int_equal(fixture_get(f, "/").connection, 1);
    await_that(f->client->config.loop->window_bytes == 0);
}

static void reading_everything_has_a_cap(void **state)
{
    fixture *f = *state;
    weft_slice content;
    for (int i = 0; i < 4; i++) {
        weft_response *response =
            open_response(f, (test_reply){.body = "abcdef", .chunked = i & 1});
        weft_source *source = weft_response_body(response);
        assert_status(weft_source_read_all(source, i & 2 ? 6 : 5, &content),
                      i & 2 ? WEFT_OK : WEFT_ERR_LIMIT);
        assert_true(!weft_source_error(source) == !!(i & 2));
        weft_response_release(response);
    }
}

static void the_client_caps_every_body(void **state)
{
    fixture *f = *state;
    fixture_set(f, set_max_response_bytes, 6);
    server_add(f->server, (test_reply){.body = "abcdef"});
    server_add(f->server, (test_reply){.body = "abcdefg"});
    server_add(f->server, (test_reply){.handler = send_without_end});
    assert_answer(fixture_get(f, "/"), 200, "abcdef");
    assert_failure(fixture_get(f, "/"), WEFT_ERR_LIMIT);
    assert_failure(fixture_get(f, "/"), WEFT_ERR_LIMIT);
}

static void head_has_a_length_but_no_body(void **state)
{
    fixture *f = *state;
    fixture_set(f, set_max_response_bytes, 1);
    server_add(f->server, (test_reply){.body = "abcdef", .headers = "Content-Encoding: gzip"});
    call_outcome outcome = perform(f->client, fixture_request(f, "HEAD", "/", NULL, NULL));
    assert_answer(outcome, 200, "");
    assert_text(outcome_header(outcome, "Content-Length"), "6");
    assert_int_equal(fixture_get(f, "/").connection, 1);
}

static void trailers_come_after_the_body_and_are_no_headers(void **state)
{
    fixture *f = *state;
    weft_response *response =
        open_response(f, (test_reply){.body = "ab", .body_gate = 1, .trailers = "sum: 1\nsum: 2"});
    weft_source *source = weft_response_body(response);
    size_t count;
    weft_source_trailers(source, &count);
    assert_int_equal(count, 0);
    assert_false(weft_source_exhausted(source));
    server_open_gate(f->server, 1);
    call_outcome outcome = outcome_of_response(response);
    assert_true(weft_source_exhausted(source));
    assert_string_equal(outcome.trailers, "sum: 1\nsum: 2\n");
    assert_text(outcome_header(outcome, "sum"), NULL);
    assert_status(weft_source_read(source, &(weft_slice){0}), WEFT_END);
    weft_response_release(response);
}

static void send_hints(test_exchange *exchange, void *user)
{
    for (int i = 0; i < *(const int *)user && exchange_head(exchange, 103, "link: </style>"); i++)
        continue;
    exchange_reply(exchange, (test_reply){.body = "final"});
}

static void interim_responses_go_to_listeners_up_to_a_limit(void **state)
{
    fixture *f = *state;
    static const int few = 3, endless = 20000;
    notice_log *log = fixture_listen(f);
    server_add(f->server, (test_reply){.handler = send_hints, .user = (void *)&few});
    call_outcome outcome = fixture_get(f, "/");
    assert_answer(outcome, 200, "final");
    assert_text(outcome_header(outcome, "link"), NULL);
    await_notice(log, WEFT_NOTICE_CALL_END, 1);
    assert_int_equal(notice_count(log, WEFT_NOTICE_INTERIM_RESPONSE), few);
    assert_int_equal(notice_last(log, WEFT_NOTICE_INTERIM_RESPONSE).value, 103);
    assert_true(notice_last(log, WEFT_NOTICE_INTERIM_RESPONSE).has_response);
    server_add(f->server, (test_reply){.handler = send_hints, .user = (void *)&endless});
    assert_failure(fixture_get(f, "/"), WEFT_ERR_LIMIT);
}

static const char *big_fields(size_t kibibytes)
{
    weft_buffer lines = {0};
    const char *value = scratch_pattern(1000).data;
    for (size_t i = 0; i < kibibytes; i++)
        weft_buffer_printf(&lines, "field-%zu: %s\n", i, value);
    return scratch_keep(&lines).data;
}

static void headers_and_trailers_share_a_limit(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.headers = big_fields(200)});
    server_add(f->server, (test_reply){.headers = big_fields(300)});
    server_add(f->server, (test_reply){.headers = big_fields(150), .trailers = big_fields(150)});
    assert_contains(fixture_get(f, "/").headers, big_fields(200));
    assert_failure(fixture_get(f, "/"), WEFT_ERR_LIMIT);
    assert_failure(fixture_get(f, "/"), WEFT_ERR_LIMIT);
    assert_answer(perform(f->client, fixture_request(f, "GET", "/", big_fields(100), NULL)), 200,
                  "");
    assert_contains(server_request(f->server, 3)->headers, big_fields(100));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_ALL(a_large_body_arrives_whole),
        OVER_ALL(a_stalled_reader_holds_back_its_own_body_alone),
        OVER_HTTP2(many_stalled_streams_share_one_budget),
        OVER_HTTP2(abandoned_bodies_give_their_credit_back),
        OVER_BOTH(reading_everything_has_a_cap),
        OVER_BOTH(the_client_caps_every_body),
        OVER_BOTH(head_has_a_length_but_no_body),
        OVER_BOTH(trailers_come_after_the_body_and_are_no_headers),
        OVER_BOTH(interim_responses_go_to_listeners_up_to_a_limit),
        OVER_BOTH(headers_and_trailers_share_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
