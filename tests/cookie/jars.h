/* A jar on a clock that stands still, for each test. */
#ifndef WEFT_TESTS_JARS_H
#define WEFT_TESTS_JARS_H

#include "http/cookie/jar.h"
#include "support/scratch.h"

#define START_OF_2015 ((int64_t)1420070400000)

extern int64_t jar_time;

/* Also sets `jar_time` to the start of 2015. */
weft_cookie_jar *new_jar(void);

weft_status receive(weft_cookie_jar *jar, const char *url, const char *set_cookie);

/* The Cookie header, or "". */
const char *sent_to(weft_cookie_jar *jar, const char *url);

size_t count_cookies(weft_cookie_jar *jar);

int jar_set_up(void **state);
int jar_tear_down(void **state);

#define JAR_TEST(test) cmocka_unit_test_setup_teardown(test, jar_set_up, jar_tear_down)

#endif
