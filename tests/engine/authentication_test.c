/* Credentials bound to an origin, and authenticators. */
#include "support/fixture.h"

static const test_reply challenge = {
    .status = 401, .headers = "WWW-Authenticate: Basic realm=\"r\"", .body = "who?"};

static weft_slice authorization(test_server *server, size_t index)
{
    return recorded_header(server_request(server, index), "Authorization");
}

static void redirect(test_server *server, const char *url)
{
    server_add(server, (test_reply){.status = 302, .headers = scratch_printf("Location: %s", url)});
}

static void credentials_go_to_their_own_origin_alone(void **state)
{
    fixture *f = *state;
    fixture_other(f, (server_options){0});
    fixture_resolve_all(f);
    fixture_set(f, add_basic_credentials, weft_str(server_url(f->server, "/ignored")),
                WEFT_TEXT("zo\xc3\xab"), WEFT_TEXT("a:b"));
    fixture_set(f, add_bearer_token, weft_str(server_url(f->other, "")), WEFT_TEXT("token"));
    redirect(f->server, server_url(f->other, "/"));
    redirect(f->other, server_url_at(f->server, "b.weft.test", "/"));
    redirect(f->server, server_url(f->server, "/"));
    assert_answer(fixture_get(f, "/"), 200, "");
    assert_text(authorization(f->server, 0), "Basic em/DqzphOmI=");
    assert_text(authorization(f->other, 0), "Bearer token");
    assert_text(authorization(f->server, 1), NULL);
    assert_text(authorization(f->server, 2), "Basic em/DqzphOmI=");
}

static void a_request_may_replace_or_suppress_the_clients_credentials(void **state)
{
    fixture *f = *state;
    fixture_set(f, add_bearer_token, weft_str(server_url(f->server, "")), WEFT_TEXT("token"));
    assert_answer(perform(f->client, fixture_request(f, "GET", "/", "Authorization: own", NULL)),
                  200, "");
    weft_request_builder *builder = fixture_request(f, "GET", "/", NULL, NULL);
    weft_request_builder_suppress_header(builder, WEFT_TEXT("authorization"));
    assert_answer(perform(f->client, builder), 200, "");
    assert_text(authorization(f->server, 0), "own");
    assert_null(strstr(server_request(f->server, 0)->headers, "token"));
    assert_text(authorization(f->server, 1), NULL);
}

static void rejected_credentials_are_not_sent_again(void **state)
{
    fixture *f = *state;
    fixture_set(f, add_bearer_token, weft_str(server_url(f->server, "")), WEFT_TEXT("token"));
    server_add(f->server, challenge);
    assert_answer(fixture_get(f, "/"), 401, "who?");
    assert_int_equal(server_count(f->server, SERVER_REQUESTS), 1);
}

static void user_info_is_basic_credentials_for_its_origin(void **state)
{
    fixture *f = *state;
    redirect(f->server, "/relative");
    redirect(f->server, server_url(fixture_other(f, (server_options){0}), "/"));
    assert_answer(fetch(f->client, scratch_printf("http://a%%40b:c%%3Ad@127.0.0.1:%u/",
                                                  server_port(f->server))),
                  200, "");
    assert_text(authorization(f->server, 0), "Basic YUBiOmM6ZA==");
    assert_text(authorization(f->server, 1), "Basic YUBiOmM6ZA==");
    assert_null(strchr(server_request(f->server, 0)->authority, '@'));
    assert_text(authorization(f->other, 0), NULL);
}

static void an_error_message_keeps_a_password_to_itself(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.always = true, .status = 302, .headers = "Location: /"});
    const uint16_t ports[] = {refusing_port(), server_port(f->server)};
    for (size_t i = 0; i < WEFT_COUNT(ports); i++) {
        call_outcome outcome =
            fetch(f->client, scratch_printf("http://me:hunter2@127.0.0.1:%u/", ports[i]));
        assert_true(outcome.result < 0);
        assert_null(strstr(outcome.message, "hunter2"));
    }
}

static void answer_with_token(weft_prompt *prompt, void *user)
{
    weft_request_builder *builder =
        weft_request_builder_new(weft_response_request(weft_prompt_response(prompt)));
    const char *token = scratch_printf("token %d", ++*(_Atomic int *)user);
    weft_request_builder_set_header(builder, WEFT_TEXT("Authorization"), weft_str(token));
    weft_request *request = request_build(builder);
    weft_prompt_answer_request(prompt, request);
    weft_request_release(request);
}

static _Atomic int *authenticate_with_tokens(fixture *f)
{
    _Atomic int *asked = scratch_alloc(sizeof *asked);
    fixture_set(f, set_authenticator, answer_with_token, asked, NULL);
    return asked;
}

static void an_authenticator_answers_a_401(void **state)
{
    fixture *f = *state;
    authenticate_with_tokens(f);
    server_add(f->server, challenge);
    weft_call *call = call_build(f->client, fixture_request(f, "POST", "/", NULL, "payload"));
    weft_response *response;
    assert_ok(weft_call_execute(call, &response));
    assert_int_equal(weft_response_status(response), 200);
    assert_int_equal(weft_response_status(weft_response_prior(response)), 401);
    assert_text(authorization(f->server, 1), "token 1");
    assert_text(server_request(f->server, 1)->body, "payload");
    weft_attempt attempt;
    assert_ok(weft_call_attempt(call, 1, &attempt, sizeof attempt));
    assert_int_equal(attempt.reason, WEFT_ATTEMPT_AUTHENTICATION);
    weft_response_release(response);
    weft_call_release(call);
}

static void an_authenticators_answer_stays_at_its_origin(void **state)
{
    fixture *f = *state;
    authenticate_with_tokens(f);
    server_add(f->server, challenge);
    redirect(f->server, server_url(fixture_other(f, (server_options){0}), "/"));
    assert_answer(fixture_get(f, "/"), 200, "");
    assert_text(authorization(f->other, 0), NULL);
}

static void the_follow_up_limit_ends_an_endless_exchange(void **state)
{
    fixture *f = *state;
    _Atomic int *asked = authenticate_with_tokens(f);
    server_add(f->server, (test_reply){.status = 401, .always = true});
    assert_failure(fixture_get(f, "/"), WEFT_ERR_FOLLOW_UPS);
    assert_int_equal(server_count(f->server, SERVER_REQUESTS), 21);
    assert_in_range(*asked, 20, 21);
}

static void a_407_from_an_origin_is_a_protocol_error(void **state)
{
    fixture *f = *state;
    _Atomic int *asked = authenticate_with_tokens(f);
    fixture_set(f, set_proxy_authenticator, answer_with_token, asked, NULL);
    server_add(f->server, (test_reply){.status = 407, .headers = "Proxy-Authenticate: Basic"});
    assert_failure(fixture_get(f, "/"), WEFT_ERR_PROTOCOL);
    assert_int_equal(*asked, 0);
}

static void with_redirects_off_a_407_from_an_origin_is_a_response(void **state)
{
    fixture *f = *state;
    _Atomic int *asked = authenticate_with_tokens(f);
    fixture_set(f, set_proxy_authenticator, answer_with_token, asked, NULL);
    fixture_set(f, set_follow_redirects, false);
    server_add(f->server, (test_reply){.status = 407, .headers = "Proxy-Authenticate: Basic"});
    assert_answer(fixture_get(f, "/"), 407, "");
    assert_int_equal(*asked, 0);
}

static weft_prompt *await_challenge(fixture *f)
{
    fixture_set(f, set_queue_authenticator, f->queue, 9);
    server_add(f->server, challenge);
    fixture_submit(f, "/a", 1);
    return expect_event(f->queue, WEFT_EVENT_PROMPT, 9);
}

static void declining_delivers_the_401_with_its_body(void **state)
{
    fixture *f = *state;
    weft_prompt *prompt = await_challenge(f);
    assert_int_equal(weft_prompt_kind_of(prompt), WEFT_PROMPT_AUTHENTICATE);
    assert_text(weft_url_text(weft_prompt_url(prompt)), server_url(f->server, "/a"));
    weft_response *response = weft_prompt_response(prompt);
    assert_text(weft_response_header(response, WEFT_TEXT("WWW-Authenticate")), "Basic realm=\"r\"");
    assert_non_null(weft_response_route(response));
    assert_null(weft_response_body(response));
    assert_status(weft_prompt_answer(prompt, &WEFT_TEXT("wrong sort"), 1), WEFT_ERR_INVALID);
    weft_prompt_release(prompt);
    assert_answer(outcome_of_event(next_event(f->queue)), 401, "who?");
}

static void an_authenticator_may_fail_the_call_once(void **state)
{
    fixture *f = *state;
    weft_prompt *prompt = await_challenge(f);
    weft_error *error;
    assert_ok(weft_error_new(WEFT_ERR_HOOK, WEFT_TEXT("no token today"), &error));
    assert_ok(weft_prompt_fail(prompt, error));
    assert_status(weft_prompt_fail(prompt, error), WEFT_ERR_STATE);
    weft_error_release(error);
    weft_prompt_release(prompt);
    call_outcome outcome = outcome_of_event(next_event(f->queue));
    assert_failure(outcome, WEFT_ERR_HOOK);
    assert_contains(outcome.message, "no token today");
}

static void an_answer_after_a_cancel_is_told_so(void **state)
{
    fixture *f = *state;
    weft_prompt *prompt = await_challenge(f);
    weft_dispatcher_cancel_all(weft_client_dispatcher(f->client));
    assert_failure(outcome_of_event(next_event(f->queue)), WEFT_ERR_CANCELED);
    assert_status(
        weft_prompt_answer_request(prompt, weft_response_request(weft_prompt_response(prompt))),
        WEFT_ERR_CANCELED);
    weft_prompt_release(prompt);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_ALL(credentials_go_to_their_own_origin_alone),
        OVER_BOTH(a_request_may_replace_or_suppress_the_clients_credentials),
        OVER_BOTH(rejected_credentials_are_not_sent_again),
        OVER_BOTH(user_info_is_basic_credentials_for_its_origin),
        OVER_HTTP1(an_error_message_keeps_a_password_to_itself),
        OVER_BOTH(an_authenticator_answers_a_401),
        OVER_BOTH(an_authenticators_answer_stays_at_its_origin),
        OVER_BOTH(the_follow_up_limit_ends_an_endless_exchange),
        OVER_BOTH(a_407_from_an_origin_is_a_protocol_error),
        OVER_BOTH(with_redirects_off_a_407_from_an_origin_is_a_response),
        OVER_BOTH(declining_delivers_the_401_with_its_body),
        OVER_BOTH(an_authenticator_may_fail_the_call_once),
        OVER_BOTH(an_answer_after_a_cancel_is_told_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
