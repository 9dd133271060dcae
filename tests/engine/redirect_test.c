/* Redirects: which are followed, with what method, and what they leave behind. */
#include "support/fixture.h"

static void redirect(test_server *server, int status, const char *location)
{
    server_add(server, (test_reply){.status = status,
                                    .headers = scratch_printf("Location: %s", location),
                                    .body = "moved"});
}

static const struct method_case {
    const char *name;
    int status;
    const char *method, *then;
} methods[] = {
    {"300 POST", 300, "POST", "GET"},         {"301 POST", 301, "POST", "GET"},
    {"302 POST", 302, "POST", "GET"},         {"301 PUT", 301, "PUT", "PUT"},
    {"302 DELETE", 302, "DELETE", "DELETE"},  {"302 QUERY", 302, "QUERY", "QUERY"},
    {"303 POST", 303, "POST", "GET"},         {"303 PUT", 303, "PUT", "GET"},
    {"303 PROPFIND", 303, "PROPFIND", "GET"}, {"303 HEAD", 303, "HEAD", "HEAD"},
    {"307 POST", 307, "POST", "POST"},        {"308 POST", 308, "POST", "POST"},
};

static void the_body_goes_or_stays_with_the_method(void **state)
{
    fixture *f = *state;
    const struct method_case *row = f->row;
    redirect(f->server, row->status, "/b");
    const char *body = strcmp(row->method, "HEAD") == 0 ? NULL : "payload";
    const char *headers = "Content-Type: a/b\nContent-Language: en\nContent-Digest: x\nDigest: x\n"
                          "Repr-Digest: x\nKept: yes";
    assert_answer(perform(f->client, fixture_request(f, row->method, "/a", headers, body)), 200,
                  "");
    const test_request *second = server_request(f->server, 1);
    assert_string_equal(second->method, row->then);
    assert_string_equal(second->target, "/b");
    assert_text(recorded_header(second, "Kept"), "yes");
    if (strcmp(row->method, row->then) == 0) {
        assert_text(second->body, body ? body : "");
        assert_text(recorded_header(second, "Content-Language"), "en");
    } else {
        assert_text(second->body, "");
        assert_null(strcasestr(second->headers, "content-"));
        assert_null(strcasestr(second->headers, "digest"));
    }
}

static const struct location_case {
    const char *name;
    int status;
    const char *headers;
    const char *then; /* NULL if it is not followed. */
} locations[] = {
    {"relative", 302, "Location: ../c?d", "/c?d#top"},
    {"only a query", 302, "Location: ?d", "/a/b?d#top"},
    {"its own fragment", 302, "Location: /c#end", "/c#end"},
    {"spaces and UTF-8", 302, "Location: /c d/\xc3\xa9", "/c%20d/%C3%A9#top"},
    {"missing", 302, NULL},
    {"unparsable", 302, "Location: http://[::1/"},
    {"another scheme", 302, "Location: file:///dev/null"},
    {"201", 201, "Location: /c"},
    {"304", 304, "Location: /c"},
    {"305", 305, "Location: /c"},
};

static void location_resolves(void **state)
{
    fixture *f = *state;
    const struct location_case *row = f->row;
    server_add(f->server, (test_reply){.status = row->status, .headers = row->headers});
    call_outcome outcome = fixture_get(f, "/a/b#top");
    assert_answer(outcome, row->then ? 200 : row->status, "");
    assert_string_equal(outcome.url, server_url(f->server, row->then ? row->then : "/a/b#top"));
}

static void a_response_links_to_those_before_it(void **state)
{
    fixture *f = *state;
    redirect(f->server, 301, "/b");
    redirect(f->server, 307, "/c");
    fixture_submit(f, "/a", 1);
    weft_response *response = expect_event(f->queue, WEFT_EVENT_RESPONSE, 1);
    weft_response *second = weft_response_prior(response), *first = weft_response_prior(second);
    assert_int_equal(weft_response_status(second), 307);
    assert_int_equal(weft_response_status(first), 301);
    assert_text(weft_url_text(weft_request_url(weft_response_request(first))),
                server_url(f->server, "/a"));
    assert_null(weft_response_body(first));
    assert_null(weft_response_prior(first));
    weft_response_release(response);
}

static void the_21st_follow_up_fails(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.always = true, .status = 302, .headers = "Location: /"});
    assert_failure(fixture_get(f, "/"), WEFT_ERR_FOLLOW_UPS);
    assert_int_equal(server_count(f->server, SERVER_REQUESTS), 21);
    assert_int_equal(server_count(f->server, SERVER_CONNECTIONS), 1);
    fixture_set(f, set_max_follow_ups, 0);
    assert_failure(fixture_get(f, "/"), WEFT_ERR_FOLLOW_UPS);
    fixture_set(f, set_follow_redirects, false);
    assert_answer(fixture_get(f, "/"), 302, "");
    assert_int_equal(server_count(f->server, SERVER_REQUESTS), 23);
}

static void a_redirects_unfinished_body_holds_nothing_up(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.status = 302,
                                       .headers = "Location: /b",
                                       .body = "abcdef",
                                       .midway = FAULT_STALL});
    assert_answer(pending_finish(pending_execute(fixture_call(f, "/"))), 200, "");
    server_await(f->server, f->http2 ? SERVER_RESETS : SERVER_CLOSED, 1);
}

static void check_secrets_stay_home(fixture *f, test_server *away, const char *away_url)
{
    redirect(f->server, 302, "/same");
    redirect(f->server, 302, away_url);
    redirect(away, 302, server_url(f->server, "/back"));
    weft_request_builder *builder = fixture_request(
        f, "GET", "/",
        "Authorization: secret\nCookie: secret\nProxy-Authorization: secret\nHost: secret\n"
        "If-None-Match: secret\nIf-Modified-Since: secret\nAccept: public",
        NULL);
    weft_request_builder_add_headers(
        builder, &(weft_header){WEFT_TEXT("Api-Key"), WEFT_TEXT("secret"), WEFT_HEADER_SENSITIVE},
        1);
    assert_answer(perform(f->client, builder), 200, "");

    const test_request *same = server_request(f->server, 1);
    assert_string_equal(same->authority, "secret");
    const char *kept[] = {"Authorization", "Cookie", "If-None-Match", "Api-Key"};
    for (size_t i = 0; i < WEFT_COUNT(kept); i++)
        assert_text(recorded_header(same, kept[i]), "secret");
    bool one_server = away == f->server;
    const test_request *later[] = {server_request(away, one_server ? 2 : 0),
                                   server_request(f->server, one_server ? 3 : 2)};
    for (size_t i = 0; i < WEFT_COUNT(later); i++) {
        assert_null(strstr(later[i]->headers, "secret"));
        assert_string_not_equal(later[i]->authority, "secret");
        assert_text(recorded_header(later[i], "Accept"), "public");
    }
}

static void secrets_reach_no_other_port_and_do_not_return(void **state)
{
    fixture *f = *state;
    fixture_other(f, (server_options){0});
    check_secrets_stay_home(f, f->other, server_url(f->other, "/"));
}

static void secrets_reach_no_other_host_and_do_not_return(void **state)
{
    fixture *f = *state;
    fixture_resolve_all(f);
    check_secrets_stay_home(f, f->server, server_url_at(f->server, "b.weft.test", "/"));
}

static void https_to_http_needs_consent(void **state)
{
    fixture *f = *state;
    fixture_other(f, (server_options){.tls = true});
    redirect(f->server, 302, server_url(f->other, "/"));
    redirect(f->other, 307, server_url(f->server, "/"));
    assert_answer(fixture_get(f, "/"), 307, "moved");
    fixture_set(f, set_follow_insecure_redirects, true);
    redirect(f->other, 307, server_url(f->server, "/"));
    assert_answer(fetch(f->client, server_url(f->other, "/")), 200, "");
    assert_int_equal(server_count(f->server, SERVER_REQUESTS), 2);
}

static void a_spent_one_shot_body_ends_only_redirects_that_need_it(void **state)
{
    fixture *f = *state;
    for (int status = 303; status <= 307; status += 4) {
        redirect(f->server, status, "/b");
        weft_body *body;
        weft_sink *sink;
        assert_ok(weft_body_new_pipe(f->client, WEFT_ABSENT, 4, &body, &sink));
        assert_ok(weft_sink_write(sink, WEFT_TEXT("once")));
        assert_ok(weft_sink_finish(sink, NULL, 0));
        weft_sink_release(sink);
        assert_answer(pending_finish(pending_execute(fixture_post(f, "/", body, 0))),
                      status == 303 ? 200 : 307, status == 303 ? "" : "moved");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_BOTH(a_response_links_to_those_before_it),
        OVER_BOTH(the_21st_follow_up_fails),
        OVER_BOTH(a_redirects_unfinished_body_holds_nothing_up),
        OVER_BOTH(secrets_reach_no_other_port_and_do_not_return),
        OVER_ALL(secrets_reach_no_other_host_and_do_not_return),
        OVER_HTTP1(https_to_http_needs_consent),
        OVER_BOTH(a_spent_one_shot_body_ends_only_redirects_that_need_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) +
           RUN_ROWS_OVER_BOTH(methods, the_body_goes_or_stays_with_the_method) +
           RUN_ROWS_OVER_BOTH(locations, location_resolves);
}
