/* The cases of the IETF http-state working group. */
#include "cookie/jars.h"
#include "http/syntax/date.h"
#include "url/conformance.h"

/* Where RFC 6265bis gives another Cookie header than RFC 6265. */
static const struct {
    const char *name, *header;
} revised[] = {
    {"0004", "foo"},
    {"0026", "foo"},
    {"0027", "bar"},
    {"0028", "foo"},
    {"CHROMIUM0009", "BLAHHH"},
    {"CHROMIUM0010", "\"BLA\\\"HHH\""},
    {"CHROMIUM0012", "ABC"},
    {"MOZILLA0012", "test=\"fubar! = foo; five"},
    {"MOZILLA0014", "six"},
    {"MOZILLA0016", "eight"},
    {"MOZILLA0017", "eight; test=six"},
    {"NAME0023", "foo"},
    {"NAME0025", "==a=bar"},
    {"NAME0028", "a"},
    {"NAME0031", "\"foo"},
    {"NAME0033", "aaa"},
    {"OPTIONAL_DOMAIN0042", "foo=bar"},
};

static bool check_cookies(const weft_slice *fields, size_t count)
{
    weft_slice name = fields[0];
    weft_slice expected = fields[2];
    for (size_t i = 0; i < WEFT_COUNT(revised); i++)
        if (weft_slice_equal(name, weft_str(revised[i].name)))
            expected = weft_str(revised[i].header);

    weft_url *from;
    weft_url *to;
    weft_cookie_jar *jar = new_jar();
    assert_ok(
        weft_url_parse(WEFT_TEXT("http://home.example.org:8888/cookie-parser"), NULL, &from, NULL));
    assert_ok(weft_url_parse(fields[1], from, &to, NULL));
    for (size_t i = 3; i < count; i++)
        weft_cookie_jar_receive(jar, from, fields[i], NULL);
    bool passed = agrees(name, weft_str(sent_to(jar, to->text.data)), expected);
    weft_url_release(from);
    weft_url_release(to);
    weft_cookie_jar_release(jar);
    return passed;
}

static void sends_the_right_cookies(void **state)
{
    (void)state;
    run_conformance("cookies/parser.json",
                    "select(.test | startswith(\"DISABLED\") | not) | "
                    "[.test, .[\"sent-to\"] // \"/cookie-parser-result\", "
                    "(.sent | map(.name + \"=\" + .value) | join(\"; \"))] + .received",
                    143, check_cookies);
}

static bool check_date(const weft_slice *fields, size_t count)
{
    char text[WEFT_DATE_SIZE];
    int64_t seconds;
    assert_int_equal(count, 2);
    bool parsed = weft_cookie_date_parse(fields[0], &seconds);
    return agrees(fields[0], parsed ? weft_date_format(seconds, text) : WEFT_ABSENT, fields[1]);
}

static void parses_dates(void **state)
{
    (void)state;
    run_conformance("cookies/dates.json", "[.test, .expected]", 48, check_date);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sends_the_right_cookies),
        cmocka_unit_test(parses_dates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
