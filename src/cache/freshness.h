/* What may be stored, and when it may be served (RFC 9111 sections 3 and 4.2). Pure functions. */
#ifndef WEFT_CACHE_FRESHNESS_H
#define WEFT_CACHE_FRESHNESS_H

#include "cache/directives.h"
#include "http/response.h"

/* Everything that judging a response needs, worked out once. Times are milliseconds. */
typedef struct weft_freshness {
    weft_directives directives;
    int64_t received_at, initial_age, lifetime;
    bool heuristic;
} weft_freshness;

/* `status` is the response's if the stored one is served, and WEFT_CACHE_MISS if it is not. */
typedef struct weft_verdict {
    weft_cache_status status;
    const char *reason;
    bool revalidate; /* In the background. */
} weft_verdict;

/* `directives` are the response's. */
bool weft_cache_may_store(const weft_response *response, const weft_directives *directives);

weft_freshness weft_freshness_of(const weft_response *response, const weft_url *url);

int64_t weft_freshness_age(const weft_freshness *freshness, int64_t now);

/* Whether it could answer a plain request at the moment that it arrived. */
static inline bool weft_freshness_is_reusable(const weft_freshness *freshness)
{
    return !freshness->directives.no_cache && freshness->initial_age < freshness->lifetime;
}

weft_verdict weft_freshness_judge(const weft_freshness *freshness, const weft_directives *request,
                                  int64_t now);

/* Whether it may stand in for a failure (RFC 5861 section 4). */
bool weft_freshness_covers_error(const weft_freshness *freshness, const weft_directives *request,
                                 int64_t now);

#endif
