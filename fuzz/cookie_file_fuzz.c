/* What a file gave survives a save, and so do its bad lines. */
#include "jar.h"

static bool has_bad_line(weft_cookie_jar *jar, weft_slice text)
{
    weft_error *error = weft_netscape_read(jar, text, WEFT_ABSENT);
    weft_error_release(error);
    return error != NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    weft_slice input = {(const char *)data, size};
    weft_cookie_jar *jar = fuzz_empty_jar();
    bool bad = has_bad_line(jar, input);
    fuzz_check_file(jar);

    weft_buffer saved = {0};
    weft_error *refusal = weft_netscape_write(jar, input, WEFT_ABSENT, &saved);
    FUZZ_CHECK(refusal ? bad : bad == has_bad_line(jar, weft_buffer_slice(&saved)));
    weft_error_release(refusal);
    weft_buffer_free(&saved);
    return 0;
}
