/* The headers that weft supplies, and the codings that it undoes. */
#include "coding/encode.h"
#include "support/fixture.h"

static const test_request *send_request(fixture *f, weft_request_builder *builder)
{
    assert_answer(perform(f->client, builder), 200, "");
    return server_request(f->server, server_count(f->server, SERVER_REQUESTS) - 1);
}

static void missing_headers_are_supplied(void **state)
{
    fixture *f = *state;
    const test_request *sent = send_request(f, fixture_request(f, "GET", "", NULL, NULL));
    assert_string_equal(sent->target, "/");
    assert_string_equal(sent->authority, scratch_printf("127.0.0.1:%u", server_port(f->server)));
    assert_text(recorded_header(sent, "Accept-Encoding"), "gzip, deflate, br, zstd");
    assert_text(recorded_header(sent, "Content-Length"), NULL);
    sent = send_request(f, fixture_request(f, "POST", "/", "User-Agent: own\nRange: bytes=1-", ""));
    assert_text(recorded_header(sent, "User-Agent"), "own");
    assert_null(strstr(sent->headers, "weft/"));
    assert_text(recorded_header(sent, "Accept-Encoding"), NULL);
    assert_text(recorded_header(sent, "Content-Length"), "0");
}

static void the_default_port_is_left_out_of_host(void **state)
{
    fixture *f = *state;
    const char *path = scratch_printf("%s/socket", scratch_folder());
    fixture_serve(f, (server_options){.unix_path = path});
    fixture_set(f, set_unix_socket, weft_str(path));
    assert_string_equal(
        send_request(f, request_builder("GET", "http://A.test:80/", NULL, NULL))->authority,
        "a.test");
    assert_string_equal(
        send_request(f, request_builder("GET", "http://[::1]:443/", NULL, NULL))->authority,
        "[::1]:443");
}

static void supplied_headers_can_be_suppressed(void **state)
{
    fixture *f = *state;
    weft_request_builder *builder = fixture_request(f, "GET", "/", NULL, NULL);
    weft_request_builder_suppress_header(builder, WEFT_TEXT("user-agent"));
    weft_request_builder_suppress_header(builder, WEFT_TEXT("Accept-Encoding"));
    const test_request *sent = send_request(f, builder);
    assert_text(recorded_header(sent, "User-Agent"), NULL);
    assert_text(recorded_header(sent, "Accept-Encoding"), NULL);
}

static void the_body_decides_its_type_and_framing(void **state)
{
    fixture *f = *state;
    const char *lies = "Content-Type: old/type\nContent-Length: 99\nTransfer-Encoding: chunked";
    weft_request_builder *builder = fixture_request(f, "POST", "/", lies, NULL);
    weft_body *body;
    assert_ok(weft_body_new_bytes(WEFT_TEXT("new/type"), WEFT_TEXT("abc"), &body));
    weft_request_builder_set_body(builder, body);
    weft_body_release(body);
    const test_request *sent = send_request(f, builder);
    assert_text(sent->body, "abc");
    assert_text(recorded_header(sent, "Content-Type"), "new/type");
    assert_text(recorded_header(sent, "Content-Length"), "3");
    assert_null(strstr(sent->headers, "old/type"));
    assert_null(strstr(sent->headers, "chunked"));

    submit(call_build(f->client, fixture_request(f, "GET", "/", lies, NULL)), f->queue, 1);
    assert_answer(outcome_of_event(next_event(f->queue)), 200, "");
    assert_text(recorded_header(server_request(f->server, 1), "Content-Length"), NULL);
}

/* Applies each coding in turn: g for gzip, d for deflate, b for brotli and z for zstd. */
static weft_slice apply_codings(weft_slice content, const char *codings)
{
    static const encoding by_letter[] = {['g'] = GZIP, ['d'] = ZLIB, ['b'] = BROTLI, ['z'] = ZSTD};
    for (; *codings; codings++) {
        weft_buffer out = {0};
        encode(&out, by_letter[(int)*codings], content, true);
        content = scratch_keep(&out);
    }
    return content;
}

static void serve_bytes(fixture *f, const char *headers, weft_slice bytes)
{
    server_add(f->server,
               (test_reply){.headers = headers, .body = bytes.data, .body_length = bytes.length});
}

static const struct coding_case {
    const char *name, *codings, *headers;
} codings[] = {
    {"gzip", "g", "Content-Encoding: gzip"},
    {"deflate", "d", "Content-Encoding: deflate"},
    {"brotli", "b", "Content-Encoding: br"},
    {"zstd", "z", "Content-Encoding: zstd"},
    {"four over two lines", "gzbd", "Content-Encoding: GZIP, Zstd\nContent-Encoding: br,deflate"},
};

static void a_coding_is_undone_and_must_be_whole(void **state)
{
    fixture *f = *state;
    const struct coding_case *row = f->row;
    weft_slice content = scratch_pattern(200000), encoded = apply_codings(content, row->codings);
    serve_bytes(f, row->headers, encoded);
    fixture_submit(f, "/", 1);
    weft_response *response = expect_event(f->queue, WEFT_EVENT_RESPONSE, 1);
    assert_int_equal(weft_source_length(weft_response_body(response)), -1);
    assert_text(weft_response_header(weft_response_network(response), WEFT_TEXT("Content-Length")),
                scratch_printf("%zu", encoded.length));
    call_outcome outcome = outcome_of_response(response);
    weft_response_release(response);
    assert_answer(outcome, 200, content.data);
    assert_null(strcasestr(outcome.headers, "content-"));

    serve_bytes(f, row->headers, (weft_slice){encoded.data, encoded.length - 3});
    outcome = fixture_get(f, "/");
    assert_failure(outcome, WEFT_ERR_DECODING);
    assert_int_equal(outcome.phase, WEFT_PHASE_RESPONSE_BODY);
    assert_int_equal(outcome.delivery, WEFT_DELIVERY_MAYBE_PROCESSED);
}

static void the_callers_own_accept_encoding_leaves_the_bytes_alone(void **state)
{
    fixture *f = *state;
    weft_slice encoded = apply_codings(WEFT_TEXT("hello"), "g");
    for (int always = 0; always < 2; always++) {
        serve_bytes(f, "Content-Encoding: gzip", encoded);
        weft_request_builder *builder =
            fixture_request(f, "GET", "/", "Accept-Encoding: gzip", NULL);
        weft_request_builder_set_flags(builder, always ? WEFT_REQUEST_ALWAYS_DECODE : 0);
        call_outcome outcome = perform(f->client, builder);
        assert_true(weft_slice_equal(outcome.body, always ? WEFT_TEXT("hello") : encoded));
        assert_text(outcome_header(outcome, "Content-Encoding"), always ? NULL : "gzip");
    }
}

static void an_unknown_coding_passes_through_and_five_are_refused(void **state)
{
    fixture *f = *state;
    serve_bytes(f, "Content-Encoding: rot13", WEFT_TEXT("uryyb"));
    call_outcome outcome = fixture_get(f, "/");
    assert_answer(outcome, 200, "uryyb");
    assert_text(outcome_header(outcome, "Content-Encoding"), "rot13");
    serve_bytes(f, "Content-Encoding: gzip,gzip,gzip,gzip,gzip",
                apply_codings(WEFT_TEXT("x"), "ggggg"));
    assert_failure(fixture_get(f, "/"), WEFT_ERR_LIMIT);
}

static void the_cap_counts_decoded_bytes(void **state)
{
    fixture *f = *state;
    fixture_set(f, set_max_response_bytes, WEFT_MIB);
    weft_slice zeroes = {scratch_alloc(8 * WEFT_MIB), 8 * WEFT_MIB};
    serve_bytes(f, "Content-Encoding: zstd", apply_codings(zeroes, "z"));
    call_outcome outcome = fixture_get(f, "/");
    assert_failure(outcome, WEFT_ERR_LIMIT);
    assert_in_range(outcome.body.length, 0, WEFT_MIB);
}

static void a_decoded_body_keeps_its_trailers_and_its_connection(void **state)
{
    fixture *f = *state;
    weft_slice encoded = apply_codings(WEFT_TEXT("hello"), "g");
    server_add(f->server, (test_reply){.headers = "Content-Encoding: gzip",
                                       .body = encoded.data,
                                       .body_length = encoded.length,
                                       .trailers = "sum: 5",
                                       .bytewise = true});
    call_outcome outcome = fixture_get(f, "/");
    assert_answer(outcome, 200, "hello");
    assert_string_equal(outcome.trailers, "sum: 5\n");
    assert_int_equal(fixture_get(f, "/").connection, 1);
}

static void only_if_cached_without_a_cache_is_a_504(void **state)
{
    fixture *f = *state;
    weft_request_builder *builder =
        fixture_request(f, "GET", "/", "Cache-Control: only-if-cached", NULL);
    assert_answer(perform(f->client, builder), 504, "");
    assert_int_equal(server_count(f->server, SERVER_CONNECTIONS), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_BOTH(missing_headers_are_supplied),
        OVER_BOTH(the_default_port_is_left_out_of_host),
        OVER_BOTH(supplied_headers_can_be_suppressed),
        OVER_BOTH(the_body_decides_its_type_and_framing),
        OVER_BOTH(the_callers_own_accept_encoding_leaves_the_bytes_alone),
        OVER_BOTH(an_unknown_coding_passes_through_and_five_are_refused),
        OVER_HTTP1(only_if_cached_without_a_cache_is_a_504),
        OVER_BOTH(the_cap_counts_decoded_bytes),
        OVER_BOTH(a_decoded_body_keeps_its_trailers_and_its_connection),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) +
           RUN_ROWS_OVER_BOTH(codings, a_coding_is_undone_and_must_be_whole);
}
