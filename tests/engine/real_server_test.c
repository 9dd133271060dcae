/* The main job against nginx and nghttpd. */
#include "support/fixture.h"
#include "support/service.h"

static test_service *service;

static const char *url_of(const fixture *f, const char *target)
{
    return scratch_printf("%s://localhost:%u%s", f->tls ? "https" : "http", service->port, target);
}

/* Fetches a file `count` times, all submitted at once, and gives the highest connection id. */
static uint64_t fetch_many(fixture *f, int count)
{
    weft_slice content = scratch_pattern(3000);
    scratch_file(service->folder, "small.txt", content);
    const char *url = url_of(f, "/small.txt");
    for (int i = 0; i < count; i++)
        submit(call_get(f->client, url), f->queue, 1);
    uint64_t connections = 0;
    for (int i = 0; i < count; i++) {
        call_outcome outcome = outcome_of_event(next_event(f->queue));
        assert_answer(outcome, 200, content.data);
        assert_int_equal(outcome.protocol, f->http2 ? WEFT_HTTP_2 : WEFT_HTTP_1_1);
        connections = WEFT_MAX(connections, outcome.connection);
    }
    return connections;
}

static void nginx_serves_many_calls_on_few_connections(void **state)
{
    fixture *f = *state;
    service = service_start_nginx(f->tls, f->http2, "keepalive_requests 10000;");
    assert_in_range(fetch_many(f, 1000), 1, f->http2 ? 1 : 5);
    assert_answer(fetch(f->client, url_of(f, "/missing")), 404, NULL);
    service_stop(service);
}

static void nginx_may_end_connections_in_a_burst(void **state)
{
    fixture *f = *state;
    service = service_start_nginx(f->tls, f->http2, "keepalive_requests 50;");
    assert_true(fetch_many(f, 500) >= 10);
    service_stop(service);
}

static void nginx_takes_an_upload_and_gives_it_back_compressed(void **state)
{
    fixture *f = *state;
    service = service_start_nginx(f->tls, f->http2,
                                  "dav_methods PUT; client_max_body_size 4m; gzip on; gzip_types *;"
                                  "location = /old { return 308 /large.txt; }");
    const char *content = scratch_pattern(2 * WEFT_MIB).data;
    assert_answer(perform(f->client, request_builder("PUT", url_of(f, "/old"),
                                                     "Expect: 100-continue", content)),
                  201, NULL);
    weft_call *call = call_get(f->client, url_of(f, "/old"));
    assert_answer(outcome_of_call(call), 200, content);
    uint64_t received;
    weft_call_progress(call, NULL, &received);
    assert_in_range(received, 1, strlen(content) - 1);
    weft_call_release(call);
    assert_answer(perform(f->client, request_builder("PUT", url_of(f, "/huge"), NULL,
                                                     scratch_pattern(16 * WEFT_MIB).data)),
                  413, NULL);
    service_stop(service);
}

static void nghttpd_serves_many_calls_on_one_connection(void **state)
{
    fixture *f = *state;
    service = service_start_nghttpd(f->tls, "--padding=100");
    assert_int_equal(fetch_many(f, 1000), 1);
    service_stop(service);
}

static void nghttpd_with_few_streams_serves_a_cold_burst(void **state)
{
    fixture *f = *state;
    service = service_start_nghttpd(f->tls, "--max-concurrent-streams=2");
    fetch_many(f, 200);
    service_stop(service);
}

static void nghttpd_echoes_an_upload(void **state)
{
    fixture *f = *state;
    service = service_start_nghttpd(f->tls, "--echo-upload");
    const char *content = scratch_pattern(2 * WEFT_MIB).data;
    assert_answer(perform(f->client, request_builder("POST", url_of(f, "/"), NULL, content)), 200,
                  content);
    service_stop(service);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_ALL(nginx_serves_many_calls_on_few_connections),
        OVER_ALL(nginx_may_end_connections_in_a_burst),
        OVER_ALL(nginx_takes_an_upload_and_gives_it_back_compressed),
        OVER_HTTP2(nghttpd_serves_many_calls_on_one_connection),
        OVER_HTTP2_TLS(nghttpd_serves_many_calls_on_one_connection),
        OVER_HTTP2_TLS(nghttpd_with_few_streams_serves_a_cold_burst),
        OVER_HTTP2_TLS(nghttpd_echoes_an_upload),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
