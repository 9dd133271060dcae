/* What the chain asks of the built-in cookie jar. Both run under an engine's lock; the jar has its
 * own. */
#ifndef WEFT_HTTP_COOKIE_JAR_H
#define WEFT_HTTP_COOKIE_JAR_H

#include "http/fields.h"
#include "http/url/url.h"

typedef struct weft_cookie_jar weft_cookie_jar;

/* Appends the value of the Cookie header for `url`, if any. `now` is seconds since 1970. */
void weft_cookie_jar_write_header(weft_cookie_jar *jar, const weft_url *url, int64_t now,
                                  weft_buffer *out);

/* Stores each acceptable Set-Cookie of `fields`. False without memory. */
bool weft_cookie_jar_store_fields(weft_cookie_jar *jar, const weft_url *url,
                                  const weft_fields *fields, int64_t now);

#endif
