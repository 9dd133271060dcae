/* weft through its public API: a queue, threads in execute, or callbacks on the executor. */
#include "weft_features.h"

#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <weft.h>

#define LITERAL(text)                                                                              \
    {                                                                                              \
        (text), sizeof(text) - 1                                                                   \
    }

enum {
    EVENT_CAPACITY = 128
};

/* One of the calls in flight, and then each call that takes its place. */
typedef struct {
    bench_batch *batch;
    bench_call call;
    weft_response *response;
} slot;

static const bench_options *options;
static weft_client *client;
static weft_cache *cache;
static weft_queue *queue;
static sem_t slot_idle;

static void check(weft_status status, const weft_error *error)
{
    if (status < 0)
        bench_fail("%s: %s", weft_status_name(status), error ? weft_error_message(error) : "");
}

static void add_body(weft_request_builder *builder)
{
    weft_slice type = LITERAL(BENCH_BODY_TYPE);
    weft_body *body = NULL;
    weft_error *error = NULL;
    weft_status status =
        options->upload
            ? weft_body_new_file(type, weft_str(options->upload), &body, &error)
            : weft_body_new_borrowed(type, (weft_slice){options->post, options->body_size}, NULL,
                                     NULL, &body);
    check(status, error);
    weft_request_builder_set_method(builder, (weft_slice)LITERAL("POST"));
    weft_request_builder_set_body(builder, body);
    weft_body_release(body);
}

/* NULL when the batch has no call left. */
static weft_call *next_call(slot *s)
{
    static const weft_header headers[] = {
        {.name = LITERAL("accept"), .value = LITERAL(BENCH_ACCEPT)},
        {.name = LITERAL("authorization"), .value = LITERAL(BENCH_AUTHORIZATION)},
        {.name = LITERAL("user-agent"), .value = LITERAL(BENCH_USER_AGENT)},
    };
    char url[BENCH_URL_MAX];
    size_t length = bench_begin(s->batch, &s->call, url);
    if (length == 0)
        return NULL;
    weft_request_builder *builder = weft_request_builder_new(NULL);
    weft_request_builder_set_url(builder, (weft_slice){url, length});
    weft_request_builder_add_headers(builder, headers, sizeof headers / sizeof *headers);
    if (options->body_size > 0)
        add_body(builder);
    features_shape_request(builder, &s->call);

    weft_request *request;
    weft_error *error;
    weft_status status = weft_request_builder_build(builder, &request, &error);
    check(status, error);
    weft_call *call;
    check(weft_call_new(client, request, &call), NULL);
    weft_request_release(request);
    return call;
}

/* `status` is that of the last read. */
static void finish(slot *s, const weft_response *response, weft_status status)
{
    if (status < 0)
        check(status, weft_source_error(weft_response_body(response)));
    if (options->tier && s->batch->measured &&
        weft_response_cache_status(response) != WEFT_CACHE_HIT)
        bench_fail("not a cache hit: %s", weft_response_cache_reason(response));
    weft_slice type = weft_response_header(response, (weft_slice)LITERAL("content-type"));
    bench_finish(s->batch, &s->call, weft_response_status(response),
                 weft_response_protocol(response) == WEFT_HTTP_2 ? 2 : 1, type.data != NULL);
}

static void read_and_finish(slot *s, const weft_response *response)
{
    weft_source *body = weft_response_body(response);
    weft_slice piece;
    weft_status status;
    while ((status = weft_source_read(body, &piece)) == WEFT_OK)
        s->call.bytes += piece.length;
    finish(s, response, status);
}

static void *execute_all(void *batch)
{
    slot s = {.batch = batch};
    for (weft_call *call; (call = next_call(&s)); weft_call_release(call)) {
        weft_status status = weft_call_execute(call, &s.response);
        if (status < 0)
            check(status, weft_call_error(call));
        read_and_finish(&s, s.response);
        weft_response_release(s.response);
    }
    return NULL;
}

static void run_execute(bench_batch *batch)
{
    bench_threads(batch, execute_all);
    if (cache && !batch->measured)
        check(weft_cache_flush(cache, NULL), NULL);
}

static weft_callback_fn on_response;

static void enqueue_next(slot *s)
{
    weft_call *call = next_call(s);
    if (call)
        check(weft_call_enqueue(call, on_response, s), NULL);
    else
        sem_post(&slot_idle);
    weft_call_release(call);
}

static void on_response(weft_call *call, weft_response *response, void *user)
{
    if (!response)
        bench_fail("%s", weft_error_message(weft_call_error(call)));
    read_and_finish(user, response);
    enqueue_next(user);
}

static void run_enqueue(bench_batch *batch)
{
    slot *slots = bench_calloc(batch->concurrency, sizeof *slots);
    for (uint64_t i = 0; i < batch->concurrency; i++) {
        slots[i].batch = batch;
        enqueue_next(&slots[i]);
    }
    for (uint64_t idle = 0; idle < batch->concurrency;)
        idle += sem_wait(&slot_idle) == 0;
    free(slots);
}

static void submit_next(slot *s, uint64_t tag)
{
    weft_call *call = next_call(s);
    if (call)
        check(weft_call_submit(call, queue, tag), NULL);
    weft_call_release(call);
}

/* Returns whether the event finished the slot's call. */
static bool on_event(slot *s, const weft_event *event)
{
    if (event->kind == WEFT_EVENT_FAILURE)
        bench_fail("%s", weft_error_message(event->handle));
    if (event->kind == WEFT_EVENT_RESPONSE)
        s->response = event->handle;
    weft_source *body = weft_response_body(s->response);
    weft_slice piece;
    weft_status status;
    while ((status = weft_source_try_read(body, queue, event->tag, &piece)) == WEFT_OK)
        s->call.bytes += piece.length;
    if (status == WEFT_AGAIN)
        return false;
    finish(s, s->response, status);
    weft_response_release(s->response);
    submit_next(s, event->tag);
    return true;
}

static void run_queue(bench_batch *batch)
{
    slot *slots = bench_calloc(batch->concurrency, sizeof *slots);
    for (uint64_t i = 0; i < batch->concurrency; i++) {
        slots[i].batch = batch;
        submit_next(&slots[i], i);
    }
    for (uint64_t done = 0; done < batch->calls;) {
        weft_event events[EVENT_CAPACITY];
        int32_t count = weft_queue_poll(queue, events, EVENT_CAPACITY, -1);
        check(count, NULL);
        for (int32_t i = 0; i < count; i++)
            done += !features_take_event(&events[i]) && on_event(&slots[events[i].tag], &events[i]);
    }
    free(slots);
}

/* The disk tier is measured with no memory tier above it. */
static void add_cache(weft_client_builder *builder)
{
    bool disk = strcmp(options->tier, "disk") == 0;
    weft_error *error;
    weft_status status = weft_cache_open(weft_str(disk ? options->cache : NULL),
                                         disk ? 0 : WEFT_CACHE_DEFAULT_MEMORY_BYTES,
                                         WEFT_CACHE_DEFAULT_DISK_BYTES, &cache, &error);
    check(status, error);
    weft_client_builder_set_cache(builder, cache);
}

static void open_client(void)
{
    weft_client_builder *builder = weft_client_builder_new(NULL);
    if (options->ca)
        weft_client_builder_set_ca_file(builder, weft_str(options->ca));
    if (options->http == 1)
        weft_client_builder_set_protocols(builder, WEFT_PROTOCOLS_HTTP_1_1);
    if (options->tier)
        add_cache(builder);
    weft_error *error;
    weft_status status = weft_client_builder_build(builder, &client, &error);
    check(status, error);

    uint32_t limit = (uint32_t)options->limit;
    check(weft_dispatcher_set_max_calls(weft_client_dispatcher(client), limit), NULL);
    check(weft_dispatcher_set_max_calls_per_host(weft_client_dispatcher(client), limit), NULL);
    if (options->http == 1 && limit > 1)
        weft_pool_set_max_idle_connections(weft_client_pool(client), limit);
}

int main(int argc, char **argv)
{
    options = bench_parse(argc, argv);
    open_client();
    check(weft_queue_new(client, &queue), NULL);
    client = features_derive(options, client, queue);
    if (strcmp(options->mode, "blocking") == 0)
        bench_measure(options, weft_version(), run_execute);
    if (strcmp(options->mode, "callback") == 0) {
        sem_init(&slot_idle, 0, 0);
        bench_measure(options, weft_version(), run_enqueue);
    }
    bench_measure(options, weft_version(), run_queue);
}
