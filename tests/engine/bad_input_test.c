/* What builders refuse, before anything can be sent. */
#include "support/client.h"

#define TEXT WEFT_SLICE_OF

static const struct request_case {
    const char *name;
    weft_slice method, header, value;
    const char *cause; /* A part of the error's message. */
    bool has_body;
} requests[] = {
    {"an empty method", TEXT(""), TEXT("a"), TEXT("b"), "method"},
    {"a space in the method", TEXT("GET /x"), TEXT("a"), TEXT("b"), "method"},
    {"a line break in the method", TEXT("GET\r\n"), TEXT("a"), TEXT("b"), "method"},
    {"a NUL in the method", TEXT("GET\0"), TEXT("a"), TEXT("b"), "method"},
    {"an empty name", TEXT("GET"), TEXT(""), TEXT("b"), "name"},
    {"a pseudo-header", TEXT("GET"), TEXT(":path"), TEXT("/"), "name"},
    {"a line feed in a name", TEXT("GET"), TEXT("a\nb"), TEXT("c"), "name"},
    {"a line break in a value", TEXT("GET"), TEXT("Field"), TEXT("secret\r\nb: c"), "Field"},
    {"a line feed after a value", TEXT("GET"), TEXT("Field"), TEXT("secret\n"), "Field"},
    {"a NUL in a value", TEXT("GET"), TEXT("Field"), TEXT("secret\0b"), "Field"},
    {"a DEL in a value", TEXT("GET"), TEXT("Field"), TEXT("secret\x7f"), "Field"},
    {"GET with a body", TEXT("GET"), TEXT("a"), TEXT("b"), "body", true},
    {"HEAD with a body", TEXT("HEAD"), TEXT("a"), TEXT("b"), "body", true},
    {"POST without one", TEXT("POST"), TEXT("a"), TEXT("b"), "body"},
    {"REPORT without one", TEXT("REPORT"), TEXT("a"), TEXT("b"), "body"},
};

static void check_error(weft_error *error, weft_status kind, const char *cause)
{
    call_outcome outcome = outcome_of_error(error);
    weft_error_release(error);
    assert_failure(outcome, kind);
    assert_int_equal(outcome.delivery, WEFT_DELIVERY_NOT_SENT);
    assert_contains(outcome.message, cause);
    assert_null(strpbrk(outcome.message, "\r\n"));
    assert_null(strstr(outcome.message, "secret"));
}

static void check_refused(weft_request_builder *builder, weft_status kind, const char *cause)
{
    weft_request *request;
    weft_error *error;
    assert_status(weft_request_builder_build(builder, &request, &error), kind);
    assert_null(request);
    check_error(error, kind, cause);
}

static void refuses_the_request(void **state)
{
    const struct request_case *row = *state;
    for (int replace = 0; replace < 2; replace++) {
        weft_request_builder *builder =
            request_builder("GET", "http://a.test/", NULL, row->has_body ? "x" : NULL);
        weft_request_builder_set_method(builder, row->method);
        if (replace)
            weft_request_builder_set_header(builder, row->header, row->value);
        else
            weft_request_builder_add_headers(builder, &(weft_header){row->header, row->value}, 1);
        check_refused(builder, WEFT_ERR_INVALID, row->cause);
    }
}

static void a_request_needs_an_http_url(void **state)
{
    (void)state;
    check_refused(weft_request_builder_new(NULL), WEFT_ERR_URL, "URL");
    check_refused(request_builder("GET", "ftp://a.test/", NULL, NULL), WEFT_ERR_URL, "http");
    check_refused(request_builder("GET", "ftp://a.test/", "a b: c", NULL), WEFT_ERR_URL, "http");
}

static void headers_are_ordered_trimmed_and_case_blind(void **state)
{
    (void)state;
    weft_request_builder *builder =
        request_builder("GET", "http://a.test/", "A: 1\nGone: 1\nB: 1\na: 2\nb: 2", "body");
    weft_request_builder_set_flags(builder, WEFT_REQUEST_ANY_BODY);
    weft_request_builder_set_header(builder, WEFT_TEXT("GONE"), WEFT_ABSENT);
    weft_request_builder_set_header(builder, WEFT_TEXT("B"), WEFT_TEXT(" \tx\ty\xff "));
    weft_request *request = request_build(builder);
    size_t count;
    const weft_header *headers = weft_request_headers(request, &count);
    assert_int_equal(count, 3);
    assert_string_equal(headers[0].name.data, "A");
    assert_text(weft_request_header(request, WEFT_TEXT("A")), "2");
    assert_text(weft_request_header(request, WEFT_TEXT("b")), "x\ty\xff");
    assert_text(weft_request_header(request, WEFT_TEXT("gone")), NULL);
    weft_request_release(request);
}

static void check_client_refused(weft_client_builder *builder, const char *cause)
{
    weft_client *client;
    weft_error *error;
    assert_status(weft_client_builder_build(builder, &client, &error), WEFT_ERR_INVALID);
    assert_null(client);
    check_error(error, WEFT_ERR_INVALID, cause);
}

static void client_settings_cannot_smuggle_syntax(void **state)
{
    (void)state;
    const weft_slice origin = WEFT_TEXT("http://a.test"), bad = WEFT_TEXT("secret\r\nb: c");
    weft_client_builder *builder = weft_client_builder_new(NULL);
    weft_client_builder_set_user_agent(builder, bad);
    check_client_refused(builder, "gent");
    builder = weft_client_builder_new(NULL);
    weft_client_builder_add_bearer_token(builder, origin, bad);
    check_client_refused(builder, "token");
    builder = weft_client_builder_new(NULL);
    weft_client_builder_add_basic_credentials(builder, origin, WEFT_TEXT("a:b"),
                                              WEFT_TEXT("secret"));
    check_client_refused(builder, "colon");
    builder = weft_client_builder_new(NULL);
    weft_client_builder_set_protocols(builder, 99);
    check_client_refused(builder, "protocol");
}

static void bodies_responses_and_errors_check_their_arguments(void **state)
{
    (void)state;
    weft_body *body;
    assert_status(weft_body_new_bytes(WEFT_TEXT("a/b\r\nc: d"), WEFT_TEXT(""), &body),
                  WEFT_ERR_INVALID);
    assert_null(body);
    _Atomic int destroyed = 0;
    assert_status(
        weft_body_new_borrowed(WEFT_TEXT("\n"), WEFT_TEXT(""), &destroyed, count_up, &body),
        WEFT_ERR_INVALID);
    assert_int_equal(destroyed, 1);
    weft_response *response;
    weft_response_builder *builder = weft_response_builder_new(NULL);
    weft_response_builder_set_status(builder, 99, WEFT_ABSENT);
    assert_status(weft_response_builder_build(builder, &response, NULL), WEFT_ERR_INVALID);
    weft_error *error;
    assert_status(weft_error_new(WEFT_OK, WEFT_TEXT("fine"), &error), WEFT_ERR_INVALID);
    assert_status(weft_source_read(NULL, &(weft_slice){0}), WEFT_ERR_STATE);
}

int main(void)
{
    struct CMUnitTest rows[WEFT_COUNT(requests)];
    TABLE_TESTS(rows, requests, refuses_the_request);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_request_needs_an_http_url),
        cmocka_unit_test(headers_are_ordered_trimmed_and_case_blind),
        cmocka_unit_test(client_settings_cannot_smuggle_syntax),
        cmocka_unit_test(bodies_responses_and_errors_check_their_arguments),
    };
    return cmocka_run_group_tests(rows, NULL, NULL) + cmocka_run_group_tests(tests, NULL, NULL);
}
