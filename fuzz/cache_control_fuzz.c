/* The fields that steer the cache. The input is a response's, a form feed, and a request's. */
#include "cache/entry.h"
#include "cache/head.h"
#include "fuzz.h"

#define NOW ((int64_t)784111777000)

static void add_fields(weft_fields *fields, weft_slice lines)
{
    for (weft_slice line; lines.length > 0;) {
        weft_slice_cut(&lines, '\n', &line);
        weft_header header = {0};
        weft_slice_cut(&line, ':', &header.name);
        header.value = line;
        weft_error_release(weft_fields_add_checked(fields, &header, 1));
    }
}

static void check_same(weft_directives a, weft_directives b)
{
    FUZZ_CHECK(a.no_store == b.no_store && a.no_cache == b.no_cache &&
               a.must_revalidate == b.must_revalidate && a.immutable == b.immutable &&
               a.only_if_cached == b.only_if_cached);
    const int64_t ours[] = {a.max_age, a.max_stale, a.min_fresh, a.stale_if_error,
                            a.stale_while_revalidate};
    const int64_t theirs[] = {b.max_age, b.max_stale, b.min_fresh, b.stale_if_error,
                              b.stale_while_revalidate};
    for (size_t i = 0; i < WEFT_COUNT(ours); i++)
        FUZZ_CHECK(ours[i] == theirs[i] && ours[i] >= WEFT_DIRECTIVE_ABSENT &&
                   ours[i] <= WEFT_CACHE_FOREVER);
}

/* Directives mean the same on lines of their own, and in lower case. */
static void check_directives(const weft_fields *fields)
{
    weft_fields split = {0};
    const weft_field names[] = {WEFT_FIELD_CACHE_CONTROL, WEFT_FIELD_PRAGMA};
    for (size_t i = 0; i < WEFT_COUNT(names); i++) {
        weft_fields_cursor cursor = {0};
        for (weft_slice item; weft_fields_next_item(fields, names[i], &cursor, &item);) {
            char *lower = weft_slice_duplicate(item);
            for (size_t at = 0; at < item.length; at++)
                lower[at] = weft_to_lower(lower[at]);
            FUZZ_CHECK(weft_fields_add(&split, WEFT_TEXT("cache-control"), weft_str(lower)));
            free(lower);
        }
    }
    check_same(weft_directives_parse(fields), weft_directives_parse(&split));
    weft_fields_free(&split);
}

/* Time never makes a response fresher, and nothing stale is served unless someone allowed it. */
static void check_verdicts(const weft_freshness *freshness, const weft_directives *request)
{
    bool was_hit = true;
    for (int64_t later = 0; later < 4 * WEFT_CACHE_FOREVER; later = later * 8 + 500) {
        weft_cache_status status = weft_freshness_judge(freshness, request, NOW + later).status;
        bool fresh = weft_freshness_age(freshness, NOW + later) < freshness->lifetime;
        FUZZ_CHECK(status != WEFT_CACHE_HIT || (was_hit && fresh));
        FUZZ_CHECK(status == WEFT_CACHE_MISS || !freshness->directives.no_cache);
        FUZZ_CHECK(status != WEFT_CACHE_STALE ||
                   (!fresh && !freshness->directives.must_revalidate &&
                    (request->max_stale > 0 || freshness->directives.stale_while_revalidate > 0)));
        was_hit = status == WEFT_CACHE_HIT;
    }
}

/* Comparing against a variant agrees with writing the other one out. */
static void check_variants(const weft_fields *response, const weft_fields *request)
{
    weft_buffer first = {0}, second = {0};
    FUZZ_CHECK(weft_variant_append(&first, response, request));
    FUZZ_CHECK(weft_variant_append(&second, response, response));
    weft_slice variant = weft_buffer_slice(&first);
    FUZZ_CHECK(weft_variant_matches(variant, response, request));
    FUZZ_CHECK(weft_variant_matches(variant, response, response) ==
               weft_slice_equal(variant, weft_buffer_slice(&second)));
    weft_buffer_free(&first);
    weft_buffer_free(&second);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    weft_slice input = {(const char *)data, size}, lines;
    weft_slice_cut(&input, '\f', &lines);
    weft_url *url;
    FUZZ_CHECK(weft_url_parse(WEFT_TEXT("http://a.test/"), NULL, &url, NULL) == WEFT_OK);
    weft_response *response = weft_response_new();
    weft_fields request = {0};
    response->sent_at = response->received_at = NOW;
    add_fields(&response->fields, lines);
    add_fields(&request, input);

    check_directives(&response->fields);
    weft_freshness freshness = weft_freshness_of(response, url);
    weft_directives wishes = weft_directives_parse(&request);
    check_verdicts(&freshness, &wishes);
    check_variants(&response->fields, &request);
    weft_span span;
    if (weft_range_resolve(&request, 100, &span))
        FUZZ_CHECK(span.length > 0 && span.offset < 100 && span.length <= 100 - span.offset);
    weft_response *head = weft_head_from(response, url);
    FUZZ_CHECK(head && !(head->fields.present & WEFT_HOP_BY_HOP_FIELDS));

    weft_response_release(head);
    weft_response_release(response);
    weft_fields_free(&request);
    weft_url_release(url);
    return 0;
}
