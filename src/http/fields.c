#include "http/fields.h"

enum {
    FIRST_CAPACITY = 4
};

/* Setting that bit puts a token's letters in lower case, and makes no other byte a letter or "-".
 */
WEFT_INLINE uint32_t folded(const char *text)
{
    uint32_t word;
    memcpy(&word, text, sizeof word);
    return word | 0x20202020;
}

WEFT_INLINE bool spells(const char *token, const char *known, size_t length)
{
    if (length < 4)
        return (token[0] | 0x20) == known[0] && (token[1] | 0x20) == known[1] &&
               (token[length - 1] | 0x20) == known[length - 1];
    for (size_t at = 0; at < length - 4; at += 4)
        if (folded(token + at) != folded(known + at))
            return false;
    return folded(token + length - 4) == folded(known + length - 4);
}

/* With a constant `length`, this compiles to a few comparisons of whole words. */
WEFT_INLINE weft_field identify(const char *token, size_t length)
{
#define MATCH(id, text)                                                                            \
    if (length == sizeof(text) - 1 && spells(token, text, sizeof(text) - 1))                       \
        return WEFT_FIELD_##id;
    WEFT_KNOWN_FIELDS(MATCH)
    return WEFT_FIELD_OTHER;
}

weft_field weft_field_identify(weft_slice name)
{
    /* clang-format off */
#define LENGTH(n) case n: return identify(name.data, n);
    switch (name.length) {
    LENGTH(3) LENGTH(4) LENGTH(5) LENGTH(6) LENGTH(7) LENGTH(8) LENGTH(10) LENGTH(11) LENGTH(12)
    LENGTH(13) LENGTH(14) LENGTH(15) LENGTH(16) LENGTH(17)
    default: return identify(name.data, name.length);
    }
    /* clang-format on */
}

bool weft_fields_reserve(weft_fields *fields, size_t count)
{
    if (count <= fields->capacity - fields->count)
        return true;
    if (count > UINT32_MAX / 4 || fields->count > UINT32_MAX / 4)
        return false;
    size_t capacity = WEFT_MAX(fields->count + count, (size_t)fields->capacity * 2);
    weft_header *items = weft_arena_alloc(&fields->arena, capacity * sizeof *items);
    if (!items)
        return false;
    if (fields->count > 0)
        memcpy(items, fields->items, fields->count * sizeof *items);
    fields->items = items;
    fields->capacity = (uint32_t)capacity;
    return true;
}

weft_slice weft_field_name(weft_field field)
{
#define NAME(id, text) [WEFT_FIELD_##id] = WEFT_SLICE_OF(text),
    static const weft_slice names[] = {WEFT_KNOWN_FIELDS(NAME)};
    return names[field];
}

WEFT_INLINE bool append(weft_fields *fields, weft_field field, weft_slice name, weft_slice value,
                        uint32_t flags)
{
    if (fields->count == fields->capacity && !weft_fields_reserve(fields, FIRST_CAPACITY))
        return false;
    weft_header *header = &fields->items[fields->count++];
    header->name = name;
    header->value = value;
    header->flags = flags;
    header->reserved = field;
    fields->present |= ((uint64_t)1 << field) & ~WEFT_BIT(OTHER);
    return true;
}

bool weft_fields_add_shared(weft_fields *fields, weft_field field, weft_slice name,
                            weft_slice value)
{
    return append(fields, field, name, value, 0);
}

bool weft_fields_add(weft_fields *fields, weft_slice name, weft_slice value)
{
    weft_field field = weft_field_identify(name);
    char *text = weft_arena_alloc(&fields->arena, name.length + value.length + 2);
    return text && append(fields, field, weft_slice_copy_to(text, name),
                          weft_slice_copy_to(text + name.length + 1, value), 0);
}

bool weft_fields_add_lower_case(weft_fields *fields, weft_slice name, weft_slice value)
{
    weft_field field = weft_field_identify(name);
    name =
        field == WEFT_FIELD_OTHER ? weft_arena_copy(&fields->arena, name) : weft_field_name(field);
    value = weft_arena_copy(&fields->arena, value);
    return name.data && value.data && append(fields, field, name, value, 0);
}

bool weft_fields_share_all(weft_fields *fields, const weft_fields *from, uint64_t except)
{
    if (!weft_fields_reserve(fields, from->count))
        return false;
    for (uint32_t i = 0; i < from->count; i++)
        if (!weft_header_in(&from->items[i], except))
            fields->items[fields->count++] = from->items[i];
    fields->present |= from->present & ~except;
    return true;
}

weft_error *weft_fields_add_checked(weft_fields *fields, const weft_header *headers, size_t count)
{
    if (!weft_fields_reserve(fields, count))
        return weft_error_nomem();
    for (size_t i = 0; i < count; i++) {
        weft_slice name = headers[i].name, value = weft_slice_trim(headers[i].value);
        if (!weft_slice_is_token(name))
            return weft_error_format(WEFT_ERR_INVALID, "the header name \"%.*s\" is not a token",
                                     WEFT_SHOW(name));
        /* The value may be a secret, so the message leaves it out. */
        if (!weft_slice_is_field_value(value))
            return weft_error_format(
                WEFT_ERR_INVALID,
                "the value of the header %.*s has a line break or another control byte",
                WEFT_SHOW(name));
        if (!weft_fields_add(fields, name, value))
            return weft_error_nomem();
        fields->items[fields->count - 1].flags = headers[i].flags & WEFT_HEADER_SENSITIVE;
    }
    return NULL;
}

static bool is_named(const weft_header *header, const void *name)
{
    const weft_slice *wanted = name;
    return header->name.length == wanted->length && weft_slice_equal_nocase(header->name, *wanted);
}

weft_error *weft_fields_set_checked(weft_fields *fields, weft_slice name, weft_slice value)
{
    /* A new value for a secret is a secret too. */
    weft_header header = {name, value};
    for (uint32_t i = 0; i < fields->count; i++)
        if (is_named(&fields->items[i], &name))
            header.flags |= fields->items[i].flags;
    weft_fields_remove_if(fields, is_named, &name);
    return value.data ? weft_fields_add_checked(fields, &header, 1) : NULL;
}

void weft_fields_remove_if(weft_fields *fields, bool (*matches)(const weft_header *, const void *),
                           const void *context)
{
    uint32_t count = fields->count;
    fields->count = 0;
    fields->present = 0;
    for (uint32_t i = 0; i < count; i++) {
        weft_header header = fields->items[i];
        if (!matches(&header, context))
            append(fields, header.reserved, header.name, header.value, header.flags);
    }
}

static bool is_in_set(const weft_header *header, const void *set)
{
    return weft_header_in(header, *(const uint64_t *)set);
}

void weft_fields_remove(weft_fields *fields, uint64_t set)
{
    if (fields->present & set)
        weft_fields_remove_if(fields, is_in_set, &set);
}

weft_slice weft_fields_get(const weft_fields *fields, weft_field field)
{
    if (fields->present >> field & 1)
        for (uint32_t i = fields->count; i-- > 0;)
            if (fields->items[i].reserved == field)
                return fields->items[i].value;
    return WEFT_ABSENT;
}

weft_slice weft_fields_get_named(const weft_fields *fields, weft_slice name)
{
    for (uint32_t i = fields->count; i-- > 0;)
        if (is_named(&fields->items[i], &name))
            return fields->items[i].value;
    return WEFT_ABSENT;
}

bool weft_fields_next_item(const weft_fields *fields, weft_field field, weft_fields_cursor *cursor,
                           weft_slice *item)
{
    if (!(fields->present >> field & 1))
        return false;
    while (!weft_slice_next_item(&cursor->rest, item)) {
        while (cursor->index < fields->count && fields->items[cursor->index].reserved != field)
            cursor->index++;
        if (cursor->index == fields->count)
            return false;
        cursor->rest = fields->items[cursor->index++].value;
    }
    return true;
}

bool weft_fields_find_token(const weft_fields *fields, weft_field field, weft_slice token)
{
    weft_fields_cursor cursor = {0};
    for (weft_slice item; weft_fields_next_item(fields, field, &cursor, &item);)
        if (weft_slice_equal_nocase(item, token))
            return true;
    return false;
}

weft_status weft_fields_content_length(const weft_fields *fields, int64_t *length)
{
    weft_fields_cursor cursor = {0};
    *length = -1;
    for (weft_slice item;
         weft_fields_next_item(fields, WEFT_FIELD_CONTENT_LENGTH, &cursor, &item);) {
        uint64_t value;
        if (weft_slice_to_decimal(item, INT64_MAX, &value) != WEFT_OK ||
            (*length >= 0 && *length != (int64_t)value))
            return WEFT_ERR_PROTOCOL;
        *length = (int64_t)value;
    }
    return *length < 0 && fields->present & WEFT_BIT(CONTENT_LENGTH) ? WEFT_ERR_PROTOCOL : WEFT_OK;
}
