#include "cookie/jars.h"
#include "support/wait.h"

#define HTTP "http://a.example.com/"
#define HTTPS "https://a.example.com/"
#define DAY ((int64_t)24 * 60 * 60 * 1000)

/* A NULL `header` means that the cookie is refused. */
static const struct scope_case {
    const char *name, *from, *set_cookie, *to, *header;
} cases[] = {
    {"any port and scheme", HTTP, " a = b c ", "https://a.example.com:8/x", "a=b c"},
    {"host-only", HTTP, "a=b", "http://x.a.example.com/", ""},
    {"a parent domain", HTTP, "a=b; Domain=.Example.com", "http://b.example.com/", "a=b"},
    {"a label boundary", HTTP, "a=b; Domain=example.com", "http://xexample.com/", ""},
    {"a sibling domain", HTTP, "a=b; Domain=b.example.com"},
    {"part of a label", HTTP, "a=b; Domain=xample.com"},
    {"a public suffix", "http://a.co.uk/", "a=b; Domain=CO.UK"},
    {"a public suffix with a final dot", "http://a.co.uk./", "a=b; Domain=co.uk."},
    {"a private registry", "http://a.github.io/", "a=b; Domain=github.io"},
    {"a suffix as host", "http://co.uk/", "a=b; Domain=co.uk", "http://co.uk/", "a=b"},
    {"and not below it", "http://co.uk/", "a=b; Domain=co.uk", "http://a.co.uk/", ""},
    {"part of an address", "http://127.0.0.1/", "a=b; Domain=0.0.1"},
    {"an address", "http://127.0.0.1/", "a=b; Domain=127.0.0.1", "http://127.0.0.1/", "a=b"},
    {"IPv6", "http://[::1]/", "a=b", "http://[::1]:8/", "a=b"},
    {"the default path", HTTP "d/e", "a=b", HTTP "d", "a=b"},
    {"a path boundary", HTTP, "a=b; Path=/d", HTTP "de", ""},
    {"a tab in the path", HTTP, "a=b; Path=/\tTRUE"},
    {"Secure stays off http", HTTPS, "a=b; Secure", HTTP, ""},
    {"Secure from http", HTTP, "a=b; Secure"},
    {"SameSite=None", HTTPS, "a=b; SameSite=None"},
    {"SameSite=None and Secure", HTTPS, "a=b; SameSite=None; Secure", HTTPS, "a=b"},
    {"__Secure- without Secure", HTTPS, "__secure-a=b"},
    {"__Host-", HTTPS, "__Host-a=b; Secure; Path=/", HTTPS, "__Host-a=b"},
    {"__Host- without Path", HTTPS, "__Host-a=b; Secure"},
    {"__Host- with Domain", HTTPS, "__HOST-a=b; Secure; Path=/; Domain=a.example.com"},
    {"a prefix in a nameless cookie", HTTPS, "=__Host-a=b; Secure; Path=/"},
    {"nameless", HTTP, "b", HTTP, "b"},
    {"not ASCII", HTTP, "\xc3\xbc=\xff", HTTP, "\xc3\xbc=\xff"},
    {"a control byte", HTTP, "a=b; x=\r"},
    {"empty", HTTP, "=; Path=/"},
    {"Max-Age beats Expires", HTTP, "a=b; Max-Age=9; Expires=1 Jan 2000 0:0:0", HTTP, "a=b"},
    {"expired at the epoch", HTTP, "a=b; Expires=Thu, 01 Jan 1970 00:00:00 GMT", HTTP, ""},
    {"a bad Max-Age", HTTP, "a=b; Max-Age=-x", HTTP, "a=b"},
};

static void check_case(void **state)
{
    const struct scope_case *c = *state;
    weft_cookie_jar *jar = new_jar();
    assert_status(receive(jar, c->from, c->set_cookie), c->header ? WEFT_OK : WEFT_ERR_INVALID);
    if (c->header)
        assert_string_equal(sent_to(jar, c->to), c->header);
    else
        assert_int_equal(count_cookies(jar), 0);
    weft_cookie_jar_release(jar);
}

static void orders_by_path_then_age(void **state)
{
    assert_ok(receive(*state, HTTP, "old=1; Domain=example.com"));
    assert_ok(receive(*state, HTTP, "new=1"));
    assert_ok(receive(*state, HTTP, "deep=1; Path=/d"));
    assert_ok(receive(*state, HTTP, "old=2; Domain=example.com"));
    assert_string_equal(sent_to(*state, HTTP "d"), "deep=1; old=2; new=1");
    assert_ok(receive(*state, HTTP, "new=; Max-Age=0"));
    assert_string_equal(sent_to(*state, HTTP), "old=2");
}

static void expires_within_400_days(void **state)
{
    assert_ok(receive(*state, HTTP, "soon=1; Max-Age=1"));
    assert_ok(receive(*state, HTTP, "age=1; Max-Age=99999999999999999999999"));
    assert_ok(receive(*state, HTTP, "date=1; Expires=31 Dec 9999 23:59:59"));
    assert_ok(receive(*state, HTTP, "session=1"));
    jar_time += 400 * DAY - 1;
    assert_string_equal(sent_to(*state, HTTP), "age=1; date=1; session=1");
    jar_time++;
    assert_string_equal(sent_to(*state, HTTP), "session=1");
}

static void http_leaves_secure_cookies_alone(void **state)
{
    assert_ok(receive(*state, HTTPS, "a=safe; Secure; Path=/p"));
    assert_status(receive(*state, HTTP, "a=x; Path=/p; Max-Age=0"), WEFT_ERR_INVALID);
    assert_status(receive(*state, "http://example.com/", "a=x; Path=/p/q"), WEFT_ERR_INVALID);
    assert_status(receive(*state, "http://x.a.example.com/", "a=x; Path=/p"), WEFT_ERR_INVALID);
    assert_ok(receive(*state, "http://b.example.com/", "a=x; Path=/p"));
    for (int i = 0; i < 2 * WEFT_COOKIES_PER_DOMAIN; i++)
        assert_ok(receive(*state, HTTP, scratch_printf("n%d=1; Path=/other", i)));
    assert_string_equal(sent_to(*state, HTTPS "p"), "a=safe");
    assert_ok(receive(*state, HTTPS, "a=plain; Path=/p"));
    assert_string_equal(sent_to(*state, HTTP "p"), "a=plain");
}

static void limits_sizes(void **state)
{
    assert_ok(receive(*state, HTTP, scratch_printf("a=%04095d", 0)));
    assert_status(receive(*state, HTTP, scratch_printf("a=%04096d", 0)), WEFT_ERR_INVALID);
    assert_ok(receive(*state, HTTP, scratch_printf("a=kept; Path=/%01023d", 0)));
    assert_ok(receive(*state, HTTP, scratch_printf("a=ignored; Path=/%01024d", 0)));
    assert_string_equal(sent_to(*state, HTTP), "a=ignored");
}

static void evicts_the_least_recently_used(void **state)
{
    assert_ok(receive(*state, HTTP, "used=1"));
    for (int i = 0; i < 2 * WEFT_COOKIES_PER_DOMAIN; i++) {
        assert_ok(receive(*state, HTTP, scratch_printf("n=1; Path=/%d", i)));
        assert_string_equal(sent_to(*state, HTTP), "used=1");
    }
    assert_int_equal(count_cookies(*state), WEFT_COOKIES_PER_DOMAIN);
    for (int i = 0; i < WEFT_COOKIES_PER_JAR; i++) {
        assert_ok(receive(*state, scratch_printf("http://h%d.example/", i), "n=1"));
        assert_string_equal(sent_to(*state, HTTP), "used=1");
    }
    assert_int_equal(count_cookies(*state), WEFT_COOKIES_PER_JAR);
    assert_string_equal(sent_to(*state, "http://h0.example/"), "");
    assert_string_equal(sent_to(*state, "http://h1.example/"), "n=1");
}

static void sets_lists_and_removes(void **state)
{
    weft_cookie cookie = {WEFT_TEXT("a"), WEFT_TEXT("b"), WEFT_TEXT("EXAMPLE.com"),
                          .expires_at = jar_time + 1000 * DAY, .flags = WEFT_COOKIE_SUBDOMAINS};
    assert_ok(weft_cookie_jar_set(*state, &cookie, NULL));
    assert_ok(receive(*state, HTTP, "nameless; HttpOnly; SameSite=Strict; SameSite=lax"));
    assert_string_equal(sent_to(*state, HTTP), "a=b; nameless");

    weft_cookie_list *list;
    size_t count;
    assert_ok(weft_cookie_jar_list(*state, NULL, &list));
    const weft_cookie *items = weft_cookie_list_items(list, &count);
    assert_int_equal(count, 2);
    assert_string_equal(items[0].domain.data, "example.com");
    assert_int_equal(items[0].expires_at, cookie.expires_at);
    assert_int_equal(items[1].flags, WEFT_COOKIE_HTTP_ONLY | WEFT_COOKIE_SAME_SITE_LAX);
    assert_ok(weft_cookie_jar_remove(*state, &items[1], NULL));
    assert_string_equal(sent_to(*state, HTTP), "a=b");
    weft_cookie_jar_clear(*state);
    assert_string_equal(sent_to(*state, HTTP), "");
    assert_ok(weft_cookie_jar_set(*state, &items[0], NULL));
    assert_string_equal(sent_to(*state, HTTP), "a=b");
    weft_cookie_list_release(list);
}

static void refuses_text_that_would_be_syntax(void **state)
{
    static const char *const refused[][4] = {
        {"a=b", "c", "h", "/"},  {"a", "b; c=d", "h", "/"},  {"a", "b\r\nX: y", "h", "/"},
        {"a\tb", "c", "h", "/"}, {"a", "b", "h\tTRUE", "/"}, {"a", "b", "", "/"},
        {"a", "b", "h", "p"},    {"a", "b", "h", "/\n"},     {"a", "b", ".h", "/"},
    };
    for (size_t i = 0; i < WEFT_COUNT(refused); i++) {
        const char *const *text = refused[i];
        weft_cookie cookie = {weft_str(text[0]), weft_str(text[1]), weft_str(text[2]),
                              weft_str(text[3])};
        assert_status(weft_cookie_jar_set(*state, &cookie, NULL), WEFT_ERR_INVALID);
    }
}

static void *fill_and_read(void *jar)
{
    for (int i = 0; i < 500; i++) {
        REQUIRE(receive(jar, HTTP, scratch_printf("n%d=1", i % 50)) == WEFT_OK);
        REQUIRE(strstr(sent_to(jar, HTTP), "n0=1"));
    }
    return NULL;
}

static void serves_several_threads(void **state)
{
    pthread_t threads[4];
    for (size_t i = 0; i < WEFT_COUNT(threads); i++)
        threads[i] = thread_start(fill_and_read, *state);
    for (size_t i = 0; i < WEFT_COUNT(threads); i++)
        thread_join(threads[i]);
    assert_int_equal(count_cookies(*state), 50);
}

int main(void)
{
    struct CMUnitTest rows[WEFT_COUNT(cases)];
    TABLE_TESTS(rows, cases, check_case);
    const struct CMUnitTest tests[] = {
        JAR_TEST(orders_by_path_then_age),           JAR_TEST(expires_within_400_days),
        JAR_TEST(http_leaves_secure_cookies_alone),  JAR_TEST(limits_sizes),
        JAR_TEST(evicts_the_least_recently_used),    JAR_TEST(sets_lists_and_removes),
        JAR_TEST(refuses_text_that_would_be_syntax), JAR_TEST(serves_several_threads),
    };
    return cmocka_run_group_tests(rows, NULL, NULL) + cmocka_run_group_tests(tests, NULL, NULL);
}
