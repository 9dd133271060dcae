/* The switches for untrusted URLs and for cleartext. The allow-list stands in for the internet. */
#include "dial/scripted_proxy.h"

static void assert_refused(call_outcome outcome, const char *words)
{
    assert_failure(outcome, WEFT_ERR_FORBIDDEN);
    assert_int_equal(outcome.phase, WEFT_PHASE_CONNECT);
    assert_contains(outcome.message, words);
}

static void allow_only(fixture *f, const char *block)
{
    CONFIGURE(f, set_public_only, true);
    CONFIGURE(f, add_allowed_addresses, weft_str(block));
}

static void refuses_loopback_however_it_is_reached(void **state)
{
    fixture *f = *state;
    assert_answer(fixture_get(f, "/"), 200, "");
    override(f, "overridden.test", "127.0.0.1");
    CONFIGURE(f, set_resolver, answer_with_list, "127.0.0.1", NULL);
    CONFIGURE(f, set_public_only, true);
    static const char *const hosts[] = {
        "127.0.0.1",        "127.1",     "0x7f000001",      "2130706433",   "::1",
        "::ffff:127.0.0.1", "localhost", "overridden.test", "resolved.test"};
    for (size_t i = 0; i < WEFT_COUNT(hosts); i++)
        assert_refused(get_at(f, hosts[i]), "loopback address");
    assert_int_equal(server_count(f->server, SERVER_CONNECTIONS), 1);
    assert_int_equal(server_count(f->server, SERVER_REQUESTS), 1);
}

static void checks_every_hop(void **state)
{
    fixture *f = *state;
    fixture_other(f, (server_options){.address = "127.0.0.2"});
    allow_only(f, "127.0.0.0/31");
    server_add(f->server,
               (test_reply){.status = 302,
                            .headers = scratch_printf("Location: %s", server_url(f->other, "/"))});
    assert_refused(fixture_get(f, "/"), "127.0.0.2");
    assert_int_equal(server_count(f->server, SERVER_REQUESTS), 1);
    assert_int_equal(server_count(f->other, SERVER_CONNECTIONS), 0);
}

static void dials_only_the_allowed_addresses_of_a_name(void **state)
{
    fixture *f = *state;
    fixture_other(f, (server_options){.address = "127.0.0.2", .port = server_port(f->server)});
    allow_only(f, "127.0.0.1");
    override(f, "a.test", "127.0.0.2, 127.0.0.1");
    assert_answer(get_at(f, "a.test"), 200, "");
    assert_int_equal(server_count(f->other, SERVER_CONNECTIONS), 0);
}

static void answer_differently_later(weft_prompt *prompt, void *user)
{
    answer_with_list(prompt, (*(_Atomic int *)user)++ == 0 ? "127.0.0.1" : "127.0.0.2");
}

static void checks_a_name_again_for_each_connection(void **state)
{
    fixture *f = *state;
    allow_only(f, "127.0.0.1");
    CONFIGURE(f, set_resolver, answer_differently_later, scratch_alloc(sizeof(int)), NULL);
    assert_answer(get_at(f, "a.test"), 200, "");
    drop_connections(f);
    assert_refused(get_at(f, "a.test"), "a.test is at the loopback address 127.0.0.2");
}

static void a_proxy_is_given_checked_addresses_and_never_the_name(void **state)
{
    fixture *f = *state;
    proxy_script *script = start_script(
        f, (const char *const[]){"HTTP/1.1 502 No\r\n\r\n", TUNNEL_OPEN, EMPTY_RESPONSE, NULL});
    allow_only(f, "127.0.0.4/31");
    override(f, "a.test", "127.0.0.2, 127.0.0.4, 127.0.0.5");
    override(f, "b.test", "127.0.0.2");
    assert_refused(fetch(f->client, "http://b.test/"), "b.test is at the loopback address");
    assert_refused(fetch(f->client, "https://127.0.0.2/"), "loopback address");
    assert_int_equal(server_count(f->other, SERVER_CONNECTIONS), 0);

    assert_answer(fetch(f->client, "http://a.test/path"), 200, "");
    assert_contains(script->heads[0], "CONNECT 127.0.0.4:80 ");
    assert_contains(script->heads[1], "CONNECT 127.0.0.5:80 ");
    assert_contains(script->heads[2], "GET /path HTTP/1.1\nHost: a.test\n");

    CONFIGURE(f, set_resolver, answer_with_list, "", NULL);
    assert_failure(fetch(f->client, "http://c.test/"), WEFT_ERR_DNS);
    assert_int_equal(script->count, 3);
}

static void caps_size_and_time(void **state)
{
    fixture *f = *state;
    allow_only(f, "127.0.0.1");
    server_add(f->server, (test_reply){.instead = FAULT_STALL});
    pending_call *pending = pending_execute(fixture_call(f, "/"));
    server_await(f->server, SERVER_HELD, 1);
    advance_clock(f->client, 30000);
    assert_failure(pending_finish(pending), WEFT_ERR_TIMEOUT);

    server_add(f->server, (test_reply){.body = scratch_pattern(32 * WEFT_MIB + 1).data});
    assert_failure(fixture_get(f, "/"), WEFT_ERR_LIMIT);
}

static void keeps_the_caps_that_were_set(void **state)
{
    fixture *f = *state;
    CONFIGURE(f, set_max_response_bytes, 3);
    allow_only(f, "127.0.0.1");
    server_add(f->server, (test_reply){.body = "four"});
    assert_failure(fixture_get(f, "/"), WEFT_ERR_LIMIT);
}

static void forbids_cleartext_also_after_a_redirect(void **state)
{
    fixture *f = *state;
    assert_answer(fixture_get(f, "/"), 200, "");
    fixture_other(f, (server_options){.tls = true});
    CONFIGURE(f, set_allow_cleartext, false);
    CONFIGURE(f, set_follow_insecure_redirects, true);
    assert_refused(fixture_get(f, "/"), "cleartext HTTP to 127.0.0.1");
    server_add(f->other,
               (test_reply){.status = 302,
                            .headers = scratch_printf("Location: %s", server_url(f->server, "/"))});
    assert_refused(fetch(f->client, server_url(f->other, "/")), "cleartext");
    assert_int_equal(server_count(f->other, SERVER_REQUESTS), 1);
    assert_int_equal(server_count(f->server, SERVER_REQUESTS), 1);
}

static void rejects_bad_options(void **state)
{
    (void)state;
    assert_rejected(WEFT_ERR_INVALID, "CIDR block", add_allowed_addresses, WEFT_TEXT("a.test"));
    weft_client_builder *builder = weft_client_builder_new(NULL);
    weft_client_builder_set_public_only(builder, true);
    weft_client_builder_set_unix_socket(builder, WEFT_TEXT("socket"));
    assert_contains(build_failure(builder, WEFT_ERR_INVALID), "Unix socket");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_HTTP1(refuses_loopback_however_it_is_reached),
        OVER_HTTP1(checks_every_hop),
        OVER_HTTP1(dials_only_the_allowed_addresses_of_a_name),
        OVER_HTTP1(checks_a_name_again_for_each_connection),
        OVER_HTTP1(a_proxy_is_given_checked_addresses_and_never_the_name),
        OVER_HTTP1(caps_size_and_time),
        OVER_HTTP1(keeps_the_caps_that_were_set),
        OVER_HTTP1(forbids_cleartext_also_after_a_redirect),
        OVER_HTTP1(rejects_bad_options),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
