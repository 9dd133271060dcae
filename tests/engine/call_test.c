/* Clients, calls, and the three ways to wait for one. */
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/fixture.h"

static void execute_gives_the_response(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.status = 404, .headers = "A: 1\nA: 2", .body = "missing"});
    weft_call *call = fixture_call(f, "/a?b=c#fragment");
    weft_response *response;
    assert_ok(weft_call_execute(call, &response));
    assert_null(weft_call_error(call));
    assert_text(weft_response_header(response, WEFT_TEXT("a")), "2");
    assert_text(weft_response_reason(response), f->http2 ? "" : "Scripted");
    assert_int_equal(weft_source_length(weft_response_body(response)), 7);
    assert_true(weft_response_sent_at(response) > 0);
    assert_true(weft_response_sent_at(response) <= weft_response_received_at(response));
    call_outcome outcome = outcome_of_response(response);
    assert_answer(outcome, 404, "missing");
    assert_int_equal(outcome.protocol, f->http2 ? WEFT_HTTP_2 : WEFT_HTTP_1_1);
    assert_int_equal(outcome.connection, 1);
    assert_string_equal(server_request(f->server, 0)->target, "/a?b=c");
    weft_response_release(response);
    weft_call_release(call);
}

static void get_gives_the_response_or_the_error(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.body = "hello"});
    weft_response *response;
    weft_error *error;
    assert_ok(weft_client_get(f->client, weft_str(server_url(f->server, "/")), &response, &error));
    assert_null(error);
    assert_answer(outcome_of_response(response), 200, "hello");
    weft_response_release(response);

    const char *refused = scratch_printf("http://127.0.0.1:%u/", refusing_port());
    assert_status(weft_client_get(f->client, weft_str(refused), &response, &error),
                  WEFT_ERR_CONNECT);
    assert_null(response);
    assert_int_equal(weft_error_phase(error), WEFT_PHASE_CONNECT);
    weft_error_release(error);
    assert_status(weft_client_get(f->client, WEFT_TEXT("ftp://a/"), &response, NULL), WEFT_ERR_URL);
}

static void enqueue_needs_nobody_to_drive(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.body = "hello"});
    assert_answer(pending_finish(pending_enqueue(fixture_call(f, "/"))), 200, "hello");
}

static void submit_gives_exactly_one_event(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.body = "hello"});
    fixture_submit(f, "/", UINT64_MAX);
    weft_event event = next_event(f->queue);
    assert_true(event.tag == UINT64_MAX);
    assert_answer(outcome_of_event(event), 200, "hello");
    assert_no_event(f->queue);
}

static void a_refused_connection_fails_all_three_ways(void **state)
{
    fixture *f = *state;
    const char *url = scratch_printf("http://127.0.0.1:%u/", refusing_port());
    submit(call_get(f->client, url), f->queue, 1);
    call_outcome outcomes[] = {outcome_of_event(next_event(f->queue)), fetch(f->client, url),
                               pending_finish(pending_enqueue(call_get(f->client, url)))};
    for (size_t i = 0; i < WEFT_COUNT(outcomes); i++) {
        assert_failure(outcomes[i], WEFT_ERR_CONNECT);
        assert_int_equal(outcomes[i].phase, WEFT_PHASE_CONNECT);
        assert_int_equal(outcomes[i].delivery, WEFT_DELIVERY_NOT_SENT);
        assert_int_equal(outcomes[i].cause, WEFT_CAUSE_ERRNO);
        assert_contains(outcomes[i].message, "127.0.0.1");
    }
}

static void ignore_result(weft_call *call, weft_response *response, void *user)
{
    (void)call, (void)response, (void)user;
}

static void a_call_starts_once_and_its_clone_afresh(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.status = 302, .headers = "Location: /b", .always = true});
    weft_call *call = fixture_call(f, "/"), *clone;
    assert_ok(weft_call_set_follow_redirects(call, false));
    assert_answer(outcome_of_call(call), 302, "");
    weft_response *response;
    assert_status(weft_call_execute(call, &response), WEFT_ERR_STATE);
    assert_null(response);
    assert_status(weft_call_enqueue(call, ignore_result, NULL), WEFT_ERR_STATE);
    assert_status(weft_call_submit(call, f->queue, 1), WEFT_ERR_STATE);
    assert_status(weft_call_set_read_timeout(call, 1), WEFT_ERR_STATE);
    assert_no_event(f->queue);

    weft_call_cancel(call);
    assert_ok(weft_call_clone(call, &clone));
    assert_false(weft_call_canceled(clone));
    assert_ptr_equal(weft_call_request(clone), weft_call_request(call));
    assert_answer(outcome_of_call(clone), 302, "");
    assert_int_equal(server_count(f->server, SERVER_REQUESTS), 2);
    weft_call_release(call);
    weft_call_release(clone);
}

static void a_tag_follows_redirects_and_is_destroyed_once(void **state)
{
    fixture *f = *state;
    _Atomic int *destroyed = scratch_alloc(sizeof *destroyed);
    server_add(f->server, (test_reply){.status = 302, .headers = "Location: /b"});
    weft_request_builder *builder = fixture_request(f, "GET", "/", NULL, NULL);
    weft_request_builder_set_tag(builder, WEFT_TEXT("key"), destroyed, count_up);
    weft_call *call = call_build(f->client, builder);
    weft_response *response;
    assert_ok(weft_call_execute(call, &response));
    weft_call_release(call);
    assert_ptr_equal(weft_request_tag(weft_response_request(response), WEFT_TEXT("key")),
                     destroyed);
    assert_null(weft_request_tag(weft_response_request(response), WEFT_TEXT("other")));
    assert_int_equal(*destroyed, 0);
    weft_response_release(response);
    await_that(*destroyed == 1);
}

static void a_derived_client_shares_the_engine_but_not_settings(void **state)
{
    fixture *f = *state;
    weft_client_builder *builder = fixture_derive(f);
    weft_client_builder_set_user_agent(builder, WEFT_TEXT("derived/1"));
    weft_client_builder_set_read_timeout(builder, 12345);
    weft_client *derived = client_build(builder);
    assert_ptr_equal(weft_client_pool(derived), weft_client_pool(f->client));
    assert_ptr_equal(weft_client_dispatcher(derived), weft_client_dispatcher(f->client));
    assert_answer(fetch(derived, server_url(f->server, "/")), 200, "");
    weft_client_release(derived);
    assert_answer(fixture_get(f, "/"), 200, "");
    assert_text(recorded_header(server_request(f->server, 0), "User-Agent"), "derived/1");
    assert_text(recorded_header(server_request(f->server, 1), "User-Agent"),
                scratch_printf("weft/%s", weft_version()));
    assert_int_equal(server_count(f->server, SERVER_CONNECTIONS), 1);
}

static void release_client(fixture *f)
{
    weft_queue_release(f->queue);
    weft_client_release(f->client);
    f->queue = NULL;
    f->client = NULL;
}

static void a_running_call_outlives_every_handle(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.gate = 1, .body = "hello"});
    pending_call *pending = pending_enqueue(fixture_call(f, "/"));
    weft_call_release(pending->call);
    pending->call = NULL;
    release_client(f);
    server_open_gate(f->server, 1);
    assert_answer(pending_finish(pending), 200, "hello");
    server_await(f->server, SERVER_CLOSED, 1);
}

static void a_body_outlives_its_response_call_and_client(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.body = "abcdef", .body_gate = 1});
    weft_call *call = fixture_call(f, "/");
    weft_response *response;
    assert_ok(weft_call_execute(call, &response));
    weft_source *source = weft_source_retain(weft_response_body(response));
    weft_response_release(response);
    weft_call_release(call);
    release_client(f);
    server_open_gate(f->server, 1);
    weft_slice content;
    assert_ok(weft_source_read_all(source, 6, &content));
    assert_text(content, "abcdef");
    weft_source_release(source);
    server_await(f->server, SERVER_CLOSED, 1);
}

static void descriptors_close_on_exec_and_with_the_client(void **state)
{
    fixture *f = *state;
    bool was_open[256];
    for (int fd = 0; fd < (int)WEFT_COUNT(was_open); fd++)
        was_open[fd] = fcntl(fd, F_GETFD) >= 0;
    weft_client *client = client_build(client_builder());
    weft_queue *queue;
    assert_ok(weft_queue_new(client, &queue));
    assert_true(weft_queue_fd(queue) >= 0);
    assert_answer(fetch(client, server_url(f->server, "/")), 200, "");
    for (int fd = 0; fd < (int)WEFT_COUNT(was_open); fd++)
        assert_true(was_open[fd] || fcntl(fd, F_GETFD) != 0);
    weft_queue_release(queue);
    weft_client_release(client);
    for (int fd = 0; fd < (int)WEFT_COUNT(was_open); fd++)
        await_that(was_open[fd] || fcntl(fd, F_GETFD) < 0);
}

static void a_forked_child_fails_cleanly_and_spares_the_parent(void **state)
{
    fixture *f = *state;
    assert_answer(fixture_get(f, "/"), 200, "");
    weft_call *call = fixture_call(f, "/");
    pid_t child = fork();
    if (child == 0) {
        weft_response *response;
        bool refused = weft_call_execute(call, &response) == WEFT_ERR_FORKED &&
                       weft_queue_poll(f->queue, &(weft_event){0}, 1, 0) == WEFT_ERR_FORKED;
        weft_pool_evict_all(weft_client_pool(f->client));
        weft_call_release(call);
        release_client(f);
        _exit(!refused);
    }
    int status;
    await_that(waitpid(child, &status, WNOHANG) == child);
    assert_int_equal(status, 0);
    assert_answer(outcome_of_call(call), 200, "");
    assert_int_equal(server_count(f->server, SERVER_CONNECTIONS), 1);
    weft_call_release(call);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_HTTP1_TLS(descriptors_close_on_exec_and_with_the_client),
        OVER_HTTP2_TLS(a_forked_child_fails_cleanly_and_spares_the_parent),
        OVER_ALL(execute_gives_the_response),
        OVER_HTTP1(get_gives_the_response_or_the_error),
        OVER_ALL(enqueue_needs_nobody_to_drive),
        OVER_ALL(submit_gives_exactly_one_event),
        OVER_BOTH(a_refused_connection_fails_all_three_ways),
        OVER_HTTP1(a_call_starts_once_and_its_clone_afresh),
        OVER_BOTH(a_tag_follows_redirects_and_is_destroyed_once),
        OVER_ALL(a_derived_client_shares_the_engine_but_not_settings),
        OVER_ALL(a_running_call_outlives_every_handle),
        OVER_ALL(a_body_outlives_its_response_call_and_client),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
