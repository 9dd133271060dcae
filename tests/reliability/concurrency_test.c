/*
 * Threads start, write, read, cancel, derive, re-limit and release in a seeded order, while the
 * server resets, stalls and goes away. Interceptors of both forms and a custom executor come and
 * go. Usage: concurrency_test [SEEDS [FIRST_SEED]]
 *
 * Only a call that may be stalled has a timeout, so that none can hide a lost wake-up.
 */
#include <stdio.h>

#include "support/fixture.h"

enum {
    THREADS = 4,
    ROUNDS = 30,
    BATCH = 4,
    LONGEST_BODY = 600000
};

typedef struct job {
    uint64_t seed; /* For whoever reads the response. */
    size_t upload, download;
    bool may_stall;
    _Atomic int results, processed;
    _Atomic bool done;

    weft_call *call;
    weft_response *response;
    weft_sink *sink;
    size_t written, read;
} job;

typedef struct worker {
    fixture *fixture;
    uint64_t seed;
    weft_client *client;
    job *next_job;
} worker;

static uint64_t run_seed;
static weft_slice content;
static job jobs[THREADS * ROUNDS * BATCH];
static _Atomic(weft_call *) exposed[THREADS];
static _Atomic int whole_bodies, hooks_alive, executor_threads;
static _Atomic bool executor_refused;
static weft_queue *hook_queue; /* NULL in half of the runs, where no thread polls all the time. */

static bool one_in(uint64_t *seed, uint64_t count)
{
    return random_next(seed) % count == 0;
}

static weft_slice part_of_content(size_t from, size_t to)
{
    return (weft_slice){content.data + from, to - from};
}

/* ---- The server */

static void misbehave(test_exchange *exchange, void *user)
{
    (void)user;
    const test_request *request = exchange_request(exchange);
    job *j = &jobs[strtoul(request->target + 1, NULL, 10)];
    uint64_t seed = run_seed << 32 | request->index;
    random_next(&seed);
    if (!one_in(&seed, 4)) {
        if (!exchange_read_all(exchange))
            return;
        REQUIRE(request->body_length == j->upload);
        REQUIRE(j->upload == 0 || weft_slice_equal(request->body, part_of_content(0, j->upload)));
    }
    test_reply reply = {
        .body = content.data, .body_length = j->download, .chunked = one_in(&seed, 2)};
    uint64_t fault = j->may_stall ? FAULT_STALL : random_next(&seed) % 80;
    if (one_in(&seed, 12))
        reply =
            (test_reply){.status = 307, .headers = scratch_printf("Location: %s", request->target)};
    else if (fault <= FAULT_GOAWAY && (fault != FAULT_STALL || j->may_stall))
        *(fault >= FAULT_REFUSE || one_in(&seed, 2) ? &reply.instead : &reply.midway) =
            (test_fault)fault;
    /* On HTTP/2, this server disowns streams that it has handled. */
    if (j->upload > 0 && reply.status == 0 && request->stream == 0)
        REQUIRE(++j->processed == 1);
    exchange_reply(exchange, reply);
}

/* ---- Hooks */

static void conclude(weft_chain *chain, weft_response *response, weft_error *error)
{
    if (response)
        weft_chain_finish(chain, response);
    else
        weft_chain_fail(chain, error);
    weft_chain_release(chain);
}

static void finish_chain(weft_call *call, weft_response *response, void *chain)
{
    conclude(chain, response, weft_call_error(call));
}

/* Drops or forwards some chains, and for those gives NULL. */
static weft_call *proceed_in_manner(weft_chain *chain, uint64_t manner)
{
    weft_call *call;
    if (manner == 0)
        return NULL;
    if (manner >= 12)
        return weft_chain_proceed(chain, weft_chain_request(chain), &call) == WEFT_OK ? call : NULL;
    weft_chain_forward(chain, weft_chain_request(chain));
    return NULL;
}

static void intercept(weft_chain *chain, void *counter)
{
    uint64_t seed = ++*(_Atomic uint64_t *)counter;
    uint64_t manner = random_next(&seed) % 40;
    weft_call *call = proceed_in_manner(chain, manner);
    if (!call)
        return;
    weft_response *response = NULL;
    if (manner < 26) {
        weft_call_execute(call, &response);
        finish_chain(call, response, weft_chain_retain(chain));
    } else {
        REQUIRE(weft_call_enqueue(call, finish_chain, weft_chain_retain(chain)) == WEFT_OK);
    }
    if (manner == 39)
        weft_call_cancel(call);
    weft_response_release(response);
    weft_call_release(call);
}

/* A child's tag is its chain. */
static void intercept_from_queue(weft_chain *chain, uint64_t *seed)
{
    uint64_t manner = random_next(seed) % 40;
    weft_call *call = proceed_in_manner(chain, manner);
    if (!call)
        return;
    REQUIRE(weft_call_submit(call, hook_queue, (uintptr_t)weft_chain_retain(chain)) == WEFT_OK);
    if (manner == 39)
        weft_call_cancel(call);
    weft_call_release(call);
}

static void *serve_hook_queue(void *unused)
{
    uint64_t seed = run_seed;
    for (weft_event event = {0}; event.kind != WEFT_EVENT_USER; weft_event_release(&event)) {
        REQUIRE(weft_queue_poll(hook_queue, &event, 1, -1) == 1);
        weft_chain *chain = (weft_chain *)(uintptr_t)event.tag; /* NOLINT(*-no-int-to-ptr) */
        if (event.kind == WEFT_EVENT_INTERCEPT)
            intercept_from_queue(event.handle, &seed);
        else if (event.kind == WEFT_EVENT_RESPONSE)
            conclude(chain, event.handle, NULL);
        else if (event.kind == WEFT_EVENT_FAILURE)
            conclude(chain, NULL, event.handle);
        else if (event.kind == WEFT_EVENT_RETIRED)
            hooks_alive--;
    }
    return unused;
}

/* The state of a C hook, from which each of its runs takes a seed. */
static _Atomic uint64_t *new_counter(worker *w)
{
    _Atomic uint64_t *counter = malloc(sizeof *counter);
    REQUIRE(counter);
    *counter = random_next(&w->seed);
    return counter;
}

static void retire_hook(void *counter)
{
    free(counter);
    hooks_alive--;
}

static void add_interceptor(worker *w, weft_client_builder *builder)
{
    bool network = one_in(&w->seed, 2), on_queue = hook_queue && one_in(&w->seed, 2);
    hooks_alive++;
    if (on_queue && network)
        weft_client_builder_add_queue_network_interceptor(builder, hook_queue, 0);
    else if (on_queue)
        weft_client_builder_add_queue_interceptor(builder, hook_queue, 0);
    else if (network)
        weft_client_builder_add_network_interceptor(builder, intercept, new_counter(w),
                                                    retire_hook);
    else
        weft_client_builder_add_interceptor(builder, intercept, new_counter(w), retire_hook);
}

static void derive(worker *w)
{
    weft_client_builder *builder =
        weft_client_builder_new(one_in(&w->seed, 2) ? w->client : w->fixture->client);
    if (!one_in(&w->seed, 3))
        add_interceptor(w, builder);
    weft_client_release(w->client);
    REQUIRE(weft_client_builder_build(builder, &w->client, NULL) == WEFT_OK);
}

static void *run_job(void *accepted)
{
    weft_job_run(accepted);
    executor_threads--;
    return NULL;
}

/* An executor that starts a thread for each job, and now and then refuses one. */
static bool start_job(weft_job *offered, void *counter)
{
    uint64_t seed = ++*(_Atomic uint64_t *)counter;
    if (one_in(&seed, 50)) {
        executor_refused = true;
        return false;
    }
    executor_threads++;
    REQUIRE(pthread_detach(thread_start(run_job, offered)) == 0);
    return true;
}

static void change_executor(worker *w, weft_dispatcher *dispatcher)
{
    if (one_in(&w->seed, 2)) {
        REQUIRE(weft_dispatcher_set_executor(dispatcher, NULL, NULL, NULL) == WEFT_OK);
        return;
    }
    hooks_alive++;
    REQUIRE(weft_dispatcher_set_executor(dispatcher, start_job, new_counter(w), retire_hook) ==
            WEFT_OK);
}

/* ---- Bodies */

static void produce(weft_sink *sink, void *user)
{
    const job *j = user;
    for (weft_slice rest = part_of_content(0, j->upload); rest.length > 0;)
        if (weft_sink_write(sink, weft_slice_take(&rest, 50000)) != WEFT_OK)
            return;
    weft_sink_finish(sink, NULL, 0);
}

static void write_some(job *j, weft_queue *queue)
{
    size_t count;
    if (!j->sink)
        return;
    weft_status status = weft_sink_try_write(j->sink, part_of_content(j->written, j->upload), queue,
                                             (uint64_t)(j - jobs), &count);
    j->written += count;
    if (status == WEFT_AGAIN)
        return;
    if (status == WEFT_OK && !one_in(&j->seed, 10))
        weft_sink_finish(j->sink, NULL, 0);
    weft_sink_release(j->sink);
    j->sink = NULL;
}

static weft_body *choose_body(worker *w, job *j, bool pushed)
{
    weft_body *body;
    int64_t length = one_in(&w->seed, 2) ? -1 : (int64_t)j->upload;
    if (one_in(&w->seed, 3))
        weft_body_new_bytes(WEFT_ABSENT, part_of_content(0, j->upload), &body);
    else if (pushed)
        weft_body_new_pipe(w->client, WEFT_ABSENT, length, &body, &j->sink);
    else
        weft_body_new_producer(w->client, WEFT_ABSENT, length, produce, j, NULL, &body);
    REQUIRE(body);
    return body;
}

static void check_error(const job *j, const weft_error *error)
{
    REQUIRE(error);
    weft_status kind = weft_error_kind(error);
    if (kind != WEFT_ERR_CANCELED && kind != WEFT_ERR_CONNECTION_LOST && kind != WEFT_ERR_HOOK &&
        kind != WEFT_ERR_STREAM_RESET && kind != WEFT_ERR_TRUNCATED && kind != WEFT_ERR_BODY &&
        !(kind == WEFT_ERR_TIMEOUT && j->may_stall) &&
        !(kind == WEFT_ERR_REJECTED && executor_refused))
        give_up(weft_error_message(error), __FILE__, __LINE__);
}

/* Blocks if `queue` is NULL. False if an event will follow. */
static bool read_some(job *j, weft_response *response, weft_queue *queue)
{
    weft_source *source = weft_response_body(response);
    /* A redirect comes back if its body cannot be sent again. */
    if (weft_response_status(response) == 307)
        return true;
    while (!one_in(&j->seed, 16)) {
        weft_slice piece;
        weft_status status = queue
                                 ? weft_source_try_read(source, queue, (uint64_t)(j - jobs), &piece)
                                 : weft_source_read(source, &piece);
        if (status == WEFT_AGAIN)
            return false;
        if (status == WEFT_END) {
            REQUIRE(j->read == j->download);
            whole_bodies++;
            break;
        }
        if (status != WEFT_OK) {
            check_error(j, weft_source_error(source));
            break;
        }
        REQUIRE(j->read + piece.length <= j->download);
        REQUIRE(weft_slice_equal(piece, part_of_content(j->read, j->read + piece.length)));
        j->read += piece.length;
    }
    return true;
}

/* ---- Calls */

static size_t choose_length(worker *w)
{
    return 1 + random_next(&w->seed) % (one_in(&w->seed, 4) ? LONGEST_BODY : 2000);
}

static job *prepare(worker *w, bool pushed)
{
    job *j = w->next_job++;
    j->seed = random_next(&w->seed);
    j->download = choose_length(w);
    j->upload = one_in(&w->seed, 2) ? choose_length(w) : 0;
    j->may_stall = one_in(&w->seed, 16);
    weft_request_builder *builder = fixture_request(w->fixture, j->upload ? "POST" : "GET",
                                                    scratch_printf("/%td", j - jobs), NULL, NULL);
    if (j->upload > 0) {
        weft_body *body = choose_body(w, j, pushed);
        weft_request_builder_set_body(builder, body);
        weft_body_release(body);
    }
    j->call = call_build(w->client, builder);
    if (j->may_stall)
        weft_call_set_call_timeout(j->call, 1 + random_next(&w->seed) % 30);

    /* Cancels reach a call from other threads, at any moment of its life. */
    weft_call *other =
        atomic_exchange(&exposed[random_next(&w->seed) % THREADS], weft_call_retain(j->call));
    if (other && one_in(&w->seed, 6))
        weft_call_cancel(other);
    weft_call_release(other);
    return j;
}

static void disturb(worker *w)
{
    weft_dispatcher *dispatcher = weft_client_dispatcher(w->client);
    weft_pool *pool = weft_client_pool(w->client);
    uint32_t count = random_next(&w->seed) % 6;
    uint64_t choice = random_next(&w->seed) % 100;
    if (choice < 8)
        derive(w);
    else if (choice < 11)
        weft_dispatcher_set_max_calls(dispatcher, 1 + count * count);
    else if (choice < 14)
        weft_dispatcher_set_max_calls_per_host(dispatcher, count);
    else if (choice < 17)
        weft_pool_set_max_connections_per_host(pool, count);
    else if (choice < 19)
        weft_pool_set_max_idle_connections(pool, count);
    else if (choice < 21)
        weft_pool_evict_all(pool);
    else if (choice == 21)
        weft_dispatcher_cancel_all(dispatcher);
    else if (choice < 25)
        change_executor(w, dispatcher);
}

static void on_result(weft_call *call, weft_response *response, void *user)
{
    job *j = user;
    REQUIRE(++j->results == 1);
    if (response)
        read_some(j, response, NULL);
    else
        check_error(j, weft_call_error(call));
    j->done = true;
}

static void execute_one(worker *w)
{
    job *j = prepare(w, false);
    weft_response *response;
    weft_call_execute(j->call, &response);
    disturb(w);
    on_result(j->call, response, j);
    weft_call_release(j->call);
    weft_response_release(response);
}

static void enqueue_batch(worker *w)
{
    job *first = w->next_job;
    for (int i = 0; i < BATCH; i++) {
        job *j = prepare(w, false);
        REQUIRE(weft_call_enqueue(j->call, on_result, j) == WEFT_OK);
        weft_call_release(j->call);
        disturb(w);
    }
    for (job *j = first; j < w->next_job; j++)
        thread_await_that(j->done);
}

/* True if the event ended its job. */
static bool handle_event(weft_event event, weft_queue *queue)
{
    job *j = &jobs[event.tag];
    if (event.kind == WEFT_EVENT_WRITABLE) {
        write_some(j, queue);
        return false;
    }
    REQUIRE(event.kind == WEFT_EVENT_READABLE ? !j->done : ++j->results == 1);
    if (event.kind == WEFT_EVENT_FAILURE) {
        check_error(j, event.handle);
        weft_event_release(&event);
    } else {
        if (event.kind == WEFT_EVENT_RESPONSE)
            j->response = event.handle;
        if (!read_some(j, j->response, queue))
            return false;
        weft_response_release(j->response);
        j->response = NULL;
    }
    j->done = true;
    return true;
}

static void submit_batch(worker *w)
{
    job *first = w->next_job;
    weft_queue *queue;
    REQUIRE(weft_queue_new(w->client, &queue) == WEFT_OK);
    for (int i = 0; i < BATCH; i++) {
        job *j = prepare(w, true);
        REQUIRE(weft_call_submit(j->call, queue, (uint64_t)(j - jobs)) == WEFT_OK);
        weft_call_release(j->call);
        write_some(j, queue);
    }
    for (int left = BATCH; left > 0 && !one_in(&w->seed, 40); disturb(w)) {
        weft_event event;
        REQUIRE(weft_queue_poll(queue, &event, 1, PATIENCE_MS) == 1);
        left -= handle_event(event, queue);
    }
    weft_queue_release(queue);
    for (job *j = first; j < w->next_job; j++) {
        weft_sink_release(j->sink);
        weft_response_release(j->response);
    }
}

static void *work(void *argument)
{
    static void (*const ways[])(worker *) = {execute_one, execute_one, enqueue_batch, submit_batch};
    worker *w = argument;
    for (int round = 0; round < ROUNDS; round++)
        ways[random_next(&w->seed) % WEFT_COUNT(ways)](w);
    weft_client_release(w->client);
    return NULL;
}

static void every_call_ends_once_with_the_right_bytes_or_an_error(void **state)
{
    fixture *f = *state;
    memset(jobs, 0, sizeof jobs);
    whole_bodies = 0;
    executor_refused = false;
    fixture_serve(
        f, (server_options){.max_streams = 6, .otherwise = {.early = true, .handler = misbehave}});
    fixture_set(f, set_connect_timeout, 0);
    fixture_set(f, set_read_timeout, 0);
    fixture_set(f, set_write_timeout, 0);
    notice_log *log = run_seed % 2 ? fixture_listen(f) : NULL;
    hook_queue = run_seed / 2 % 2 ? f->queue : NULL;
    pthread_t hook_thread = hook_queue ? thread_start(serve_hook_queue, NULL) : 0;

    worker workers[THREADS];
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        workers[i] = (worker){f, run_seed * THREADS + i, weft_client_retain(f->client),
                              &jobs[i * ROUNDS * BATCH]};
        threads[i] = thread_start(work, &workers[i]);
    }
    for (size_t i = 0; i < THREADS; i++)
        thread_join(threads[i]);
    for (size_t i = 0; i < THREADS; i++)
        weft_call_release(atomic_exchange(&exposed[i], NULL));
    assert_true(whole_bodies > 0);

    weft_pool *pool = weft_client_pool(f->client);
    weft_dispatcher *dispatcher = weft_client_dispatcher(f->client);
    assert_ok(weft_dispatcher_set_executor(dispatcher, NULL, NULL, NULL));
    await_that(weft_dispatcher_running_calls(dispatcher) == 0);
    await_that(weft_pool_connections(pool) == weft_pool_idle_connections(pool));
    await_that(hooks_alive == 0 && executor_threads == 0);
    await_that(!log || notice_count(log, WEFT_NOTICE_CALL_START) ==
                           notice_count(log, WEFT_NOTICE_CALL_END) +
                               notice_count(log, WEFT_NOTICE_CALL_FAILED));
    if (hook_queue) {
        assert_ok(weft_queue_post(hook_queue, 0));
        thread_join(hook_thread);
    }
}

int main(int count, char **arguments)
{
    uint64_t seeds = count > 1 ? strtoull(arguments[1], NULL, 10) : 2;
    uint64_t first = count > 2 ? strtoull(arguments[2], NULL, 10) : 1;
    content = scratch_pattern(LONGEST_BODY);
    for (run_seed = first; run_seed < first + seeds; run_seed++) {
        const struct CMUnitTest tests[] = {
            OVER_ALL(every_call_ends_once_with_the_right_bytes_or_an_error)};
        printf("seed %ju\n", (uintmax_t)run_seed);
        if (cmocka_run_group_tests(tests, NULL, NULL) != 0)
            return 1;
    }
    return seeds == 0;
}
