/* Every way to start and stop a call, at random from several threads, against a fickle server. */
#include "support/fixture.h"

enum {
    THREADS = 6,
    ROUNDS = 120,
    LONGEST_BODY = 200000
};

typedef struct worker {
    fixture *fixture;
    weft_client *clients[2]; /* Without hooks, and with. */
    uint64_t seed;
    int successes;
} worker;

static weft_slice content;

/* The target is a number, which gives the body's length and what befalls the reply. */
static void misbehave(test_exchange *exchange, void *user)
{
    (void)user;
    const test_request *request = exchange_request(exchange);
    size_t length = strtoul(request->target + 1, NULL, 10);
    uint64_t seed = length + request->index;
    test_reply reply = {.body = content.data, .body_length = length, .chunked = length % 2};
    uint64_t choice = random_next(&seed) % 60;
    if (choice <= FAULT_GOAWAY && choice != FAULT_STALL)
        *(length % 3 || choice == FAULT_GOAWAY ? &reply.instead : &reply.midway) =
            (test_fault)choice;
    else if (choice < 12)
        reply =
            (test_reply){.status = 307, .headers = scratch_printf("Location: %s", request->target)};
    exchange_reply(exchange, reply);
}

static void pass_on(weft_chain *chain, void *user)
{
    if (user)
        weft_chain_forward(chain, weft_chain_request(chain));
    else
        proceed_plainly(chain, NULL);
}

static void disturb(worker *w, weft_call *call)
{
    uint64_t choice = random_next(&w->seed) % 100;
    if (choice < 20)
        weft_call_cancel(call);
    else if (choice < 23)
        weft_pool_evict_all(weft_client_pool(w->clients[0]));
    else if (choice < 26)
        weft_dispatcher_set_max_calls(weft_client_dispatcher(w->clients[0]), choice - 22);
    else if (choice == 26)
        weft_dispatcher_cancel_all(weft_client_dispatcher(w->clients[0]));
}

static call_outcome run_submitted(worker *w, weft_call *call)
{
    weft_queue *queue;
    weft_event event;
    REQUIRE(weft_queue_new(w->clients[0], &queue) == WEFT_OK);
    REQUIRE(weft_call_submit(call, queue, 1) == WEFT_OK);
    disturb(w, call);
    call_outcome outcome = {.result = WEFT_ERR_CANCELED};
    if (random_next(&w->seed) % 8 != 0) {
        REQUIRE(weft_queue_poll(queue, &event, 1, PATIENCE_MS) == 1);
        disturb(w, call);
        if (random_next(&w->seed) % 8 != 0)
            outcome = outcome_of_event(event);
        else
            weft_event_release(&event);
    }
    weft_queue_release(queue);
    weft_call_release(call);
    return outcome;
}

static void *work(void *argument)
{
    worker *w = argument;
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t dice = random_next(&w->seed);
        size_t length = 1 + random_next(&w->seed) % (dice & 1 ? LONGEST_BODY : 100);
        weft_call *call = call_build(w->clients[dice >> 1 & 1],
                                     fixture_request(w->fixture, dice & 4 ? "GET" : "POST",
                                                     scratch_printf("/%zu", length), NULL,
                                                     dice & 4 ? NULL : content.data + length));
        call_outcome outcome;
        if (dice & 8) {
            outcome = run_submitted(w, call);
        } else {
            pending_call *pending = (dice & 16 ? pending_enqueue : pending_execute)(call);
            disturb(w, call);
            thread_await_that(pending->done);
            outcome = pending_finish(pending);
        }
        REQUIRE(outcome.result != WEFT_OK ||
                weft_slice_equal(outcome.body, (weft_slice){content.data, length}));
        w->successes += outcome.result == WEFT_OK;
    }
    return NULL;
}

static void every_call_ends_once_and_no_success_is_wrong(void **state)
{
    fixture *f = *state;
    content = scratch_pattern(LONGEST_BODY);
    fixture_serve(f, (server_options){.max_streams = 4, .otherwise = {.handler = misbehave}});
    weft_client_builder *builder = fixture_derive(f);
    notice_log *log = notice_log_attach(builder);
    weft_client_builder_add_interceptor(builder, pass_on, NULL, NULL);
    weft_client_builder_add_network_interceptor(builder, pass_on, NULL, NULL);
    weft_client_builder_add_network_interceptor(builder, pass_on, f, NULL);
    weft_client *hooked = client_build(builder);

    worker workers[THREADS];
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        workers[i] = (worker){f, {f->client, hooked}, i + 1};
        threads[i] = thread_start(work, &workers[i]);
    }
    for (size_t i = 0; i < THREADS; i++)
        thread_join(threads[i]);
    weft_client_release(hooked);
    for (size_t i = 0; i < THREADS; i++)
        assert_true(workers[i].successes > 0);

    weft_pool *pool = weft_client_pool(f->client);
    await_that(weft_dispatcher_running_calls(weft_client_dispatcher(f->client)) == 0);
    await_that(weft_pool_connections(pool) == weft_pool_idle_connections(pool));
    await_that(notice_count(log, WEFT_NOTICE_CALL_START) ==
               notice_count(log, WEFT_NOTICE_CALL_END) +
                   notice_count(log, WEFT_NOTICE_CALL_FAILED));
    assert_int_equal(notice_count(log, WEFT_NOTICE_CONNECTION_ACQUIRED),
                     notice_count(log, WEFT_NOTICE_CONNECTION_RELEASED));
}

int main(void)
{
    const struct CMUnitTest tests[] = {OVER_ALL(every_call_ends_once_and_no_success_is_wrong)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
