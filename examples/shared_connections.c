/*
 * Sends 1,000 calls through an interceptor, first over HTTP/2 and then over HTTP/1.1, and counts
 * the connections that carried them. One thread does it all, with a queue.
 */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <weft.h>

enum {
    CALLS = 1000,
    EVENTS_PER_POLL = 64,
    MAX_BODY_BYTES = 1 << 20
};

/* Everything that one round of calls measures. */
typedef struct tally {
    atomic_int intercepted; /* Interceptors run on weft's threads. */
    int answered;
    int connections;
    uint64_t connection_ids[CALLS];
    weft_response *responses[CALLS];
    weft_protocol protocol;
} tally;

_Noreturn static void fail(const char *reason)
{
    fprintf(stderr, "shared_connections: %s\n", reason);
    exit(EXIT_FAILURE);
}

static weft_status check(weft_status status)
{
    if (status < 0)
        fail(weft_status_name(status));
    return status;
}

/* The interceptor. Returning without passing the request on would fail the call. */
static void add_demo_header(weft_chain *chain, void *user)
{
    tally *counts = user;
    weft_request_builder *builder = weft_request_builder_new(weft_chain_request(chain));
    weft_request_builder_set_header(builder, weft_str("X-Demo"), weft_str("intercepted"));
    weft_request *request;
    if (weft_request_builder_build(builder, &request, NULL) == WEFT_OK) {
        counts->intercepted++;
        weft_chain_forward(chain, request);
        weft_request_release(request);
    }
}

/* The dispatcher decides when each call starts. Its events carry its number as their tag. */
static void submit_calls(weft_client *client, weft_queue *queue, const char *url)
{
    weft_request *request;
    check(weft_request_new_get(weft_str(url), &request, NULL));
    for (uint64_t number = 0; number < CALLS; number++) {
        weft_call *call;
        check(weft_call_new(client, request, &call));
        check(weft_call_submit(call, queue, number));
        weft_call_release(call);
    }
    weft_request_release(request);
}

static void count_connection(tally *counts, const weft_route *route)
{
    uint64_t id = weft_route_connection_id(route);
    counts->protocol = weft_route_protocol(route);
    for (int i = 0; i < counts->connections; i++) {
        if (counts->connection_ids[i] == id)
            return;
    }
    counts->connection_ids[counts->connections++] = id;
}

static void handle_event(tally *counts, weft_queue *queue, const weft_event *event)
{
    if (event->kind == WEFT_EVENT_FAILURE)
        fail(weft_error_message(event->handle));
    if (event->kind == WEFT_EVENT_RESPONSE)
        counts->responses[event->tag] = event->handle;

    weft_response *response = counts->responses[event->tag];
    weft_slice body;
    if (check(weft_source_try_read_all(weft_response_body(response), MAX_BODY_BYTES, queue,
                                       event->tag, &body)) == WEFT_AGAIN)
        return; /* A WEFT_EVENT_READABLE brings us back here. */
    if (weft_response_status(response) != 200)
        fail("the server did not answer 200");
    if (counts->answered++ == 0)
        printf("The first answer: \"%.*s\"\n", (int)body.length, body.data);
    count_connection(counts, weft_response_route(response));
    weft_response_release(response);
}

static double milliseconds(void)
{
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void run_round(const char *url, weft_protocol_choice protocols, tally *counts)
{
    weft_client *client;
    weft_client_builder *builder = weft_client_builder_new(NULL);
    weft_client_builder_set_protocols(builder, protocols);
    weft_client_builder_add_interceptor(builder, add_demo_header, counts, NULL);
    check(weft_client_builder_build(builder, &client, NULL));

    weft_queue *queue;
    check(weft_queue_new(client, &queue));
    double start = milliseconds();
    submit_calls(client, queue, url);
    while (counts->answered < CALLS) {
        weft_event events[EVENTS_PER_POLL];
        int32_t count = check(weft_queue_poll(queue, events, EVENTS_PER_POLL, -1));
        for (int32_t i = 0; i < count; i++)
            handle_event(counts, queue, &events[i]);
    }

    printf("  %-8s %d calls answered in %.0f ms, %d passed the interceptor, %d connection%s\n",
           counts->protocol == WEFT_HTTP_2 ? "HTTP/2" : "HTTP/1.1", counts->answered,
           milliseconds() - start, counts->intercepted, counts->connections,
           counts->connections == 1 ? "" : "s");
    weft_queue_release(queue);
    weft_client_release(client);
}

int main(int argc, char **argv)
{
    if (argc != 2)
        fail("give the URL of a server that speaks HTTP/2 and HTTP/1.1");
    tally multiplexed = {0};
    tally pooled = {0};
    run_round(argv[1], WEFT_PROTOCOLS_NEGOTIATE, &multiplexed);
    run_round(argv[1], WEFT_PROTOCOLS_HTTP_1_1, &pooled);
    if (multiplexed.protocol != WEFT_HTTP_2 || multiplexed.connections != 1)
        fail("the first round did not share one HTTP/2 connection");
    if (pooled.connections == CALLS)
        fail("the second round reused no connection");
    return EXIT_SUCCESS;
}
