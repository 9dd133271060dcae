/* Cookies in real calls: the jar, and the hook in both forms. */
#include "client/client.h"
#include "cookie/jars.h"
#include "support/fixture.h"

/* Borrowed from the fixture's client. */
static weft_cookie_jar *use_jar(fixture *f)
{
    weft_cookie_jar *jar = new_jar();
    weft_client_builder *builder = fixture_derive(f);
    weft_client_builder_set_cookie_jar(builder, jar);
    fixture_adopt(f, builder);
    weft_cookie_jar_release(jar);
    return jar;
}

static weft_slice cookie_of(test_server *server, size_t request)
{
    return recorded_header(server_request(server, request), "Cookie");
}

static void keeps_none_by_default(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.status = 302, .headers = "Set-Cookie: a=1\nLocation: /b"});
    assert_answer(fixture_get(f, "/"), 200, "");
    assert_text(cookie_of(f->server, 1), NULL);
}

static void follows_each_hop_and_host(void **state)
{
    fixture *f = *state;
    use_jar(f);
    test_server *other = fixture_other(f, (server_options){.address = "127.0.0.2"});
    server_add(f->server,
               (test_reply){.status = 302,
                            .headers = "Set-Cookie: a=1\nSet-Cookie: bad; Domain=x.test\n"
                                       "Set-Cookie: b=2; Path=/b\nLocation: /b"});
    server_add(f->server,
               (test_reply){.status = 302,
                            .headers = scratch_printf("Location: %s", server_url(other, "/"))});
    server_add(other, (test_reply){.status = 302,
                                   .headers = scratch_printf("Set-Cookie: c=3\nLocation: %s",
                                                             server_url(f->server, "/c"))});
    assert_answer(fixture_get(f, "/"), 200, "");
    assert_text(cookie_of(f->server, 0), NULL);
    assert_text(cookie_of(f->server, 1), "b=2; a=1");
    assert_text(cookie_of(other, 0), NULL);
    assert_text(cookie_of(f->server, 2), "a=1");
    assert_answer(fetch(f->client, server_url(other, "/")), 200, "");
    assert_text(cookie_of(other, 1), "c=3");
}

static void replaces_the_callers_header_if_it_has_any(void **state)
{
    fixture *f = *state;
    use_jar(f);
    server_add(f->server, (test_reply){.headers = "Set-Cookie: a=1"});
    for (int i = 0; i < 2; i++)
        assert_answer(perform(f->client, fixture_request(f, "GET", "/", "Cookie: own=1", NULL)),
                      200, "");
    assert_text(cookie_of(f->server, 0), "own=1");
    assert_text(cookie_of(f->server, 1), "a=1");
}

static call_outcome get_without_cookies(fixture *f)
{
    weft_request_builder *builder = fixture_request(f, "GET", "/", NULL, NULL);
    weft_request_builder_suppress_header(builder, WEFT_TEXT("Cookie"));
    return perform(f->client, builder);
}

static void sends_none_when_suppressed(void **state)
{
    fixture *f = *state;
    weft_cookie_jar *jar = use_jar(f);
    assert_ok(receive(jar, server_url(f->server, "/"), "a=1"));
    server_add(f->server,
               (test_reply){.headers = "Set-Cookie: b=2", .trailers = "Set-Cookie: c=3"});
    assert_answer(get_without_cookies(f), 200, "");
    assert_text(cookie_of(f->server, 0), NULL);
    assert_string_equal(sent_to(jar, server_url(f->server, "/")), "a=1; b=2");
}

static void answer_as_a_cache(weft_call *call, const weft_stage *stage)
{
    (void)stage;
    weft_response *stored;
    weft_response_builder *builder = weft_response_builder_new(NULL);
    weft_response_builder_set_header(builder, WEFT_TEXT("Set-Cookie"), WEFT_TEXT("a=old"));
    REQUIRE(weft_response_builder_build(builder, &stored, NULL) == WEFT_OK);
    weft_response_set_request(stored, call->request);
    weft_stage_respond(call, stored);
}

static void ignores_stored_responses(void **state)
{
    static const weft_stage_ops cache = {answer_as_a_cache};
    fixture *f = *state;
    weft_cookie_jar *jar = use_jar(f);
    weft_client_builder *builder = fixture_derive(f);
    weft_client_builder_put_stage(builder, WEFT_PLACE_CACHE, &cache, NULL);
    fixture_adopt(f, builder);
    weft_call *call = fixture_call(f, "/");
    weft_response *response;
    assert_ok(weft_call_execute(call, &response));
    assert_text(weft_response_header(response, WEFT_TEXT("Set-Cookie")), "a=old");
    assert_int_equal(count_cookies(jar), 0);
    weft_response_release(response);
    weft_call_release(call);
}

typedef struct store {
    const char *answer;
    weft_buffer log;
} store;

static void consult(weft_prompt *prompt, void *user)
{
    store *own = user;
    size_t count;
    const weft_slice *items = weft_prompt_items(prompt, &count);
    bool load = weft_prompt_kind_of(prompt) == WEFT_PROMPT_LOAD_COOKIES;
    weft_slice path = weft_url_path(weft_prompt_url(prompt));
    weft_buffer_printf(&own->log, "%s %.*s", load ? "load" : "save", WEFT_SHOW(path));
    for (size_t i = 0; i < count; i++)
        weft_buffer_printf(&own->log, " [%s]", items[i].data);
    weft_buffer_append_byte(&own->log, '\n');
    weft_slice pairs[] = {WEFT_TEXT("x=1"), weft_str(own->answer)};
    if (load)
        REQUIRE(weft_prompt_answer(prompt, pairs, WEFT_COUNT(pairs)) == WEFT_OK);
}

static void use_hook(fixture *f, store *own)
{
    weft_client_builder *builder = fixture_derive(f);
    weft_client_builder_set_cookie_hook(builder, consult, own, NULL);
    fixture_adopt(f, builder);
}

static void use_queue_hook(fixture *f)
{
    weft_client_builder *builder = fixture_derive(f);
    weft_client_builder_set_queue_cookie_hook(builder, f->queue, 7);
    fixture_adopt(f, builder);
}

static void add_login(fixture *f)
{
    server_add(f->server,
               (test_reply){.status = 302,
                            .headers = "Set-Cookie: a=1; Path=/\nSet-Cookie: b=2\nLocation: /b"});
}

static void assert_logged_in(fixture *f, store *own)
{
    assert_text(scratch_keep(&own->log), "load /a\nsave /a [a=1; Path=/] [b=2]\nload /b\n");
    assert_text(cookie_of(f->server, 1), "x=1; y=2");
}

static void asks_a_hook_in_place_of_the_jar(void **state)
{
    fixture *f = *state;
    store own = {"y=2"};
    use_jar(f);
    use_hook(f, &own);
    add_login(f);
    assert_answer(fixture_get(f, "/a"), 200, "");
    assert_answer(get_without_cookies(f), 200, "");
    assert_logged_in(f, &own);
}

static void asks_a_queue(void **state)
{
    fixture *f = *state;
    store own = {"y=2"};
    use_queue_hook(f);
    add_login(f);
    fixture_submit(f, "/a", 1);
    for (int i = 0; i < 3; i++) {
        weft_prompt *prompt = expect_event(f->queue, WEFT_EVENT_PROMPT, 7);
        consult(prompt, &own);
        weft_prompt_release(prompt);
    }
    assert_answer(outcome_of_event(next_event(f->queue)), 200, "");
    assert_logged_in(f, &own);
}

static void checks_a_hooks_answers(void **state)
{
    static const char *const answers[] = {"y=2\r\nX: 3", "y=2; z=3", ""};
    fixture *f = *state;
    store own = {0};
    use_hook(f, &own);
    for (size_t i = 0; i < WEFT_COUNT(answers); i++) {
        own.answer = answers[i];
        call_outcome outcome = fixture_get(f, "/");
        assert_failure(outcome, WEFT_ERR_HOOK);
        assert_int_equal(outcome.delivery, WEFT_DELIVERY_NOT_SENT);
    }
    assert_int_equal(server_count(f->server, SERVER_CONNECTIONS), 0);
    weft_buffer_free(&own.log);
}

static void can_be_canceled_while_a_hook_saves(void **state)
{
    fixture *f = *state;
    use_queue_hook(f);
    add_login(f);
    pending_call *pending = pending_enqueue(fixture_call(f, "/"));
    weft_prompt_release(expect_event(f->queue, WEFT_EVENT_PROMPT, 7));
    weft_prompt *save = expect_event(f->queue, WEFT_EVENT_PROMPT, 7);
    weft_call_cancel(pending->call);
    assert_failure(pending_finish(pending), WEFT_ERR_CANCELED);
    assert_text(cookie_of(f->server, 0), NULL);
    weft_prompt_release(save);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_HTTP1(keeps_none_by_default),
        OVER_BOTH(follows_each_hop_and_host),
        OVER_BOTH(replaces_the_callers_header_if_it_has_any),
        OVER_BOTH(sends_none_when_suppressed),
        OVER_HTTP1(ignores_stored_responses),
        OVER_BOTH(asks_a_hook_in_place_of_the_jar),
        OVER_BOTH(asks_a_queue),
        OVER_HTTP1(checks_a_hooks_answers),
        OVER_BOTH(can_be_canceled_while_a_hook_saves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
