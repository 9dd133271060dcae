#include "cache/freshness.h"

#include "http/syntax/date.h"

enum {
    MAX_HEURISTIC_LIFETIME = 24 * 60 * 60 * 1000,
    /* A response from further in the future than this shows that the clock was set back. */
    MAX_CLOCK_SETBACK = 60 * 1000
};

/* RFC 9110 section 15.1, without 206. */
static bool is_cacheable_by_default(int32_t status)
{
    static const int32_t statuses[] = {200, 203, 204, 300, 301, 308, 404, 405, 410, 414, 501};
    for (size_t i = 0; i < WEFT_COUNT(statuses); i++)
        if (status == statuses[i])
            return true;
    return false;
}

/* These answer a range, a condition or a connection, and say nothing of the resource. */
static bool is_never_stored(int32_t status)
{
    return status < 200 || status == 206 || status == 304 || status == 407 || status == 412 ||
           status == 416 || status == 421;
}

bool weft_cache_may_store(const weft_response *response, const weft_directives *directives)
{
    int32_t status = response->status;
    if (directives->no_store || is_never_stored(status) ||
        weft_fields_has_token(&response->fields, WEFT_FIELD_VARY, WEFT_TEXT("*")))
        return false;
    if (is_cacheable_by_default(status))
        return true;
    bool is_explicit = directives->max_age != WEFT_DIRECTIVE_ABSENT ||
                       response->fields.present & WEFT_BIT(EXPIRES);
    if (status == 302 || status == 307)
        return is_explicit || directives->is_public || directives->is_private;
    return is_explicit && !directives->must_understand;
}

/* Of repeated fields the first counts (RFC 9111 section 4.2.1). */
static int64_t date_or(const weft_fields *fields, weft_field field, int64_t fallback)
{
    for (uint32_t i = 0; i < fields->count; i++) {
        int64_t seconds;
        if (fields->items[i].reserved == field)
            return weft_date_parse(fields->items[i].value, &seconds) ? seconds * 1000 : fallback;
    }
    return fallback;
}

/* RFC 9111 section 4.2.3. By section 5.1, Age's first member counts and a bad one is ignored. */
static int64_t initial_age(const weft_response *response, int64_t date)
{
    weft_fields_cursor cursor = {0};
    weft_slice item;
    int64_t stated = weft_fields_next_item(&response->fields, WEFT_FIELD_AGE, &cursor, &item)
                         ? weft_delta_seconds_parse(item)
                         : 0;
    int64_t round_trip = WEFT_MAX(response->received_at - response->sent_at, 0);
    return WEFT_MAX(response->received_at - date, WEFT_MAX(stated, 0) + round_trip);
}

weft_freshness weft_freshness_of(const weft_response *response, const weft_url *url)
{
    const weft_fields *fields = &response->fields;
    int64_t date = date_or(fields, WEFT_FIELD_DATE, response->received_at);
    weft_freshness freshness = {
        .directives = weft_directives_parse(fields),
        .received_at = response->received_at,
        .initial_age = initial_age(response, date),
    };
    int64_t lifetime = 0;
    if (freshness.directives.max_age != WEFT_DIRECTIVE_ABSENT) {
        lifetime = freshness.directives.max_age;
    } else if (fields->present & WEFT_BIT(EXPIRES)) {
        lifetime = date_or(fields, WEFT_FIELD_EXPIRES, date) - date;
    } else if (fields->present & WEFT_BIT(LAST_MODIFIED) && !url->query.data) {
        int64_t served_at = date_or(fields, WEFT_FIELD_DATE, response->sent_at);
        int64_t unchanged_for = served_at - date_or(fields, WEFT_FIELD_LAST_MODIFIED, served_at);
        lifetime = WEFT_MIN(unchanged_for / 10, MAX_HEURISTIC_LIFETIME);
        freshness.heuristic = true;
    }
    freshness.lifetime = WEFT_MAX(lifetime, 0);
    return freshness;
}

int64_t weft_freshness_age(const weft_freshness *freshness, int64_t now)
{
    int64_t resident = now - freshness->received_at;
    if (resident < -MAX_CLOCK_SETBACK)
        return WEFT_MAX(freshness->initial_age, freshness->lifetime) - resident;
    return freshness->initial_age + WEFT_MAX(resident, 0);
}

weft_verdict weft_freshness_judge(const weft_freshness *freshness, const weft_directives *request,
                                  int64_t now)
{
    const weft_directives *response = &freshness->directives;
    if (response->no_cache)
        return (weft_verdict){WEFT_CACHE_MISS, "response_no_cache"};

    int64_t age = weft_freshness_age(freshness, now);
    bool fresh = age < freshness->lifetime;
    bool capped = request->max_age != WEFT_DIRECTIVE_ABSENT && !(fresh && response->immutable);
    int64_t limit = capped ? WEFT_MIN(freshness->lifetime, request->max_age) : freshness->lifetime;
    int64_t max_stale = response->must_revalidate ? 0 : WEFT_MAX(request->max_stale, 0);
    if (age + WEFT_MAX(request->min_fresh, 0) < limit + max_stale) {
        if (!fresh)
            return (weft_verdict){WEFT_CACHE_STALE, "max_stale"};
        return (weft_verdict){WEFT_CACHE_HIT, freshness->heuristic ? "heuristic" : "fresh"};
    }
    if (fresh)
        return (weft_verdict){WEFT_CACHE_MISS, "not_fresh_enough"};

    bool acceptable = request->min_fresh <= 0 && (!capped || age < request->max_age);
    if (acceptable && !response->must_revalidate &&
        age < freshness->lifetime + response->stale_while_revalidate)
        return (weft_verdict){WEFT_CACHE_STALE, "stale_while_revalidate", true};
    return (weft_verdict){WEFT_CACHE_MISS, "expired"};
}

bool weft_freshness_covers_error(const weft_freshness *freshness, const weft_directives *request,
                                 int64_t now)
{
    const weft_directives *response = &freshness->directives;
    int64_t grace = request->stale_if_error != WEFT_DIRECTIVE_ABSENT ? request->stale_if_error
                                                                     : response->stale_if_error;
    return grace != WEFT_DIRECTIVE_ABSENT && !response->no_cache && !response->must_revalidate &&
           weft_freshness_age(freshness, now) < freshness->lifetime + grace;
}
