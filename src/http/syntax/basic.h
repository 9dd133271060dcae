/* The Basic authentication scheme (RFC 7617). */
#ifndef WEFT_HTTP_SYNTAX_BASIC_H
#define WEFT_HTTP_SYNTAX_BASIC_H

#include "http/fields.h"
#include "http/url/url.h"

/* Appends "Basic " and the credentials. False without memory. */
bool weft_basic_write(weft_buffer *out, weft_slice username, weft_slice password);

/* The same for a user's credentials, which it checks. Gives NULL or the error. */
weft_error *weft_basic_write_checked(weft_buffer *out, weft_slice username, weft_slice password);

/* Adds the Authorization that the URL's user-info stands for. False without memory. */
bool weft_basic_add_user_info(weft_fields *fields, const weft_url *url);

#endif
