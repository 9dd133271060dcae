/* One cookie: the rules for making it and for sending it (RFC 6265bis section 5). */
#ifndef WEFT_HTTP_COOKIE_COOKIE_H
#define WEFT_HTTP_COOKIE_COOKIE_H

#include "http/url/url.h"

#include <libpsl.h>

#define WEFT_COOKIE_MAX_PAIR 4096
#define WEFT_COOKIE_MAX_ATTRIBUTE 1024
#define WEFT_COOKIE_MAX_PATH 4096
#define WEFT_COOKIE_MAX_DOMAIN 255

/* The `expires_at` of a cookie whose only use is to remove another. */
#define WEFT_COOKIE_EXPIRED (-1)

/*
 * A cookie on its way into a jar. It borrows from its input and from `domain`, which the caller
 * frees, and which shows lack of memory. Start from all zeroes.
 */
typedef struct weft_cookie_draft {
    weft_cookie cookie;
    weft_buffer domain;
} weft_cookie_draft;

/* These two give NULL, or a phrase that says why no jar may hold the cookie. */

/* From a Set-Cookie value. `now` is milliseconds since 1970. */
const char *weft_cookie_draft_parse(weft_cookie_draft *draft, const psl_ctx_t *suffixes,
                                    weft_slice text, const weft_url *url, int64_t now);

/* From a user's cookie, whose domain may have any spelling. */
const char *weft_cookie_draft_adopt(weft_cookie_draft *draft, const psl_ctx_t *suffixes,
                                    const weft_cookie *cookie);

/* Whether `name` is `domain` or below it. */
bool weft_cookie_domain_matches(weft_slice name, weft_slice domain);
bool weft_cookie_path_matches(weft_slice request_path, weft_slice cookie_path);

static inline bool weft_cookie_expired(const weft_cookie *cookie, int64_t now)
{
    return cookie->expires_at != 0 && cookie->expires_at <= now;
}

/* The bytes that weft_cookie_copy() writes to `text`. */
size_t weft_cookie_text_size(const weft_cookie *cookie);
weft_cookie weft_cookie_copy(const weft_cookie *cookie, char *text);

#endif
