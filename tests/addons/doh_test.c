#include "addons/dns_message.h"
#include "addons/name_server.h"
#include "addons/script.h"

/* The fixture's other server becomes the client's name server. */
static test_server *use_doh(fixture *f, test_reply reply, uint32_t flags)
{
    test_server *server = fixture_other(f, (server_options){.otherwise = reply});
    fixture_set(f, set_doh, weft_str(server_url_at(server, "dns.weft.test", "/q?id=7")),
                WEFT_TEXT("127.0.0.1"), flags);
    /* Each call then needs a connection, and so an address. */
    weft_pool_set_max_idle_connections(weft_client_pool(f->client), 0);
    return server;
}

static test_server *use_zone(fixture *f, zone z, uint32_t flags)
{
    zone *lasting = scratch_alloc(sizeof z);
    *lasting = z;
    return use_doh(f, (test_reply){.handler = serve_zone, .user = lasting}, flags);
}

static call_outcome visit(fixture *f, const char *host)
{
    return fetch(f->client, server_url_at(f->server, host, "/"));
}

static void asks_with_get_over_one_connection(void **state)
{
    fixture *f = *state;
    test_server *dns = use_zone(f, (zone){0}, 0);
    assert_answer(visit(f, "a.weft.test"), 200, "");
    size_t connections = server_count(dns, SERVER_CONNECTIONS);
    assert_answer(visit(f, "b.weft.test"), 200, "");
    assert_int_equal(server_count(dns, SERVER_REQUESTS), 4);
    assert_true(!f->http2 || (connections == 1 && server_count(dns, SERVER_CONNECTIONS) == 1));
    const test_request *request = server_request(dns, 0);
    assert_contains(request->target, "/q?id=7&dns=AAABAAAB");
    assert_text(recorded_header(request, "accept"), "application/dns-message");
}

static void asks_with_post_for_ipv6(void **state)
{
    fixture *f = *state;
    fixture_serve(f, (server_options){.address = "::1"});
    test_server *dns = use_zone(f, (zone){.v6 = true}, WEFT_DOH_POST);
    assert_answer(visit(f, "a.weft.test"), 200, "");
    assert_string_equal(server_request(dns, 0)->method, "POST");
    assert_text(recorded_header(server_request(dns, 0), "content-type"), "application/dns-message");
}

static const struct memory {
    const char *name;
    zone zone;
    int seconds;
} memories[] = {
    {"for the TTL", {.ttl_minutes = 2}, 120},
    {"for at least 10 s", {0}, 10},
    {"for at most 300 s", {.ttl_minutes = 60}, 300},
    {"that there is no such name", {.code = 3}, 10},
};

static void remembers(void **state)
{
    fixture *f = *state;
    const struct memory *row = f->row;
    test_server *dns = use_zone(f, row->zone, 0);
    const int64_t steps[] = {0, row->seconds * 1000 / 2, row->seconds * 1000 / 2};
    for (size_t i = 0; i < WEFT_COUNT(steps); i++) {
        advance_clock(f->client, steps[i]);
        assert_status(visit(f, "a.weft.test").result, row->zone.code ? WEFT_ERR_DNS : WEFT_OK);
        assert_int_equal(server_count(dns, SERVER_REQUESTS), i < 2 ? 2 : 4);
    }
}

static const struct failure {
    const char *name;
    test_reply reply;
    const char *message;
} failures[] = {
    {"an HTTP error", {.status = 500}, "the server answered 500"},
    {"a redirect", {.status = 302, .headers = "Location: /"}, "the server answered 302"},
    {"a page", {.body = "<html>sign in first</html>"}, "no DNS answer"},
    {"a DNS error", {.handler = serve_zone, .user = &(zone){.code = 2}}, "DNS error 2"},
    {"a cut reply", {.body = "halfhalf", .midway = FAULT_CLOSE}, "over HTTPS"},
    {"too long a reply", {.chunked = true}, "65536 bytes"},
};

static void fails_without_falling_back(void **state)
{
    fixture *f = *state;
    const struct failure *row = f->row;
    test_reply reply = row->reply;
    if (reply.chunked)
        reply.body = scratch_pattern(70000).data;
    use_doh(f, reply, 0);
    call_outcome outcome = visit(f, "a.weft.test");
    assert_failure(outcome, WEFT_ERR_DNS);
    assert_contains(outcome.message, row->message);
    assert_int_equal(outcome.phase, WEFT_PHASE_DNS);
    assert_int_equal(outcome.delivery, WEFT_DELIVERY_NOT_SENT);
}

static void keeps_private_names_to_itself(void **state)
{
    fixture *f = *state;
    fixture_set(f, set_ip_version, WEFT_IP_V4);
    test_server *dns = use_zone(f, (zone){0}, 0);
    const char *names[] = {"printer", "printer.", "printer.local", "co.uk"};
    for (size_t i = 0; i < WEFT_COUNT(names); i++)
        assert_contains(visit(f, names[i]).message, "no registrable domain");
    assert_answer(visit(f, "localhost"), 200, "");
    assert_int_equal(server_count(dns, SERVER_REQUESTS), 0);
    fixture_set(f, set_doh, weft_str(server_url(dns, "/")), WEFT_ABSENT, WEFT_DOH_PRIVATE_NAMES);
    assert_answer(visit(f, "printer"), 200, "");
}

static void takes_no_slot_and_tells_no_listener(void **state)
{
    fixture *f = *state;
    use_zone(f, (zone){0}, 0);
    notice_log *log = fixture_listen(f);
    assert_ok(weft_dispatcher_set_max_calls(weft_client_dispatcher(f->client), 1));
    submit(call_get(f->client, server_url_at(f->server, "a.weft.test", "/")), f->queue, 1);
    assert_answer(outcome_of_event(next_event(f->queue)), 200, "");
    await_notice(log, WEFT_NOTICE_CALL_END, 1);
    assert_int_equal(notice_count(log, WEFT_NOTICE_REQUEST_HEADERS_END), 1);
}

static void goes_on_with_one_version(void **state)
{
    fixture *f = *state;
    use_zone(f, (zone){.stalls_on_the_other_version = true}, 0);
    assert_answer(visit(f, "a.weft.test"), 200, "");
}

static void follows_a_derived_clients_settings(void **state)
{
    fixture *f = *state;
    test_server *dns = use_zone(f, (zone){0}, 0);
    fixture_set(f, set_ca_file,
                weft_str(certificate_new((certificate_options){.authority = true,
                                                               .self_signed = true,
                                                               .common_name = "Another"})
                             ->file));
    assert_contains(visit(f, "a.weft.test").message, "certificate");
    assert_int_equal(server_count(dns, SERVER_REQUESTS), 0);
}

static void still_guards_untrusted_urls(void **state)
{
    fixture *f = *state;
    test_server *dns = use_zone(f, (zone){0}, 0);
    fixture_set(f, set_public_only, true);
    assert_failure(visit(f, "a.weft.test"), WEFT_ERR_FORBIDDEN);
    assert_int_equal(server_count(dns, SERVER_REQUESTS), 2);
}

static void ends_with_its_client(void **state)
{
    fixture *f = *state;
    test_server *dns = fixture_other(f, (server_options){.otherwise.instead = FAULT_STALL});
    for (size_t round = 1; round <= 2; round++) {
        weft_client_builder *builder = client_builder();
        weft_client_builder_set_doh(builder, weft_str(server_url(dns, "/")), WEFT_ABSENT, 0);
        weft_client *client = client_build(builder);
        weft_call *call = call_get(client, server_url_at(f->server, "a.weft.test", "/"));
        pending_call *pending = round == 1 ? pending_enqueue(weft_call_retain(call)) : NULL;
        if (!pending)
            assert_ok(weft_client_preconnect(client, weft_request_url(weft_call_request(call))));
        server_await(dns, SERVER_REQUESTS, 2 * round);
        weft_call_cancel(call);
        if (pending)
            assert_failure(pending_finish(pending), WEFT_ERR_CANCELED);
        weft_call_release(call);
        weft_client_release(client);
        server_await(dns, SERVER_CLOSED, server_count(dns, SERVER_CONNECTIONS));
    }
}

static void refuses_bad_settings(void **state)
{
    (void)state;
    const struct {
        const char *url, *bootstrap;
        uint32_t flags;
        weft_status status;
    } rows[] = {{"tls://a.test", NULL, 0, WEFT_ERR_URL},
                {"https://a.test", "a.test", 0, WEFT_ERR_INVALID},
                {"https://a.test", NULL, 4, WEFT_ERR_INVALID}};
    for (size_t i = 0; i < WEFT_COUNT(rows); i++) {
        weft_client_builder *builder = weft_client_builder_new(NULL);
        weft_client *client;
        weft_client_builder_set_doh(builder, weft_str(rows[i].url), weft_str(rows[i].bootstrap),
                                    rows[i].flags);
        assert_status(weft_client_builder_build(builder, &client, NULL), rows[i].status);
    }
}

#define QUESTION "\1a\4test\0\0\1\0\1"

static void reads_past_aliases_and_refuses_any_cut(void **state)
{
    (void)state;
    weft_buffer query = {0};
    assert_true(weft_dns_query_write(&query, WEFT_TEXT("a.test."), WEFT_DNS_A));
    weft_slice asked = scratch_keep(&query);
    assert_true(weft_slice_equal(asked, WEFT_TEXT("\0\0\1\0\0\1\0\0\0\0\0\0" QUESTION)));
    weft_slice message = WEFT_TEXT("\0\0\x81\x80\0\1\0\2\0\0\0\0" QUESTION
                                   "\xc0\x0c\0\5\0\1\0\0\0\x1e\0\4\1z\xc0\x0e"
                                   "\1z\xc0\x0e\0\1\0\1\0\0\1\0\0\4\x7f\0\0\2");
    weft_dns_reply reply;
    assert_true(weft_dns_reply_parse(message, asked, &reply));
    assert_int_equal(reply.ttl, 30);
    assert_int_equal(reply.addresses.count, 1);
    assert_string_equal(weft_endpoint_show(&reply.addresses.items[0]).text, "127.0.0.2:0");
    for (size_t length = 0; length < message.length; length++)
        assert_false(weft_dns_reply_parse((weft_slice){message.data, length}, asked, &reply));

    assert_true(weft_dns_query_write(&query, WEFT_TEXT("b.test"), WEFT_DNS_A));
    assert_false(weft_dns_reply_parse(message, weft_buffer_slice(&query), &reply));
    assert_false(weft_dns_query_write(&query, WEFT_TEXT("a..test"), WEFT_DNS_A));
    assert_false(weft_dns_query_write(&query, weft_str(scratch_printf("%064d", 0)), WEFT_DNS_A));
    weft_buffer_free(&query);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_BOTH_TLS(asks_with_get_over_one_connection),
        OVER_HTTP2_TLS(asks_with_post_for_ipv6),
        OVER_HTTP1(keeps_private_names_to_itself),
        OVER_HTTP2_TLS(takes_no_slot_and_tells_no_listener),
        OVER_BOTH_TLS(goes_on_with_one_version),
        OVER_HTTP2_TLS(follows_a_derived_clients_settings),
        OVER_HTTP2_TLS(still_guards_untrusted_urls),
        OVER_BOTH_TLS(ends_with_its_client),
        cmocka_unit_test(refuses_bad_settings),
        cmocka_unit_test(reads_past_aliases_and_refuses_any_cut),
    };
    return RUN_ROWS(memories, remembers, .http2 = false) +
           RUN_ROWS(failures, fails_without_falling_back, .http2 = false) +
           RUN_ROWS(failures, fails_without_falling_back, .http2 = true, .tls = true) +
           cmocka_run_group_tests(tests, NULL, NULL);
}
