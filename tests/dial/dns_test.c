/* Looking up names. This program has its own getaddrinfo, so no name server is ever asked. */
#include <netdb.h>

#include "client/client.h"
#include "dial/dialing.h"
#include "net/endpoint.h"

static _Atomic int lookups, lookups_ended, family_asked;
static _Atomic bool stalling;

typedef struct found_address {
    struct addrinfo info;
    weft_endpoint endpoint;
} found_address;

/* The C library's header gives these parameters reserved names. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
int getaddrinfo(const char *host, const char *service, const struct addrinfo *hints,
                struct addrinfo **result)
{
    /* The test's server asks too, for the address and port to listen on. */
    if (!service) {
        family_asked = hints->ai_family;
        lookups++;
        thread_await_that(!stalling);
        lookups_ended++;
    }
    if (strcmp(host, "missing.test") == 0)
        return EAI_NONAME;
    found_address *found = calloc(1, sizeof *found);
    REQUIRE(found && weft_endpoint_parse(WEFT_TEXT("127.0.0.1"), &found->endpoint));
    weft_endpoint_set_port(&found->endpoint, service ? (uint16_t)strtol(service, NULL, 10) : 0);
    found->info.ai_family = AF_INET;
    found->info.ai_addr = &found->endpoint.any;
    found->info.ai_addrlen = weft_endpoint_size(&found->endpoint);
    *result = &found->info;
    return 0;
}

void freeaddrinfo(struct addrinfo *found)
{
    free(found);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

static fixture *start(void **state, bool stall)
{
    lookups = lookups_ended = 0;
    stalling = stall;
    return *state;
}

static void end_stall(void)
{
    stalling = false;
    await_that(lookups_ended == lookups);
}

static weft_call *call_at(fixture *f, const char *host)
{
    return call_get(f->client, server_url_at(f->server, host, "/"));
}

static void submit_at(fixture *f, const char *host, uint64_t tag)
{
    submit(call_at(f, host), f->queue, tag);
}

static void caches_an_answer_for_a_while(void **state)
{
    fixture *f = start(state, false);
    assert_answer(get_at(f, "a.test"), 200, "");
    drop_connections(f);
    assert_answer(get_at(f, "a.test"), 200, "");
    assert_int_equal(lookups, 1);
    drop_connections(f);
    advance_clock(f->client, 30000);
    assert_answer(get_at(f, "a.test"), 200, "");
    assert_int_equal(lookups, 2);
}

static void caches_no_more_than_1024_names(void **state)
{
    fixture *f = start(state, false);
    for (int i = 0; i <= 1024; i++) {
        assert_answer(get_at(f, scratch_printf("n%d.test", i)), 200, "");
        drop_connections(f);
    }
    assert_answer(get_at(f, "n1024.test"), 200, "");
    assert_int_equal(lookups, 1025);
    assert_answer(get_at(f, "n0.test"), 200, "");
    assert_int_equal(lookups, 1026);
}

static void forgets_an_answer_that_led_nowhere(void **state)
{
    fixture *f = start(state, false);
    const char *url = scratch_printf("http://a.test:%u/", refusing_port());
    assert_failure(fetch(f->client, url), WEFT_ERR_CONNECT);
    assert_failure(fetch(f->client, url), WEFT_ERR_CONNECT);
    assert_int_equal(lookups, 2);
}

static void reports_a_missing_name_and_asks_again(void **state)
{
    fixture *f = start(state, false);
    call_outcome outcome = get_at(f, "missing.test");
    assert_dial_failure(outcome, WEFT_ERR_DNS, WEFT_PHASE_DNS, "could not resolve missing.test");
    assert_int_equal(outcome.cause, WEFT_CAUSE_RESOLVER);
    assert_int_equal(outcome.cause_code, EAI_NONAME);
    assert_failure(get_at(f, "missing.test"), WEFT_ERR_DNS);
    assert_int_equal(lookups, 2);
}

static void shares_a_lookup_in_flight(void **state)
{
    fixture *f = start(state, true);
    for (uint64_t tag = 0; tag < 4; tag++)
        submit_at(f, "a.test", tag);
    end_stall();
    for (int i = 0; i < 4; i++)
        assert_answer(outcome_of_event(next_event(f->queue)), 200, "");
    assert_int_equal(lookups, 1);
}

static void bounds_its_threads(void **state)
{
    fixture *f = start(state, true);
    for (uint64_t tag = 0; tag < 40; tag++)
        submit_at(f, scratch_printf("host%d.test", (int)tag), tag);
    await_that(lookups >= 16);
    weft_loop *loop = f->client->config.loop;
    weft_loop_lock(loop);
    uint32_t threads = loop->resolvers.threads;
    weft_loop_unlock(loop);
    assert_int_equal(threads, 16);
    stalling = false;
    for (int i = 0; i < 40; i++)
        assert_answer(outcome_of_event(next_event(f->queue)), 200, "");
}

static void a_cancel_abandons_the_lookup(void **state)
{
    fixture *f = start(state, true);
    pending_call *pending = pending_execute(call_at(f, "a.test"));
    await_that(lookups == 1);
    weft_call_cancel(pending->call);
    assert_failure(pending_finish(pending), WEFT_ERR_CANCELED);
    assert_int_equal(lookups_ended, 0);
    end_stall();
}

static void times_out_and_joins_the_same_lookup_again(void **state)
{
    fixture *f = start(state, true);
    CONFIGURE(f, set_connect_timeout, 20);
    for (int i = 0; i < 2; i++)
        assert_dial_failure(get_at(f, "a.test"), WEFT_ERR_TIMEOUT, WEFT_PHASE_DNS,
                            "resolving a.test");
    assert_true(lookups <= 1);
    end_stall();
}

static void a_lookup_may_outlive_its_client(void **state)
{
    fixture *f = start(state, true);
    weft_client *client = client_build(client_builder());
    pending_call *pending =
        pending_execute(call_get(client, server_url_at(f->server, "a.test", "/")));
    await_that(lookups == 1);
    weft_call_cancel(pending->call);
    assert_failure(pending_finish(pending), WEFT_ERR_CANCELED);
    weft_client_release(client);
    end_stall();
}

static void needs_no_lookup_for_addresses_and_localhost(void **state)
{
    fixture *f = start(state, false);
    assert_answer(get_at(f, "127.0.0.1"), 200, "");
    assert_answer(get_at(f, "localhost"), 200, "");
    assert_answer(get_at(f, "app.localhost."), 200, "");
    assert_int_equal(lookups, 0);
    assert_answer(get_at(f, "notlocalhost"), 200, "");
    assert_int_equal(lookups, 1);
}

static void assert_goes_to(fixture *f, const char *host, uint16_t port, const char *address)
{
    call_outcome outcome = fetch(f->client, scratch_printf("http://%s:%u/", host, port));
    assert_dial_failure(outcome, WEFT_ERR_CONNECT, WEFT_PHASE_CONNECT, at_port(address, port));
}

static void the_closest_override_wins(void **state)
{
    fixture *f = start(state, false);
    uint16_t port = refusing_port();
    CONFIGURE(f, add_dns_override, WEFT_TEXT("A.test"), port, WEFT_TEXT("127.0.0.2"));
    CONFIGURE(f, add_dns_override, WEFT_TEXT("b.test"), port + 1, WEFT_TEXT("127.0.0.3"));
    override(f, "a.test", "127.0.0.4");
    override(f, "bücher.test", "127.0.0.5");
    override(f, "*", "127.0.0.6");
    override(f, "*", "127.0.0.7");
    assert_goes_to(f, "a.test.", port, "127.0.0.2");
    assert_goes_to(f, "xn--bcher-kva.test", port, "127.0.0.5");
    assert_goes_to(f, "b.test", port, "127.0.0.7");
    assert_int_equal(lookups, 0);
}

static void keeps_to_one_ip_version(void **state)
{
    fixture *f = start(state, false);
    attempt_log *log = log_attempts(f);
    override(f, "both.test", "::1, 127.0.0.1");
    CONFIGURE(f, set_ip_version, WEFT_IP_V4);
    assert_answer(get_at(f, "both.test"), 200, "");
    await_that(log->count > 0);
    assert_string_equal(log->addresses[0], at_port("127.0.0.1", server_port(f->server)));
    assert_answer(get_at(f, "a.test"), 200, "");
    assert_int_equal(family_asked, AF_INET);
    CONFIGURE(f, set_ip_version, WEFT_IP_V6);
    assert_dial_failure(get_at(f, "127.0.0.1"), WEFT_ERR_DNS, WEFT_PHASE_DNS, "no IPv6 address");
}

static void count_and_answer(weft_prompt *prompt, void *user)
{
    ++*(_Atomic int *)user;
    answer_with_list(prompt, "127.0.0.1");
}

static void asks_a_resolver_for_each_connection(void **state)
{
    fixture *f = start(state, false);
    static _Atomic int asked;
    CONFIGURE(f, set_resolver, count_and_answer, &asked, NULL);
    assert_answer(get_at(f, "missing.test"), 200, "");
    drop_connections(f);
    assert_answer(get_at(f, "missing.test"), 200, "");
    assert_int_equal(asked, 2);
    assert_int_equal(lookups, 0);
    CONFIGURE(f, set_resolver, NULL, NULL, NULL);
    assert_failure(get_at(f, "missing.test"), WEFT_ERR_DNS);
}

static void checks_a_resolvers_answer(void **state)
{
    fixture *f = start(state, false);
    CONFIGURE(f, set_resolver, answer_with_list, "127.0.0.1, 127.1", NULL);
    assert_dial_failure(get_at(f, "a.test"), WEFT_ERR_DNS, WEFT_PHASE_DNS, "\"127.1\" for a.test");
    CONFIGURE(f, set_resolver, answer_with_list, "", NULL);
    assert_dial_failure(get_at(f, "a.test"), WEFT_ERR_DNS, WEFT_PHASE_DNS, "no address for a.test");
    assert_int_equal(lookups, 0);
}

static void asks_a_resolver_on_a_queue_once_for_all(void **state)
{
    fixture *f = start(state, false);
    CONFIGURE(f, set_queue_resolver, f->queue, 7);
    submit_at(f, "a.test", 1);
    submit_at(f, "a.test", 2);
    weft_prompt *prompt = expect_event(f->queue, WEFT_EVENT_PROMPT, 7);
    size_t count = 0;
    assert_int_equal(weft_prompt_kind_of(prompt), WEFT_PROMPT_RESOLVE);
    assert_text(weft_prompt_items(prompt, &count)[0], "a.test");
    answer_with_list(prompt, "127.0.0.1");
    weft_prompt_release(prompt);
    assert_answer(outcome_of_event(next_event(f->queue)), 200, "");
    assert_answer(outcome_of_event(next_event(f->queue)), 200, "");
    assert_int_equal(lookups, 0);
}

static void a_resolver_may_decline_or_fail(void **state)
{
    fixture *f = start(state, false);
    CONFIGURE(f, set_queue_resolver, f->queue, 7);
    submit_at(f, "a.test", 1);
    weft_prompt_release(expect_event(f->queue, WEFT_EVENT_PROMPT, 7));
    assert_answer(outcome_of_event(next_event(f->queue)), 200, "");
    assert_int_equal(lookups, 1);

    submit_at(f, "b.test", 2);
    weft_prompt *prompt = expect_event(f->queue, WEFT_EVENT_PROMPT, 7);
    weft_error *error;
    assert_ok(weft_error_new(WEFT_ERR_DNS, WEFT_TEXT("blocked"), &error));
    assert_ok(weft_prompt_fail(prompt, error));
    weft_error_release(error);
    weft_prompt_release(prompt);
    assert_dial_failure(outcome_of_event(next_event(f->queue)), WEFT_ERR_DNS, WEFT_PHASE_DNS,
                        "blocked");
}

static void withdraws_a_question_that_nobody_waits_for(void **state)
{
    fixture *f = start(state, false);
    CONFIGURE(f, set_queue_resolver, f->queue, 7);
    submit_at(f, "a.test", 1);
    weft_prompt *prompt = expect_event(f->queue, WEFT_EVENT_PROMPT, 7);
    advance_clock(f->client, 10000);
    assert_failure(outcome_of_event(next_event(f->queue)), WEFT_ERR_TIMEOUT);
    assert_status(weft_prompt_answer(prompt, &WEFT_TEXT("127.0.0.1"), 1), WEFT_ERR_CANCELED);
    weft_prompt_release(prompt);
}

static void rejects_bad_options(void **state)
{
    (void)state;
    weft_slice loopback = WEFT_TEXT("127.0.0.1");
    assert_rejected(WEFT_ERR_INVALID, "list of IP", add_dns_override, loopback, 0,
                    WEFT_TEXT("a.test"));
    assert_rejected(WEFT_ERR_INVALID, "list of IP", add_dns_override, loopback, 0, WEFT_ABSENT);
    static const char *const hosts[] = {"", "a.test:80", "a.test:1/", "me@a.test", "a b", "*.test"};
    for (size_t i = 0; i < WEFT_COUNT(hosts); i++)
        assert_rejected(WEFT_ERR_INVALID, "host name", add_dns_override, weft_str(hosts[i]), 0,
                        loopback);
    assert_rejected(WEFT_ERR_INVALID, "IP version", set_ip_version, 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_HTTP1(caches_an_answer_for_a_while),
        OVER_HTTP1(caches_no_more_than_1024_names),
        OVER_HTTP1(forgets_an_answer_that_led_nowhere),
        OVER_HTTP1(reports_a_missing_name_and_asks_again),
        OVER_HTTP1(shares_a_lookup_in_flight),
        OVER_HTTP1(bounds_its_threads),
        OVER_HTTP1(a_cancel_abandons_the_lookup),
        OVER_HTTP1(times_out_and_joins_the_same_lookup_again),
        OVER_HTTP1(a_lookup_may_outlive_its_client),
        OVER_HTTP1(needs_no_lookup_for_addresses_and_localhost),
        OVER_HTTP1(the_closest_override_wins),
        OVER_HTTP1(keeps_to_one_ip_version),
        OVER_HTTP1(asks_a_resolver_for_each_connection),
        OVER_HTTP1(checks_a_resolvers_answer),
        OVER_HTTP1(asks_a_resolver_on_a_queue_once_for_all),
        OVER_HTTP1(a_resolver_may_decline_or_fail),
        OVER_HTTP1(withdraws_a_question_that_nobody_waits_for),
        OVER_HTTP1(rejects_bad_options),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
