/*
 * A scripted server with a client and a queue, set up and torn down around a test.
 *
 *     static void says_hello(void **state)
 *     {
 *         fixture *f = *state;
 *         server_add(f->server, (test_reply){.body = "hello"});
 *         assert_answer(fixture_get(f, "/"), 200, "hello");
 *     }
 *
 *     const struct CMUnitTest tests[] = {OVER_BOTH(says_hello)};
 */
#ifndef WEFT_TESTS_FIXTURE_H
#define WEFT_TESTS_FIXTURE_H

#include "support/client.h"
#include "support/notices.h"
#include "support/server.h"

typedef struct fixture {
    bool http2, tls;
    const void *row; /* For a table's test. */
    test_server *server;
    test_server *other; /* NULL until fixture_other(). */
    weft_client *client;
    weft_queue *queue;
} fixture;

#define FIXTURE_TEST(name, test, ...)                                                              \
    ((struct CMUnitTest){name, test, fixture_set_up, fixture_tear_down, &(fixture){__VA_ARGS__}})

#define OVER_HTTP1(test) FIXTURE_TEST(#test, test, .http2 = false)
#define OVER_HTTP2(test) FIXTURE_TEST(#test " (h2c)", test, .http2 = true)
#define OVER_HTTP1_TLS(test) FIXTURE_TEST(#test " (TLS)", test, .tls = true)
#define OVER_HTTP2_TLS(test) FIXTURE_TEST(#test " (h2)", test, .http2 = true, .tls = true)
#define OVER_BOTH(test) OVER_HTTP1(test), OVER_HTTP2(test)
#define OVER_BOTH_TLS(test) OVER_HTTP1_TLS(test), OVER_HTTP2_TLS(test)
#define OVER_ALL(test) OVER_BOTH(test), OVER_BOTH_TLS(test)

/* Runs `test` for each of `rows`, which begin with their name, and gives the number that failed. */
#define RUN_ROWS(rows, test, ...)                                                                  \
    fixture_run_rows(#test, rows, WEFT_COUNT(rows), sizeof *(rows), test, (fixture){__VA_ARGS__})
#define RUN_ROWS_OVER_BOTH(rows, test)                                                             \
    (RUN_ROWS(rows, test, .http2 = false) + RUN_ROWS(rows, test, .http2 = true))

int fixture_set_up(void **state);
int fixture_tear_down(void **state);
int fixture_run_rows(const char *group, const void *rows, size_t count, size_t size,
                     CMUnitTestFunction test, fixture model);

/* The first replaces the server, and the second starts `other`. Both add the fixture's protocol. */
test_server *fixture_serve(fixture *f, server_options options);
test_server *fixture_other(fixture *f, server_options options);

/* To change the client's settings: derive a builder from it, and then put that in its place. */
weft_client_builder *fixture_derive(fixture *f);
void fixture_adopt(fixture *f, weft_client_builder *builder);

/* Changes one setting, as in fixture_set(f, set_read_timeout, 5000). */
#define fixture_set(f, setter, ...)                                                                \
    do {                                                                                           \
        weft_client_builder *changed = fixture_derive(f);                                          \
        weft_client_builder_##setter(changed, __VA_ARGS__);                                        \
        fixture_adopt(f, changed);                                                                 \
    } while (0)

/* Sends every host name to 127.0.0.1. */
void fixture_resolve_all(fixture *f);

notice_log *fixture_listen(fixture *f);

/* These take a target on the fixture's server. */
call_outcome fixture_get(fixture *f, const char *target);
weft_call *fixture_call(fixture *f, const char *target);
weft_request_builder *fixture_request(fixture *f, const char *method, const char *target,
                                      const char *headers, const char *body);

/* Takes `body`. */
weft_call *fixture_post(fixture *f, const char *target, weft_body *body, uint32_t flags);

/* Submits a GET to the fixture's queue. */
void fixture_submit(fixture *f, const char *target, uint64_t tag);

#endif
