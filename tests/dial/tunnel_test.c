/* Choosing a proxy, and what is said to it. No proxy here connects to anything. */
#include "dial/scripted_proxy.h"

#define URL "https://a.localhost/private?q"
#define CHALLENGE "HTTP/1.1 407 Who?\r\nProxy-Authenticate: Token\r\n"

/* The script hangs up at the TLS handshake, so failing there shows that the tunnel opened. */
static void assert_opened(call_outcome outcome)
{
    assert_dial_failure(outcome, WEFT_ERR_TLS, WEFT_PHASE_TLS, "a.localhost closed the connection");
}

static const struct reply_case {
    const char *name, *reply, *complaint;
    int status;
} replies[] = {
    {"200", TUNNEL_OPEN},
    {"any 2xx", "HTTP/1.0 204 Fine\r\n\r\n"},
    {"a length is ignored", "HTTP/1.1 200 OK\r\nContent-Length: 10\r\n\r\n"},
    {"chunking is ignored", "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"},
    {"an interim reply", "HTTP/1.1 100 Continue\r\n\r\n" TUNNEL_OPEN},
    {"403", "HTTP/1.1 403 Not here\r\n\r\n", "it answered 403 Not here", 403},
    {"a redirect", "HTTP/1.1 302 Found\r\nLocation: http://b.localhost/\r\n\r\n", "302", 302},
    {"407 without credentials", CHALLENGE "\r\n", "407", 407},
    {"bytes after the reply", TUNNEL_OPEN "surplus", "bytes of its own"},
    {"not HTTP", "SSH-2.0\r\n", "through the proxy"},
    {"half a reply", "HTTP/1.1 200 OK\r\n(close)", "without a whole reply"},
    {"no reply", "(close)", "without a whole reply"},
};

static void check_reply(void **state)
{
    fixture *f = *state;
    const struct reply_case *c = f->row;
    proxy_script *script = start_script(f, (const char *const[]){c->reply, NULL});
    call_outcome outcome = fetch(f->client, URL);
    assert_int_equal(script->count, 1);
    if (!c->complaint) {
        assert_opened(outcome);
        return;
    }
    assert_dial_failure(outcome, WEFT_ERR_PROXY, WEFT_PHASE_PROXY, c->complaint);
    assert_contains(outcome.message, "could not reach a.localhost");
    assert_int_equal(outcome.cause, c->status ? WEFT_CAUSE_HTTP_STATUS : WEFT_CAUSE_NONE);
    assert_int_equal(outcome.cause_code, c->status);
}

static void connect_carries_nothing_of_the_call(void **state)
{
    fixture *f = *state;
    proxy_script *script = start_script(f, (const char *const[]){TUNNEL_OPEN, NULL});
    CONFIGURE(f, set_user_agent, WEFT_TEXT("agent"));
    CONFIGURE(f, set_proxy_credentials, WEFT_TEXT("ann"), WEFT_TEXT("sesame"));
    assert_opened(perform(f->client, request_builder("GET", URL, "Authorization: secret", NULL)));
    assert_string_equal(script->heads[0],
                        "CONNECT a.localhost:443 HTTP/1.1\nHost: a.localhost:443\n"
                        "Proxy-Connection: Keep-Alive\nUser-Agent: agent\n"
                        "Proxy-Authorization: Basic YW5uOnNlc2FtZQ==\n");
    assert_failure(fetch(f->client, "https://[::1]:8443/"), WEFT_ERR_TLS);
    assert_contains(script->heads[1], "CONNECT [::1]:8443 HTTP/1.1\nHost: [::1]:8443\n");
}

static void cleartext_is_forwarded_in_absolute_form(void **state)
{
    fixture *f = *state;
    proxy_script *script = start_script(f, (const char *const[]){EMPTY_RESPONSE, NULL});
    CONFIGURE(f, set_proxy_credentials, WEFT_TEXT("ann"), WEFT_TEXT("sesame"));
    assert_answer(fetch(f->client, "http://a.localhost/path?q#f"), 200, "");
    assert_contains(script->heads[0], "GET http://a.localhost/path?q HTTP/1.1\n");
    assert_contains(script->heads[0], "Proxy-Authorization: Basic YW5uOnNlc2FtZQ==\n");
}

static void an_endless_reply_is_cut_short(void **state)
{
    fixture *f = *state;
    const char *reply = scratch_printf("HTTP/1.1 200 OK\r\nA: %s", scratch_pattern(65536).data);
    start_script(f, (const char *const[]){reply, NULL});
    assert_dial_failure(fetch(f->client, URL), WEFT_ERR_PROXY, WEFT_PHASE_PROXY,
                        "through the proxy");
}

static void a_silent_proxy_times_out(void **state)
{
    fixture *f = *state;
    proxy_script *script = start_script(f, (const char *const[]){"", NULL});
    CONFIGURE(f, set_connect_timeout, 100000);
    pending_call *pending = pending_execute(call_get(f->client, URL));
    await_that(script->count == 1);
    advance_clock(f->client, 100000);
    assert_dial_failure(pending_finish(pending), WEFT_ERR_TIMEOUT, WEFT_PHASE_PROXY,
                        "opening a tunnel");
}

/* Answers with the challenge's own text. */
static void echo_challenge(weft_prompt *prompt, void *user)
{
    (void)user;
    weft_response *challenge = weft_prompt_response(prompt);
    weft_request_builder *builder = weft_request_builder_new(weft_response_request(challenge));
    weft_request_builder_set_header(
        builder, WEFT_TEXT("Proxy-Authorization"),
        weft_response_header(challenge, WEFT_TEXT("Proxy-Authenticate")));
    weft_request *request;
    REQUIRE(weft_request_builder_build(builder, &request, NULL) == WEFT_OK);
    weft_prompt_answer_request(prompt, request);
    weft_request_release(request);
}

static const struct challenge_case {
    const char *name, *reply;
    size_t connections;
} challenges[] = {
    {"on the same connection", CHALLENGE "Content-Length: 4\r\n\r\nbody", 1},
    {"after Connection: close", CHALLENGE "Content-Length: 0\r\nConnection: close\r\n\r\n", 2},
    {"after a body without a length", CHALLENGE "\r\nbody(close)", 2},
    {"after an unannounced close", CHALLENGE "Content-Length: 0\r\n\r\n(close)", 2},
};

static void check_challenge(void **state)
{
    fixture *f = *state;
    const struct challenge_case *c = f->row;
    proxy_script *script = start_script(f, (const char *const[]){c->reply, TUNNEL_OPEN, NULL});
    CONFIGURE(f, set_proxy_authenticator, echo_challenge, NULL, NULL);
    notice_log *log = fixture_listen(f);
    assert_opened(fetch(f->client, URL));
    assert_int_equal(notice_count(log, WEFT_NOTICE_CONNECT_FAILED), c->connections);
    assert_contains(notice_last(log, WEFT_NOTICE_CONNECT_FAILED).text, "TLS handshake");
    assert_contains(script->heads[0], "Proxy-Authorization: Preemptive\n");
    assert_contains(script->heads[1], "Proxy-Authorization: Token\n");
    assert_int_equal(server_count(f->other, SERVER_CONNECTIONS), c->connections);

    script = start_script(f, (const char *const[]){c->reply, NULL});
    assert_dial_failure(fetch(f->client, URL), WEFT_ERR_PROXY, WEFT_PHASE_PROXY, "20 rounds");
    assert_int_equal(script->count, 21);
}

static void an_authenticator_on_a_queue_may_take_its_time_or_decline(void **state)
{
    fixture *f = *state;
    start_script(f, (const char *const[]){CHALLENGE "Content-Length: 0\r\n\r\n", NULL});
    CONFIGURE(f, set_queue_proxy_authenticator, f->queue, 7);
    submit(call_get(f->client, URL), f->queue, 1);
    weft_prompt *prompt = expect_event(f->queue, WEFT_EVENT_PROMPT, 7);
    weft_response *challenge = weft_prompt_response(prompt);
    assert_text(weft_request_method(weft_response_request(challenge)), "CONNECT");
    assert_text(weft_url_text(weft_prompt_url(prompt)), "https://a.localhost/");
    assert_text(weft_route_proxy(weft_response_route(challenge)), server_url(f->other, ""));
    advance_clock(f->client, 20000);
    weft_prompt_release(prompt);
    weft_prompt_release(expect_event(f->queue, WEFT_EVENT_PROMPT, 7));
    assert_dial_failure(outcome_of_event(next_event(f->queue)), WEFT_ERR_PROXY, WEFT_PHASE_PROXY,
                        "407 Who?, and the authenticator declined");
}

static void credentials_stay_with_the_proxy_that_asked(void **state)
{
    fixture *f = *state;
    proxy_script *script = start_script(
        f, (const char *const[]){CHALLENGE "\r\n", "HTTP/1.1 403 No\r\n\r\n", TUNNEL_OPEN, NULL});
    const char *both =
        scratch_printf("%s,%s", server_url(f->other, ""), server_url_at(f->other, "localhost", ""));
    CONFIGURE(f, set_proxy, WEFT_ABSENT);
    CONFIGURE(f, set_proxy_selector, answer_with_list, (void *)both, NULL);
    CONFIGURE(f, set_proxy_authenticator, echo_challenge, NULL, NULL);
    assert_opened(fetch(f->client, URL));
    assert_contains(script->heads[1], "Token");
    assert_null(strstr(script->heads[2], "Token"));
}

static void a_refusal_does_not_cost_a_proxy_its_place(void **state)
{
    fixture *f = *state;
    proxy_script *script = start_script(f, (const char *const[]){"HTTP/1.1 403 No\r\n\r\n", NULL});
    CONFIGURE(f, set_proxy, WEFT_ABSENT);
    CONFIGURE(f, set_proxy_selector, answer_with_list,
              (void *)scratch_printf("%s,direct", server_url(f->other, "")), NULL);
    fixture_serve(f, (server_options){.tls = true});
    for (size_t round = 1; round <= 2; round++) {
        assert_answer(fixture_get(f, "/"), 200, "");
        assert_int_equal(script->count, round);
        drop_connections(f);
    }
}

static void asks_a_selector_on_a_queue(void **state)
{
    fixture *f = *state;
    const char *url = server_url(f->server, "/path");
    CONFIGURE(f, set_queue_proxy_selector, f->queue, 7);
    submit(call_get(f->client, url), f->queue, 1);
    weft_prompt *prompt = expect_event(f->queue, WEFT_EVENT_PROMPT, 7);
    assert_int_equal(weft_prompt_kind_of(prompt), WEFT_PROMPT_SELECT_PROXY);
    assert_text(weft_url_text(weft_prompt_url(prompt)), url);
    answer_with_list(prompt, "ftp://localhost, direct");
    weft_prompt_release(prompt);
    assert_dial_failure(outcome_of_event(next_event(f->queue)), WEFT_ERR_PROXY, WEFT_PHASE_PROXY,
                        "the proxy selector names an unusable proxy");

    submit(call_get(f->client, url), f->queue, 1);
    weft_prompt_release(expect_event(f->queue, WEFT_EVENT_PROMPT, 7));
    assert_answer(outcome_of_event(next_event(f->queue)), 200, "");

    CONFIGURE(f, set_proxy, weft_str(at_port("127.0.0.1", refusing_port())));
    submit(call_get(f->client, url), f->queue, 1);
    assert_dial_failure(outcome_of_event(next_event(f->queue)), WEFT_ERR_CONNECT,
                        WEFT_PHASE_CONNECT, "through the proxy");
}

/* A value of "dead" stands for a proxy that refuses connections. */
static const struct environment_case {
    const char *name, *variables[2][2];
    bool secure;
    weft_status result;
    const char *proxy, *no_proxy;
} environments[] = {
    {"http_proxy", {{"http_proxy", "dead"}}, false, WEFT_ERR_CONNECT},
    {"http_proxy is not for https", {{"http_proxy", "dead"}}, true},
    {"HTTP_PROXY is ignored", {{"HTTP_PROXY", "dead"}}, false},
    {"https_proxy", {{"https_proxy", "dead"}}, true, WEFT_ERR_CONNECT},
    {"HTTPS_PROXY", {{"https_proxy", ""}, {"HTTPS_PROXY", "dead"}}, true, WEFT_ERR_CONNECT},
    {"https_proxy is not for http", {{"https_proxy", "dead"}}, false},
    {"all_proxy", {{"all_proxy", "dead"}}, false, WEFT_ERR_CONNECT},
    {"ALL_PROXY", {{"ALL_PROXY", "dead"}}, true, WEFT_ERR_CONNECT},
    {"the scheme's own comes first",
     {{"all_proxy", "dead"}, {"http_proxy", "x://y"}},
     false,
     WEFT_ERR_PROXY},
    {"no_proxy", {{"all_proxy", "dead"}, {"no_proxy", "127.0.0.0/8"}}, true},
    {"NO_PROXY", {{"all_proxy", "dead"}, {"NO_PROXY", "*"}}, false},
    {"an empty option beats the environment", {{"all_proxy", "dead"}}, false, WEFT_OK, ""},
    {"no_proxy binds the option too", {{"no_proxy", "*"}}, false, WEFT_OK, "dead"},
    {"the option replaces no_proxy", {{"no_proxy", "*"}}, false, WEFT_ERR_CONNECT, "dead", ""},
};

static const char *expand(const char *value)
{
    return value && strcmp(value, "dead") == 0 ? at_port("127.0.0.1", refusing_port()) : value;
}

static void check_environment(void **state)
{
    fixture *f = *state;
    const struct environment_case *c = f->row;
    fixture_serve(f, (server_options){.tls = c->secure});
    for (size_t i = 0; i < 2 && c->variables[i][0]; i++)
        setenv(c->variables[i][0], expand(c->variables[i][1]), 1);
    weft_client_builder *builder = client_builder();
    for (size_t i = 0; i < 2 && c->variables[i][0]; i++)
        unsetenv(c->variables[i][0]);
    weft_client_builder_set_proxy(builder, weft_str(expand(c->proxy)));
    weft_client_builder_set_no_proxy(builder, weft_str(c->no_proxy));
    weft_client *client = client_build(builder);
    assert_status(fetch(client, server_url(f->server, "/")).result, c->result);
    weft_client_release(client);
}

static void rejects_a_bad_proxy(void **state)
{
    (void)state;
    assert_rejected(WEFT_ERR_INVALID, "scheme must be", set_proxy, WEFT_TEXT("socks4://localhost"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_HTTP1(connect_carries_nothing_of_the_call),
        OVER_HTTP1(cleartext_is_forwarded_in_absolute_form),
        OVER_HTTP1(an_endless_reply_is_cut_short),
        OVER_HTTP1(a_silent_proxy_times_out),
        OVER_HTTP1(an_authenticator_on_a_queue_may_take_its_time_or_decline),
        OVER_HTTP1(credentials_stay_with_the_proxy_that_asked),
        OVER_HTTP1(a_refusal_does_not_cost_a_proxy_its_place),
        OVER_HTTP1(asks_a_selector_on_a_queue),
        OVER_HTTP1(rejects_a_bad_proxy),
    };
    return RUN_ROWS(replies, check_reply, .tls = false) +
           RUN_ROWS(challenges, check_challenge, .tls = false) +
           RUN_ROWS(environments, check_environment, .tls = false) +
           cmocka_run_group_tests(tests, NULL, NULL);
}
