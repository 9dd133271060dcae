/* Interceptors that are C functions. */
#include <ctype.h>

#include "support/fixture.h"

/* NULL if the rest of the chain failed. */
static weft_response *proceed(weft_chain *chain, weft_request *request)
{
    weft_call *call;
    weft_response *response = NULL;
    if (weft_chain_proceed(chain, request, &call) == WEFT_OK)
        weft_call_execute(call, &response);
    weft_call_release(call);
    return response;
}

static void finish(weft_chain *chain, weft_response *response)
{
    if (response)
        weft_chain_finish(chain, response);
    weft_response_release(response);
}

static weft_response *response_build(weft_response_builder *builder)
{
    weft_response *response;
    REQUIRE(weft_response_builder_build(builder, &response, NULL) == WEFT_OK);
    return response;
}

/* Signs the request with its name on the way out, and the response on the way back. */
static void sign(weft_chain *chain, void *name)
{
    weft_header signature = {WEFT_TEXT("via"), weft_str(name)};
    weft_request_builder *outgoing = weft_request_builder_new(weft_chain_request(chain));
    weft_request_builder_add_headers(outgoing, &signature, 1);
    weft_request *request = request_build(outgoing);
    weft_response *response = proceed(chain, request);
    weft_request_release(request);
    if (!response)
        return;
    weft_response_builder *incoming = weft_response_builder_new(response);
    weft_response_builder_add_headers(incoming, &signature, 1);
    weft_response_release(response);
    finish(chain, response_build(incoming));
}

static void the_chain_runs_in_order_and_returns_in_reverse(void **state)
{
    fixture *f = *state;
    fixture_set(f, add_network_interceptor, sign, "n1", NULL);
    fixture_set(f, add_interceptor, sign, "a1", NULL);
    fixture_set(f, add_network_interceptor, sign, "n2", NULL);
    fixture_set(f, add_interceptor, sign, "a2", NULL);
    server_add(f->server, (test_reply){.body = "hello", .always = true});
    fixture_submit(f, "/", 1);
    call_outcome outcomes[] = {outcome_of_event(next_event(f->queue)), fixture_get(f, "/"),
                               pending_finish(pending_enqueue(fixture_call(f, "/")))};
    for (size_t i = 0; i < WEFT_COUNT(outcomes); i++) {
        assert_answer(outcomes[i], 200, "hello");
        assert_contains(outcomes[i].headers, "via: n2\nvia: n1\nvia: a2\nvia: a1\n");
        const char *sent = server_request(f->server, i)->headers;
        assert_contains(sent, "via: a1\nvia: a2\n");
        assert_contains(strstr(sent, "via: a2\n"), "via: n1\nvia: n2\n");
    }
}

typedef struct sighting {
    int runs, first_status;
    bool had_agent, had_coding;
    uint64_t connection;
    weft_call *call;
} sighting;

static void watch(weft_chain *chain, void *user)
{
    sighting *seen = user;
    seen->call = weft_chain_call(chain);
    seen->had_agent = weft_request_header(weft_chain_request(chain), WEFT_TEXT("User-Agent")).data;
    if (weft_chain_route(chain))
        seen->connection = weft_route_connection_id(weft_chain_route(chain));
    weft_response *response = proceed(chain, weft_chain_request(chain));
    if (response && seen->runs++ == 0)
        seen->first_status = weft_response_status(response);
    seen->had_coding =
        response && weft_response_header(response, WEFT_TEXT("Content-Encoding")).data;
    finish(chain, response);
}

static void each_kind_sees_its_own_side_of_the_built_in_stages(void **state)
{
    fixture *f = *state;
    sighting *application = scratch_alloc(sizeof *application);
    sighting *network = scratch_alloc(sizeof *network);
    fixture_set(f, add_interceptor, watch, application, NULL);
    fixture_set(f, add_network_interceptor, watch, network, NULL);
    server_add(f->server, (test_reply){.status = 302, .headers = "Location: /b", .body = "moved"});
    server_add(f->server, (test_reply){.headers = "Content-Encoding: br",
                                       .body = "\x8f\x00\x80hi\x03",
                                       .body_length = 6});
    weft_call *call = fixture_call(f, "/");
    assert_answer(outcome_of_call(call), 200, "hi");
    assert_int_equal(application->runs, 1);
    assert_int_equal(application->first_status, 200);
    assert_false(application->had_agent || application->had_coding || application->connection);
    assert_int_equal(network->runs, 2);
    assert_int_equal(network->first_status, 302);
    assert_true(network->had_agent && network->had_coding && network->connection);
    assert_ptr_equal(application->call, call);
    assert_ptr_equal(network->call, call);
    weft_call_release(call);
}

static void answer_alone(weft_chain *chain, void *user)
{
    (void)user;
    weft_body *body;
    REQUIRE(weft_body_new_bytes(WEFT_TEXT("text/plain"), WEFT_TEXT("local"), &body) == WEFT_OK);
    weft_response_builder *builder = weft_response_builder_new(NULL);
    weft_response_builder_set_status(builder, 203, WEFT_TEXT("Made Up"));
    weft_response_builder_set_body(builder, body);
    weft_body_release(body);
    finish(chain, response_build(builder));
}

static void an_application_interceptor_may_short_circuit(void **state)
{
    fixture *f = *state;
    fixture_set(f, add_interceptor, answer_alone, NULL, NULL);
    weft_call *call = fixture_call(f, "/a");
    call_outcome outcome = outcome_of_call(call);
    assert_answer(outcome, 203, "local");
    assert_string_equal(outcome.url, server_url(f->server, "/a"));
    assert_text(outcome_header(outcome, "Content-Type"), "text/plain");
    assert_text(outcome_header(outcome, "Content-Length"), "5");
    assert_int_equal(weft_call_attempt_count(call), 0);
    assert_int_equal(server_count(f->server, SERVER_CONNECTIONS), 0);
    weft_call_release(call);
}

static void strip_headers(weft_chain *chain, void *user)
{
    (void)user;
    weft_request_builder *down = weft_request_builder_new(weft_chain_request(chain));
    weft_request_builder_clear_headers(down);
    weft_request *request = request_build(down);
    weft_response *response = proceed(chain, request);
    weft_request_release(request);
    REQUIRE(response);
    weft_response_builder *up = weft_response_builder_new(response);
    weft_response_builder_clear_headers(up);
    finish(chain, response_build(up));
    weft_response_release(response);
}

static void an_interceptor_may_clear_the_headers_both_ways(void **state)
{
    fixture *f = *state;
    fixture_set(f, add_interceptor, strip_headers, NULL, NULL);
    server_add(f->server, (test_reply){.headers = "Server: secret", .body = "kept"});
    call_outcome outcome = perform(f->client, fixture_request(f, "GET", "/", "Accept: a/b", NULL));
    assert_answer(outcome, 200, "kept");
    assert_string_equal(outcome.headers, "");
    weft_slice accept = recorded_header(server_request_head(f->server, 0), "Accept");
    assert_false(weft_slice_equal(accept, WEFT_TEXT("a/b")));
}

static void try_three_times(weft_chain *chain, void *user)
{
    (void)user;
    weft_response *response = NULL;
    for (int i = 0; i < 3 && (!response || weft_response_status(response) >= 500); i++) {
        weft_response_release(response);
        response = proceed(chain, weft_chain_request(chain));
    }
    finish(chain, response);
}

static void an_application_interceptor_may_retry(void **state)
{
    fixture *f = *state;
    fixture_set(f, add_interceptor, try_three_times, NULL, NULL);
    server_add(f->server, (test_reply){.status = 500, .body = "oops", .midway = FAULT_STALL});
    server_add(f->server, (test_reply){.instead = FAULT_RESET_STREAM});
    server_add(f->server, (test_reply){.body = "at last"});
    weft_call *call = call_build(f->client, fixture_request(f, "POST", "/", NULL, "payload"));
    assert_answer(outcome_of_call(call), 200, "at last");
    assert_text(server_request(f->server, 2)->body, "payload");
    weft_attempt attempt;
    assert_ok(weft_call_attempt(call, 2, &attempt, sizeof attempt));
    assert_int_equal(attempt.reason, WEFT_ATTEMPT_INTERCEPTOR);
    weft_call_release(call);
}

static weft_body *in_capitals(weft_source *source)
{
    weft_slice content;
    REQUIRE(weft_source_read_all(source, WEFT_MIB, &content) == WEFT_OK);
    char *capitals = (char *)scratch_printf("%s!", content.data);
    for (char *c = capitals; *c; c++)
        *c = (char)toupper(*c);
    weft_body *body;
    REQUIRE(weft_body_new_bytes(WEFT_TEXT("text/loud"), weft_str(capitals), &body) == WEFT_OK);
    weft_source_release(source);
    return body;
}

static void shout_both_ways(weft_chain *chain, void *user)
{
    (void)user;
    weft_source *source;
    REQUIRE(weft_body_open(weft_request_body(weft_chain_request(chain)), &source, NULL) == WEFT_OK);
    weft_body *body = in_capitals(source);
    weft_request_builder *outgoing = weft_request_builder_new(weft_chain_request(chain));
    weft_request_builder_set_body(outgoing, body);
    weft_body_release(body);
    weft_request *request = request_build(outgoing);
    weft_response *response = proceed(chain, request);
    weft_request_release(request);
    if (!response)
        return;
    body = in_capitals(weft_source_retain(weft_response_body(response)));
    weft_response_builder *incoming = weft_response_builder_new(response);
    weft_response_builder_set_body(incoming, body);
    weft_body_release(body);
    weft_response_release(response);
    finish(chain, response_build(incoming));
}

static void check_shouting(fixture *f)
{
    server_add(f->server, (test_reply){.body = "pong"});
    call_outcome outcome = perform(f->client, fixture_request(f, "POST", "/", NULL, "ping"));
    assert_answer(outcome, 200, "PONG!");
    assert_text(outcome_header(outcome, "Content-Length"), "5");
    assert_text(server_request(f->server, 0)->body, "PING!");
    assert_text(recorded_header(server_request(f->server, 0), "Content-Length"), "5");
}

static void an_application_interceptor_may_rewrite_both_bodies(void **state)
{
    fixture *f = *state;
    fixture_set(f, add_interceptor, shout_both_ways, NULL, NULL);
    check_shouting(f);
    assert_text(recorded_header(server_request(f->server, 0), "Content-Type"), "text/loud");
}

static void a_network_interceptor_may_rewrite_both_bodies(void **state)
{
    fixture *f = *state;
    fixture_set(f, add_network_interceptor, shout_both_ways, NULL, NULL);
    check_shouting(f);
}

static void send_elsewhere(weft_chain *chain, void *url)
{
    weft_request_builder *builder = weft_request_builder_new(weft_chain_request(chain));
    weft_request_builder_set_url(builder, weft_str(url));
    weft_request *request = request_build(builder);
    weft_chain_forward(chain, request);
    weft_request_release(request);
}

static void only_an_application_interceptor_may_change_the_origin(void **state)
{
    fixture *f = *state;
    fixture_other(f, (server_options){.otherwise = {.body = "other"}});
    fixture_set(f, add_interceptor, send_elsewhere, (void *)server_url(f->other, "/a"), NULL);
    fixture_set(f, add_network_interceptor, send_elsewhere, (void *)server_url(f->other, "/b"),
                NULL);
    assert_answer(fixture_get(f, "/"), 200, "other");
    assert_string_equal(server_request(f->other, 0)->target, "/b");
    fixture_set(f, add_network_interceptor, send_elsewhere, (void *)server_url(f->server, "/"),
                NULL);
    assert_failure(fixture_get(f, "/"), WEFT_ERR_STATE);
    assert_int_equal(server_count(f->server, SERVER_CONNECTIONS), 0);
    assert_int_equal(server_count(f->other, SERVER_REQUESTS), 1);
}

static void a_network_interceptor_must_proceed(void **state)
{
    fixture *f = *state;
    fixture_set(f, add_network_interceptor, answer_alone, NULL, NULL);
    assert_failure(fixture_get(f, "/"), WEFT_ERR_STATE);
    await_that(weft_pool_idle_connections(weft_client_pool(f->client)) == 1);
}

static void a_network_interceptor_may_not_proceed_twice(void **state)
{
    fixture *f = *state;
    fixture_set(f, add_network_interceptor, try_three_times, NULL, NULL);
    server_add(f->server, (test_reply){.status = 500});
    call_outcome outcome = fixture_get(f, "/");
    assert_failure(outcome, WEFT_ERR_STATE);
    assert_int_equal(outcome.delivery, WEFT_DELIVERY_MAYBE_PROCESSED);
    assert_int_equal(server_count(f->server, SERVER_REQUESTS), 1);
}

static void an_error_passes_up_through_interceptors(void **state)
{
    fixture *f = *state;
    fixture_set(f, add_interceptor, sign, "a", NULL);
    fixture_set(f, add_network_interceptor, sign, "n", NULL);
    server_add(f->server, (test_reply){.instead = FAULT_REFUSE});
    assert_answer(fixture_get(f, "/"), 200, "");
    server_add(f->server, (test_reply){.instead = FAULT_CLOSE});
    call_outcome outcome = perform(f->client, fixture_request(f, "POST", "/", NULL, "once"));
    assert_failure(outcome, WEFT_ERR_CONNECTION_LOST);
    assert_int_equal(outcome.delivery, WEFT_DELIVERY_MAYBE_PROCESSED);
    assert_int_equal(server_count(f->server, SERVER_REQUESTS), 3);
}

static void user_data_is_destroyed_once_however_the_builder_ends(void **state)
{
    fixture *f = *state;
    _Atomic int *destroyed = scratch_alloc(sizeof *destroyed);
    weft_client_builder_add_interceptor(NULL, answer_alone, destroyed, count_up);
    assert_int_equal(*destroyed, 1);
    weft_client_builder *builder = fixture_derive(f);
    weft_client_builder_add_interceptor(builder, answer_alone, destroyed, count_up);
    weft_client_builder_release(builder);
    assert_int_equal(*destroyed, 2);

    builder = fixture_derive(f);
    weft_client_builder_add_interceptor(builder, answer_alone, destroyed, count_up);
    weft_client *client = client_build(builder);
    weft_call *call = call_get(client, server_url(f->server, "/"));
    weft_client_release(client);
    assert_answer(outcome_of_call(call), 203, "local");
    assert_int_equal(*destroyed, 2);
    weft_call_release(call);
    await_that(*destroyed == 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_BOTH(the_chain_runs_in_order_and_returns_in_reverse),
        OVER_BOTH(each_kind_sees_its_own_side_of_the_built_in_stages),
        OVER_HTTP1(an_application_interceptor_may_short_circuit),
        OVER_HTTP1(an_interceptor_may_clear_the_headers_both_ways),
        OVER_BOTH(an_application_interceptor_may_retry),
        OVER_BOTH(an_application_interceptor_may_rewrite_both_bodies),
        OVER_BOTH(a_network_interceptor_may_rewrite_both_bodies),
        OVER_BOTH(only_an_application_interceptor_may_change_the_origin),
        OVER_BOTH(a_network_interceptor_must_proceed),
        OVER_BOTH(a_network_interceptor_may_not_proceed_twice),
        OVER_HTTP2(an_error_passes_up_through_interceptors),
        OVER_HTTP1(user_data_is_destroyed_once_however_the_builder_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
