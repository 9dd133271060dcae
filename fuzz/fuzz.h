/* What every fuzz target uses. */
#ifndef WEFT_FUZZ_FUZZ_H
#define WEFT_FUZZ_FUZZ_H

#include <stdio.h>

#include "base/slice.h"

/* Each target defines this, and returns 0. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A property that must hold. Unlike assert, no build turns it off. */
#define FUZZ_CHECK(condition)                                                                      \
    ((condition) ? (void)0                                                                         \
                 : (fprintf(stderr, "%s:%d: does not hold: %s\n", __FILE__, __LINE__, #condition), \
                    abort()))

/* Takes a byte that steers the target off the front of the input. 0 if there is none. */
static inline uint8_t fuzz_take_byte(weft_slice *input)
{
    return input->length > 0 ? (uint8_t)weft_slice_take(input, 1).data[0] : 0;
}

#endif
