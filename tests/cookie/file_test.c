#include "cookie/jars.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define HEADING "# Netscape HTTP Cookie File\n"
#define A "example.com\tFALSE\t/\tFALSE\t0\ta\t1"
#define B "#HttpOnly_.example.com\tTRUE\t/\tTRUE\t1900000000\tb\t2"
#define SITE "https://example.com/"

/* `problem` is a part of the error's message. */
static const struct file_case {
    const char *name, *text, *header, *problem;
} cases[] = {
    {"clean", HEADING A "\n" B "\n", "a=1; b=2"},
    {"empty", "", ""},
    {"CRLF and blank lines", "# x\r\n\r\n" A "\r\n \t\r\n" B "\r\n", "a=1; b=2"},
    {"CR", A "\r" B "\r", "a=1; b=2"},
    {"a BOM and no last newline", "\xef\xbb\xbf" B "\n" A, "b=2; a=1"},
    {"stray blanks", "  " A " \t\n", "a=1"},
    {"an empty value", "example.com\tFALSE\t/\tFALSE\t0\ta\t\n", "a="},
    {"an empty value, trimmed", "example.com\tFALSE\t/\tFALSE\t0\ta\n", "a="},
    {"Python's session cookie", "example.com\tFALSE\t/\tFALSE\t\ta\t1\n", "a=1"},
    {"a browser's export",
     "Example.com\tfalse\t/\ttrue\t-1\ta\t1\n.example.com\ttrue\t/\tfalse\t1900000000.5\tb\t2",
     "a=1; b=2"},
    {"wget's port", "example.com:8080\tFALSE\t/\tFALSE\t0\ta\t1\n", "a=1"},
    {"expired", "example.com\tFALSE\t/\tFALSE\t1000\ta\t1\n", ""},
    {"spaces for tabs", A "\r\n\r\nh FALSE / FALSE 0 c 3\r\n" B, "a=1; b=2", "line 3 of "},
    {"a bad flag", "h\tyes\t/\tFALSE\t0\tc\t3\n" A, "a=1", "second field"},
    {"a bad expiry", "h\tTRUE\t/\tFALSE\tsoon\tc\t3\n" A, "a=1", "expiry"},
    {"a bad value", A "; c=3\nx\n", "", "(2 bad lines)"},
};

static weft_slice file_with(const char *text)
{
    return weft_str(scratch_file(NULL, "cookies.txt", weft_str(text)));
}

static const char *text_of(weft_slice path)
{
    char *text = scratch_alloc(4096);
    FILE *file = fopen(path.data, "re");
    assert_non_null(file);
    assert_in_range(fread(text, 1, 4096, file), 0, 4095);
    assert_int_equal(fclose(file), 0);
    return text;
}

static void check_case(void **state)
{
    const struct file_case *c = *state;
    weft_cookie_jar *jar = new_jar();
    weft_error *error;
    assert_status(weft_cookie_jar_load(jar, file_with(c->text), &error),
                  c->problem ? WEFT_ERR_INVALID : WEFT_OK);
    if (c->problem)
        assert_non_null(strstr(weft_error_message(error), c->problem));
    assert_string_equal(sent_to(jar, SITE), c->header);
    weft_error_release(error);
    weft_cookie_jar_release(jar);
}

static void saves_for_the_owner_alone(void **state)
{
    weft_slice path = weft_str(scratch_printf("%s/new.txt", scratch_folder()));
    assert_ok(weft_cookie_jar_load(*state, file_with(A "\n" B), NULL));
    assert_ok(receive(*state, "http://[::1]/", "c=3; Max-Age=1"));
    for (int round = 0; round < 2; round++) {
        struct stat status;
        assert_ok(weft_cookie_jar_save(*state, path, NULL));
        assert_string_equal(text_of(path),
                            HEADING A "\n" B "\n::1\tFALSE\t/\tFALSE\t1420070401\tc\t3\n");
        assert_int_equal(stat(path.data, &status), 0);
        assert_int_equal(status.st_mode & 0777, 0600);
        assert_int_equal(chmod(path.data, 0644), 0);
    }
}

static void keeps_bad_lines_and_comments(void **state)
{
    weft_slice path = file_with(HEADING "# staging\n" A "\nh FALSE / FALSE 0 c 3\n");
    assert_status(weft_cookie_jar_load(*state, path, NULL), WEFT_ERR_INVALID);
    for (int round = 0; round < 2; round++) {
        assert_ok(weft_cookie_jar_save(*state, path, NULL));
        assert_string_equal(text_of(path), HEADING "# staging\nh FALSE / FALSE 0 c 3\n" A "\n");
    }
    assert_ok(receive(*state, SITE, "a=; Max-Age=0"));
    assert_ok(weft_cookie_jar_save(*state, path, NULL));
    assert_string_equal(text_of(path), HEADING "# staging\nh FALSE / FALSE 0 c 3\n");
}

static void leaves_other_files_alone(void **state)
{
    weft_slice path = file_with("[{\"name\": \"a\"}]");
    assert_status(weft_cookie_jar_load(*state, path, NULL), WEFT_ERR_INVALID);
    assert_status(weft_cookie_jar_save(*state, path, NULL), WEFT_ERR_FILE);
    assert_string_equal(text_of(path), "[{\"name\": \"a\"}]");

    assert_int_equal(truncate(path.data, 32 * WEFT_MIB + 1), 0);
    assert_status(weft_cookie_jar_load(*state, path, NULL), WEFT_ERR_LIMIT);
    assert_status(weft_cookie_jar_save(*state, path, NULL), WEFT_ERR_LIMIT);
}

static void saves_through_a_link(void **state)
{
    weft_slice path = file_with(A);
    weft_slice link = weft_str(scratch_printf("%s/link", scratch_folder()));
    assert_int_equal(symlink(path.data, link.data), 0);
    assert_ok(weft_cookie_jar_save(*state, link, NULL));
    assert_string_equal(text_of(path), HEADING);
}

static void reports_a_missing_file(void **state)
{
    weft_slice path = weft_str(scratch_printf("%s/no/cookies.txt", scratch_folder()));
    weft_error *error;
    assert_status(weft_cookie_jar_load(*state, path, &error), WEFT_ERR_FILE);
    assert_int_equal(weft_error_cause_code(error), ENOENT);
    weft_error_release(error);
    assert_status(weft_cookie_jar_save(*state, path, NULL), WEFT_ERR_FILE);
}

static void loads_more_than_a_server_could_set(void **state)
{
    weft_buffer text = {0};
    for (int i = 0; i <= WEFT_COOKIES_PER_JAR; i++)
        weft_buffer_printf(&text, "example.com\tFALSE\t/\tFALSE\t0\tn%d\t1\n", i);
    assert_ok(weft_cookie_jar_load(*state, file_with(scratch_keep(&text).data), NULL));
    assert_int_equal(count_cookies(*state), WEFT_COOKIES_PER_JAR + 1);
    assert_ok(receive(*state, SITE, "another=1"));
    assert_int_equal(count_cookies(*state), WEFT_COOKIES_PER_JAR + 1);
}

int main(void)
{
    struct CMUnitTest rows[WEFT_COUNT(cases)];
    TABLE_TESTS(rows, cases, check_case);
    const struct CMUnitTest tests[] = {
        JAR_TEST(saves_for_the_owner_alone), JAR_TEST(keeps_bad_lines_and_comments),
        JAR_TEST(leaves_other_files_alone),  JAR_TEST(saves_through_a_link),
        JAR_TEST(reports_a_missing_file),    JAR_TEST(loads_more_than_a_server_could_set),
    };
    return cmocka_run_group_tests(rows, NULL, NULL) + cmocka_run_group_tests(tests, NULL, NULL);
}
