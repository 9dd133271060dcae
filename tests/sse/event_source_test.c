#include "support/fixture.h"

#define ZLIB_CONST
#include <zlib.h>

#include "sse/reconnect.h"

#define STREAM "Content-Type: text/event-stream"
#define HOUR 3600000

static weft_event_source *source_of(fixture *f, weft_request_builder *builder)
{
    weft_request *request;
    weft_event_source *source;
    assert_ok(weft_request_builder_build(builder, &request, NULL));
    assert_ok(weft_event_source_new(f->client, request, &source));
    weft_request_release(request);
    return source;
}

static weft_event_source *source_new(fixture *f, const char *headers, bool reconnect)
{
    weft_event_source *source = source_of(f, fixture_request(f, "GET", "/", headers, NULL));
    assert_ok(weft_event_source_set_reconnect(source, reconnect));
    return source;
}

/* The next event as "type,id,data", or the name of the status. */
static const char *next(weft_event_source *source)
{
    weft_server_event event;
    weft_status status = weft_event_source_receive(source, &event);
    return status == WEFT_OK
               ? scratch_printf("%s,%s,%s", event.type.data, event.id.data, event.data.data)
               : weft_status_name(status);
}

static weft_status try_next(fixture *f, weft_event_source *source)
{
    weft_server_event event;
    return weft_event_source_try_receive(source, f->queue, 1, &event);
}

static weft_slice sent_header(fixture *f, size_t request, const char *name)
{
    return recorded_header(server_request(f->server, request), name);
}

static void reads_events_to_the_end(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.headers = "Content-Type: Text/Event-Stream ; charset=utf-8",
                                       .body = "retry:9\nid:1\nevent:a\ndata:x\n\ndata:y\n\ndata:z",
                                       .bytewise = true});
    weft_event_source *source = source_new(f, NULL, false);
    assert_ok(weft_event_source_open(source));
    assert_status(weft_event_source_set_reconnect(source, true), WEFT_ERR_STATE);
    assert_int_equal(weft_response_status(weft_event_source_response(source)), 200);
    assert_int_equal(weft_event_source_retry(source), -1);
    assert_string_equal(next(source), "a,1,x");
    assert_string_equal(next(source), "message,1,y");
    assert_string_equal(next(source), "end");
    assert_int_equal(weft_event_source_retry(source), 9);
    assert_null(weft_event_source_error(source));
    assert_text(sent_header(f, 0, "Accept"), "text/event-stream");
    assert_text(sent_header(f, 0, "Last-Event-ID"), NULL);
    weft_event_source_release(source);
}

/* Event n is written once gate n is open. */
static void write_gzip_events(test_exchange *exchange, void *user)
{
    (void)user;
    z_stream stream = {0};
    REQUIRE(deflateInit2(&stream, 6, Z_DEFLATED, 31, 8, Z_DEFAULT_STRATEGY) == Z_OK);
    exchange_head(exchange, 200, STREAM "\nContent-Encoding: gzip");
    for (unsigned gate = 1; gate <= 3 && exchange_await_gate(exchange, gate); gate++) {
        const char *event = scratch_printf("data: token %u\r\r", gate);
        char out[128];
        stream.next_in = (const Bytef *)event;
        stream.avail_in = (uInt)strlen(event);
        stream.next_out = (Bytef *)out;
        stream.avail_out = sizeof out;
        deflate(&stream, gate == 3 ? Z_FINISH : Z_SYNC_FLUSH);
        exchange_write(exchange, (weft_slice){out, sizeof out - stream.avail_out});
    }
    deflateEnd(&stream);
}

static void a_compressed_post_delivers_each_event_as_it_arrives(void **state)
{
    fixture *f = *state;
    weft_client_builder *builder = fixture_derive(f);
    weft_client_builder_set_call_timeout(builder, 60000);
    fixture_adopt(f, builder);
    server_add(f->server, (test_reply){.handler = write_gzip_events});
    weft_event_source *source = source_of(f, fixture_request(f, "POST", "/", "Accept: */*", "{}"));
    assert_ok(weft_event_source_open(source));
    for (unsigned gate = 1; gate <= 3; gate++) {
        assert_status(try_next(f, source), WEFT_AGAIN);
        advance_clock(f->client, HOUR);
        server_open_gate(f->server, gate);
        expect_event(f->queue, WEFT_EVENT_READABLE, 1);
        assert_string_equal(next(source), scratch_printf("message,,token %u", gate));
    }
    assert_string_equal(next(source), "end");
    assert_text(server_request(f->server, 0)->body, "{}");
    assert_text(sent_header(f, 0, "Accept"), "*/*");
    weft_event_source_release(source);
}

static void a_refusal_keeps_its_response_and_is_final(void **state)
{
    fixture *f = *state;
    static const test_reply refusals[] = {
        {.status = 503, .headers = STREAM, .body = "data: busy\n\n"},
        {.status = 200, .headers = "Content-Type: text/event-streams", .body = "other"},
    };
    for (size_t i = 0; i < WEFT_COUNT(refusals); i++) {
        server_add(f->server, (test_reply){.headers = STREAM, .body = "retry:0\n"});
        server_add(f->server, refusals[i]);
        weft_event_source *source = source_new(f, NULL, true);
        assert_string_equal(next(source), "protocol");
        assert_int_equal(weft_error_cause_code(weft_event_source_error(source)),
                         refusals[i].status);
        assert_answer(outcome_of_response(weft_event_source_response(source)), refusals[i].status,
                      refusals[i].body);
        weft_event_source_release(source);
    }
}

static void a_cut_stream_is_an_error_after_its_events(void **state)
{
    fixture *f = *state;
    server_add(
        f->server,
        (test_reply){.headers = STREAM, .body = "data:1\n\ndata:2\n\n", .midway = FAULT_CLOSE});
    weft_event_source *source = source_new(f, NULL, false);
    assert_string_equal(next(source), "message,,1");
    assert_string_equal(next(source), "truncated");
    weft_event_source_release(source);
}

static void reconnects_with_the_last_id_until_a_204(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.headers = STREAM,
                                       .body = "retry:1\ndata:a\n\nid:€\n\nid:lost\ndata:cut"});
    server_add(f->server, (test_reply){.headers = STREAM,
                                       .body = "\ufeffdata:b\n\nid\n\n:and never this",
                                       .midway = FAULT_CLOSE});
    server_add(f->server, (test_reply){.instead = FAULT_CLOSE});
    server_add(f->server, (test_reply){.status = 204});
    weft_event_source *source = source_new(f, "Last-Event-ID: 0", true);
    assert_string_equal(next(source), "message,0,a");
    assert_string_equal(next(source), "message,€,b");
    assert_string_equal(next(source), "end");
    assert_text(sent_header(f, 0, "Last-Event-ID"), "0");
    assert_text(sent_header(f, 1, "Last-Event-ID"), "€");
    assert_text(sent_header(f, 3, "Last-Event-ID"), NULL);
    weft_event_source_release(source);
}

static void the_first_failure_to_connect_is_reported(void **state)
{
    fixture *f = *state;
    const char *url = scratch_printf("http://127.0.0.1:%d/", refusing_port());
    weft_event_source *source = source_of(f, request_builder("GET", url, NULL, NULL));
    assert_ok(weft_event_source_set_reconnect(source, true));
    assert_status(weft_event_source_open(source), WEFT_ERR_CONNECT);
    weft_event_source_release(source);
}

static void stalls_after(fixture *f, const char *events)
{
    server_add(f->server, (test_reply){.headers = STREAM,
                                       .body = scratch_printf("%s%s", events, events),
                                       .midway = FAULT_STALL});
}

static void the_idle_timeout_counts_only_while_the_user_waits(void **state)
{
    fixture *f = *state;
    stalls_after(f, "data:1\n\n");
    weft_event_source *source = source_new(f, NULL, false);
    assert_ok(weft_event_source_set_idle_timeout(source, HOUR));
    assert_string_equal(next(source), "message,,1");
    advance_clock(f->client, 2 * HOUR);
    assert_status(try_next(f, source), WEFT_AGAIN);
    advance_clock(f->client, HOUR / 2);
    assert_status(try_next(f, source), WEFT_AGAIN);
    advance_clock(f->client, HOUR / 2);
    assert_status(try_next(f, source), WEFT_ERR_TIMEOUT);
    weft_event_source_release(source);
}

static void an_idle_stream_is_replaced_after_the_retry_time(void **state)
{
    fixture *f = *state;
    stalls_after(f, "retry:600000\ndata:1\n\n");
    stalls_after(f, "data:2\n\n");
    weft_event_source *source = source_new(f, NULL, true);
    assert_ok(weft_event_source_set_idle_timeout(source, HOUR));
    assert_string_equal(next(source), "message,,1");
    assert_status(try_next(f, source), WEFT_AGAIN);
    advance_clock(f->client, HOUR);
    assert_status(try_next(f, source), WEFT_AGAIN);
    advance_clock(f->client, 500000);
    assert_status(try_next(f, source), WEFT_AGAIN);
    assert_non_null(weft_event_source_response(source));
    advance_clock(f->client, 250000);
    assert_string_equal(next(source), "message,,2");
    weft_event_source_release(source);
}

static void an_event_past_the_limit_is_final(void **state)
{
    fixture *f = *state;
    stalls_after(f, "data:1234\n\ndata:12345\n");
    weft_event_source *source = source_new(f, NULL, true);
    assert_ok(weft_event_source_set_max_event_bytes(source, 4));
    assert_string_equal(next(source), "message,,1234");
    assert_string_equal(next(source), "limit");
    server_await(f->server, f->http2 ? SERVER_RESETS : SERVER_CLOSED, 1);
    weft_event_source_release(source);
}

static void open_streams_hold_no_slot_and_can_be_canceled(void **state)
{
    fixture *f = *state;
    assert_ok(weft_dispatcher_set_max_calls(weft_client_dispatcher(f->client), 1));
    weft_event_source *sources[2];
    for (size_t i = 0; i < WEFT_COUNT(sources); i++) {
        stalls_after(f, "data:1\n\n");
        sources[i] = source_new(f, NULL, true);
        while (weft_event_source_try_open(sources[i], f->queue, 1) == WEFT_AGAIN)
            expect_event(f->queue, WEFT_EVENT_READABLE, 1);
        assert_string_equal(next(sources[i]), "message,,1");
    }
    assert_status(try_next(f, sources[0]), WEFT_AGAIN);
    weft_event_source_cancel(sources[0]);
    expect_event(f->queue, WEFT_EVENT_READABLE, 1);
    assert_string_equal(next(sources[0]), "canceled");
    weft_event_source_release(sources[1]);
    server_await(f->server, f->http2 ? SERVER_RESETS : SERVER_CLOSED, 2);
    weft_event_source_release(sources[0]);
}

static void the_delay_doubles_up_to_a_cap(void **state)
{
    (void)state;
    assert_in_range(weft_sse_reconnect_delay(-1, 0), 3000, 3750);
    assert_in_range(weft_sse_reconnect_delay(500, 2), 2000, 2500);
    assert_int_equal(weft_sse_reconnect_delay(0, 0), 0);
    assert_in_range(weft_sse_reconnect_delay(0, 1), 200, 250);
    assert_in_range(weft_sse_reconnect_delay(1, UINT32_MAX), 30000, 37500);
    assert_in_range(weft_sse_reconnect_delay(80000, 5), 80000, 100000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_BOTH(reads_events_to_the_end),
        OVER_ALL(a_compressed_post_delivers_each_event_as_it_arrives),
        OVER_BOTH(a_refusal_keeps_its_response_and_is_final),
        OVER_BOTH(a_cut_stream_is_an_error_after_its_events),
        OVER_BOTH(reconnects_with_the_last_id_until_a_204),
        OVER_HTTP1(the_first_failure_to_connect_is_reported),
        OVER_BOTH(the_idle_timeout_counts_only_while_the_user_waits),
        OVER_BOTH(an_idle_stream_is_replaced_after_the_retry_time),
        OVER_BOTH(an_event_past_the_limit_is_final),
        OVER_BOTH(open_streams_hold_no_slot_and_can_be_canceled),
        cmocka_unit_test(the_delay_doubles_up_to_a_cap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
