/* Many calls on one HTTP/2 connection: across threads, in a burst, and across host names. */
#include "support/fixture.h"

enum {
    THREADS = 64
};

static void echo_target(test_exchange *exchange, void *user)
{
    (void)user;
    exchange_reply(exchange, (test_reply){.gate = 1, .body = exchange_request(exchange)->target});
}

/* Gives NULL, or what went wrong. */
static void *fetch_own_targets(void *argument)
{
    fixture *f = argument;
    for (int i = 0; i < 10; i++) {
        const char *target = scratch_printf("/%p/%d", (void *)&i, i);
        call_outcome outcome = fixture_get(f, target);
        if (outcome.result != WEFT_OK || strcmp(outcome.body.data, target) != 0)
            return (void *)scratch_printf("%s: %s", target, outcome.message);
    }
    return NULL;
}

static void threads_starting_cold_share_a_socket_where_they_can(void **state)
{
    fixture *f = *state;
    fixture_serve(f, (server_options){.otherwise = {.handler = echo_target}});
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        threads[i] = thread_start(fetch_own_targets, f);
    server_await(f->server, SERVER_HELD, THREADS);
    server_open_gate(f->server, 1);
    const char *problem = "";
    for (size_t i = 0; i < THREADS; i++) {
        const char *own = thread_join(threads[i]);
        problem = own ? own : problem;
    }
    assert_string_equal(problem, "");
    if (f->http2)
        assert_int_equal(server_count(f->server, SERVER_CONNECTIONS), 1);
    assert_int_equal(server_count(f->server, SERVER_REQUESTS), 10 * THREADS);
}

static void submit_burst(fixture *f, uint32_t count)
{
    assert_ok(weft_dispatcher_set_max_calls(weft_client_dispatcher(f->client), count));
    assert_ok(weft_dispatcher_set_max_calls_per_host(weft_client_dispatcher(f->client), count));
    for (uint32_t i = 0; i < count; i++)
        submit(call_build(f->client, fixture_request(f, "POST", "/", NULL, "x")), f->queue, 1);
}

static void expect_answers(fixture *f, size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_answer(outcome_of_event(next_event(f->queue)), 200, "");
}

static void a_cold_burst_waits_for_one_slow_handshake(void **state)
{
    fixture *f = *state;
    fixture_serve(f, (server_options){.accept_gate = 1});
    submit_burst(f, 90);
    server_await(f->server, SERVER_HELD, 1);
    advance_clock(f->client, 2000);
    server_open_gate(f->server, 1);
    expect_answers(f, 90);
    assert_int_equal(server_count(f->server, SERVER_CONNECTIONS), 1);
}

static void a_cold_burst_shares_the_first_dials_failure(void **state)
{
    fixture *f = *state;
    fixture_serve(f, (server_options){.accept_gate = 1,
                                      .certificate = certificate_new((certificate_options){
                                          .names = "IP:127.0.0.1", .expired = true})});
    submit_burst(f, 20);
    server_open_gate(f->server, 1);
    for (int i = 0; i < 20; i++) {
        call_outcome outcome = outcome_of_event(next_event(f->queue));
        assert_failure(outcome, WEFT_ERR_CERTIFICATE);
        assert_int_equal(outcome.delivery, WEFT_DELIVERY_NOT_SENT);
    }
    assert_int_equal(server_count(f->server, SERVER_CONNECTIONS), 1);
}

static void a_full_connection_gets_a_neighbour(void **state)
{
    fixture *f = *state;
    fixture_serve(f, (server_options){.max_streams = 3});
    submit_burst(f, 1);
    expect_answers(f, 1);
    server_add(f->server, (test_reply){.always = true, .gate = 1});
    submit_burst(f, 8);
    server_await(f->server, SERVER_HELD, 8);
    server_open_gate(f->server, 1);
    expect_answers(f, 8);
    assert_int_equal(server_count(f->server, SERVER_CONNECTIONS), 3);
    assert_int_equal(server_count(f->server, SERVER_REFUSED), 0);
}

static void a_cold_burst_past_the_stream_limit_loses_nothing(void **state)
{
    fixture *f = *state;
    fixture_serve(f, (server_options){.max_streams = 2});
    weft_pool_set_max_connections_per_host(weft_client_pool(f->client), 1);
    submit_burst(f, 150);
    expect_answers(f, 150);
    assert_int_equal(server_count(f->server, SERVER_REQUESTS), 150);
    assert_in_range(server_count(f->server, SERVER_REFUSED), 0, 98);
}

static void a_raised_stream_limit_is_used_at_once(void **state)
{
    fixture *f = *state;
    weft_pool_set_max_connections_per_host(weft_client_pool(f->client), 1);
    submit_burst(f, 1);
    expect_answers(f, 1);
    server_send_frame(f->server, 0, frame_setting(NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, 0));
    server_await(f->server, SERVER_SETTINGS_ACKS, 2);
    submit_burst(f, 4);
    assert_no_event(f->queue);
    server_send_frame(f->server, 0, frame_setting(NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, 2));
    expect_answers(f, 4);
}

static call_outcome fetch_at(fixture *f, const char *host)
{
    return fetch(f->client, server_url_at(f->server, host, "/"));
}

static void hosts_with_one_address_and_certificate_coalesce(void **state)
{
    fixture *f = *state;
    fixture_resolve_all(f);
    assert_int_equal(fetch_at(f, "a.weft.test").connection, 1);
    assert_int_equal(fetch_at(f, "b.weft.test").connection, f->http2 && f->tls ? 1 : 2);
    assert_contains(server_request(f->server, 1)->authority, "b.weft.test:");
}

static void a_host_that_the_certificate_lacks_does_not_coalesce(void **state)
{
    fixture *f = *state;
    fixture_resolve_all(f);
    assert_answer(fetch_at(f, "a.weft.test"), 200, "");
    assert_failure(fetch_at(f, "deep.a.weft.test"), WEFT_ERR_CERTIFICATE);
    assert_int_equal(server_count(f->server, SERVER_REQUESTS), 1);
}

static void a_host_whose_pin_fails_does_not_coalesce(void **state)
{
    fixture *f = *state;
    fixture_resolve_all(f);
    const char *pin = scratch_printf("sha256/%s", certificate_new((certificate_options){0})->pin);
    fixture_set(f, add_pin, WEFT_TEXT("b.weft.test"), weft_str(pin));
    assert_answer(fetch_at(f, "a.weft.test"), 200, "");
    assert_failure(fetch_at(f, "b.weft.test"), WEFT_ERR_PIN);
}

static void a_host_at_another_address_does_not_coalesce(void **state)
{
    fixture *f = *state;
    fixture_other(f, (server_options){.address = "127.0.0.2",
                                      .port = server_port(f->server),
                                      .otherwise = {.body = "other"}});
    fixture_resolve_all(f);
    fixture_set(f, add_dns_override, WEFT_TEXT("b.weft.test"), 0, WEFT_TEXT("127.0.0.2"));
    assert_answer(fetch_at(f, "a.weft.test"), 200, "");
    assert_answer(fetch_at(f, "b.weft.test"), 200, "other");
}

static void a_421_moves_a_coalesced_call_to_its_own_connection(void **state)
{
    fixture *f = *state;
    fixture_resolve_all(f);
    assert_answer(fetch_at(f, "a.weft.test"), 200, "");
    server_add(f->server, (test_reply){.status = 421});
    const char *url = server_url_at(f->server, "b.weft.test", "/");
    assert_answer(perform(f->client, request_builder("POST", url, NULL, "payload")), 200, "");
    assert_int_equal(server_request(f->server, 1)->connection, 0);
    assert_string_equal(server_request(f->server, 2)->server_name, "b.weft.test");
    assert_text(server_request(f->server, 2)->body, "payload");
    assert_int_equal(fetch_at(f, "a.weft.test").connection, 1);
    assert_int_equal(fetch_at(f, "b.weft.test").connection, 2);
}

static void ten_thousand_hosts_each_find_their_connection(void **state)
{
    fixture *f = *state;
    enum {
        HOSTS = 10000
    };
    fixture_resolve_all(f);
    assert_answer(fetch_at(f, "first.weft.test"), 200, "");
    for (int host = 0; host < HOSTS; host++)
        submit(call_get(f->client,
                        server_url_at(f->server, scratch_printf("h%d.weft.test", host), "/")),
               f->queue, 1);
    expect_answers(f, HOSTS);
    assert_int_equal(server_count(f->server, SERVER_CONNECTIONS), 1);
    weft_pool_evict_all(weft_client_pool(f->client));
    assert_int_equal(fetch_at(f, "h77.weft.test").connection, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_ALL(threads_starting_cold_share_a_socket_where_they_can),
        OVER_HTTP2_TLS(a_cold_burst_waits_for_one_slow_handshake),
        OVER_HTTP2_TLS(a_cold_burst_shares_the_first_dials_failure),
        OVER_HTTP2(a_full_connection_gets_a_neighbour),
        OVER_HTTP2_TLS(a_full_connection_gets_a_neighbour),
        OVER_HTTP2(a_cold_burst_past_the_stream_limit_loses_nothing),
        OVER_HTTP2(a_raised_stream_limit_is_used_at_once),
        OVER_ALL(hosts_with_one_address_and_certificate_coalesce),
        OVER_HTTP2_TLS(a_host_that_the_certificate_lacks_does_not_coalesce),
        OVER_HTTP2_TLS(a_host_whose_pin_fails_does_not_coalesce),
        OVER_HTTP2_TLS(a_host_at_another_address_does_not_coalesce),
        OVER_HTTP2_TLS(a_421_moves_a_coalesced_call_to_its_own_connection),
        OVER_HTTP2_TLS(ten_thousand_hosts_each_find_their_connection),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
