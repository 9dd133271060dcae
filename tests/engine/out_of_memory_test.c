/* Fails each of weft's allocations in turn, through the linker's --wrap. */
#include <stdio.h>

#include "coding/encode.h"
#include "engine/allocator.h"
#include "support/fixture.h"

static weft_slice content, compressed;

/* A redirect, a challenge, and then a compressed body with trailers. */
static void lead_on(test_exchange *exchange, void *user)
{
    (void)user;
    const test_request *request = exchange_request(exchange);
    REQUIRE(weft_slice_equal(request->body, content));
    exchange_head(exchange, 103, "Link: </style>");
    if (strcmp(request->target, "/") == 0)
        exchange_reply(exchange, (test_reply){.status = 307, .headers = "Location: /next"});
    else if (!weft_slice_equal(recorded_header(request, "Authorization"), WEFT_TEXT("token")))
        exchange_reply(exchange, (test_reply){.status = 401, .body = "who?"});
    else
        exchange_reply(exchange, (test_reply){.headers = "Content-Encoding: gzip",
                                              .body = compressed.data,
                                              .body_length = compressed.length,
                                              .trailers = "Sum: 1"});
}

/* One run of the scenario. */
typedef struct trial {
    const fixture *fixture;
    const char *url;
    _Atomic weft_status result;
    _Atomic bool done;
    char message[200];
    _Atomic int destroyed;
    int owed; /* Destructors that must run. */
} trial;

static void count_destruction(void *user)
{
    ((trial *)user)->destroyed++;
}

static void authenticate(weft_prompt *prompt, void *user)
{
    (void)user;
    weft_request_builder *builder =
        weft_request_builder_new(weft_response_request(weft_prompt_response(prompt)));
    weft_request_builder_set_header(builder, WEFT_TEXT("Authorization"), WEFT_TEXT("token"));
    weft_request *request;
    weft_error *error;
    if (weft_request_builder_build(builder, &request, &error) == WEFT_OK)
        weft_prompt_answer_request(prompt, request);
    else
        weft_prompt_fail(prompt, error);
    weft_request_release(request);
    weft_error_release(error);
}

static void ignore_notice(weft_notice *notice, void *user)
{
    (void)notice, (void)user;
}

static void produce(weft_sink *sink, void *user)
{
    (void)user;
    if (weft_sink_write(sink, content) == WEFT_OK)
        weft_sink_finish(sink, &(weft_header){WEFT_TEXT("Sum"), WEFT_TEXT("1")}, 1);
}

static weft_status make_client(trial *t, weft_client **client)
{
    weft_client_builder *builder = weft_client_builder_new(NULL);
    if (t->fixture->tls)
        weft_client_builder_set_ca_pem(builder, weft_str(test_authority()->pem));
    else if (t->fixture->http2)
        weft_client_builder_set_protocols(builder, WEFT_PROTOCOLS_HTTP_2_PRIOR_KNOWLEDGE);
    weft_client_builder_add_dns_override(builder, WEFT_TEXT("*"), 0, WEFT_TEXT("127.0.0.1"));
    weft_client_builder_add_bearer_token(builder, weft_str(t->url), WEFT_TEXT("stale"));
    weft_client_builder_add_interceptor(builder, proceed_plainly, t, count_destruction);
    weft_client_builder_add_network_interceptor(builder, proceed_plainly, t, count_destruction);
    weft_client_builder_set_authenticator(builder, authenticate, t, count_destruction);
    weft_client_builder_add_listener(builder, ignore_notice, t, count_destruction);
    t->owed += 4;
    return weft_client_builder_build(builder, client, NULL);
}

static weft_status make_call(trial *t, weft_client *client, weft_call **call)
{
    weft_body *body;
    t->owed++;
    weft_status status =
        weft_body_new_producer(client, WEFT_TEXT("a/b"), -1, produce, t, count_destruction, &body);
    if (status != WEFT_OK)
        return status;
    weft_request_builder *builder = weft_request_builder_new(NULL);
    weft_request_builder_set_url(builder, weft_str(t->url));
    weft_request_builder_set_method(builder, WEFT_TEXT("POST"));
    weft_request_builder_set_body(builder, body);
    weft_request_builder_set_tag(builder, WEFT_TEXT("key"), t, count_destruction);
    t->owed++;
    weft_body_release(body);
    weft_request *request;
    if ((status = weft_request_builder_build(builder, &request, NULL)) == WEFT_OK)
        status = weft_call_new(client, request, call);
    weft_request_release(request);
    return status;
}

static void on_result(weft_call *call, weft_response *response, void *user)
{
    trial *t = user;
    weft_slice body = WEFT_ABSENT;
    t->result = response ? weft_source_read_all(weft_response_body(response), WEFT_MIB, &body)
                         : weft_error_kind(weft_call_error(call));
    REQUIRE(t->result != WEFT_OK || weft_slice_equal(body, content));
    weft_error *error =
        response ? weft_source_error(weft_response_body(response)) : weft_call_error(call);
    snprintf(t->message, sizeof t->message, "%s", weft_error_message(error));
    t->done = true;
}

static weft_status by_execute(trial *t, weft_client *client, weft_call *call)
{
    (void)client;
    weft_response *response;
    weft_call_execute(call, &response);
    on_result(call, response, t);
    weft_response_release(response);
    return WEFT_OK;
}

static weft_status by_enqueue(trial *t, weft_client *client, weft_call *call)
{
    (void)client;
    weft_status status = weft_call_enqueue(call, on_result, t);
    thread_await_that(status != WEFT_OK || t->done);
    return status;
}

static weft_status by_submit(trial *t, weft_client *client, weft_call *call)
{
    weft_queue *queue;
    weft_status status = weft_queue_new(client, &queue);
    if (status == WEFT_OK && (status = weft_call_submit(call, queue, 1)) == WEFT_OK) {
        weft_event event;
        REQUIRE(weft_queue_poll(queue, &event, 1, PATIENCE_MS) == 1);
        on_result(call, event.kind == WEFT_EVENT_RESPONSE ? event.handle : NULL, t);
        weft_event_release(&event);
    }
    weft_queue_release(queue);
    return status;
}

static const struct way {
    const char *name;
    weft_status (*run)(trial *t, weft_client *client, weft_call *call);
    bool stays_out;
} ways[] = {
    {"execute", by_execute},
    {"enqueue", by_enqueue},
    {"submit", by_submit},
    {"execute, for good", by_execute, true},
    {"enqueue, for good", by_enqueue, true},
};

static weft_status run_trial(trial *t, const struct way *way)
{
    weft_client *client;
    weft_call *call = NULL;
    in_scenario = true;
    weft_status status = make_client(t, &client);
    if (status == WEFT_OK && (status = make_call(t, client, &call)) == WEFT_OK)
        status = way->run(t, client, call);
    weft_call_release(call);
    weft_client_release(client);
    in_scenario = false;
    return status == WEFT_OK ? t->result : status;
}

static void each_failure_is_clean(void **state)
{
    fixture *f = *state;
    const struct way *way = f->row;
    fixture_serve(f, (server_options){.otherwise = {.handler = lead_on}});
    stays_out = way->stays_out;
    for (int64_t spared = 0;; spared++) {
        trial *t = scratch_alloc(sizeof *t);
        *t = (trial){f, server_url_at(f->server, "a.weft.test", "/")};
        countdown = spared;
        weft_status result = run_trial(t, way);
        await_that(t->destroyed == t->owed);
        if (atomic_exchange(&countdown, INT64_MAX) >= 0) {
            assert_ok(result);
            assert_true(spared > 50);
            return;
        }
        /* The other two are what a thread that could not be started gives. */
        if (result != WEFT_OK && result != WEFT_ERR_SYSTEM && result != WEFT_ERR_REJECTED)
            assert_failure(((call_outcome){result, .message = t->message}), WEFT_ERR_NOMEM);
    }
}

int main(void)
{
    weft_buffer encoded = {0};
    content = scratch_pattern(3000);
    encode(&encoded, GZIP, content, true);
    compressed = scratch_keep(&encoded);
    return RUN_ROWS_OVER_BOTH(ways, each_failure_is_clean) +
           fixture_run_rows("each_failure_is_clean", ways, 1, sizeof *ways, each_failure_is_clean,
                            (fixture){.http2 = true, .tls = true});
}
