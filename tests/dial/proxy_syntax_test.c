/* Proxy URLs, no_proxy lists and SOCKS5 messages, without any I/O. */
#include "connection/dial/proxy.h"
#include "connection/dial/socks.h"
#include "support/test.h"

static const struct url_case {
    const char *name, *text, *shown, *username, *password;
    bool invalid;
} urls[] = {
    {"no scheme", "proxy.test:3128", "http://proxy.test:3128"},
    {"curl's default port", "http://Proxy.test/", "http://proxy.test:1080"},
    {"port 80 written out", "http://proxy.test:80/", "http://proxy.test:80"},
    {"https", "HTTPS://proxy.test", "https://proxy.test:443"},
    {"socks5", "socks5://[::1]", "socks5://[::1]:1080"},
    {"socks5h", " socks5h://[::1]:80 ", "socks5h://[::1]:80"},
    {"credentials", "me%40home:s3cret%2F:x@proxy.test:1", "http://proxy.test:1", "me@home",
     "s3cret/:x"},
    {"a name without a password", "http://me@proxy.test:1", "http://proxy.test:1", "me", ""},
    {"direct", "DIRECT"},
    {"empty", ""},
    {"socks4", "socks4://me:s3cret@proxy.test", .invalid = true},
    {"no host", "http://me:s3cret@", .invalid = true},
    {"a bad port", "http://me:s3cret@proxy.test:65536", .invalid = true},
    {"a slash in the password", "http://me:1/s3cret@proxy.test", .invalid = true},
    {"a hash in the password", "http://me:1#s3cret@proxy.test", .invalid = true},
};

static void check_url(void **state)
{
    const struct url_case *c = *state;
    weft_arena arena = {0};
    weft_proxy proxy;
    weft_error *error = weft_proxy_parse(weft_str(c->text), &arena, &proxy);
    assert_int_equal(error != NULL, c->invalid);
    assert_null(strstr(weft_error_message(error), "s3cret"));
    if (!error) {
        assert_text(proxy.name, c->shown);
        assert_text(proxy.username, c->username);
        assert_text(proxy.password, c->password);
    }
    weft_error_release(error);
    weft_arena_free(&arena);
}

static const struct exemption_case {
    const char *name, *list, *host;
    bool matches;
} exemptions[] = {
    {"a star", "*", "a.test", true},
    {"a star among others is no wildcard", "b.test,*", "a.test", false},
    {"the domain itself", "a.test", "a.test", true},
    {"a name under it", "a.test", "x.y.a.test", true},
    {"a mere suffix", "a.test", "aa.test", false},
    {"a leading dot", ".a.test", "a.test", true},
    {"final dots", "a.test.", "b.a.test.", true},
    {"letter case", "A.Test", "a.test", true},
    {"blanks and commas", " b.test ,, c.test\ta.test", "a.test", true},
    {"an empty list", "", "a.test", false},
    {"a lone dot", ".", "a.test", false},
    {"an address", "192.0.2.1", "192.0.2.1", true},
    {"an address is no domain", "2.1", "192.0.2.1", false},
    {"a block", "a.test,192.0.2.0/24", "192.0.2.77", true},
    {"outside a block", "192.0.2.0/25", "192.0.2.128", false},
    {"IPv6", "::1", "::1", true},
    {"an IPv6 block", "2001:db8::/32", "2001:db8::7", true},
    {"a name is not resolved", "127.0.0.1", "localhost", false},
};

static void check_exemption(void **state)
{
    const struct exemption_case *c = *state;
    assert_int_equal(weft_no_proxy_matches(weft_str(c->list), weft_str(c->host)), c->matches);
}

#define BYTES WEFT_SLICE_OF
#define TO_NAME "\5\1\0\3\6a.test\1\273"

static const struct socks_case {
    const char *name, *host, *username;
    weft_slice replies, sent;
    const char *complaint;
} conversations[] = {
    {"a name", "a.test", NULL, BYTES("\5\0\5\0\0\1\0\0\0\0\0\0"), BYTES("\5\1\0" TO_NAME)},
    {"IPv4, bound to a name", "192.0.2.1", NULL, BYTES("\5\0\5\0\0\3\2xy\0\0"),
     BYTES("\5\1\0\5\1\0\1\300\0\2\1\1\273")},
    {"IPv6, bound to IPv6", "::1", NULL, BYTES("\5\0\5\0\0\4abcdefghijklmnop\0\0"),
     BYTES("\5\1\0\5\1\0\4\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\1\1\273")},
    {"a password", "a.test", "me", BYTES("\5\2\1\0\5\0\0\1\0\0\0\0\0\0"),
     BYTES("\5\2\0\2\1\2me\2pw" TO_NAME)},
    {"a wrong password", "a.test", "me", BYTES("\5\2\1\1"), .complaint = "rejected the username"},
    {"no password", "a.test", NULL, BYTES("\5\377"), .complaint = "requires authentication"},
    {"an unoffered method", "a.test", "me", BYTES("\5\1"), .complaint = "does not accept"},
    {"a refusal that stops short", "a.test", NULL, BYTES("\5\0\5\2"), .complaint = "rules forbid"},
    {"an unknown refusal", "a.test", NULL, BYTES("\5\0\5\11"), .complaint = "general failure"},
    {"an unknown address type", "a.test", NULL, BYTES("\5\0\5\0\0\2\0"),
     .complaint = "address type"},
    {"an HTTP proxy", "a.test", NULL, BYTES("HT"), .complaint = "not SOCKS5"},
};

static void check_conversation(void **state)
{
    const struct socks_case *c = *state;
    weft_socks socks = {weft_str(c->host), 443, weft_str(c->username), WEFT_TEXT("pw")};
    weft_buffer sent = {0};
    weft_error *error = NULL;
    assert_null(weft_socks_begin(&socks, &sent));
    weft_status status = WEFT_AGAIN;
    for (weft_slice rest = c->replies; rest.length > 0;) {
        assert_status(status, WEFT_AGAIN);
        assert_true(weft_socks_wanted(&socks) <= rest.length);
        weft_slice byte = weft_slice_take(&rest, 1);
        status = weft_socks_receive(&socks, &byte, &sent, &error);
    }
    assert_status(status, c->complaint ? WEFT_ERR_PROXY : WEFT_OK);
    if (c->complaint)
        assert_contains(weft_error_message(error), c->complaint);
    else
        assert_true(weft_slice_equal(weft_buffer_slice(&sent), c->sent));
    weft_error_release(error);
    weft_buffer_free(&sent);
}

int main(void)
{
    struct CMUnitTest url_tests[WEFT_COUNT(urls)], exemption_tests[WEFT_COUNT(exemptions)],
        socks_tests[WEFT_COUNT(conversations)];
    TABLE_TESTS(url_tests, urls, check_url);
    TABLE_TESTS(exemption_tests, exemptions, check_exemption);
    TABLE_TESTS(socks_tests, conversations, check_conversation);
    return cmocka_run_group_tests(url_tests, NULL, NULL) +
           cmocka_run_group_tests(exemption_tests, NULL, NULL) +
           cmocka_run_group_tests(socks_tests, NULL, NULL);
}
