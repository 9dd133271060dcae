/* International domain names (UTS #46), through libidn2. */
#ifndef WEFT_HTTP_URL_IDN_H
#define WEFT_HTTP_URL_IDN_H

#include "base/buffer.h"

/*
 * Appends the ASCII form of the UTF-8 `name`, which may still hold bytes that no host can.
 * False if there is none. Lack of memory shows in `out`.
 */
bool weft_idn_to_ascii(weft_buffer *out, weft_slice name);

bool weft_is_ascii(weft_slice text);

#endif
