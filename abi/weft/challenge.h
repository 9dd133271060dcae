/* For authenticators: what a server asks for (RFC 9110 section 11), and Basic credentials. */
#ifndef WEFT_CHALLENGE_H
#define WEFT_CHALLENGE_H

#include "types.h"

WEFT_BEGIN_DECLS

typedef struct weft_challenges weft_challenges;

/**
 * Parses Proxy-Authenticate if the status is 407, and otherwise WWW-Authenticate. A malformed part
 * ends its line, and what came before it is kept.
 */
WEFT_API weft_status weft_challenges_parse(const weft_response *response,
                                           weft_challenges **challenges);

WEFT_API weft_challenges *weft_challenges_retain(weft_challenges *challenges);
WEFT_API void weft_challenges_release(weft_challenges *challenges);

WEFT_API size_t weft_challenges_count(const weft_challenges *challenges);

/* A NUL follows each of these three. They are absent if `index` is not below the count. */

/** In lower case, such as "basic". */
WEFT_API weft_slice weft_challenges_scheme(const weft_challenges *challenges, size_t index);

/** The token68 that a scheme such as Negotiate sends in place of parameters, or absent. */
WEFT_API weft_slice weft_challenges_token(const weft_challenges *challenges, size_t index);

/** The first parameter called `name` in any letter case, without its quoting, or absent. */
WEFT_API weft_slice weft_challenges_parameter(const weft_challenges *challenges, size_t index,
                                              weft_slice name);

/**
 * Sets the header `name`, which is Authorization or Proxy-Authorization, to Basic credentials in
 * UTF-8 (RFC 7617). A colon in `username` fails the builder with WEFT_ERR_INVALID.
 */
WEFT_API void weft_request_builder_set_basic_credentials(weft_request_builder *builder,
                                                         weft_slice name, weft_slice username,
                                                         weft_slice password);

WEFT_END_DECLS

#endif
