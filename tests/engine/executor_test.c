/* Which thread runs the user's code, and calls that wait on other calls with every slot taken. */
#include "support/fixture.h"

enum {
    SLOTS = 4
};

static void note_thread(weft_chain *chain, void *user)
{
    *(pthread_t *)user = pthread_self();
    weft_chain_forward(chain, weft_chain_request(chain));
}

static void a_hook_runs_on_the_thread_in_execute_or_else_on_the_executor(void **state)
{
    fixture *f = *state;
    pthread_t *threads = scratch_alloc(2 * sizeof *threads);
    fixture_set(f, add_interceptor, note_thread, &threads[0], NULL);
    fixture_set(f, add_network_interceptor, note_thread, &threads[1], NULL);
    assert_answer(fixture_get(f, "/"), 200, "");
    assert_true(pthread_equal(threads[0], pthread_self()));
    assert_true(pthread_equal(threads[1], pthread_self()));
    fixture_submit(f, "/", 1);
    assert_answer(outcome_of_event(next_event(f->queue)), 200, "");
    assert_false(pthread_equal(threads[0], pthread_self()));
    assert_false(pthread_equal(threads[1], pthread_self()));
}

static void meet(weft_call *call, weft_response *response, void *user)
{
    (void)call;
    _Atomic int *arrived = user;
    *arrived += response != NULL;
    thread_await_that(*arrived >= 32);
}

static void callbacks_may_block_on_one_another(void **state)
{
    fixture *f = *state;
    weft_dispatcher *dispatcher = weft_client_dispatcher(f->client);
    _Atomic int *arrived = scratch_alloc(sizeof *arrived);
    assert_ok(weft_dispatcher_set_max_calls_per_host(dispatcher, 32));
    for (int i = 0; i < 32; i++) {
        weft_call *call = fixture_call(f, "/");
        assert_ok(weft_call_enqueue(call, meet, arrived));
        weft_call_release(call);
    }
    await_that(weft_dispatcher_running_calls(dispatcher) == 0);
    assert_int_equal(*arrived, 32);
}

static bool hand_to_test(weft_job *job, void *user)
{
    *(weft_job * _Atomic *)user = job;
    return true;
}

static void a_custom_executor_gets_the_callback(void **state)
{
    fixture *f = *state;
    weft_dispatcher *dispatcher = weft_client_dispatcher(f->client);
    weft_job *_Atomic *job = scratch_alloc(sizeof *job);
    assert_ok(weft_dispatcher_set_executor(dispatcher, hand_to_test, (void *)job, NULL));
    server_add(f->server, (test_reply){.body = "hello"});
    pending_call *pending = pending_enqueue(fixture_call(f, "/"));
    await_that(*job != NULL);
    assert_false(pending->responded);
    weft_job_run(atomic_exchange(job, NULL));
    assert_true(pending->done);
    assert_answer(pending_finish(pending), 200, "hello");

    assert_ok(weft_dispatcher_set_executor(dispatcher, NULL, NULL, NULL));
    assert_answer(pending_finish(pending_enqueue(fixture_call(f, "/"))), 200, "");
    assert_null(*job);
}

static bool refuse(weft_job *job, void *user)
{
    (void)job, (void)user;
    return false;
}

static void a_refusing_executor_fails_calls_through_their_callbacks(void **state)
{
    fixture *f = *state;
    weft_dispatcher *dispatcher = weft_client_dispatcher(f->client);
    _Atomic int *destroyed = scratch_alloc(sizeof *destroyed);
    assert_ok(weft_dispatcher_set_executor(dispatcher, refuse, destroyed, count_up));
    assert_ok(weft_dispatcher_set_max_calls(dispatcher, 1));
    pending_call *running = pending_enqueue(fixture_call(f, "/"));
    pending_call *waiting = pending_enqueue(fixture_call(f, "/"));
    assert_failure(pending_finish(running), WEFT_ERR_REJECTED);
    assert_failure(pending_finish(waiting), WEFT_ERR_REJECTED);

    fixture_set(f, add_interceptor, note_thread, scratch_alloc(sizeof(pthread_t)), NULL);
    fixture_submit(f, "/", 1);
    call_outcome outcome = outcome_of_event(next_event(f->queue));
    assert_failure(outcome, WEFT_ERR_REJECTED);
    assert_int_equal(outcome.delivery, WEFT_DELIVERY_NOT_SENT);
    assert_answer(fixture_get(f, "/"), 200, "");
    assert_ok(weft_dispatcher_set_executor(dispatcher, NULL, NULL, NULL));
    await_that(*destroyed == 1);
}

/* A server that wants the token that it gives out at "/token". */
static void demand_token(test_exchange *exchange, void *user)
{
    (void)user;
    const test_request *request = exchange_request(exchange);
    if (strcmp(request->target, "/token") == 0)
        exchange_reply(exchange, (test_reply){.body = "fresh"});
    else if (weft_slice_equal(recorded_header(request, "Authorization"), WEFT_TEXT("fresh")))
        exchange_reply(exchange, (test_reply){.body = "secret"});
    else
        exchange_reply(exchange, (test_reply){.status = 401});
}

typedef struct token_source {
    weft_client *client; /* Has no hooks, and shares the dispatcher. */
    const char *url;
    _Atomic int askers;
} token_source;

static token_source *serve_tokens(fixture *f)
{
    fixture_serve(f, (server_options){.otherwise = {.handler = demand_token}});
    assert_ok(weft_dispatcher_set_max_calls(weft_client_dispatcher(f->client), SLOTS));
    token_source *source = scratch_alloc(sizeof *source);
    source->client = weft_client_retain(f->client);
    source->url = server_url(f->server, "/token");
    return source;
}

static weft_request *with_token(weft_request *request, weft_slice token)
{
    weft_request_builder *builder = weft_request_builder_new(request);
    weft_request_builder_set_header(builder, WEFT_TEXT("Authorization"), token);
    return request_build(builder);
}

/* Waits until every slot is held by a call in a hook, and only then enqueues one more. */
static weft_request *authorize(token_source *source, weft_request *request)
{
    source->askers++;
    thread_await_that(source->askers >= SLOTS);
    pending_call *nested = pending_enqueue(call_get(source->client, source->url));
    thread_await_that(nested->done);
    return with_token(request, pending_finish(nested).body);
}

static void authorize_in_interceptor(weft_chain *chain, void *user)
{
    weft_request *request = authorize(user, weft_chain_request(chain));
    weft_chain_forward(chain, request);
    weft_request_release(request);
}

static void authorize_in_authenticator(weft_prompt *prompt, void *user)
{
    weft_request *request = authorize(user, weft_response_request(weft_prompt_response(prompt)));
    weft_prompt_answer_request(prompt, request);
    weft_request_release(request);
}

static void fetch_secrets(fixture *f, token_source *source)
{
    pending_call *calls[3 * SLOTS];
    for (size_t i = 0; i < WEFT_COUNT(calls); i++)
        calls[i] = pending_enqueue(fixture_call(f, "/"));
    for (size_t i = 0; i < WEFT_COUNT(calls); i++)
        assert_answer(pending_finish(calls[i]), 200, "secret");
    weft_client_release(source->client);
}

static void a_call_nested_in_an_interceptor_starts_at_once(void **state)
{
    fixture *f = *state;
    token_source *source = serve_tokens(f);
    fixture_set(f, add_interceptor, authorize_in_interceptor, source, NULL);
    fetch_secrets(f, source);
}

static void a_call_nested_in_an_authenticator_starts_at_once(void **state)
{
    fixture *f = *state;
    token_source *source = serve_tokens(f);
    fixture_set(f, set_authenticator, authorize_in_authenticator, source, NULL);
    fetch_secrets(f, source);
}

static void a_call_in_a_queue_authenticator_lends_out_its_slot(void **state)
{
    fixture *f = *state;
    token_source *source = serve_tokens(f);
    fixture_set(f, set_queue_authenticator, f->queue, 1);
    weft_prompt *prompts[SLOTS];
    for (size_t i = 0; i < SLOTS; i++)
        fixture_submit(f, "/", 2);
    for (size_t i = 0; i < SLOTS; i++)
        prompts[i] = expect_event(f->queue, WEFT_EVENT_PROMPT, 1);
    submit(call_get(source->client, source->url), f->queue, 3);
    weft_slice token = outcome_of_event(next_event(f->queue)).body;
    for (size_t i = 0; i < SLOTS; i++) {
        weft_request *request =
            with_token(weft_response_request(weft_prompt_response(prompts[i])), token);
        assert_ok(weft_prompt_answer_request(prompts[i], request));
        weft_request_release(request);
        weft_prompt_release(prompts[i]);
    }
    for (size_t i = 0; i < SLOTS; i++)
        assert_answer(outcome_of_event(next_event(f->queue)), 200, "secret");
    weft_client_release(source->client);
}

static void a_call_that_lent_its_slot_rejoins_at_the_head_of_the_line(void **state)
{
    fixture *f = *state;
    weft_dispatcher *dispatcher = weft_client_dispatcher(f->client);
    assert_ok(weft_dispatcher_set_max_calls(dispatcher, 1));
    server_add(f->server, (test_reply){.target = "/borrower", .gate = 1});
    weft_call *borrower = fixture_call(f, "/borrower"), *latecomer = fixture_call(f, "/latecomer");
    fixture_set(f, add_queue_interceptor, f->queue, 9);
    fixture_submit(f, "/lender", 1);
    weft_chain *chain = expect_event(f->queue, WEFT_EVENT_INTERCEPT, 9);
    submit(borrower, f->queue, 2);
    submit(latecomer, f->queue, 3);
    server_await(f->server, SERVER_HELD, 1);
    assert_ok(weft_chain_forward(chain, weft_chain_request(chain)));
    weft_chain_release(chain);
    assert_no_event(f->queue);
    server_open_gate(f->server, 1);
    weft_response_release(expect_event(f->queue, WEFT_EVENT_RESPONSE, 2));
    weft_response_release(expect_event(f->queue, WEFT_EVENT_RESPONSE, 1));
    weft_response_release(expect_event(f->queue, WEFT_EVENT_RESPONSE, 3));
}

static void a_call_in_a_queue_network_interceptor_lends_out_its_slot(void **state)
{
    fixture *f = *state;
    assert_ok(weft_dispatcher_set_max_calls(weft_client_dispatcher(f->client), 1));
    weft_call *nested = fixture_call(f, "/nested");
    fixture_set(f, add_queue_network_interceptor, f->queue, 9);
    fixture_submit(f, "/", 1);
    weft_chain *chain = expect_event(f->queue, WEFT_EVENT_INTERCEPT, 9);
    submit(nested, f->queue, 2);
    weft_response_release(expect_event(f->queue, WEFT_EVENT_RESPONSE, 2));
    assert_ok(weft_chain_forward(chain, weft_chain_request(chain)));
    weft_chain_release(chain);
    assert_answer(outcome_of_event(next_event(f->queue)), 200, "");
}

static void a_queue_interceptor_does_not_let_calls_past_the_limit(void **state)
{
    fixture *f = *state;
    assert_ok(weft_dispatcher_set_max_calls(weft_client_dispatcher(f->client), 2));
    fixture_set(f, add_queue_interceptor, f->queue, 9);
    for (int i = 0; i < 20; i++)
        fixture_submit(f, "/", 1);
    for (int answered = 0; answered < 20;) {
        weft_event event = next_event(f->queue);
        if (event.kind == WEFT_EVENT_INTERCEPT)
            assert_ok(weft_chain_forward(event.handle, weft_chain_request(event.handle)));
        assert_int_not_equal(event.kind, WEFT_EVENT_FAILURE);
        answered += event.kind == WEFT_EVENT_RESPONSE;
        weft_event_release(&event);
    }
    assert_in_range(server_count(f->server, SERVER_CONNECTIONS), 1, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_BOTH(a_hook_runs_on_the_thread_in_execute_or_else_on_the_executor),
        OVER_BOTH(callbacks_may_block_on_one_another),
        OVER_BOTH(a_custom_executor_gets_the_callback),
        OVER_BOTH(a_refusing_executor_fails_calls_through_their_callbacks),
        OVER_BOTH(a_call_nested_in_an_interceptor_starts_at_once),
        OVER_BOTH(a_call_nested_in_an_authenticator_starts_at_once),
        OVER_BOTH(a_call_in_a_queue_authenticator_lends_out_its_slot),
        OVER_BOTH(a_call_that_lent_its_slot_rejoins_at_the_head_of_the_line),
        OVER_BOTH(a_call_in_a_queue_network_interceptor_lends_out_its_slot),
        OVER_HTTP1(a_queue_interceptor_does_not_let_calls_past_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
