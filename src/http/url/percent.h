/* Percent-encoding, by the sets of the WHATWG URL Standard, section 1.3. */
#ifndef WEFT_HTTP_URL_PERCENT_H
#define WEFT_HTTP_URL_PERCENT_H

#include "base/buffer.h"

/* Each names the bytes that must be escaped in one part of a URL. */
typedef enum weft_escape_set {
    WEFT_ESCAPE_FRAGMENT = 1,
    WEFT_ESCAPE_QUERY = 2,
    WEFT_ESCAPE_PATH = 4,
    WEFT_ESCAPE_USERINFO = 8,
    WEFT_ESCAPE_COMPONENT = 16 /* All but letters, digits and "-._~", so that text stays text. */
} weft_escape_set;

/* Appends `text` with the bytes in `set` escaped. False without memory. */
bool weft_percent_encode(weft_buffer *out, weft_slice text, weft_escape_set set);

/* Appends `text` with its %XX escapes undone. False without memory. */
bool weft_percent_decode(weft_buffer *out, weft_slice text);

/* The same for a name or value in a query, where "+" is a space. */
bool weft_percent_decode_query(weft_buffer *out, weft_slice text);

#endif
