/* Dates in headers, as seconds since 1970. */
#ifndef WEFT_HTTP_SYNTAX_DATE_H
#define WEFT_HTTP_SYNTAX_DATE_H

#include "base/slice.h"

/* Accepts all three formats of RFC 9110 section 5.6.7. False for anything else. */
bool weft_date_parse(weft_slice text, int64_t *seconds);

/* Finds a date in `text` by the looser rules of RFC 6265 section 5.1.1. */
bool weft_cookie_date_parse(weft_slice text, int64_t *seconds);

#define WEFT_DATE_SIZE sizeof("Sun, 06 Nov 1994 08:49:37 GMT")

/* Writes that format to `text`. Times outside the years 1601 to 9999 become the nearest inside. */
weft_slice weft_date_format(int64_t seconds, char text[WEFT_DATE_SIZE]);

#endif
