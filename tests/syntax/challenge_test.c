#include "http/response.h"
#include "support/client.h"

/* `summary` has "scheme(token|realm)" for each challenge. Lines are parted by "|". */
static const struct challenge_case {
    const char *name, *summary;
} cases[] = {
    {"Basic realm=\"a, \\\"b\\\"\"", "basic(|a, \"b\")"},
    {"Digest nonce=1, REALM = x, Bearer, Basic realm=\"\"", "digest(|x)bearer(|)basic(|)"},
    {"Negotiate YQ+/==, NTLM abc", "negotiate(YQ+/==|)ntlm(abc|)"},
    {",, Basic ,realm=a,", "basic(|a)"},
    {"Basic realm=a, realm=b", "basic(|a)"},
    {"Basic realm=a, @, Bearer|Digest realm=b", "basic(|a)digest(|b)"},
    {"Basic realm=\"open, Bearer", "basic(|)"},
    {"Negotiate abc, realm=a, Basic", "negotiate(abc|)"},
    {"Basic|realm=a", "basic(|)"},
    {"Basic/x", ""},
};

static const char *summarise(const weft_response *response)
{
    weft_challenges *challenges;
    weft_buffer summary = {0};
    assert_ok(weft_challenges_parse(response, &challenges));
    size_t count = weft_challenges_count(challenges);
    for (size_t i = 0; i < count; i++) {
        weft_slice token = weft_challenges_token(challenges, i);
        weft_slice realm = weft_challenges_parameter(challenges, i, WEFT_TEXT("realm"));
        weft_buffer_printf(&summary, "%s(%.*s|%.*s)", weft_challenges_scheme(challenges, i).data,
                           WEFT_SHOW(token), WEFT_SHOW(realm));
    }
    assert_text(weft_challenges_scheme(challenges, count), NULL);
    weft_challenges_release(challenges);
    return scratch_keep(&summary).data;
}

static void check_case(void **state)
{
    const struct challenge_case *c = *state;
    weft_response *response = weft_response_new();
    assert_true(
        weft_fields_add(&response->fields, WEFT_TEXT("Proxy-Authenticate"), WEFT_TEXT("Proxy")));
    for (weft_slice lines = weft_str(c->name), line; lines.length > 0;) {
        weft_slice_cut(&lines, '|', &line);
        assert_true(weft_fields_add(&response->fields, WEFT_TEXT("WWW-Authenticate"), line));
    }
    response->status = 401;
    assert_string_equal(summarise(response), c->summary);
    response->status = 407;
    assert_string_equal(summarise(response), "proxy(|)");
    weft_response_release(response);
}

static weft_status build_with_basic(const char *username, weft_request **request)
{
    weft_request_builder *builder = request_builder("GET", "http://h/", "Authorization: old", NULL);
    weft_request_builder_set_basic_credentials(builder, WEFT_TEXT("Authorization"),
                                               weft_str(username), weft_str(u8"123\u00a3"));
    return weft_request_builder_build(builder, request, NULL);
}

static void sets_basic_credentials(void **state)
{
    (void)state;
    weft_request *request;
    assert_status(build_with_basic("a:b", &request), WEFT_ERR_INVALID);
    assert_ok(build_with_basic("test", &request));
    assert_text(weft_request_header(request, WEFT_TEXT("authorization")), "Basic dGVzdDoxMjPCow==");
    weft_request_release(request);
}

int main(void)
{
    struct CMUnitTest tests[WEFT_COUNT(cases) + 1] = {cmocka_unit_test(sets_basic_credentials)};
    TABLE_TESTS(tests + 1, cases, check_case);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
