/* What the suites on dialling share. Every name that they use leads to loopback. */
#ifndef WEFT_TESTS_DIAL_DIALING_H
#define WEFT_TESTS_DIAL_DIALING_H

#include "support/fixture.h"

/* Replaces the fixture's client with one for which `setter` was called too. */
#define CONFIGURE(f, setter, ...)                                                                  \
    do {                                                                                           \
        weft_client_builder *configured = fixture_derive(f);                                       \
        weft_client_builder_##setter(configured, __VA_ARGS__);                                     \
        fixture_adopt(f, configured);                                                              \
    } while (0)

static inline void override(fixture *f, const char *host, const char *addresses)
{
    CONFIGURE(f, add_dns_override, weft_str(host), 0, weft_str(addresses));
}

static inline call_outcome get_at(fixture *f, const char *host)
{
    return fetch(f->client, server_url_at(f->server, host, "/"));
}

/* The same, for a call that must succeed. Release the route. */
static inline weft_route *route_to(fixture *f, const char *host)
{
    weft_call *call = call_get(f->client, server_url_at(f->server, host, "/"));
    weft_response *response = NULL;
    if (weft_call_execute(call, &response) != WEFT_OK)
        fail_msg("%s", weft_error_message(weft_call_error(call)));
    weft_route *route = weft_route_retain(weft_response_route(response));
    assert_answer(outcome_of_response(response), 200, NULL);
    weft_response_release(response);
    weft_call_release(call);
    return route;
}

static inline void drop_connections(fixture *f)
{
    weft_pool *pool = weft_client_pool(f->client);
    weft_pool_evict_all(pool);
    assert_int_equal(weft_pool_connections(pool), 0);
}

#define assert_dial_failure(outcome, kind, expected_phase, words)                                  \
    do {                                                                                           \
        call_outcome failed = (outcome);                                                           \
        assert_failure(failed, kind);                                                              \
        assert_string_equal(weft_phase_name(failed.phase), weft_phase_name(expected_phase));       \
        assert_int_equal(failed.delivery, WEFT_DELIVERY_NOT_SENT);                                 \
        assert_contains(failed.message, words);                                                    \
    } while (0)

/* Takes the builder, which must fail with `kind`, and gives the message. */
static inline const char *build_failure(weft_client_builder *builder, weft_status kind)
{
    weft_client *client = NULL;
    weft_error *error = NULL;
    assert_status(weft_client_builder_build(builder, &client, &error), kind);
    const char *message = scratch_printf("%s", weft_error_message(error));
    weft_error_release(error);
    return message;
}

#define assert_rejected(kind, words, setter, ...)                                                  \
    do {                                                                                           \
        weft_client_builder *rejected = weft_client_builder_new(NULL);                             \
        weft_client_builder_##setter(rejected, __VA_ARGS__);                                       \
        assert_contains(build_failure(rejected, kind), words);                                     \
    } while (0)

/* A resolver or proxy selector whose `user` is its answer, with commas between the items. */
static inline void answer_with_list(weft_prompt *prompt, void *user)
{
    weft_slice list = weft_str(user), items[8];
    size_t count = 0;
    while (count < WEFT_COUNT(items) && weft_slice_next_item(&list, &items[count]))
        count++;
    weft_prompt_answer(prompt, items, count);
}

/* The addresses that a client has started connecting to, in order. */
typedef struct attempt_log {
    const char *addresses[32];
    _Atomic size_t count;
} attempt_log;

static inline void log_attempt(weft_notice *notice, void *user)
{
    attempt_log *log = user;
    if (weft_notice_kind_of(notice) == WEFT_NOTICE_CONNECT_START) {
        REQUIRE(log->count < WEFT_COUNT(log->addresses));
        log->addresses[log->count] = scratch_copy(weft_notice_text(notice));
        log->count++;
    }
}

static inline attempt_log *log_attempts(fixture *f)
{
    attempt_log *log = scratch_alloc(sizeof *log);
    CONFIGURE(f, add_listener, log_attempt, log, NULL);
    return log;
}

static inline const char *at_port(const char *address, uint16_t port)
{
    return scratch_printf("%s:%u", address, port);
}

#endif
