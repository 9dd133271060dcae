/* A date that either parser takes is read the same by both once it is formatted. */
#include "fuzz.h"

#include "http/syntax/date.h"

static void check_round_trip(int64_t seconds)
{
    char space[WEFT_DATE_SIZE];
    weft_slice text = weft_date_format(seconds, space);
    int64_t again;
    FUZZ_CHECK(weft_date_parse(text, &again) && again == seconds);
    FUZZ_CHECK(weft_cookie_date_parse(text, &again) && again == seconds);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    weft_slice input = {(const char *)data, size};
    int64_t seconds;
    if (weft_date_parse(input, &seconds))
        check_round_trip(seconds);
    if (weft_cookie_date_parse(input, &seconds))
        check_round_trip(seconds);
    return 0;
}
