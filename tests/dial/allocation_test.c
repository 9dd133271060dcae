/* Fails each allocation in turn, from building a client to a response's head. */
#include "dial/scripted_proxy.h"
#include "engine/allocator.h"

static void ask_again(weft_prompt *prompt, void *user)
{
    (void)user;
    weft_prompt_answer_request(prompt, weft_response_request(weft_prompt_response(prompt)));
}

typedef struct scenario {
    const char *url, *pin, *proxies;
} scenario;

static weft_status run(const scenario *s)
{
    weft_client_builder *builder = weft_client_builder_new(NULL);
    weft_client_builder_set_ca_pem(builder, weft_str(test_authority()->pem));
    weft_client_builder_add_pin(builder, WEFT_TEXT("*.weft.test"), weft_str(s->pin));
    weft_client_builder_add_dns_override(builder, WEFT_TEXT("wrong.test"), 0,
                                         WEFT_TEXT("127.0.0.1"));
    weft_client_builder_set_resolver(builder, answer_with_list, "127.0.0.2, 127.0.0.1", NULL);
    weft_client_builder_set_proxy_selector(builder, answer_with_list, (void *)s->proxies, NULL);
    weft_client_builder_set_proxy_authenticator(builder, ask_again, NULL, NULL);
    weft_client_builder_set_public_only(builder, true);
    weft_client_builder_add_allowed_addresses(builder, WEFT_TEXT("127.0.0.0/30"));

    weft_client *client = NULL;
    weft_request *request = NULL;
    weft_call *call = NULL;
    weft_response *response = NULL;
    weft_status status = weft_client_builder_build(builder, &client, NULL);
    if (status == WEFT_OK)
        status = weft_request_new_get(weft_str(s->url), &request, NULL);
    if (status == WEFT_OK)
        status = weft_call_new(client, request, &call);
    if (status == WEFT_OK)
        status = weft_call_execute(call, &response);
    weft_response_release(response);
    weft_call_release(call);
    weft_request_release(request);
    weft_client_release(client);
    return status;
}

static void sweep(scenario s, weft_status usual)
{
    int failures = 0;
    for (int64_t allowed = 0, left = -1; left < 0; allowed++) {
        countdown = allowed;
        in_scenario = true;
        weft_status status = run(&s);
        in_scenario = false;
        left = atomic_exchange(&countdown, INT64_MAX);
        failures += status == WEFT_ERR_NOMEM;
        if (status != usual && (status != WEFT_ERR_NOMEM || left >= 0))
            fail_msg("%s after %jd allocations", weft_status_name(status), (intmax_t)allowed);
    }
    assert_true(failures > 20);
}

static const char *pin_of(const test_certificate *certificate)
{
    return scratch_printf("sha256/%s", certificate->pin);
}

static void a_direct_dial(void **state)
{
    fixture *f = *state;
    const char *url = server_url_at(f->server, "a.weft.test", "/"), *pin = pin_of(test_authority());
    sweep((scenario){url, pin, "direct"}, WEFT_OK);
    sweep((scenario){url, pin_of(certificate_new((certificate_options){0})), "direct"},
          WEFT_ERR_PIN);
    sweep((scenario){server_url_at(f->server, "wrong.test", "/"), pin, "direct"},
          WEFT_ERR_CERTIFICATE);
}

static void demand_then_open(test_wire *wire, void *user)
{
    (void)user;
    proxy_script script = {(const char *const[]){"HTTP/1.1 407 Who?\r\nContent-Length: 0\r\n\r\n",
                                                 TUNNEL_OPEN, EMPTY_RESPONSE, NULL}};
    play_proxy(wire, &script);
}

static void a_dial_through_proxies(void **state)
{
    fixture *f = *state;
    fixture_serve(f, (server_options){.serve = demand_then_open});
    const char *proxies = scratch_printf("socks5://127.0.0.1:%u, https://ann:sesame@localhost:%u",
                                         refusing_port(), server_port(f->server));
    /* The proxy is checked against the system's authorities. */
    setenv("SSL_CERT_FILE", test_authority()->file, 1);
    sweep((scenario){"http://a.weft.test/", pin_of(test_authority()), proxies}, WEFT_OK);
    unsetenv("SSL_CERT_FILE");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_HTTP1_TLS(a_direct_dial),
        OVER_HTTP1_TLS(a_dial_through_proxies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
