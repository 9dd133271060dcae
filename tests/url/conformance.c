#include "url/conformance.h"

#include "http/url/percent.h"

#include <stdio.h>

enum {
    MAX_FIELDS = 32
};

static bool run_case(weft_slice line, conformance_fn *check)
{
    weft_slice fields[MAX_FIELDS];
    size_t count = 0;
    for (bool more = true; more; count++) {
        weft_slice field;
        weft_buffer decoded = {0};
        more = weft_slice_cut(&line, ' ', &field);
        REQUIRE(count < MAX_FIELDS && weft_percent_decode(&decoded, field));
        fields[count] = scratch_keep(&decoded);
        if (weft_slice_equal(field, WEFT_TEXT("/")))
            fields[count] = WEFT_ABSENT;
    }
    return check(fields, count);
}

void run_conformance(const char *file, const char *filter, size_t expected, conformance_fn *check)
{
    const char *folder = getenv("WEFT_CONFORMANCE_DIR");
    if (!folder || !*folder)
        skip();
    const char *command = scratch_printf(
        "jq -r '.[] | objects | %s | map(if . then @uri else \"/\" end) | join(\" \")' "
        "\"$WEFT_CONFORMANCE_DIR/%s\"",
        filter, file);
    FILE *cases = popen(command, "r"); /* NOLINT(cert-env33-c): the command is a constant. */
    assert_non_null(cases);
    char *line = NULL;
    size_t capacity = 0;
    size_t failed = 0;
    size_t total = 0;
    for (ssize_t length; (length = getline(&line, &capacity, cases)) > 0; total++)
        failed += !run_case((weft_slice){line, (size_t)length - 1}, check);
    free(line);
    assert_int_equal(pclose(cases), 0);
    assert_int_equal(failed, 0);
    assert_int_equal(total, expected);
}

bool agrees(weft_slice name, weft_slice actual, weft_slice expected)
{
    if (actual.data && expected.data ? weft_slice_equal(actual, expected)
                                     : actual.data == expected.data)
        return true;
    print_error("%.*s: got \"%.*s\", wanted \"%.*s\"\n", WEFT_SHOW(name), WEFT_SHOW(actual),
                WEFT_SHOW(expected));
    return false;
}
