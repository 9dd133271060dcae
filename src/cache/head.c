#include "cache/head.h"

#include "base/map.h"
#include "http/syntax/date.h"

weft_response *weft_head_new(weft_url *url, int32_t status, weft_slice reason)
{
    weft_response *head = weft_response_new();
    if (!head)
        return NULL;
    weft_request_builder *builder = weft_request_builder_new(NULL);
    weft_request_builder_set_parsed_url(builder, url);
    weft_request_builder_build(builder, &head->request, NULL);
    head->status = status;
    head->reason = weft_arena_copy(&head->fields.arena, reason);
    if (head->request && head->reason.data)
        return head;
    weft_response_release(head);
    return NULL;
}

/* Field names in any letter case. Hashed, because a server can send thousands of fields. */
typedef struct name_set {
    weft_map map;
    weft_arena arena;
    bool failed;
} name_set;

typedef struct name_node {
    weft_map_node node;
    weft_slice name;
} name_node;

static uint64_t hash_name(const name_set *set, weft_slice name)
{
    uint64_t hash = (uintptr_t)set;
    while (name.length > 0) {
        char lower[32];
        weft_slice part = weft_slice_take(&name, sizeof lower);
        for (size_t i = 0; i < part.length; i++)
            lower[i] = weft_to_lower(part.data[i]);
        hash = weft_hash((weft_slice){lower, part.length}, hash);
    }
    return hash;
}

static bool has_name(const name_set *set, weft_slice name)
{
    for (weft_map_node *node = weft_map_find(&set->map, hash_name(set, name)); node;
         node = weft_map_find_next(node))
        if (weft_slice_equal_nocase(WEFT_OWNER(node, name_node, node)->name, name))
            return true;
    return false;
}

static void add_name(name_set *set, weft_slice name)
{
    if (has_name(set, name))
        return;
    name_node *node = weft_arena_alloc(&set->arena, sizeof *node);
    set->failed |= !node;
    if (node) {
        node->name = name;
        weft_map_insert(&set->map, &node->node, hash_name(set, name));
    }
}

/* False if a name was lost for want of memory. */
static bool free_names(name_set *set)
{
    weft_map_free(&set->map);
    weft_arena_free(&set->arena);
    return !set->failed;
}

static bool is_named(const weft_header *header, const char *name)
{
    return weft_slice_equal_nocase(header->name, weft_str(name));
}

static bool is_never_stored(const weft_header *header)
{
    return weft_header_in(header, WEFT_HOP_BY_HOP_FIELDS | WEFT_BIT(PROXY_AUTHENTICATE) |
                                      WEFT_BIT(PROXY_AUTHORIZATION)) ||
           is_named(header, "proxy-authentication-info");
}

/* These describe the stored bytes, which a 304 leaves as they are. */
static bool describes_content(const weft_header *header)
{
    return weft_header_in(header, WEFT_BIT(CONTENT_LENGTH) | WEFT_BIT(CONTENT_ENCODING) |
                                      WEFT_BIT(CONTENT_RANGE)) ||
           is_named(header, "content-md5") || is_named(header, "content-digest");
}

/* The rest of a new head, or NULL after releasing it. */
static weft_response *add_from_network(weft_response *head, const weft_response *response)
{
    if (!head)
        return NULL;
    head->protocol = response->protocol;
    head->sent_at = response->sent_at;
    head->received_at = response->received_at;

    const weft_fields *fields = &response->fields;
    name_set hop_by_hop = {0};
    weft_fields_cursor cursor = {0};
    for (weft_slice name; weft_fields_next_item(fields, WEFT_FIELD_CONNECTION, &cursor, &name);)
        add_name(&hop_by_hop, name);
    bool ok = weft_fields_reserve(&head->fields, fields->count);
    for (uint32_t i = 0; ok && i < fields->count; i++) {
        const weft_header *header = &fields->items[i];
        if (!is_never_stored(header) && !has_name(&hop_by_hop, header->name) &&
            !(response->status == 304 && describes_content(header)))
            ok = weft_fields_add(&head->fields, header->name, header->value);
    }
    /* RFC 9110 section 6.6.1. */
    char date[WEFT_DATE_SIZE];
    if (ok && response->status == 304 && !(head->fields.present & WEFT_BIT(DATE)))
        ok = weft_fields_add(&head->fields, WEFT_TEXT("Date"),
                             weft_date_format(head->received_at / 1000, date));
    if (free_names(&hop_by_hop) && ok)
        return head;
    weft_response_release(head);
    return NULL;
}

weft_response *weft_head_from(const weft_response *response, weft_url *url)
{
    return add_from_network(weft_head_new(url, response->status, response->reason), response);
}

/* The old Age and 1xx warnings would make the response look older than it now is. */
static bool ends_with_validation(const weft_header *header)
{
    return header->reserved == WEFT_FIELD_AGE ||
           (is_named(header, "warning") && weft_slice_starts_with(header->value, WEFT_TEXT("1")));
}

weft_response *weft_head_merge(const weft_response *head, const weft_response *not_modified)
{
    weft_response *merged = add_from_network(
        weft_head_new(head->request->url, head->status, head->reason), not_modified);
    if (!merged)
        return NULL;
    name_set replaced = {0};
    for (uint32_t i = 0; i < merged->fields.count; i++)
        add_name(&replaced, merged->fields.items[i].name);
    bool ok = true;
    for (uint32_t i = 0; ok && i < head->fields.count; i++) {
        const weft_header *header = &head->fields.items[i];
        if (!ends_with_validation(header) && !has_name(&replaced, header->name))
            ok = weft_fields_add(&merged->fields, header->name, header->value);
    }
    if (free_names(&replaced) && ok)
        return merged;
    weft_response_release(merged);
    return NULL;
}

bool weft_head_has_validator(const weft_response *head)
{
    return head->fields.present & (WEFT_BIT(ETAG) | WEFT_BIT(LAST_MODIFIED) | WEFT_BIT(DATE));
}

weft_request *weft_head_make_conditional(const weft_response *head, weft_request *request)
{
    weft_slice tag = weft_fields_get(&head->fields, WEFT_FIELD_ETAG);
    weft_slice since = weft_fields_get(&head->fields, WEFT_FIELD_LAST_MODIFIED);
    if (!tag.data && !since.data)
        since = weft_fields_get(&head->fields, WEFT_FIELD_DATE);
    weft_request *conditional = weft_request_derive(request, 0, 2);
    if (conditional &&
        (!tag.data || weft_fields_add(&conditional->fields, WEFT_TEXT("If-None-Match"), tag)) &&
        (!since.data ||
         weft_fields_add(&conditional->fields, WEFT_TEXT("If-Modified-Since"), since)))
        return conditional;
    weft_request_release(conditional);
    return NULL;
}

/* Servers that compress on the fly weaken the tag of a 200, and not that of its 304. */
static weft_slice opaque_tag(const weft_response *response)
{
    weft_slice tag = weft_fields_get(&response->fields, WEFT_FIELD_ETAG);
    if (weft_slice_starts_with(tag, WEFT_TEXT("W/")))
        weft_slice_take(&tag, 2);
    return tag;
}

static bool last_modified(const weft_response *response, int64_t *seconds)
{
    return weft_date_parse(weft_fields_get(&response->fields, WEFT_FIELD_LAST_MODIFIED), seconds);
}

bool weft_head_is_confirmed_by(const weft_response *head, const weft_response *not_modified)
{
    if (head->fields.present & not_modified->fields.present & WEFT_BIT(ETAG))
        return weft_slice_equal(opaque_tag(head), opaque_tag(not_modified));
    int64_t stored, stated;
    return !last_modified(head, &stored) || !last_modified(not_modified, &stated) ||
           stored == stated;
}
