/* Challenges are well formed, and one line has no effect on the next. */
#include "fuzz.h"

#include "http/response.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    weft_response *response = weft_response_new();
    for (int i = 0; i < 2; i++)
        FUZZ_CHECK(weft_fields_add(&response->fields, WEFT_TEXT("WWW-Authenticate"),
                                   (weft_slice){(const char *)data, size}));
    weft_challenges *all;
    FUZZ_CHECK(weft_challenges_parse(response, &all) == WEFT_OK);
    weft_response_release(response);

    size_t half = weft_challenges_count(all) / 2;
    FUZZ_CHECK(weft_challenges_count(all) == 2 * half);
    for (size_t i = 0; i < half; i++) {
        weft_slice scheme = weft_challenges_scheme(all, i);
        weft_slice realm = weft_challenges_parameter(all, i, WEFT_TEXT("realm"));
        FUZZ_CHECK(weft_slice_is_token(scheme) && scheme.data[scheme.length] == '\0');
        FUZZ_CHECK(!realm.data || !weft_challenges_token(all, i).data);
        FUZZ_CHECK(weft_slice_equal(scheme, weft_challenges_scheme(all, half + i)));
        FUZZ_CHECK(
            weft_slice_equal(realm, weft_challenges_parameter(all, half + i, WEFT_TEXT("realm"))));
    }
    weft_challenges_release(all);
    return 0;
}
