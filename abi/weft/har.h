/* Recording calls as HAR 1.2, which a browser's network panel opens. */
#ifndef WEFT_HAR_H
#define WEFT_HAR_H

#include "types.h"

WEFT_BEGIN_DECLS

typedef struct weft_har weft_har;

/**
 * Makes a recording that holds at most `max_bytes`, or 16 MiB if that is 0, and drops its oldest
 * entries to stay there. It keeps the first `max_body_bytes` of each body, and so none with 0, but
 * never more than an eighth of `max_bytes`.
 */
WEFT_API weft_status weft_har_new(uint64_t max_bytes, uint64_t max_body_bytes, weft_har **har);

WEFT_API weft_har *weft_har_retain(weft_har *har);
WEFT_API void weft_har_release(weft_har *har);

/** These two follow their twins in weft/logging.h, and hold for entries from now on. */
WEFT_API weft_status weft_har_hide(weft_har *har, weft_slice name);
WEFT_API void weft_har_set_show_secrets(weft_har *har, bool show);

/**
 * Gives the JSON of the entries so far. Reading it never waits. Each attempt of a call is an entry,
 * from the time that it failed or its body was read to the end or released.
 */
WEFT_API weft_status weft_har_export(weft_har *har, weft_source **json);

/** Any number of clients may share a recording. NULL, the default, records nothing. */
WEFT_API void weft_client_builder_set_har(weft_client_builder *builder, weft_har *har);

WEFT_END_DECLS

#endif
