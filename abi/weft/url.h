/* Immutable http and https URLs, by the WHATWG URL Standard. */
#ifndef WEFT_URL_H
#define WEFT_URL_H

#include "types.h"

WEFT_BEGIN_DECLS

/**
 * Parses `text`, resolving it against `base` unless that is NULL.
 * Errors: WEFT_ERR_URL, WEFT_ERR_LIMIT.
 */
WEFT_API weft_status weft_url_parse(weft_slice text, const weft_url *base, weft_url **url,
                                    weft_error **error);

WEFT_API weft_url *weft_url_retain(weft_url *url);
WEFT_API void weft_url_release(weft_url *url);

/** The whole URL in canonical form, followed by a NUL. */
WEFT_API weft_slice weft_url_text(const weft_url *url);

WEFT_END_DECLS

#endif
