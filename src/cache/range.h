/* Byte ranges (RFC 9110 section 14.1.2). */
#ifndef WEFT_CACHE_RANGE_H
#define WEFT_CACHE_RANGE_H

#include "http/fields.h"

typedef struct weft_span {
    uint64_t offset, length;
} weft_span;

/* False unless Range asks for exactly one range, and a body of `length` bytes has some of it. */
bool weft_range_resolve(const weft_fields *request, uint64_t length, weft_span *span);

#endif
