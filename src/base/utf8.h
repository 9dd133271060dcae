/* Checking and repairing UTF-8 (RFC 3629). */
#ifndef WEFT_BASE_UTF8_H
#define WEFT_BASE_UTF8_H

#include "base/buffer.h"

/* Where a check stands after some bytes. Any other value is inside a character. */
typedef uint8_t weft_utf8_state;
enum {
    WEFT_UTF8_INVALID = 0, /* No further bytes can make the text valid. */
    WEFT_UTF8_WHOLE = 6    /* Between characters, as at the start. */
};

/* Goes on checking a text that comes in pieces. */
weft_utf8_state weft_utf8_advance(weft_utf8_state state, weft_slice bytes);

static inline bool weft_utf8_valid(weft_slice text)
{
    return weft_utf8_advance(WEFT_UTF8_WHOLE, text) == WEFT_UTF8_WHOLE;
}

/* Appends `text` with U+FFFD for each broken sequence, as the WHATWG Encoding Standard does. */
bool weft_utf8_append_repaired(weft_buffer *out, weft_slice text);

#endif
