/* cmocka, and the assertions that every suite uses. */
#ifndef WEFT_TESTS_TEST_H
#define WEFT_TESTS_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/slice.h"

#define assert_text(actual, expected) check_text((actual), (expected), __FILE__, __LINE__)
#define assert_status(actual, expected) check_status((actual), (expected), __FILE__, __LINE__)
#define assert_contains(text, part) check_contains((text), (part), __FILE__, __LINE__)
#define assert_ok(actual) assert_status(actual, WEFT_OK)

/* A NULL `expected` asks for the absent slice. */
void check_text(weft_slice actual, const char *expected, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);
void check_status(weft_status actual, weft_status expected, const char *file, int line);

/* The next number from a seeded generator, for property tests. */
uint64_t random_next(uint64_t *state);

/* Fills `tests` with one test for each row of `rows`, named by the row's `name`. */
#define TABLE_TESTS(tests, rows, function)                                                         \
    for (size_t row = 0; row < WEFT_COUNT(rows); row++)                                            \
        (tests)[row] = (struct CMUnitTest)                                                         \
        {                                                                                          \
            .name = (rows)[row].name, .test_func = (function),                                     \
            .initial_state = (void *)&(rows)[row]                                                  \
        }

#endif
