#include "addons/script.h"

static void answers_in_order_and_records(void **state)
{
    fixture *f = *state;
    weft_mock *mock = use_mock(f);
    script(mock, 307, "Location", "/next");
    script(mock, 201, .body = "made");
    call_outcome outcome = perform(f->client, fixture_request(f, "PUT", "/", "X-A: 1", "thing"));
    assert_answer(outcome, 201, "made");
    assert_int_equal(server_count(f->server, SERVER_CONNECTIONS), 0);

    const char *paths[] = {"/", "/next"};
    weft_request *request;
    for (size_t i = 0; i < WEFT_COUNT(paths); i++) {
        assert_ok(weft_mock_take_request(mock, &request));
        assert_text(weft_url_path(weft_request_url(request)), paths[i]);
        assert_text(weft_request_header(request, WEFT_TEXT("x-a")), "1");
        assert_text(weft_request_header(request, WEFT_TEXT("content-length")), "5");
        weft_request_release(request);
    }
    assert_status(weft_mock_take_request(mock, &request), WEFT_END);
    assert_null(request);
}

static void keeps_a_streamed_body(void **state)
{
    fixture *f = *state;
    weft_mock *mock = use_mock(f);
    weft_slice content = scratch_pattern(3 * WEFT_MIB), seen;
    weft_body *file;
    assert_ok(
        weft_body_new_file(WEFT_ABSENT, weft_str(scratch_file(NULL, "a", content)), &file, NULL));
    weft_body *bodies[] = {file, streamed_body(content)};
    for (size_t i = 0; i < WEFT_COUNT(bodies); i++) {
        script(mock, 200);
        assert_answer(finish_call(fixture_post(f, "/", bodies[i], 0)), 200, "");
        weft_request *request;
        weft_source *source;
        assert_ok(weft_mock_take_request(mock, &request));
        assert_ok(weft_body_open(weft_request_body(request), &source, NULL));
        assert_ok(weft_source_read_all(source, UINT64_MAX, &seen));
        assert_true(weft_slice_equal(seen, content));
        weft_source_release(source);
        weft_request_release(request);
    }
}

static void is_canceled_while_it_waits_for_a_body(void **state)
{
    fixture *f = *state;
    script(use_mock(f), 200, .body = "kept");
    weft_body *body;
    weft_sink *sink;
    assert_ok(weft_body_new_pipe(f->client, WEFT_ABSENT, -1, &body, &sink));
    weft_call *call = fixture_post(f, "/", body, 0);
    submit(weft_call_retain(call), f->queue, 1);
    assert_ok(weft_sink_write(sink, WEFT_TEXT("some")));
    weft_call_cancel(call);
    assert_failure(outcome_of_event(next_event(f->queue)), WEFT_ERR_CANCELED);
    weft_call_release(call);
    weft_sink_release(sink);
    assert_answer(fixture_get(f, "/"), 200, "kept");
}

static void fails_with_the_scripted_verdict(void **state)
{
    fixture *f = *state;
    weft_mock *mock = use_mock(f);
    for (weft_delivery verdict = 0; verdict <= WEFT_DELIVERY_MAYBE_PROCESSED; verdict++) {
        assert_ok(weft_mock_add_failure(mock, WEFT_ERR_CONNECTION_LOST, verdict, 0));
        call_outcome outcome = fixture_get(f, "/");
        assert_failure(outcome, WEFT_ERR_CONNECTION_LOST);
        assert_int_equal(outcome.delivery, verdict);
    }
    assert_status(weft_mock_add_failure(mock, WEFT_OK, 0, 0), WEFT_ERR_INVALID);
    assert_status(weft_mock_add_failure(mock, WEFT_ERR_DNS, 3, 0), WEFT_ERR_INVALID);

    call_outcome outcome = fixture_get(f, "/unplanned");
    assert_failure(outcome, WEFT_ERR_STATE);
    assert_contains(outcome.message, "GET /unplanned");
    assert_int_equal(count_requests(mock), 4);
}

static void delays_within_the_timeouts(void **state)
{
    fixture *f = *state;
    weft_mock *mock = use_mock(f);
    script(mock, 200, .delay = 50000);
    script(mock, 200, .delay = 100000);
    fixture_submit(f, "/", 1);
    fixture_submit(f, "/", 2);
    advance_clock(f->client, 20000);
    assert_no_event(f->queue);
    advance_clock(f->client, 30000);
    assert_answer(outcome_of_event(next_event(f->queue)), 200, "");
    advance_clock(f->client, 10000);
    call_outcome late = outcome_of_event(next_event(f->queue));
    assert_failure(late, WEFT_ERR_TIMEOUT);
    assert_int_equal(late.delivery, WEFT_DELIVERY_MAYBE_PROCESSED);
}

static void speaks_for_the_server_to_the_cache(void **state)
{
    fixture *f = *state;
    weft_cache *cache;
    assert_ok(weft_cache_open(WEFT_ABSENT, WEFT_MIB, 0, &cache, NULL));
    fixture_set(f, set_cache, cache);
    weft_cache_release(cache);
    weft_mock *mock = use_mock(f);
    script(mock, 200, "Cache-Control", "max-age=600", "once");
    assert_answer(fixture_get(f, "/"), 200, "once");
    assert_answer(fixture_get(f, "/"), 200, "once");
    assert_int_equal(count_requests(mock), 1);
}

static void gives_way_to_the_network_again(void **state)
{
    fixture *f = *state;
    use_mock(f);
    fixture_set(f, set_mock, NULL);
    server_add(f->server, (test_reply){.body = "real"});
    assert_answer(fixture_get(f, "/"), 200, "real");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_HTTP1(answers_in_order_and_records),
        OVER_HTTP1(keeps_a_streamed_body),
        OVER_HTTP1(is_canceled_while_it_waits_for_a_body),
        OVER_HTTP1(fails_with_the_scripted_verdict),
        OVER_HTTP1(delays_within_the_timeouts),
        OVER_HTTP1(speaks_for_the_server_to_the_cache),
        OVER_HTTP1_TLS(speaks_for_the_server_to_the_cache),
        OVER_HTTP1(gives_way_to_the_network_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
