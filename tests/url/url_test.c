#include "http/url/url.h"
#include "support/scratch.h"

#define BASE "http://u:p@h:81/a/b?q#f"

static const struct parse_case {
    const char *name, *base, *input;
    const char *text;    /* NULL if it fails. */
    const char *message; /* A part of the error's. */
} cases[] = {
    {"case and default port", NULL, "HTTPS://Example.COM:443", "https://example.com/"},
    {"port zero", NULL, "http://h:000/", "http://h:0/"},
    {"outer spaces and line breaks", NULL, " ht\ttp://h/a\r\nb \n", "http://h/ab"},
    {"escapes by part", NULL, "http://h/a b{?c d'{#e f`", "http://h/a%20b%7B?c%20d%27{#e%20f%60"},
    {"dot segments", NULL, "http://h/a/./b/%2E%2e/c/..", "http://h/a/"},
    {"dots above the root", NULL, "http://h/../../a/...", "http://h/a/..."},
    {"backslashes", NULL, "http:\\\\h\\a?\\", "http://h/a?\\"},
    {"the last at sign", NULL, "http://a@b:c:d@h", "http://a%40b:c%3Ad@h/"},
    {"a password alone", NULL, "http://:p@h", "http://:p@h/"},
    {"IPv4 forms", NULL, "http://0x7f.01", "http://127.0.0.1/"},
    {"IPv4 at its bounds", NULL, "http://0.10.100.255", "http://0.10.100.255/"},
    {"IPv4 with a leading zero", NULL, "http://1.2.3.010", "http://1.2.3.8/"},
    {"IPv4 with a final dot", NULL, "http://1.2.3.4.", "http://1.2.3.4/"},
    {"IPv4 in three parts", NULL, "http://1.2.3.", "http://1.2.0.3/"},
    {"IPv6", NULL, "http://[0:0::FFFF:1.2.3.4]:8", "http://[::ffff:102:304]:8/"},
    {"IPv6 with two gaps", NULL, "http://[1:0:0:2:0:0:0:3]", "http://[1:0:0:2::3]/"},
    {"IDN", NULL, u8"http://B\u00fccher.example", "http://xn--bcher-kva.example/"},
    {"sharp s", NULL, u8"http://fa\u00df.FA\u1e9e", "http://xn--fa-hia.xn--fa-hia/"},
    {"a symbol", NULL, u8"http://\u2603.example", "http://xn--n3h.example/"},
    {"odd ASCII beside IDN", NULL, u8"http://r3---a_b.\u00fc", "http://r3---a_b.xn--tda/"},
    {"empty reference", BASE, "", "http://u:p@h:81/a/b?q"},
    {"fragment reference", BASE, "#", "http://u:p@h:81/a/b?q#"},
    {"query reference", BASE, "?", "http://u:p@h:81/a/b?"},
    {"sibling", BASE, "c", "http://u:p@h:81/a/c"},
    {"rooted", BASE, "/c", "http://u:p@h:81/c"},
    {"another host drops user-info", BASE, "//g", "http://g/"},
    {"the same scheme is relative", BASE, "http:c", "http://u:p@h:81/a/c"},
    {"another scheme is not", BASE, "https:c", "https://c/"},
    {"no scheme", NULL, "example.com/a", NULL, "does not start with http://"},
    {"absent", NULL, NULL, NULL, "does not start with http://"},
    {"ftp", BASE, "ftp://h", NULL, "scheme is not http or https"},
    {"ws", NULL, "ws://h", NULL, "scheme is not http or https"},
    {"no host", NULL, "http://", NULL, "host is empty"},
    {"a space in the host", NULL, "http://a b/", NULL, "forbidden character"},
    {"an escaped NUL in the host", NULL, "http://a%00b/", NULL, "forbidden character"},
    {"a wide slash", NULL, u8"http://a\uff0fb/", NULL, "host"},
    {"a symbol with sharp s", NULL, u8"http://\u00df\u2603/", NULL, "international"},
    {"broken UTF-8", NULL, "http://\xff/", NULL, "international"},
    {"IPv4 in five parts", NULL, "http://1.2.3.4.5", NULL, "IPv4"},
    {"IPv4 with an empty part", NULL, "http://1..2.3", NULL, "IPv4"},
    {"IPv4 overflow", NULL, "http://1.2.3.256", NULL, "IPv4"},
    {"IPv6 zone", NULL, "http://[fe80::1%25eth0]", NULL, "IPv6"},
    {"a lone bracket", NULL, "http://[", NULL, "IPv6"},
    {"large port", NULL, "http://h:65536", NULL, "port"},
    {"a password stays out of errors", NULL, "http://u:se/cret@h", NULL, "URL \"...@h\": the port"},
};

static weft_url *parse(const char *text)
{
    weft_url *url;
    assert_ok(weft_url_parse(weft_str(text), NULL, &url, NULL));
    return url;
}

static void check_case(void **state)
{
    const struct parse_case *c = *state;
    weft_url *base = c->base ? parse(c->base) : NULL;
    weft_url *url;
    weft_error *error;
    assert_status(weft_url_parse(weft_str(c->input), base, &url, &error),
                  c->text ? WEFT_OK : WEFT_ERR_URL);
    if (c->text)
        assert_string_equal(weft_url_text(url).data, c->text);
    else
        assert_non_null(strstr(weft_error_message(error), c->message));
    weft_error_release(error);
    weft_url_release(url);
    weft_url_release(base);
}

static void gives_its_parts(void **state)
{
    (void)state;
    weft_url *url = parse("https://u%40:p@[::1]:8443/a%20b?#f");
    assert_text(weft_url_scheme(url), "https");
    assert_text(weft_url_username(url), "u%40");
    assert_text(weft_url_password(url), "p");
    assert_text(weft_url_host(url), "::1");
    assert_int_equal(weft_url_port(url), 8443);
    assert_text(weft_url_path(url), "/a%20b");
    assert_text(weft_url_query(url), "");
    assert_text(weft_url_fragment(url), "f");
    weft_buffer absolute = {0};
    weft_url_write_absolute(&absolute, url);
    assert_text(scratch_keep(&absolute), "https://[::1]:8443/a%20b?");
    weft_url_release(url);

    url = parse("http://h");
    assert_int_equal(weft_url_port(url), 80);
    assert_text(weft_url_password(url), "");
    assert_text(weft_url_query(url), NULL);
    assert_text(weft_url_fragment(url), NULL);
    weft_url_release(url);
}

static void decodes_segments_and_parameters(void **state)
{
    (void)state;
    weft_url *url = parse("http://h/a%2Fb+/%zz%4/?x=1+%2B=&&flag&=");
    const weft_slice *segments;
    const weft_url_parameter *parameters;
    size_t count;
    assert_ok(weft_url_segments(url, &segments, &count));
    assert_int_equal(count, 3);
    assert_string_equal(segments[0].data, "a/b+");
    assert_text(segments[1], "%zz%4");
    assert_text(segments[2], "");
    assert_ok(weft_url_parameters(url, &parameters, &count));
    assert_int_equal(count, 3);
    assert_string_equal(parameters[0].value.data, "1 +=");
    assert_text(parameters[1].name, "flag");
    assert_text(parameters[1].value, NULL);
    assert_text(parameters[2].value, "");
    weft_url_release(url);
}

static void maps_websocket_schemes(void **state)
{
    (void)state;
    static const char *const pairs[][2] = {
        {"ws://h:80/a", "http://h/a"}, {"WSS://h:443", "https://h/"}, {"https://h", "https://h/"}};
    for (size_t i = 0; i < WEFT_COUNT(pairs); i++) {
        weft_url *url;
        assert_ok(weft_url_parse_websocket(weft_str(pairs[i][0]), &url, NULL));
        assert_text(url->text, pairs[i][1]);
        weft_url_release(url);
    }
}

static void limits_the_length(void **state)
{
    (void)state;
    char *text = scratch_alloc(WEFT_URL_MAX_LENGTH + 1);
    memset(text, 'a', WEFT_URL_MAX_LENGTH + 1);
    text[weft_slice_copy_to(text, WEFT_TEXT("http://h/")).length] = 'a';
    weft_slice longest = {text, WEFT_URL_MAX_LENGTH};
    weft_url *url;
    assert_ok(weft_url_parse(longest, NULL, &url, NULL));
    weft_url_release(url);
    assert_status(weft_url_parse((weft_slice){text, longest.length + 1}, NULL, &url, NULL),
                  WEFT_ERR_LIMIT);
    text[20] = ' ';
    assert_status(weft_url_parse(longest, NULL, &url, NULL), WEFT_ERR_LIMIT);
    assert_null(url);
}

static weft_url_builder *builder_from(const char *text)
{
    weft_url *base = parse(text);
    weft_url_builder *builder = weft_url_builder_new(base);
    weft_url_release(base);
    return builder;
}

/* NULL expects a refusal. */
static void assert_builds(weft_url_builder *builder, const char *expected)
{
    weft_url *url;
    assert_status(weft_url_builder_build(builder, &url, NULL), expected ? WEFT_OK : WEFT_ERR_URL);
    assert_text(url ? url->text : WEFT_ABSENT, expected);
    weft_url_release(url);
}

static void builds_each_part(void **state)
{
    (void)state;
    assert_builds(builder_from("http://u:p@[::1]:81/a?#"), "http://u:p@[::1]:81/a?#");

    weft_url_builder *builder = builder_from("http://h/a/?k=1&o=%7e+&%6b#f");
    weft_url_builder_set_scheme(builder, WEFT_TEXT("https"));
    weft_url_builder_set_user_info(builder, WEFT_TEXT("a@b"), WEFT_TEXT("%41"));
    weft_url_builder_set_host(builder, WEFT_TEXT("::1"));
    weft_url_builder_set_port(builder, 80);
    weft_url_builder_add_segment(builder, WEFT_TEXT("../x"));
    weft_url_builder_add_segment(builder, WEFT_TEXT(""));
    weft_url_builder_add_segment(builder, WEFT_TEXT("%2e"));
    weft_url_builder_remove_parameter(builder, WEFT_TEXT("k"));
    weft_url_builder_add_parameter(builder, WEFT_TEXT("a&b"), WEFT_TEXT("c +"));
    weft_url_builder_add_parameter(builder, WEFT_TEXT("flag"), WEFT_ABSENT);
    weft_url_builder_set_fragment(builder, WEFT_ABSENT);
    assert_builds(builder,
                  "https://a%40b:%2541@[::1]:80/a/..%2Fx//%252e?o=%7e+&a%26b=c%20%2B&flag");

    builder = builder_from(BASE);
    weft_url_builder_set_user_info(builder, WEFT_ABSENT, WEFT_ABSENT);
    weft_url_builder_set_port(builder, -1);
    weft_url_builder_remove_parameter(builder, WEFT_TEXT("q"));
    weft_url_builder_set_fragment(builder, WEFT_TEXT("a b"));
    assert_builds(builder, "http://h/a/b#a%20b");
}

static void refuses_text_that_would_be_syntax(void **state)
{
    (void)state;
    static const struct {
        void (*set)(weft_url_builder *, weft_slice);
        const char *text;
    } refused[] = {
        {weft_url_builder_add_segment, "."}, {weft_url_builder_add_segment, ".."},
        {weft_url_builder_set_host, "a/b"},  {weft_url_builder_set_host, "a@b"},
        {weft_url_builder_set_host, "a:1"},  {weft_url_builder_set_host, "a\nb"},
        {weft_url_builder_set_host, ""},     {weft_url_builder_set_scheme, "http://g#"},
    };
    for (size_t i = 0; i < WEFT_COUNT(refused); i++) {
        weft_url_builder *builder = builder_from(BASE);
        refused[i].set(builder, weft_str(refused[i].text));
        assert_builds(builder, NULL);
    }
    weft_url_builder *builder = builder_from(BASE);
    weft_url_builder_set_port(builder, 65536);
    assert_builds(builder, NULL);
    assert_builds(weft_url_builder_new(NULL), NULL);
}

static void every_byte_survives_the_builder(void **state)
{
    (void)state;
    char bytes[256];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (char)i;
    weft_slice text = {bytes, sizeof bytes};
    weft_url_builder *builder = builder_from("http://h");
    weft_url_builder_add_segment(builder, text);
    weft_url_builder_add_parameter(builder, text, text);
    weft_url *url;
    const weft_slice *segments;
    const weft_url_parameter *pairs;
    size_t count;
    assert_ok(weft_url_builder_build(builder, &url, NULL));
    assert_ok(weft_url_segments(url, &segments, &count));
    assert_true(count == 1 && weft_slice_equal(segments[0], text));
    assert_ok(weft_url_parameters(url, &pairs, &count));
    assert_true(count == 1 && weft_slice_equal(pairs->name, text) &&
                weft_slice_equal(pairs->value, text));
    weft_url_release(url);
}

int main(void)
{
    struct CMUnitTest rows[WEFT_COUNT(cases)];
    TABLE_TESTS(rows, cases, check_case);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_its_parts),
        cmocka_unit_test(decodes_segments_and_parameters),
        cmocka_unit_test(maps_websocket_schemes),
        cmocka_unit_test(limits_the_length),
        cmocka_unit_test(builds_each_part),
        cmocka_unit_test(refuses_text_that_would_be_syntax),
        cmocka_unit_test(every_byte_survives_the_builder),
    };
    return cmocka_run_group_tests(rows, NULL, NULL) + cmocka_run_group_tests(tests, NULL, NULL);
}
