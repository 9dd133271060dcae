/* weft in somebody else's process: its signals, descriptors, forks, unloading and exit. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "reliability/usage.h"
#include "support/fixture.h"

static const char *program;

static void assert_exits_cleanly(pid_t child)
{
    int status;
    await_that(waitpid(child, &status, WNOHANG) == child);
    assert_int_equal(status, 0);
}

/* Runs one of `roles` in a process with no thread but weft's. */
static void play_in_new_process(const char *role, const char *url)
{
    const char *arguments[] = {program, role, url, NULL};
    pid_t child;
    assert_int_equal(posix_spawn(&child, program, NULL, NULL, (char **)arguments, environ), 0);
    assert_exits_cleanly(child);
}

static weft_client *default_client(void)
{
    weft_client *client;
    REQUIRE(weft_client_new(&client) == WEFT_OK);
    return client;
}

/*
 * A peer that only stops reading gives no warning before the write. That is made on the test's
 * thread, where weft's own would have the signal blocked.
 */
static void deafen_peer(weft_chain *chain, void *user)
{
    int *sockets = user;
    sockets[1] = accept(sockets[0], NULL, NULL);
    REQUIRE(shutdown(sockets[1], SHUT_RD) == 0);
    weft_chain_forward(chain, weft_chain_request(chain));
}

static void writing_to_a_closed_peer_raises_no_signal(void **state)
{
    fixture *f = *state;
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s/socket", scratch_folder());
    int sockets[2] = {socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)};
    REQUIRE(sockets[0] >= 0);
    assert_int_equal(bind(sockets[0], (struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(listen(sockets[0], 1), 0);
    fixture_set(f, set_unix_socket, weft_str(address.sun_path));
    fixture_set(f, set_retry_on_failure, false);
    fixture_set(f, add_network_interceptor, deafen_peer, sockets, NULL);

    assert_true(signal(SIGPIPE, SIG_DFL) != SIG_ERR);
    call_outcome outcome = fixture_get(f, "/");
    assert_failure(outcome, WEFT_ERR_CONNECTION_LOST);
    assert_int_equal(outcome.cause_code, EPIPE);
    assert_true(signal(SIGPIPE, SIG_DFL) == SIG_DFL);
    close(sockets[0]);
    close(sockets[1]);
}

static _Atomic int signals_handled;

static void count_signal(int number)
{
    (void)number;
    signals_handled++;
}

static void interrupt_often(pending_call *const pending[2])
{
    for (int goal = signals_handled + 40; signals_handled < goal;) {
        int before = signals_handled;
        await_that((pthread_kill(pending[before % 2]->thread, SIGUSR1), signals_handled > before));
    }
}

/* Of two threads that wait, one drives and the other sleeps. */
static void signals_neither_fail_nor_end_a_wait(void **state)
{
    fixture *f = *state;
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = count_signal}, NULL);
    server_add(f->server, (test_reply){.always = true, .gate = 1, .body = "whole", .body_gate = 2});
    pending_call *const pending[] = {pending_execute(fixture_call(f, "/")),
                                     pending_execute(fixture_call(f, "/"))};
    server_await(f->server, SERVER_HELD, 2);
    interrupt_often(pending);
    server_open_gate(f->server, 1);
    await_that(pending[0]->responded && pending[1]->responded);
    interrupt_often(pending);
    server_open_gate(f->server, 2);
    assert_answer(pending_finish(pending[0]), 200, "whole");
    assert_answer(pending_finish(pending[1]), 200, "whole");
}

static void descriptors_may_be_beyond_selects_reach(void **state)
{
    enum {
        CROWD = 1100
    };
    fixture *f = *state;
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_NOFILE, &limit), 0);
    limit.rlim_cur = 2 * (rlim_t)CROWD;
    if (setrlimit(RLIMIT_NOFILE, &limit) != 0)
        skip();
    int crowd[CROWD];
    for (size_t i = 0; i < CROWD; i++)
        assert_true((crowd[i] = open("/dev/null", O_RDONLY | O_CLOEXEC)) >= 0);
    weft_client *client = client_build(client_builder());
    weft_queue *queue;
    assert_ok(weft_queue_new(client, &queue));
    assert_true(weft_queue_fd(queue) > 1024);
    submit(call_get(client, server_url(f->server, "/")), queue, 1);
    assert_answer(outcome_of_event(next_event(queue)), 200, "");
    weft_queue_release(queue);
    weft_client_release(client);
    for (size_t i = 0; i < CROWD; i++)
        close(crowd[i]);
}

static _Atomic int whole_bodies;

static void release_and_read(weft_call *call, weft_response *response, void *client)
{
    (void)call;
    weft_client_release(client);
    REQUIRE(response);
    whole_bodies += outcome_of_response(response).result == WEFT_OK;
}

static void enqueue_with_last_reference(weft_client *client, const char *url)
{
    weft_call *call = call_get(client, url);
    REQUIRE(weft_call_enqueue(call, release_and_read, client) == WEFT_OK);
    weft_call_release(call);
}

/* ---- Roles */

static void release_from_callback(const char *url)
{
    size_t threads = threads_at_rest(), descriptors = descriptor_count();
    enqueue_with_last_reference(default_client(), url);
    thread_await_that(whole_bodies == 1);
    thread_await_that(thread_count() <= threads && descriptor_count() == descriptors);
}

static void exit_in_flight(const char *url)
{
    static weft_client *client;
    static pending_call *pending[4];
    client = default_client();
    for (size_t i = 0; i < WEFT_COUNT(pending); i++)
        pending[i] = pending_enqueue(call_get(client, url));
    for (size_t i = 0; i < WEFT_COUNT(pending); i++)
        thread_await_that(pending[i]->responded);
}

/* ThreadSanitizer allows no new thread in the child of a process with threads. */
#ifndef __SANITIZE_THREAD__
static void fork_and_fetch(const char *url)
{
    weft_client *inherited = default_client();
    uint64_t connection = fetch(inherited, url).connection;
    pid_t child = fork();
    if (child == 0) {
        REQUIRE(fetch(inherited, url).result == WEFT_ERR_FORKED);
        REQUIRE(fetch(default_client(), url).status == 200);
        _exit(0);
    }
    int status;
    REQUIRE(waitpid(child, &status, 0) == child && status == 0);
    call_outcome again = fetch(inherited, url);
    REQUIRE(again.status == 200 && again.connection == connection);
    weft_client_release(inherited);
}
#endif

static _Atomic bool unloaded;

static void answer_once_unloaded(weft_call *call, weft_response *response, void *user)
{
    (void)call, (void)user;
    thread_await_that(unloaded);
    whole_bodies += response != NULL;
}

#define LOADED(name) ((__typeof__(&(name)))dlsym(library, #name))

static void unload_in_flight(const char *url)
{
    size_t threads = threads_at_rest();
    int folder = (int)(strrchr(program, '/') - program);
    void *library =
        dlopen(scratch_printf("%.*s/../../.libs/libweft.so", folder, program), RTLD_NOW);
    REQUIRE(library);
    weft_client *client;
    weft_request *request;
    weft_call *call;
    weft_request_builder *builder = LOADED(weft_request_builder_new)(NULL);
    LOADED(weft_request_builder_set_url)(builder, weft_str(url));
    REQUIRE(LOADED(weft_request_builder_build)(builder, &request, NULL) == WEFT_OK);
    REQUIRE(LOADED(weft_client_new)(&client) == WEFT_OK);
    REQUIRE(LOADED(weft_call_new)(client, request, &call) == WEFT_OK);
    REQUIRE(LOADED(weft_call_enqueue)(call, answer_once_unloaded, NULL) == WEFT_OK);
    LOADED(weft_call_release)(call);
    LOADED(weft_request_release)(request);
    LOADED(weft_client_release)(client);
    REQUIRE(dlclose(library) == 0);
    unloaded = true;
    thread_await_that(whole_bodies == 1 && thread_count() <= threads);
}

static const struct role {
    const char *name;
    void (*play)(const char *url);
    test_reply reply;
} roles[] = {
    {"a callback releases the client, and nothing stays", release_from_callback, {.body = "ab"}},
    {"exit with calls in flight", exit_in_flight, {.body = "ab", .midway = FAULT_STALL}},
#ifndef __SANITIZE_THREAD__
    {"a forked child makes a client of its own", fork_and_fetch, {.body = "ab"}},
#endif
    {"dlclose with a call in flight", unload_in_flight, {.body = "ab"}},
};

static void in_a_process_of_its_own(void **state)
{
    fixture *f = *state;
    const struct role *role = f->row;
    fixture_serve(f, (server_options){.otherwise = role->reply});
    play_in_new_process(role->name, server_url(f->server, "/"));
}

int main(int count, char **arguments)
{
    program = arguments[0];
    for (size_t i = 0; count == 3 && i < WEFT_COUNT(roles); i++) {
        if (strcmp(arguments[1], roles[i].name) == 0) {
            roles[i].play(arguments[2]);
            return 0;
        }
    }
    const struct CMUnitTest tests[] = {
        OVER_HTTP1(writing_to_a_closed_peer_raises_no_signal),
        OVER_BOTH_TLS(signals_neither_fail_nor_end_a_wait),
        OVER_HTTP2_TLS(descriptors_may_be_beyond_selects_reach),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) +
           RUN_ROWS(roles, in_a_process_of_its_own, .http2 = false);
}
