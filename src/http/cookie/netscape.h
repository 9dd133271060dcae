/* The text of a Netscape cookie file: one cookie a line, in seven fields parted by tabs. */
#ifndef WEFT_HTTP_COOKIE_NETSCAPE_H
#define WEFT_HTTP_COOKIE_NETSCAPE_H

#include "http/cookie/jar.h"

/* These give NULL or the error. `name` is the file's, for messages. */

/* As weft_cookie_jar_load(). */
weft_error *weft_netscape_read(weft_cookie_jar *jar, weft_slice text, weft_slice name);

/* Appends the file that is to replace `old`, with the comments and bad lines of that. */
weft_error *weft_netscape_write(weft_cookie_jar *jar, weft_slice old, weft_slice name,
                                weft_buffer *out);

#endif
