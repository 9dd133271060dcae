/* Writing text from a server so that it stays text, in a terminal and in JSON. */
#ifndef WEFT_ADDONS_ESCAPE_H
#define WEFT_ADDONS_ESCAPE_H

#include "base/buffer.h"

/* Writes \xNN for broken UTF-8, and for what could move the cursor or reorder a line. */
void weft_escape_line(weft_buffer *out, weft_slice text);

/* A JSON string with its quotes. Broken UTF-8 becomes U+FFFD. */
void weft_escape_json(weft_buffer *out, weft_slice text);

/* `prefix` without the part of a character that it may end in. */
weft_slice weft_whole_characters(weft_slice prefix);

/* Whether `bytes` is UTF-8 without a NUL. */
bool weft_is_text(weft_slice bytes);

#endif
