#include "cache/directives.h"

typedef struct directive {
    weft_slice name;
    size_t offset;
    bool is_duration;
} directive;

static const directive known[] = {
    {WEFT_SLICE_OF("max-age"), offsetof(weft_directives, max_age), true},
    {WEFT_SLICE_OF("max-stale"), offsetof(weft_directives, max_stale), true},
    {WEFT_SLICE_OF("min-fresh"), offsetof(weft_directives, min_fresh), true},
    {WEFT_SLICE_OF("stale-while-revalidate"), offsetof(weft_directives, stale_while_revalidate),
     true},
    {WEFT_SLICE_OF("stale-if-error"), offsetof(weft_directives, stale_if_error), true},
    {WEFT_SLICE_OF("no-store"), offsetof(weft_directives, no_store), false},
    /* With field names too, which RFC 9111 section 5.2.2.4 lets a cache disregard. */
    {WEFT_SLICE_OF("no-cache"), offsetof(weft_directives, no_cache), false},
    {WEFT_SLICE_OF("must-revalidate"), offsetof(weft_directives, must_revalidate), false},
    {WEFT_SLICE_OF("must-understand"), offsetof(weft_directives, must_understand), false},
    {WEFT_SLICE_OF("immutable"), offsetof(weft_directives, immutable), false},
    {WEFT_SLICE_OF("only-if-cached"), offsetof(weft_directives, only_if_cached), false},
    {WEFT_SLICE_OF("public"), offsetof(weft_directives, is_public), false},
    {WEFT_SLICE_OF("private"), offsetof(weft_directives, is_private), false},
};

int64_t weft_delta_seconds_parse(weft_slice text)
{
    uint64_t seconds = 0;
    if (weft_slice_to_decimal(text, WEFT_CACHE_FOREVER / 1000, &seconds) == WEFT_ERR_INVALID)
        return WEFT_DIRECTIVE_ABSENT;
    return (int64_t)seconds * 1000;
}

static int64_t parse_duration(weft_slice argument)
{
    if (argument.length >= 2 && argument.data[0] == '"' &&
        argument.data[argument.length - 1] == '"')
        argument = (weft_slice){argument.data + 1, argument.length - 2};
    int64_t duration = weft_delta_seconds_parse(argument);
    return WEFT_MAX(duration, 0);
}

static void apply(weft_directives *directives, weft_slice item)
{
    /* Whatever follows the name, "no-store; private" still means no-store. */
    size_t length = 0;
    while (length < item.length && weft_is_token_char(item.data[length]))
        length++;
    weft_slice name = weft_slice_take(&item, length);

    for (size_t i = 0; i < WEFT_COUNT(known); i++) {
        if (!weft_slice_equal_nocase(name, known[i].name))
            continue;
        void *member = (char *)directives + known[i].offset;
        int64_t *duration = member;
        if (!known[i].is_duration)
            *(bool *)member = true;
        else if (*duration != WEFT_DIRECTIVE_ABSENT)
            return;
        else if (item.length == 0 && duration == &directives->max_stale)
            *duration = WEFT_CACHE_FOREVER;
        else if (weft_slice_equal(weft_slice_take(&item, 1), WEFT_TEXT("=")))
            *duration = parse_duration(item);
        else
            *duration = 0;
        return;
    }
}

static void apply_field(weft_directives *directives, const weft_fields *fields, weft_field field)
{
    weft_fields_cursor cursor = {0};
    for (weft_slice item; weft_fields_next_item(fields, field, &cursor, &item);)
        apply(directives, item);
}

weft_directives weft_directives_parse(const weft_fields *fields)
{
    weft_directives directives = {
        .max_age = WEFT_DIRECTIVE_ABSENT,
        .max_stale = WEFT_DIRECTIVE_ABSENT,
        .min_fresh = WEFT_DIRECTIVE_ABSENT,
        .stale_while_revalidate = WEFT_DIRECTIVE_ABSENT,
        .stale_if_error = WEFT_DIRECTIVE_ABSENT,
    };
    if (fields->present & WEFT_BIT(CACHE_CONTROL))
        apply_field(&directives, fields, WEFT_FIELD_CACHE_CONTROL);
    if (fields->present & WEFT_BIT(PRAGMA))
        apply_field(&directives, fields, WEFT_FIELD_PRAGMA);
    return directives;
}
