/* Cache-Control (RFC 9111 section 5.2) and its extensions (RFC 5861, RFC 8246). */
#ifndef WEFT_CACHE_DIRECTIVES_H
#define WEFT_CACHE_DIRECTIVES_H

#include "http/fields.h"

enum {
    WEFT_DIRECTIVE_ABSENT = -1
};

/* What larger numbers of seconds count as (RFC 9111 section 1.2.2), in milliseconds. */
#define WEFT_CACHE_FOREVER (((int64_t)1 << 31) * 1000)

/* Durations are milliseconds from 0 to WEFT_CACHE_FOREVER, or WEFT_DIRECTIVE_ABSENT. */
typedef struct weft_directives {
    bool no_store, no_cache, must_revalidate, must_understand, immutable, only_if_cached;
    bool is_public, is_private;
    int64_t max_age, max_stale, min_fresh, stale_while_revalidate, stale_if_error;
} weft_directives;

/* Reads Cache-Control and Pragma. Of repeated durations the first counts, and a bad one is 0. */
weft_directives weft_directives_parse(const weft_fields *fields);

/* Parses delta-seconds into milliseconds. WEFT_DIRECTIVE_ABSENT for other text. */
int64_t weft_delta_seconds_parse(weft_slice text);

#endif
