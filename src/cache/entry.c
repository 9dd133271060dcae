#include "cache/entry.h"

#include <inttypes.h>
#include <stdio.h>

/* Roughly: the head's request, the URL's parts, the spare room of each, and the allocator's own. */
enum {
    FIXED_WEIGHT = 2048
};

weft_entry *weft_entry_new(const weft_cache_key *key, weft_response *head, weft_content *content)
{
    weft_slice owner = weft_buffer_slice(&key->owner);
    weft_buffer variant = {0};
    weft_entry *entry = NULL;
    if (head && content && weft_variant_append(&variant, &head->fields, &key->request->fields))
        entry = malloc(sizeof *entry + owner.length + weft_buffer_length(&variant) + 2);
    if (entry) {
        char *text = (char *)(entry + 1);
        *entry = (weft_entry){
            .refs = 1,
            .head = head,
            .content = content,
            .freshness = weft_freshness_of(head, key->url),
            .owner = weft_slice_copy_to(text, owner),
            .variant = weft_slice_copy_to(text + owner.length + 1, weft_buffer_slice(&variant)),
        };
    } else {
        weft_response_release(head);
        weft_content_release(content);
    }
    weft_buffer_free(&variant);
    return entry;
}

weft_entry *weft_entry_retain(weft_entry *entry)
{
    weft_refs_add(&entry->refs);
    return entry;
}

void weft_entry_release(weft_entry *entry)
{
    if (!entry || !weft_refs_drop(&entry->refs))
        return;
    weft_response_release(entry->head);
    weft_content_release(entry->content);
    free(entry);
}

uint64_t weft_entry_weight(const weft_entry *entry)
{
    const weft_fields *fields = &entry->head->fields;
    uint64_t weight = FIXED_WEIGHT + weft_entry_url(entry)->text.length + entry->owner.length +
                      entry->variant.length + entry->head->reason.length +
                      fields->capacity * sizeof(weft_header);
    for (uint32_t i = 0; i < fields->count; i++)
        weight += fields->items[i].name.length + fields->items[i].value.length;
    return weight + (entry->content->bytes ? entry->content->length : 0);
}

bool weft_entry_span(const weft_entry *entry, const weft_request *request, weft_span *span)
{
    *span = (weft_span){0, entry->content->length};
    if (!(request->fields.present & WEFT_BIT(RANGE)))
        return true;
    return entry->head->status == 200 &&
           !(entry->head->fields.present & WEFT_BIT(CONTENT_ENCODING)) &&
           weft_range_resolve(&request->fields, entry->content->length, span);
}

/* Not printf, which would be a fifth of the cost of a hit. */
static bool add_number(weft_fields *fields, weft_field field, weft_slice name, uint64_t number)
{
    char digits[20];
    size_t start = sizeof digits;
    do
        digits[--start] = (char)('0' + number % 10);
    while ((number /= 10) > 0);
    weft_slice value =
        weft_arena_copy(&fields->arena, (weft_slice){digits + start, sizeof digits - start});
    return value.data && weft_fields_add_shared(fields, field, name, value);
}

static bool make_partial(weft_response *response, weft_span span, uint64_t length)
{
    char range[80];
    snprintf(range, sizeof range, "bytes %" PRIu64 "-%" PRIu64 "/%" PRIu64, span.offset,
             span.offset + span.length - 1, length);
    response->status = 206;
    response->reason = response->reason.length > 0 ? WEFT_TEXT("Partial Content") : WEFT_TEXT("");
    weft_fields *fields = &response->fields;
    weft_fields_remove(fields, WEFT_BIT(CONTENT_LENGTH) | WEFT_BIT(CONTENT_RANGE));
    return weft_fields_add(fields, WEFT_TEXT("Content-Range"), weft_str(range)) &&
           add_number(fields, WEFT_FIELD_CONTENT_LENGTH, WEFT_TEXT("Content-Length"), span.length);
}

weft_response *weft_entry_respond(weft_entry *entry, weft_request *request, weft_span span)
{
    weft_response *response = weft_response_derive(entry->head, 0);
    if (!response)
        return NULL;
    weft_response_set_request(response, request);
    response->cached = weft_response_retain(entry->head);
    weft_source *body = weft_content_open(entry->content, span);
    weft_response_give_body(response, body);
    if (body && (!(request->fields.present & WEFT_BIT(RANGE)) ||
                 make_partial(response, span, entry->content->length)))
        return response;
    weft_response_release(response);
    return NULL;
}

bool weft_entry_add_age(const weft_entry *entry, weft_response *response, int64_t now)
{
    int64_t age = weft_freshness_age(&entry->freshness, now);
    weft_fields_remove(&response->fields, WEFT_BIT(AGE));
    return add_number(&response->fields, WEFT_FIELD_AGE, WEFT_TEXT("Age"),
                      (uint64_t)WEFT_MIN(age, WEFT_CACHE_FOREVER) / 1000);
}
