/* Keeping, checking and closing connections. */
#include "support/fixture.h"

#define assert_pool(f, all, idle)                                                                  \
    do {                                                                                           \
        assert_int_equal(weft_pool_connections(pool_of(f)), all);                                  \
        assert_int_equal(weft_pool_idle_connections(pool_of(f)), idle);                            \
    } while (0)

static weft_pool *pool_of(const fixture *f)
{
    return weft_client_pool(f->client);
}

static uint64_t connection_at(fixture *f, int host)
{
    call_outcome outcome =
        fetch(f->client, server_url_at(f->server, scratch_printf("h%d.weft.test", host), "/"));
    assert_answer(outcome, 200, NULL);
    return outcome.connection;
}

static pending_call *hold(fixture *f)
{
    server_add(f->server, (test_reply){.gate = 1});
    pending_call *pending = pending_execute(fixture_call(f, "/"));
    server_await(f->server, SERVER_HELD, 1);
    return pending;
}

static void calls_in_turn_share_one_connection(void **state)
{
    fixture *f = *state;
    assert_pool(f, 0, 0);
    pending_call *pending = hold(f);
    assert_pool(f, 1, 0);
    server_open_gate(f->server, 1);
    assert_answer(pending_finish(pending), 200, "");
    server_add(f->server, (test_reply){.always = true, .body = "hello"});
    for (int i = 0; i < 50; i++)
        assert_answer(fixture_get(f, "/"), 200, "hello");
    assert_pool(f, 1, 1);
    assert_int_equal(server_count(f->server, SERVER_CONNECTIONS), 1);
}

static void the_longest_idle_beyond_5_are_closed(void **state)
{
    fixture *f = *state;
    fixture_resolve_all(f);
    weft_pool_set_max_idle_connections(pool_of(f), 8);
    for (int host = 1; host <= 8; host++)
        assert_int_equal(connection_at(f, host), host);
    assert_int_equal(connection_at(f, 1), 1);
    advance_clock(f->client, 2000);
    assert_pool(f, 8, 8);
    weft_pool_set_max_idle_connections(pool_of(f), 5);
    advance_clock(f->client, 1000);
    assert_pool(f, 5, 5);
    server_await(f->server, SERVER_CLOSED, 3);
    assert_int_equal(connection_at(f, 1), 1);
    assert_int_equal(connection_at(f, 5), 5);
    assert_int_equal(connection_at(f, 4), 9);
}

static void by_default_5_connections_idle_for_5_minutes(void **state)
{
    fixture *f = *state;
    fixture_resolve_all(f);
    for (int host = 1; host <= 8; host++)
        connection_at(f, host);
    advance_clock(f->client, 240000);
    assert_pool(f, 5, 5);
    advance_clock(f->client, 60000);
    assert_pool(f, 0, 0);
    server_await(f->server, SERVER_CLOSED, 8);
}

static void eviction_needs_nobody_to_drive(void **state)
{
    fixture *f = *state;
    assert_answer(fixture_get(f, "/"), 200, "");
    weft_pool_set_keep_alive(pool_of(f), 20);
    server_await(f->server, SERVER_CLOSED, 1);
}

static void a_limit_of_0_keeps_nothing(void **state)
{
    fixture *f = *state;
    weft_pool_set_max_idle_connections(pool_of(f), 0);
    assert_int_equal(fixture_get(f, "/").connection, 1);
    assert_int_equal(fixture_get(f, "/").connection, 2);
    assert_pool(f, 0, 0);
}

static void the_servers_shorter_keep_alive_is_honoured(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.headers = "Keep-Alive: max=9, timeout=100"});
    assert_answer(fixture_get(f, "/"), 200, "");
    advance_clock(f->client, 60000);
    assert_pool(f, 1, 1);
    advance_clock(f->client, 40000);
    assert_pool(f, 0, 0);
}

static void evict_all_spares_busy_connections(void **state)
{
    fixture *f = *state;
    pending_call *busy = hold(f);
    assert_answer(fetch(f->client, server_url(fixture_other(f, (server_options){0}), "/")), 200,
                  "");
    assert_pool(f, 2, 1);
    weft_pool_evict_all(pool_of(f));
    assert_pool(f, 1, 0);
    server_await(f->other, SERVER_CLOSED, 1);
    server_open_gate(f->server, 1);
    assert_answer(pending_finish(busy), 200, "");
}

static void an_old_connection_finishes_its_calls_and_takes_no_more(void **state)
{
    fixture *f = *state;
    fixture_set(f, set_read_timeout, 0);
    weft_pool_set_max_age(pool_of(f), 100000);
    assert_int_equal(fixture_get(f, "/").connection, 1);
    pending_call *busy = hold(f);
    advance_clock(f->client, 100000);
    assert_int_equal(fixture_get(f, "/").connection, 2);
    server_open_gate(f->server, 1);
    assert_int_equal(pending_finish(busy).connection, 1);
    assert_int_equal(fixture_get(f, "/").connection, 2);
    server_await(f->server, SERVER_CLOSED, 1);
    advance_clock(f->client, 100000);
    assert_int_equal(fixture_get(f, "/").connection, 3);
}

static void a_post_survives_a_connection_closed_while_idle(void **state)
{
    fixture *f = *state;
    fixture_set(f, set_retry_on_failure, false);
    const test_fault faults[] = {FAULT_CLOSE, FAULT_CUT, FAULT_TCP_RESET};
    for (size_t i = 0; i < 10; i++) {
        assert_answer(perform(f->client, fixture_request(f, "POST", "/", NULL, "once")), 200, "");
        if (f->http2 && i % 2) /* The end then lies behind bytes that are harmless. */
            server_send_frame(f->server, i, frame_setting(NGHTTP2_SETTINGS_ENABLE_PUSH, 0));
        server_drop_connections(f->server, faults[i % WEFT_COUNT(faults)]);
    }
    assert_int_equal(server_count(f->server, SERVER_REQUESTS), 10);
}

static void stray_bytes_disqualify_an_idle_connection(void **state)
{
    fixture *f = *state;
    for (size_t connection = 0; connection < 5; connection++) {
        assert_answer(perform(f->client, fixture_request(f, "POST", "/", NULL, "once")), 200, "");
        server_send(f->server, connection,
                    WEFT_TEXT("HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nstray"));
    }
}

static void clients_with_other_settings_share_no_connection(void **state)
{
    fixture *f = *state;
    assert_int_equal(fixture_get(f, "/").connection, 1);
    weft_client_builder *builder = fixture_derive(f);
    weft_client_builder_set_ca_file(
        builder,
        weft_str(
            certificate_new((certificate_options){.self_signed = true, .authority = true})->file));
    weft_client *wary = client_build(builder);
    assert_failure(fetch(wary, server_url(f->server, "/")), WEFT_ERR_CERTIFICATE);
    weft_client_release(wary);
    assert_int_equal(fixture_get(f, "/").connection, 1);
}

static void preconnect_opens_one_connection_for_the_first_call(void **state)
{
    fixture *f = *state;
    weft_url *url;
    assert_ok(weft_url_parse(weft_str(server_url(f->server, "/")), NULL, &url, NULL));
    assert_ok(weft_client_preconnect(f->client, url));
    assert_ok(weft_client_preconnect(f->client, url));
    await_that(weft_pool_idle_connections(pool_of(f)) == 1);
    assert_ok(weft_client_preconnect(f->client, url));
    weft_call *call = fixture_call(f, "/");
    assert_answer(outcome_of_call(call), 200, "");
    weft_attempt attempt;
    assert_ok(weft_call_attempt(call, 0, &attempt, sizeof attempt));
    assert_int_equal(attempt.acquisition, WEFT_ACQUIRED_POOLED);
    assert_int_equal(server_count(f->server, SERVER_CONNECTIONS), 1);
    assert_int_equal(server_count(f->server, SERVER_REQUESTS), 1);
    weft_call_release(call);
    weft_url_release(url);
}

static void releasing_the_client_ends_a_preconnect(void **state)
{
    fixture *f = *state;
    fixture_serve(f, (server_options){.accept_gate = 1});
    weft_client *client = client_build(client_builder());
    weft_url *url;
    assert_ok(weft_url_parse(weft_str(server_url(f->server, "/")), NULL, &url, NULL));
    assert_ok(weft_client_preconnect(client, url));
    weft_url_release(url);
    server_await(f->server, SERVER_HELD, 1);
    weft_client_release(client);
    server_await(f->server, SERVER_CLOSED, 1);
}

static void calls_wait_at_the_cap_per_host(void **state)
{
    fixture *f = *state;
    fixture_serve(f, (server_options){.max_streams = 1, .otherwise = {.gate = 1}});
    weft_pool_set_max_connections_per_host(pool_of(f), 2);
    for (int i = 0; i < 5; i++)
        fixture_submit(f, "/", 1);
    server_await(f->server, SERVER_HELD, 2);
    advance_clock(f->client, 5000);
    assert_no_event(f->queue);
    assert_pool(f, 2, 0);
    weft_pool_set_max_connections_per_host(pool_of(f), 3);
    server_await(f->server, SERVER_HELD, 3);
    server_open_gate(f->server, 1);
    for (int i = 0; i < 5; i++)
        assert_answer(outcome_of_event(next_event(f->queue)), 200, "");
    assert_int_equal(server_count(f->server, SERVER_CONNECTIONS), 3);
}

static void a_closing_connection_makes_room_under_the_cap(void **state)
{
    fixture *f = *state;
    weft_pool_set_max_connections_per_host(pool_of(f), 1);
    server_add(f->server, (test_reply){.always = true, .headers = "Connection: close"});
    for (int i = 0; i < 5; i++)
        fixture_submit(f, "/", 1);
    for (int i = 0; i < 5; i++)
        assert_answer(outcome_of_event(next_event(f->queue)), 200, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_ALL(calls_in_turn_share_one_connection),
        OVER_BOTH(the_longest_idle_beyond_5_are_closed),
        OVER_BOTH(by_default_5_connections_idle_for_5_minutes),
        OVER_BOTH(eviction_needs_nobody_to_drive),
        OVER_BOTH(a_limit_of_0_keeps_nothing),
        OVER_HTTP1(the_servers_shorter_keep_alive_is_honoured),
        OVER_BOTH(evict_all_spares_busy_connections),
        OVER_BOTH(an_old_connection_finishes_its_calls_and_takes_no_more),
        OVER_ALL(a_post_survives_a_connection_closed_while_idle),
        OVER_HTTP1(stray_bytes_disqualify_an_idle_connection),
        OVER_HTTP1_TLS(stray_bytes_disqualify_an_idle_connection),
        OVER_BOTH_TLS(clients_with_other_settings_share_no_connection),
        OVER_ALL(preconnect_opens_one_connection_for_the_first_call),
        OVER_HTTP1_TLS(releasing_the_client_ends_a_preconnect),
        OVER_BOTH(calls_wait_at_the_cap_per_host),
        OVER_HTTP1(a_closing_connection_makes_room_under_the_cap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
