/* Request bodies: pushed, produced and duplex; Expect; and servers that answer early. */
#include "support/fixture.h"

static const size_t LARGE = 16 * WEFT_MIB; /* More than sockets and windows hold. */

/* Submits a POST with tag 1. */
static weft_sink *post_pipe(fixture *f, int64_t length, uint32_t flags)
{
    weft_body *body;
    weft_sink *sink;
    assert_ok(weft_body_new_pipe(f->client, WEFT_TEXT("a/b"), length, &body, &sink));
    assert_true(weft_body_one_shot(body));
    submit(fixture_post(f, "/", body, flags), f->queue, 1);
    return sink;
}

static void finish(weft_sink *sink)
{
    assert_ok(weft_sink_finish(sink, NULL, 0));
    weft_sink_release(sink);
}

static call_outcome next_outcome(fixture *f)
{
    return outcome_of_event(next_event(f->queue));
}

static void answer_with_length(test_exchange *exchange, void *user)
{
    (void)user;
    exchange_read_all(exchange);
    uintmax_t length = exchange_request(exchange)->body_length;
    exchange_reply(exchange, (test_reply){.body = scratch_printf("%ju", length)});
}

static void a_large_body_arrives_whole(void **state)
{
    fixture *f = *state;
    weft_slice content = scratch_pattern(3 * WEFT_MIB + 1);
    weft_call *call = call_build(f->client, fixture_request(f, "PUT", "/", NULL, content.data));
    assert_answer(outcome_of_call(call), 200, "");
    assert_text(server_request(f->server, 0)->body, content.data);
    uint64_t sent;
    weft_call_progress(call, &sent, NULL);
    assert_int_equal(sent, content.length);
    weft_call_release(call);
}

static void a_body_fits_through_a_tiny_window(void **state)
{
    fixture *f = *state;
    fixture_serve(f, (server_options){.window = 7});
    assert_answer(fixture_get(f, "/"), 200, "");
    const char *content = scratch_pattern(1000).data;
    assert_answer(perform(f->client, fixture_request(f, "PUT", "/", NULL, content)), 200, "");
    assert_text(server_request(f->server, 1)->body, content);
}

static void a_pushed_body_streams_and_ends_with_trailers(void **state)
{
    fixture *f = *state;
    weft_sink *sink = post_pipe(f, -1, 0);
    for (size_t i = 1; i <= 3; i++) {
        assert_ok(weft_sink_write(sink, WEFT_TEXT("")));
        assert_ok(weft_sink_write(sink, WEFT_TEXT("ab")));
        server_await(f->server, SERVER_BODY_BYTES, 2 * i);
    }
    assert_ok(weft_sink_finish(sink, &(weft_header){WEFT_TEXT("sum"), WEFT_TEXT("6")}, 1));
    assert_status(weft_sink_write(sink, WEFT_TEXT("late")), WEFT_ERR_STATE);
    weft_sink_release(sink);
    assert_answer(next_outcome(f), 200, "");
    const test_request *request = server_request(f->server, 0);
    assert_text(request->body, "ababab");
    assert_string_equal(request->trailers, "sum: 6\n");
    assert_text(recorded_header(request, "Content-Length"), NULL);
    assert_text(recorded_header(request, "Transfer-Encoding"), f->http2 ? NULL : "chunked");
}

static void a_burst_of_small_writes_leaves_though_the_user_never_waits(void **state)
{
    fixture *f = *state;
    weft_slice content = scratch_pattern(2000);
    weft_sink *sink = post_pipe(f, -1, 0);
    for (weft_slice rest = content; rest.length > 0;) {
        for (int i = 0; i < 500; i++)
            assert_ok(weft_sink_write(sink, weft_slice_take(&rest, 2)));
        server_await(f->server, SERVER_BODY_BYTES, content.length - rest.length);
    }
    finish(sink);
    assert_answer(next_outcome(f), 200, "");
    assert_true(weft_slice_equal(server_request(f->server, 0)->body, content));
}

static void a_slow_server_holds_the_writer_back(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.early = true, .gate = 1, .handler = answer_with_length});
    weft_slice content = scratch_pattern(LARGE), rest = content;
    weft_sink *sink = post_pipe(f, (int64_t)LARGE, 0);
    size_t written;
    assert_status(weft_sink_try_write(sink, rest, f->queue, 2, &written), WEFT_AGAIN);
    assert_in_range(written, 1, WEFT_MIB);
    server_open_gate(f->server, 1);
    weft_status result;
    do {
        weft_slice_take(&rest, written);
        expect_event(f->queue, WEFT_EVENT_WRITABLE, 2);
    } while ((result = weft_sink_try_write(sink, rest, f->queue, 2, &written)) == WEFT_AGAIN);
    assert_ok(result);
    finish(sink);
    assert_answer(next_outcome(f), 200, "16777216");
    assert_text(server_request(f->server, 0)->body, content.data);
}

static void a_stalled_upload_stalls_no_other_stream(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.early = true, .instead = FAULT_STALL});
    const char *content = scratch_pattern(WEFT_MIB).data;
    submit(call_build(f->client, fixture_request(f, "PUT", "/", NULL, content)), f->queue, 1);
    server_await(f->server, SERVER_HELD, 1);
    assert_int_equal(perform(f->client, fixture_request(f, "PUT", "/", NULL, content)).connection,
                     1);
}

static void check_broken_body(fixture *f, weft_sink *sink, weft_status kind)
{
    weft_sink_release(sink);
    assert_failure(next_outcome(f), kind);
    assert_false(server_request(f->server, 0)->complete);
    assert_int_equal(server_count(f->server, SERVER_REQUESTS), 1);
}

static weft_sink *post_part(fixture *f, int64_t length)
{
    weft_sink *sink = post_pipe(f, length, WEFT_REQUEST_IDEMPOTENT);
    assert_ok(weft_sink_write(sink, WEFT_TEXT("part")));
    server_await(f->server, SERVER_BODY_BYTES, 4);
    return sink;
}

static void a_dropped_sink_never_passes_for_a_whole_body(void **state)
{
    check_broken_body(*state, post_part(*state, -1), WEFT_ERR_BODY);
}

static void a_failed_sink_fails_the_call_with_its_error(void **state)
{
    weft_sink *sink = post_part(*state, -1);
    weft_error *error;
    assert_ok(weft_error_new(WEFT_ERR_FILE, WEFT_TEXT("the disk broke"), &error));
    weft_sink_fail(sink, error);
    weft_error_release(error);
    check_broken_body(*state, sink, WEFT_ERR_FILE);
}

static void a_body_may_not_fall_short_of_its_length(void **state)
{
    weft_sink *sink = post_part(*state, 5);
    assert_status(weft_sink_finish(sink, NULL, 0), WEFT_ERR_BODY);
    check_broken_body(*state, sink, WEFT_ERR_BODY);
}

static void a_body_may_not_pass_its_length(void **state)
{
    weft_sink *sink = post_part(*state, 5);
    assert_status(weft_sink_write(sink, WEFT_TEXT("xy")), WEFT_ERR_BODY);
    check_broken_body(*state, sink, WEFT_ERR_BODY);
}

static void a_bad_trailer_fails_the_body(void **state)
{
    weft_sink *sink = post_part(*state, -1);
    assert_status(weft_sink_finish(sink, &(weft_header){WEFT_TEXT("a"), WEFT_TEXT("1\r\nb: 2")}, 1),
                  WEFT_ERR_INVALID);
    check_broken_body(*state, sink, WEFT_ERR_INVALID);
}

static void produce(weft_sink *sink, void *user)
{
    count_up(user);
    if (weft_sink_write(sink, scratch_pattern(WEFT_MIB)) == WEFT_OK)
        weft_sink_finish(sink, NULL, 0);
}

static void a_producer_runs_again_for_a_redirect(void **state)
{
    fixture *f = *state;
    _Atomic int *runs = scratch_alloc(sizeof *runs);
    server_add(f->server, (test_reply){.status = 307, .headers = "Location: /b"});
    weft_body *body;
    assert_ok(weft_body_new_producer(f->client, WEFT_ABSENT, -1, produce, runs, count_up, &body));
    assert_false(weft_body_one_shot(body));
    assert_answer(pending_finish(pending_execute(fixture_post(f, "/", body, 0))), 200, "");
    assert_text(server_request(f->server, 1)->body, scratch_pattern(WEFT_MIB).data);
    await_that(*runs == 3); /* Twice, and its destructor. */
}

static void a_queue_producer_gets_a_new_sink_and_the_old_is_cut_off(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.early = true, .status = 307, .headers = "Location: /b"});
    weft_body *body;
    assert_ok(weft_body_new_queue_producer(f->queue, 2, WEFT_ABSENT, -1, &body));
    submit(fixture_post(f, "/", body, 0), f->queue, 1);
    weft_sink *old = expect_event(f->queue, WEFT_EVENT_PRODUCE, 2);
    weft_sink *sink = expect_event(f->queue, WEFT_EVENT_PRODUCE, 2);
    assert_status(weft_sink_write(old, WEFT_TEXT("old")), WEFT_ERR_CANCELED);
    weft_sink_release(old);
    assert_ok(weft_sink_write(sink, WEFT_TEXT("new")));
    finish(sink);
    assert_answer(next_outcome(f), 200, "");
    assert_text(server_request(f->server, 1)->body, "new");
    expect_event(f->queue, WEFT_EVENT_RETIRED, 2);
}

static void a_queue_producer_may_wait_for_a_call_with_every_slot_taken(void **state)
{
    fixture *f = *state;
    assert_ok(weft_dispatcher_set_max_calls(weft_client_dispatcher(f->client), 1));
    weft_body *body;
    assert_ok(weft_body_new_queue_producer(f->queue, 2, WEFT_ABSENT, -1, &body));
    submit(fixture_post(f, "/", body, 0), f->queue, 1);
    weft_sink *sink = expect_event(f->queue, WEFT_EVENT_PRODUCE, 2);
    fixture_submit(f, "/nested", 3);
    weft_response_release(expect_event(f->queue, WEFT_EVENT_RESPONSE, 3));
    finish(sink);
    weft_response_release(expect_event(f->queue, WEFT_EVENT_RESPONSE, 1));
}

static void one_calls_response_can_be_anothers_request(void **state)
{
    fixture *f = *state;
    const char *content = scratch_pattern(2 * WEFT_MIB).data;
    fixture_other(f, (server_options){.otherwise = {.body = content}});
    weft_client *stranger = client_build(client_builder());
    weft_client *clients[] = {f->client, stranger};
    for (size_t i = 0; i < WEFT_COUNT(clients); i++) {
        weft_call *download = call_get(clients[i], server_url(f->other, "/"));
        weft_response *response;
        weft_body *body;
        assert_ok(weft_call_execute(download, &response));
        assert_ok(weft_body_new_source(WEFT_ABSENT, -1, weft_response_body(response), &body));
        weft_response_release(response);
        weft_call_release(download);
        assert_answer(pending_finish(pending_execute(fixture_post(f, "/", body, 0))), 200, "");
        assert_text(server_request(f->server, i)->body, content);
    }
    weft_client_release(stranger);
}

static void an_early_response_ends_the_upload(void **state)
{
    fixture *f = *state;
    const test_fault endings[] = {FAULT_STALL, FAULT_CLOSE, FAULT_TCP_RESET, FAULT_RESET_STREAM};
    const char *content = scratch_pattern(LARGE).data;
    for (size_t i = 0; i < WEFT_COUNT(endings); i++) {
        server_add(f->server,
                   (test_reply){.early = true, .status = 413, .body = "big", .after = endings[i]});
        submit(call_build(f->client, fixture_request(f, "POST", "/", NULL, content)), f->queue, 1);
        assert_answer(next_outcome(f), 413, "big");
        weft_pool_evict_all(weft_client_pool(f->client));
        await_that(weft_pool_connections(weft_client_pool(f->client)) == 0);
    }
}

static void an_early_response_tells_a_blocked_writer(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.early = true, .status = 413, .after = FAULT_STALL});
    weft_sink *sink = post_pipe(f, -1, 0);
    assert_status(weft_sink_write(sink, scratch_pattern(LARGE)), WEFT_ERR_CANCELED);
    weft_sink_release(sink);
    assert_answer(next_outcome(f), 413, "");
}

static void echo(test_exchange *exchange, void *user)
{
    (void)user;
    exchange_head(exchange, 200, NULL);
    for (weft_slice piece; (piece = exchange_read(exchange, SIZE_MAX)).length > 0;)
        exchange_write(exchange, piece);
}

static void a_duplex_call_converses_past_its_call_timeout(void **state)
{
    fixture *f = *state;
    fixture_set(f, set_call_timeout, 100000);
    fixture_set(f, set_read_timeout, 0);
    server_add(f->server, (test_reply){.early = true, .handler = echo});
    weft_sink *sink = post_pipe(f, -1, WEFT_REQUEST_DUPLEX);
    weft_response *response = expect_event(f->queue, WEFT_EVENT_RESPONSE, 1);
    advance_clock(f->client, 200000);
    weft_slice piece;
    for (const char *letter = "abc"; *letter; letter++) {
        assert_ok(weft_sink_write(sink, (weft_slice){letter, 1}));
        assert_ok(weft_source_read(weft_response_body(response), &piece));
        assert_true(weft_slice_equal(piece, (weft_slice){letter, 1}));
    }
    finish(sink);
    assert_answer(outcome_of_response(response), 200, "");
    assert_true(server_request(f->server, 0)->complete);
    weft_response_release(response);
}

static void an_upgrade_takes_a_101_and_what_follows(void **state)
{
    fixture *f = *state;
    server_add(f->server,
               (test_reply){.raw = "HTTP/1.1 101 S\r\nConnection: upgrade\r\nUpgrade: x\r\n\r\nhi",
                            .after = FAULT_CLOSE});
    weft_sink *sink = post_pipe(f, -1, WEFT_REQUEST_UPGRADE);
    assert_answer(next_outcome(f), 101, "hi");
    weft_sink_release(sink);
}

static void an_upgrade_by_post_becomes_a_get_after_a_303(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.status = 303, .headers = "Location: /next"});
    weft_sink *sink = post_pipe(f, -1, WEFT_REQUEST_UPGRADE);
    assert_answer(next_outcome(f), 200, "");
    assert_string_equal(server_request(f->server, 1)->method, "GET");
    weft_sink_release(sink);
}

static void duplex_needs_http2(void **state)
{
    fixture *f = *state;
    weft_sink *sink = post_pipe(f, -1, WEFT_REQUEST_DUPLEX);
    call_outcome outcome = next_outcome(f);
    assert_failure(outcome, WEFT_ERR_PROTOCOL);
    assert_int_equal(outcome.delivery, WEFT_DELIVERY_NOT_SENT);
    assert_status(weft_sink_write(sink, scratch_pattern(WEFT_MIB)), WEFT_ERR_CANCELED);
    weft_sink_release(sink);
}

static void a_success_that_starts_early_still_gets_the_whole_body(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.early = true, .handler = echo});
    const char *content = scratch_pattern(LARGE).data;
    submit(call_build(f->client, fixture_request(f, "POST", "/", NULL, content)), f->queue, 1);
    assert_answer(next_outcome(f), 200, content);
}

static void accept_then_read_slowly(test_exchange *exchange, void *user)
{
    (void)user;
    exchange_raw(exchange, WEFT_TEXT("HTTP/1.1 202 Accepted\r\nContent-Length: 0\r\n\r\n"));
    while (exchange_read(exchange, 16).length > 0)
        continue;
}

/* A Unix socket's buffer is small, so the last write usually has to wait for room. */
static void closing_after_an_early_success_loses_none_of_the_body(void **state)
{
    fixture *f = *state;
    const char *path = scratch_printf("%s/socket", scratch_folder());
    fixture_serve(f, (server_options){.unix_path = path});
    fixture_set(f, set_unix_socket, weft_str(path));
    server_add(f->server,
               (test_reply){.always = true, .early = true, .handler = accept_then_read_slowly});
    for (unsigned i = 0; i < 8; i++) {
        weft_slice content = scratch_pattern((500 + 30 * i) * WEFT_KIB);
        weft_request_builder *builder = weft_request_builder_new(NULL);
        weft_body *body;
        assert_ok(weft_body_new_bytes(WEFT_ABSENT, content, &body));
        weft_request_builder_set_url(builder, WEFT_TEXT("http://localhost/"));
        weft_request_builder_set_method(builder, WEFT_TEXT("PUT"));
        weft_request_builder_set_body(builder, body);
        weft_body_release(body);
        submit(call_build(f->client, builder), f->queue, 1);
        assert_answer(next_outcome(f), 202, "");
        weft_pool_evict_all(weft_client_pool(f->client));
        server_await(f->server, SERVER_FINISHED, i + 1);
        assert_int_equal(server_request(f->server, i)->body_length, content.length);
    }
}

static call_outcome post_expecting(fixture *f)
{
    submit(
        call_build(f->client, fixture_request(f, "POST", "/", "Expect: 100-continue", "payload")),
        f->queue, 1);
    return next_outcome(f);
}

static void expect_sends_the_body_after_a_100(void **state)
{
    fixture *f = *state;
    notice_log *log = fixture_listen(f);
    assert_answer(post_expecting(f), 200, "");
    assert_text(server_request(f->server, 0)->body, "payload");
    assert_contains(notice_take_names(log), "interim_response request_body_start");
}

static void expect_sends_the_body_to_a_silent_server_in_time(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.early = true, .handler = answer_with_length});
    pending_call *pending = pending_execute(
        call_build(f->client, fixture_request(f, "POST", "/", "Expect: 100-continue", "payload")));
    server_await(f->server, SERVER_REQUESTS, 1);
    advance_clock(f->client, 1000);
    assert_answer(pending_finish(pending), 200, "7");
}

static void hint_and_refuse(test_exchange *exchange, void *user)
{
    (void)user;
    exchange_head(exchange, 103, NULL);
    exchange_reply(exchange, (test_reply){.status = 403});
}

static void expect_spares_the_body_after_a_refusal(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.early = true, .handler = hint_and_refuse});
    assert_answer(post_expecting(f), 403, "");
    assert_text(server_request(f->server, 0)->body, "");
    assert_false(server_request(f->server, 0)->complete);
    assert_int_equal(fixture_get(f, "/").connection, f->http2 ? 1 : 2);
}

static void a_417_is_repeated_without_expect(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.early = true, .status = 417});
    assert_answer(post_expecting(f), 200, "");
    assert_text(recorded_header(server_request(f->server, 1), "Expect"), NULL);
    assert_text(server_request(f->server, 1)->body, "payload");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_ALL(a_large_body_arrives_whole),
        OVER_HTTP2(a_body_fits_through_a_tiny_window),
        OVER_BOTH(a_pushed_body_streams_and_ends_with_trailers),
        OVER_BOTH(a_slow_server_holds_the_writer_back),
        OVER_HTTP2(a_stalled_upload_stalls_no_other_stream),
        OVER_BOTH(a_dropped_sink_never_passes_for_a_whole_body),
        OVER_BOTH(a_failed_sink_fails_the_call_with_its_error),
        OVER_BOTH(a_body_may_not_fall_short_of_its_length),
        OVER_BOTH(a_body_may_not_pass_its_length),
        OVER_BOTH(a_bad_trailer_fails_the_body),
        OVER_BOTH(a_producer_runs_again_for_a_redirect),
        OVER_BOTH(a_queue_producer_gets_a_new_sink_and_the_old_is_cut_off),
        OVER_BOTH(a_queue_producer_may_wait_for_a_call_with_every_slot_taken),
        OVER_BOTH(one_calls_response_can_be_anothers_request),
        OVER_ALL(an_early_response_ends_the_upload),
        OVER_BOTH(an_early_response_tells_a_blocked_writer),
        OVER_BOTH(a_burst_of_small_writes_leaves_though_the_user_never_waits),
        OVER_HTTP2(a_duplex_call_converses_past_its_call_timeout),
        OVER_HTTP1(an_upgrade_takes_a_101_and_what_follows),
        OVER_HTTP1(an_upgrade_by_post_becomes_a_get_after_a_303),
        OVER_HTTP1(duplex_needs_http2),
        OVER_BOTH(a_success_that_starts_early_still_gets_the_whole_body),
        OVER_HTTP1(closing_after_an_early_success_loses_none_of_the_body),
        OVER_BOTH(expect_sends_the_body_after_a_100),
        OVER_BOTH(expect_sends_the_body_to_a_silent_server_in_time),
        OVER_BOTH(expect_spares_the_body_after_a_refusal),
        OVER_BOTH(a_417_is_repeated_without_expect),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
