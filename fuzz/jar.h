/* What the two cookie targets share. */
#ifndef WEFT_FUZZ_JAR_H
#define WEFT_FUZZ_JAR_H

#include "fuzz.h"

#include "http/cookie/netscape.h"

static inline int64_t fuzz_still_clock(void)
{
    return 1700000000000;
}

/* The one jar, emptied. A new one would read the public suffix list again. */
static inline weft_cookie_jar *fuzz_empty_jar(void)
{
    static weft_cookie_jar *jar;
    FUZZ_CHECK(jar || weft_cookie_jar_new(&jar, NULL) == WEFT_OK);
    jar->clock = fuzz_still_clock;
    weft_cookie_jar_clear(jar);
    return jar;
}

/* Checks that the jar's file loads without a bad line, and then saves as the same text. */
static inline void fuzz_check_file(weft_cookie_jar *jar)
{
    weft_buffer first = {0};
    weft_buffer second = {0};
    FUZZ_CHECK(!weft_netscape_write(jar, WEFT_ABSENT, WEFT_ABSENT, &first));
    weft_cookie_jar_clear(jar);
    FUZZ_CHECK(!weft_netscape_read(jar, weft_buffer_slice(&first), WEFT_ABSENT));
    FUZZ_CHECK(!weft_netscape_write(jar, WEFT_ABSENT, WEFT_ABSENT, &second));
    FUZZ_CHECK(weft_slice_equal(weft_buffer_slice(&first), weft_buffer_slice(&second)));
    weft_buffer_free(&first);
    weft_buffer_free(&second);
}

#endif
