#include "support/test.h"

void check_text(weft_slice actual, const char *expected, const char *file, int line)
{
    if (!actual.data == !expected && weft_slice_equal(actual, weft_str(expected)))
        return;
    print_error("got %s\"%.*s\", wanted \"%s\"\n", actual.data ? "" : "absent ", WEFT_SHOW(actual),
                expected ? expected : "(absent)");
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
