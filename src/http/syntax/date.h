/* HTTP dates (RFC 9110 section 5.6.7), as seconds since 1970. */
#ifndef WEFT_HTTP_SYNTAX_DATE_H
#define WEFT_HTTP_SYNTAX_DATE_H

#include "base/slice.h"

/* Accepts all three formats. False for anything else. */
bool weft_date_parse(weft_slice text, int64_t *seconds);

#endif
