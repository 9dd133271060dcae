/* Each way to stop a call from outside, in each phase that a call can be in. */
#include "support/fixture.h"

enum {
    CALL_TIMEOUT = 100000
};

typedef pending_call *start_fn(weft_call *call);

static pending_call *start_timed(weft_call *call, start_fn *start)
{
    assert_ok(weft_call_set_call_timeout(call, CALL_TIMEOUT));
    assert_ok(weft_call_set_connect_timeout(call, 0));
    assert_ok(weft_call_set_read_timeout(call, 0));
    assert_ok(weft_call_set_write_timeout(call, 0));
    return start(call);
}

/* Stalls a call that nothing times out. */
static void occupy(fixture *f)
{
    server_add(f->server, (test_reply){.instead = FAULT_STALL});
    weft_call *call = fixture_call(f, "/");
    assert_ok(weft_call_set_read_timeout(call, 0));
    submit(call, f->queue, 0);
    server_await(f->server, SERVER_HELD, 1);
}

static pending_call *in_the_line(fixture *f, start_fn *start)
{
    (void)start;
    assert_ok(weft_dispatcher_set_max_calls(weft_client_dispatcher(f->client), 1));
    occupy(f);
    return start_timed(fixture_call(f, "/"), pending_enqueue);
}

static void keep_chain(weft_chain *chain, void *user)
{
    *(weft_chain * _Atomic *)user = weft_chain_retain(chain);
}

static void keep_prompt(weft_prompt *prompt, void *user)
{
    *(weft_prompt * _Atomic *)user = weft_prompt_retain(prompt);
}

/* What a hook holds on to, never to answer. */
static weft_chain *_Atomic kept_chain;
static weft_prompt *_Atomic kept_prompt;

static pending_call *start_until_kept(weft_call *call, start_fn *start)
{
    pending_call *pending = start_timed(call, start);
    await_that(kept_chain || kept_prompt);
    return pending;
}

static pending_call *in_an_interceptor(fixture *f, start_fn *start)
{
    fixture_set(f, add_interceptor, keep_chain, (void *)&kept_chain, NULL);
    return start_until_kept(fixture_call(f, "/"), start);
}

static pending_call *in_a_network_interceptor(fixture *f, start_fn *start)
{
    fixture_set(f, add_network_interceptor, keep_chain, (void *)&kept_chain, NULL);
    return start_until_kept(fixture_call(f, "/"), start);
}

static pending_call *in_an_authenticator(fixture *f, start_fn *start)
{
    server_add(f->server, (test_reply){.status = 401});
    fixture_set(f, set_authenticator, keep_prompt, (void *)&kept_prompt, NULL);
    return start_until_kept(fixture_call(f, "/"), start);
}

static pending_call *in_dns(fixture *f, start_fn *start)
{
    fixture_set(f, set_resolver, keep_prompt, (void *)&kept_prompt, NULL);
    return start_until_kept(call_get(f->client, server_url_at(f->server, "a.weft.test", "/")),
                            start);
}

static pending_call *start_until_noticed(fixture *f, const char *url, weft_notice_kind kind,
                                         start_fn *start)
{
    notice_log *log = fixture_listen(f);
    pending_call *pending = start_timed(call_get(f->client, url), start);
    await_notice(log, kind, 1);
    return pending;
}

static pending_call *in_connect(fixture *f, start_fn *start)
{
    return start_until_noticed(f, scratch_printf("http://127.0.0.1:%u/", silent_port()),
                               WEFT_NOTICE_CONNECT_START, start);
}

static pending_call *in_the_handshake(fixture *f, start_fn *start)
{
    fixture_serve(f, (server_options){.tls = true, .accept_gate = 1});
    return start_until_noticed(f, server_url(f->server, "/"), WEFT_NOTICE_SECURE_CONNECT_START,
                               start);
}

static pending_call *in_the_pool(fixture *f, start_fn *start)
{
    fixture_serve(f, (server_options){.max_streams = 1});
    weft_pool_set_max_connections_per_host(weft_client_pool(f->client), 1);
    occupy(f);
    server_await(f->server, SERVER_SETTINGS_ACKS, f->http2);
    return start_until_noticed(f, server_url(f->server, "/"), WEFT_NOTICE_CALL_START, start);
}

static pending_call *in_the_request_body(fixture *f, start_fn *start)
{
    server_add(f->server, (test_reply){.early = true, .instead = FAULT_STALL});
    weft_body *body;
    assert_ok(
        weft_body_new_borrowed(WEFT_ABSENT, scratch_pattern(16 * WEFT_MIB), NULL, NULL, &body));
    pending_call *pending = start_timed(fixture_post(f, "/", body, 0), start);
    server_await(f->server, SERVER_HELD, 1);
    return pending;
}

static pending_call *before_the_headers(fixture *f, start_fn *start)
{
    server_add(f->server, (test_reply){.instead = FAULT_STALL});
    pending_call *pending = start_timed(fixture_call(f, "/"), start);
    server_await(f->server, SERVER_HELD, 1);
    return pending;
}

static pending_call *in_the_response_body(fixture *f, start_fn *start)
{
    server_add(f->server, (test_reply){.body = "abcdef", .midway = FAULT_STALL});
    pending_call *pending = start_timed(fixture_call(f, "/"), start);
    await_that(pending->responded);
    return pending;
}

static const struct place {
    const char *name;
    pending_call *(*reach)(fixture *f, start_fn *start);
    weft_phase phase;
    bool sent;
} places[] = {
    {"in the line", in_the_line, WEFT_PHASE_QUEUE},
    {"in an interceptor", in_an_interceptor, WEFT_PHASE_HOOK},
    {"in a network interceptor", in_a_network_interceptor, WEFT_PHASE_HOOK},
    {"in an authenticator", in_an_authenticator, WEFT_PHASE_HOOK, true},
    {"in the pool", in_the_pool, WEFT_PHASE_POOL},
    {"in DNS", in_dns, WEFT_PHASE_DNS},
    {"in connect", in_connect, WEFT_PHASE_CONNECT},
    {"in the handshake", in_the_handshake, WEFT_PHASE_TLS},
    {"in the request body", in_the_request_body, WEFT_PHASE_REQUEST, true},
    {"before the headers", before_the_headers, WEFT_PHASE_RESPONSE_HEADERS, true},
    {"in the response body", in_the_response_body, WEFT_PHASE_RESPONSE_BODY, true},
};

static void check_stopped(fixture *f, pending_call *pending, weft_status kind)
{
    const struct place *place = f->row;
    call_outcome outcome = pending_finish(pending);
    weft_chain *chain = atomic_exchange(&kept_chain, NULL);
    weft_prompt *prompt = atomic_exchange(&kept_prompt, NULL);
    assert_failure(outcome, kind);
    assert_string_equal(weft_phase_name(outcome.phase), weft_phase_name(place->phase));
    assert_int_equal(outcome.delivery,
                     place->sent ? WEFT_DELIVERY_MAYBE_PROCESSED : WEFT_DELIVERY_NOT_SENT);
    if (chain)
        assert_status(weft_chain_forward(chain, weft_chain_request(chain)), kind);
    weft_chain_release(chain);
    weft_prompt_release(prompt);

    if (place->phase < WEFT_PHASE_REQUEST)
        return;
    if (f->http2)
        assert_int_equal(server_await_reset(f->server, 0), NGHTTP2_CANCEL);
    call_outcome next = fixture_get(f, "/");
    assert_answer(next, 200, "");
    assert_int_equal(next.connection, f->http2 ? 1 : 2);
}

static pending_call *reach(fixture *f, start_fn *start)
{
    return ((const struct place *)f->row)->reach(f, start);
}

static void cancel_stops_execute(void **state)
{
    pending_call *pending = reach(*state, pending_execute);
    weft_call_cancel(pending->call);
    weft_call_cancel(pending->call);
    assert_true(weft_call_canceled(pending->call));
    check_stopped(*state, pending, WEFT_ERR_CANCELED);
}

static void cancel_all_stops_enqueue(void **state)
{
    fixture *f = *state;
    pending_call *pending = reach(f, pending_enqueue);
    weft_dispatcher_cancel_all(weft_client_dispatcher(f->client));
    check_stopped(f, pending, WEFT_ERR_CANCELED);
    await_that(weft_dispatcher_running_calls(weft_client_dispatcher(f->client)) == 0);
}

static void the_deadline_stops_execute(void **state)
{
    fixture *f = *state;
    pending_call *pending = reach(f, pending_execute);
    advance_clock(f->client, CALL_TIMEOUT);
    check_stopped(f, pending, WEFT_ERR_TIMEOUT);
}

static void cancel_before_the_start_sends_nothing(void **state)
{
    fixture *f = *state;
    weft_call *calls[3];
    for (size_t i = 0; i < WEFT_COUNT(calls); i++)
        weft_call_cancel(calls[i] = fixture_call(f, "/"));
    assert_failure(pending_finish(pending_execute(calls[0])), WEFT_ERR_CANCELED);
    assert_failure(pending_finish(pending_enqueue(calls[1])), WEFT_ERR_CANCELED);
    submit(calls[2], f->queue, 1);
    assert_failure(outcome_of_event(next_event(f->queue)), WEFT_ERR_CANCELED);
    assert_answer(fixture_get(f, "/first"), 200, "");
    assert_string_equal(server_request(f->server, 0)->target, "/first");
}

static void cancel_after_the_end_spares_the_connections_next_call(void **state)
{
    fixture *f = *state;
    weft_call *ended = fixture_call(f, "/");
    assert_answer(outcome_of_call(ended), 200, "");
    server_add(f->server, (test_reply){.gate = 1});
    pending_call *next = pending_execute(fixture_call(f, "/"));
    server_await(f->server, SERVER_HELD, 1);
    weft_call_cancel(ended);
    server_open_gate(f->server, 1);
    assert_answer(pending_finish(next), 200, "");
    assert_int_equal(server_count(f->server, SERVER_CONNECTIONS), 1);
    assert_null(weft_call_error(ended));
    weft_call_release(ended);
}

static void cancel_of_the_call_that_dials_spares_those_that_wait(void **state)
{
    fixture *f = *state;
    fixture_serve(f, (server_options){.accept_gate = 1});
    pending_call *dialer = pending_enqueue(fixture_call(f, "/"));
    pending_call *waiter = pending_enqueue(fixture_call(f, "/"));
    server_await(f->server, SERVER_HELD, 1);
    weft_call_cancel(dialer->call);
    assert_failure(pending_finish(dialer), WEFT_ERR_CANCELED);
    server_open_gate(f->server, 1);
    assert_answer(pending_finish(waiter), 200, "");
}

static void cancel_of_the_only_call_aborts_its_dial(void **state)
{
    fixture *f = *state;
    pending_call *pending = in_the_handshake(f, pending_execute);
    weft_call_cancel(pending->call);
    assert_failure(pending_finish(pending), WEFT_ERR_CANCELED);
    server_await(f->server, SERVER_CLOSED, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_BOTH(cancel_before_the_start_sends_nothing),
        OVER_BOTH(cancel_after_the_end_spares_the_connections_next_call),
        OVER_BOTH_TLS(cancel_of_the_call_that_dials_spares_those_that_wait),
        OVER_HTTP1(cancel_of_the_only_call_aborts_its_dial),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) +
           RUN_ROWS_OVER_BOTH(places, cancel_stops_execute) +
           RUN_ROWS_OVER_BOTH(places, cancel_all_stops_enqueue) +
           RUN_ROWS_OVER_BOTH(places, the_deadline_stops_execute);
}
