/* Through real proxies: tinyproxy, microsocks, and tinyproxy behind socat's TLS. */
#include "dial/dialing.h"
#include "support/service.h"

static test_service *proxy, *front;

static void start_tinyproxy(const char *directives)
{
    proxy = service_new();
    const char *file = scratch_file(
        proxy->folder, "tinyproxy.conf",
        weft_str(scratch_printf("Port %u\nListen 127.0.0.1\nMaxClients 50\nTimeout 60\n%s\n",
                                proxy->port, directives)));
    service_start(proxy, (const char *const[]){"tinyproxy", "-d", "-c", file, NULL});
}

/* Each of these three wants "ann" and "sesame", and gives the proxy's URL without a host. */
static const char *start_http(void)
{
    start_tinyproxy("BasicAuth ann sesame");
    return "http";
}

static const char *start_https(void)
{
    start_http();
    front = service_new();
    const char *listen =
        scratch_printf("OPENSSL-LISTEN:%u,bind=127.0.0.1,fork,reuseaddr,verify=0,cert=%s,key=%s",
                       front->port, default_certificate()->file, default_certificate()->key_file);
    service_start(front, (const char *const[]){"socat", listen,
                                               at_port("TCP4:127.0.0.1", proxy->port), NULL});
    return "https";
}

static const char *start_socks(void)
{
    proxy = service_new();
    service_start(proxy, (const char *const[]){"microsocks", "-i", "127.0.0.1", "-p",
                                               scratch_printf("%u", proxy->port), "-u", "ann", "-P",
                                               "sesame", NULL});
    return "socks5";
}

static const char *proxy_url(const char *scheme, const char *credentials)
{
    return scratch_printf("%s://%s127.0.0.1:%u", scheme, credentials,
                          (front ? front : proxy)->port);
}

static int tear_down(void **state)
{
    service_stop(front);
    service_stop(proxy);
    front = proxy = NULL;
    return fixture_tear_down(state);
}

/* Starts the proxy of the test's row, and gives its scheme. */
static const char *go_through(fixture *f, const char *credentials)
{
    const char *(*const *start)(void) = f->row;
    const char *scheme = (*start)();
    CONFIGURE(f, set_proxy_ca_file, weft_str(test_authority()->file));
    CONFIGURE(f, set_proxy, weft_str(proxy_url(scheme, credentials)));
    return scheme;
}

static void carries_calls(void **state)
{
    fixture *f = *state;
    /* These proxies delay small writes, so each window of the upload costs tens of milliseconds. */
    fixture_serve(f, (server_options){.window = WEFT_MIB});
    const char *scheme = go_through(f, "ann:sesame@");
    weft_route *route = route_to(f, "127.0.0.1");
    assert_text(weft_route_proxy(route), proxy_url(scheme, ""));
    assert_text(weft_route_remote_address(route),
                at_port("127.0.0.1", (front ? front : proxy)->port));
    assert_int_equal(weft_route_protocol(route), f->http2 ? WEFT_HTTP_2 : WEFT_HTTP_1_1);
    assert_int_equal(weft_route_tls_version(route), f->tls ? WEFT_TLS_1_3 : WEFT_TLS_NONE);
    weft_route_release(route);
    assert_text(recorded_header(server_request(f->server, 0), "Proxy-Authorization"), NULL);

    const char *large = scratch_pattern(3 * WEFT_MIB).data;
    server_add(f->server, (test_reply){.body = large});
    assert_answer(perform(f->client, fixture_request(f, "POST", "/", NULL, large)), 200, large);
    assert_text(server_request(f->server, 1)->body, large);
}

static void needs_the_right_password(void **state)
{
    fixture *f = *state;
    go_through(f, "");
    call_outcome outcome = fixture_get(f, "/");
    assert_dial_failure(outcome, WEFT_ERR_PROXY, WEFT_PHASE_PROXY, "uthentication");
    CONFIGURE(f, set_proxy_credentials, WEFT_TEXT("ann"), WEFT_TEXT("wrong"));
    outcome = fixture_get(f, "/");
    assert_dial_failure(outcome, WEFT_ERR_PROXY, WEFT_PHASE_PROXY, "could not reach 127.0.0.1");
    assert_null(strstr(outcome.message, "wrong"));
    assert_int_equal(server_count(f->server, SERVER_CONNECTIONS), 0);
    CONFIGURE(f, set_proxy_credentials, WEFT_TEXT("ann"), WEFT_TEXT("sesame"));
    assert_answer(fixture_get(f, "/"), 200, "");
}

static void still_checks_the_origin(void **state)
{
    fixture *f = *state;
    go_through(f, "ann:sesame@");
    fixture_serve(f, (server_options){.certificate = certificate_new(
                                          (certificate_options){.names = "DNS:a.test"})});
    assert_dial_failure(fixture_get(f, "/"), WEFT_ERR_CERTIFICATE, WEFT_PHASE_TLS,
                        "it is for a.test");
    assert_dial_failure(fetch(f->client, at_port("https://127.0.0.1", refusing_port())),
                        WEFT_ERR_PROXY, WEFT_PHASE_PROXY, "through the proxy");
}

static void checks_an_https_proxy_by_its_own_settings(void **state)
{
    fixture *f = *state;
    go_through(f, "ann:sesame@");
    CONFIGURE(f, set_proxy_ca_file, WEFT_ABSENT);
    CONFIGURE(f, set_insecure_skip_verify, true);
    assert_dial_failure(fixture_get(f, "/"), WEFT_ERR_CERTIFICATE, WEFT_PHASE_PROXY,
                        "through the proxy");
}

static void answer_a_real_challenge(weft_prompt *prompt, void *user)
{
    (void)user;
    weft_response *challenge = weft_prompt_response(prompt);
    if (!weft_slice_starts_with(weft_response_header(challenge, WEFT_TEXT("Proxy-Authenticate")),
                                WEFT_TEXT("Basic")))
        return;
    weft_request_builder *builder = weft_request_builder_new(weft_response_request(challenge));
    weft_request_builder_set_header(builder, WEFT_TEXT("Proxy-Authorization"),
                                    WEFT_TEXT("Basic YW5uOnNlc2FtZQ=="));
    weft_request *request;
    REQUIRE(weft_request_builder_build(builder, &request, NULL) == WEFT_OK);
    weft_prompt_answer_request(prompt, request);
    weft_request_release(request);
}

static void asks_the_authenticator(void **state)
{
    fixture *f = *state;
    go_through(f, "");
    CONFIGURE(f, set_proxy_authenticator, answer_a_real_challenge, NULL, NULL);
    assert_answer(fixture_get(f, "/"), 200, "");
}

static void fails_over_and_remembers(void **state)
{
    fixture *f = *state;
    const char *working = proxy_url(start_socks(), "ann:sesame@");
    const char *dead = at_port("127.0.0.1", refusing_port());
    CONFIGURE(f, set_proxy_selector, answer_with_list,
              (void *)scratch_printf("%s,%s,direct", dead, working), NULL);
    attempt_log *log = log_attempts(f);
    for (size_t attempts = 2; attempts <= 3; attempts++) {
        weft_route *route = route_to(f, "127.0.0.1");
        assert_text(weft_route_proxy(route), proxy_url("socks5", ""));
        weft_route_release(route);
        drop_connections(f);
        await_that(log->count >= attempts);
        assert_int_equal(log->count, attempts);
    }
    assert_string_equal(log->addresses[0], dead);

    service_stop(proxy);
    weft_route *route = route_to(f, "127.0.0.1");
    assert_text(weft_route_proxy(route), NULL);
    weft_route_release(route);
}

static const char *(*const http)(void) = start_http, *(*const https)(void) = start_https,
                           *(*const socks)(void) = start_socks;

#define THROUGH(kind, test, over, ...)                                                             \
    {                                                                                              \
#test " (" over " through " #kind ")", test, fixture_set_up, tear_down, &(fixture)         \
        {                                                                                          \
            .row = &kind, __VA_ARGS__                                                              \
        }                                                                                          \
    }
#define THROUGH_EACH(test, over, ...)                                                              \
    THROUGH(http, test, over, __VA_ARGS__), THROUGH(https, test, over, __VA_ARGS__),               \
        THROUGH(socks, test, over, __VA_ARGS__)

int main(void)
{
    const struct CMUnitTest tests[] = {
        THROUGH_EACH(carries_calls, "HTTP/1.1", .tls = false),
        THROUGH_EACH(carries_calls, "h2c", .http2 = true),
        THROUGH_EACH(carries_calls, "TLS", .tls = true),
        THROUGH_EACH(carries_calls, "h2", .tls = true, .http2 = true),
        THROUGH_EACH(needs_the_right_password, "TLS", .tls = true),
        THROUGH_EACH(still_checks_the_origin, "TLS", .tls = true),
        THROUGH(https, checks_an_https_proxy_by_its_own_settings, "TLS", .tls = true),
        THROUGH(http, asks_the_authenticator, "HTTP/1.1", .tls = false),
        THROUGH(http, asks_the_authenticator, "TLS", .tls = true),
        THROUGH(socks, fails_over_and_remembers, "TLS", .tls = true),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
