/* The http and https cases of web-platform-tests. */
#include "url/conformance.h"

#include "http/url/url.h"

static weft_slice prefixed(char delimiter, weft_slice part)
{
    return weft_str(part.length > 0 ? scratch_printf("%c%s", delimiter, scratch_copy(part)) : "");
}

static bool check_url(const weft_slice *fields, size_t count)
{
    weft_url *base = NULL;
    weft_url *url;
    if (fields[1].data)
        assert_ok(weft_url_parse(fields[1], NULL, &base, NULL));
    weft_url_parse(fields[0], base, &url, NULL);
    weft_url_release(base);
    if (!url)
        return agrees(fields[0], WEFT_ABSENT, fields[2]);
    const weft_slice parts[] = {
        url->text,
        url->username,
        url->password,
        url->authority,
        url->path,
        prefixed('?', url->query),
        prefixed('#', url->fragment),
    };
    bool passed = count == 2 + WEFT_COUNT(parts);
    for (size_t i = 0; passed && i < WEFT_COUNT(parts); i++)
        passed = agrees(fields[0], parts[i], fields[2 + i]);
    weft_url_release(url);
    return passed;
}

static void parses_every_url(void **state)
{
    (void)state;
    run_conformance(
        "url/urltestdata.json",
        "[.input, .base, .href, .username, .password, .host, .pathname, .search, .hash]", 285,
        check_url);
}

/* docs/urls.md says why libidn2 may refuse these. It may not give another host for them. */
static bool may_be_refused(weft_slice host)
{
    static const char *const hosts[] = {
        u8"x01234567890123456789012345678901234567890123456789012345678901\u2020",
        u8"look\u206bout.net",
        u8"\u04c0.com",
        u8"\U0002f868.com",
        u8"\u2183.com",
    };
    for (size_t i = 0; i < WEFT_COUNT(hosts); i++)
        if (weft_slice_equal(host, weft_str(hosts[i])))
            return true;
    return false;
}

static bool check_host(const weft_slice *fields, size_t count)
{
    weft_url *url;
    assert_int_equal(count, 2);
    weft_url_parse(weft_str(scratch_printf("https://%s/x", fields[0].data)), NULL, &url, NULL);
    bool passed = (!url && may_be_refused(fields[0])) ||
                  agrees(fields[0], url ? url->host : WEFT_ABSENT, fields[1]);
    weft_url_release(url);
    return passed;
}

static void converts_hosts_to_ascii(void **state)
{
    (void)state;
    run_conformance("url/toascii.json", "[.input, .output]", 54, check_host);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parses_every_url),
        cmocka_unit_test(converts_hosts_to_ascii),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
