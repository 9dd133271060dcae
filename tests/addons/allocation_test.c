/* Fails each allocation in turn, with all the add-ons at once. */
#include "addons/name_server.h"
#include "engine/allocator.h"
#include "support/fixture.h"

static void ignore(weft_slice record, void *user)
{
    (void)record;
    (void)user;
}

typedef struct trial {
    weft_logger *logger;
    weft_har *har;
    weft_mock *mock;
    weft_client *client;
    weft_body *body;
    weft_request *request;
    weft_call *call;
    weft_response *scripted, *response;
    weft_source *json;
} trial;

static weft_status build_client(trial *t, const char *doh)
{
    weft_status status = weft_logger_new(WEFT_LOG_BODY, ignore, NULL, NULL, &t->logger);
    if (status < 0 || (status = weft_logger_hide(t->logger, WEFT_TEXT("key"))) < 0 ||
        (status = weft_har_new(0, 100, &t->har)) < 0)
        return status;
    if (!doh && ((status = weft_mock_new(&t->mock)) < 0 ||
                 (status = weft_mock_add_failure(t->mock, WEFT_ERR_CONNECT, 0, 0)) < 0 ||
                 (status = weft_response_builder_build(weft_response_builder_new(NULL),
                                                       &t->scripted, NULL)) < 0 ||
                 (status = weft_mock_add_response(t->mock, t->scripted, 0)) < 0))
        return status;
    weft_client_builder *builder = weft_client_builder_new(NULL);
    weft_client_builder_set_proxy(builder, WEFT_TEXT("direct"));
    weft_client_builder_add_logger(builder, t->logger);
    weft_client_builder_add_network_logger(builder, t->logger);
    weft_client_builder_set_har(builder, t->har);
    weft_client_builder_set_mock(builder, t->mock);
    weft_client_builder_set_backoff(builder, 1, 1, 1, 0);
    weft_client_builder_set_doh(builder, weft_str(doh), WEFT_ABSENT, 0);
    return weft_client_builder_build(builder, &t->client, NULL);
}

static weft_status post(trial *t, const char *url, const char *path)
{
    weft_status status = weft_body_new_file(WEFT_ABSENT, weft_str(path), &t->body, NULL);
    if (status < 0)
        return status;
    weft_request_builder *builder = weft_request_builder_new(NULL);
    weft_request_builder_set_url(builder, weft_str(url));
    weft_request_builder_set_method(builder, WEFT_TEXT("PUT"));
    weft_request_builder_set_body(builder, t->body);
    weft_slice content;
    if ((status = weft_request_builder_build(builder, &t->request, NULL)) < 0 ||
        (status = weft_call_new(t->client, t->request, &t->call)) < 0 ||
        (status = weft_call_execute(t->call, &t->response)) < 0 ||
        (status = weft_source_read_all(weft_response_body(t->response), 100, &content)) < 0)
        return status;
    return weft_har_export(t->har, &t->json);
}

static void clean_up(trial *t)
{
    weft_source_release(t->json);
    weft_response_release(t->response);
    weft_response_release(t->scripted);
    weft_call_release(t->call);
    weft_request_release(t->request);
    weft_body_release(t->body);
    weft_client_release(t->client);
    weft_mock_release(t->mock);
    weft_har_release(t->har);
    weft_logger_release(t->logger);
}

static void sweep(fixture *f, const char *doh)
{
    const char *url = server_url_at(f->server, "a.weft.test", "/?key=1");
    const char *path = scratch_file(NULL, "body", WEFT_TEXT("sent"));
    int failures = 0;
    for (long allowed = 0, left = -1; left < 0; allowed++) {
        trial t = {0};
        countdown = allowed;
        in_scenario = true;
        weft_status status = build_client(&t, doh);
        if (status == WEFT_OK)
            status = post(&t, url, path);
        clean_up(&t);
        in_scenario = false;
        left = atomic_exchange(&countdown, INT64_MAX);
        failures += status == WEFT_ERR_NOMEM;
        if (status != WEFT_OK && (status != WEFT_ERR_NOMEM || left >= 0))
            fail_msg("%s after %ld allocations", weft_status_name(status), allowed);
    }
    assert_true(failures > 20);
}

static void with_a_mock(void **state)
{
    sweep(*state, NULL);
}

static void with_the_network(void **state)
{
    fixture *f = *state;
    static zone loopback;
    server_add(f->server, (test_reply){.body = "got", .always = true});
    fixture_other(f, (server_options){.otherwise = {.handler = serve_zone, .user = &loopback}});
    sweep(f, server_url(f->other, "/"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {OVER_HTTP1(with_a_mock), OVER_HTTP1(with_the_network)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
