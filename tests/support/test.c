#include "support/test.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static void end_hung_program(int signal_number)
{
    static const char message[] = "The watchdog ended this test program, which seems to hang.\n";
    (void)signal_number;
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    abort();
}

/* Shields every test program from the user's proxies, and from hanging for ever. */
__attribute__((constructor)) static void prepare_program(void)
{
    static const char *const variables[] = {"http_proxy",  "HTTP_PROXY", "https_proxy",
                                            "HTTPS_PROXY", "all_proxy",  "ALL_PROXY",
                                            "no_proxy",    "NO_PROXY"};
    for (size_t i = 0; i < WEFT_COUNT(variables); i++)
        unsetenv(variables[i]);
    setvbuf(stdout, NULL, _IOLBF, 0);

    if (getenv("WEFT_TEST_FILTER"))
        cmocka_set_test_filter(getenv("WEFT_TEST_FILTER"));

    uint64_t seconds;
    if (weft_slice_to_decimal(weft_str(getenv("WEFT_TEST_WATCHDOG")), UINT32_MAX, &seconds) < 0)
        seconds = 300;
    if (seconds == 0)
        return;
    signal(SIGALRM, end_hung_program);
    alarm((unsigned)seconds);
}

void check_text(weft_slice actual, const char *expected, const char *file, int line)
{
    if (actual.data ? expected && weft_slice_equal(actual, weft_str(expected)) : !expected)
        return;
    print_error("got %s\"%.*s\", wanted \"%s\"\n", actual.data ? "" : "absent ", WEFT_SHOW(actual),
                expected ? expected : "(absent)");
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (text && strstr(text, part))
        return;
    print_error("\"%s\" lacks \"%s\"\n", text ? text : "(absent)", part);
    _fail(file, line);
}

void check_status(weft_status actual, weft_status expected, const char *file, int line)
{
    _assert_string_equal(weft_status_name(actual), weft_status_name(expected), file, line);
}

uint64_t random_next(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state >> 29 ^ *state >> 47;
}
