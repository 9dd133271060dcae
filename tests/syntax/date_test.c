#include "http/syntax/date.h"
#include "support/test.h"

#define REFUSED INT64_MIN

static const struct date_case {
    const char *name;
    int64_t http, cookie;
} cases[] = {
    {"Sun, 06 Nov 1994 08:49:37 GMT", 784111777, 784111777},
    {"Sunday, 06-Nov-94 08:49:37 GMT", 784111777, 784111777},
    {"Sun Nov  6 08:49:37 1994", 784111777, 784111777},
    {"SUN, 06 nov 1994 08:49:37 gmt", 784111777, 784111777},
    {"Thursday, 18-Aug-50 02:01:18 GMT", 2544400878, 2544400878},
    {"Tue, 29 Feb 2000 00:00:00 GMT", 951782400, 951782400},
    {"Sat, 31 Dec 2016 23:59:60 GMT", 1483228799, REFUSED},
    {"Sun, 06 Nov 1994 08:49:37 UTC", REFUSED, 784111777},
    {"Sun, 06 Nov 1994 08:49:37 GMT x", REFUSED, 784111777},
    {"1994 November 6th 8:49:37", REFUSED, 784111777},
    {"Mon, 29 Feb 2100 00:00:00 GMT", REFUSED, REFUSED},
    {"Sun, 31 Apr 1994 08:49:37 GMT", REFUSED, REFUSED},
    {"Sun, 06 Nov 1994 24:00:00 GMT", REFUSED, REFUSED},
    {"Sun, 31 Dec 1600 08:49:37 GMT", REFUSED, REFUSED},
    {"Sun, 06 Nov 1994", REFUSED, REFUSED},
    {"0", REFUSED, REFUSED},
};

static void check_case(void **state)
{
    const struct date_case *c = *state;
    int64_t seconds;
    assert_int_equal(weft_date_parse(weft_str(c->name), &seconds) ? seconds : REFUSED, c->http);
    assert_int_equal(weft_cookie_date_parse(weft_str(c->name), &seconds) ? seconds : REFUSED,
                     c->cookie);
}

/* Formatting uses the C library's calendar, so this checks the parser's against that. */
static void parses_what_it_formats(void **state)
{
    (void)state;
    char text[WEFT_DATE_SIZE];
    assert_text(weft_date_format(INT64_MIN, text), "Mon, 01 Jan 1601 00:00:00 GMT");
    assert_text(weft_date_format(INT64_MAX, text), "Fri, 31 Dec 9999 23:59:59 GMT");
    for (int64_t seconds = -11644473600; seconds < 253402300800; seconds += 9999991) {
        int64_t parsed;
        assert_true(weft_date_parse(weft_date_format(seconds, text), &parsed));
        assert_int_equal(parsed, seconds);
    }
}

int main(void)
{
    struct CMUnitTest tests[WEFT_COUNT(cases) + 1] = {cmocka_unit_test(parses_what_it_formats)};
    TABLE_TESTS(tests + 1, cases, check_case);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
