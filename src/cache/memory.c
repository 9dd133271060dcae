#include "cache/memory.h"

void weft_memory_init(weft_memory *memory, uint64_t max_bytes, uint64_t max_entry_bytes)
{
    *memory = (weft_memory){.max_bytes = max_bytes, .max_entry_bytes = max_entry_bytes};
    weft_list_init(&memory->by_use);
}

static void remove_least_recent(weft_memory *memory)
{
    weft_memory_remove(memory, WEFT_OWNER(weft_list_pop(&memory->by_use), weft_entry, by_use));
}

void weft_memory_free(weft_memory *memory)
{
    while (!weft_list_empty(&memory->by_use))
        remove_least_recent(memory);
    weft_map_free(&memory->resources);
    weft_map_free(&memory->entries);
}

static uint64_t hash_url(const weft_memory *memory, const weft_url *url)
{
    return weft_hash(url->text, (uintptr_t)memory);
}

static uint64_t hash_key(const weft_memory *memory, const weft_cache_key *key)
{
    return weft_hash(weft_buffer_slice(&key->owner), hash_url(memory, key->url));
}

static bool matches(const weft_entry *entry, const weft_cache_key *key)
{
    return weft_slice_equal(entry->resource->url->text, key->url->text) &&
           weft_slice_equal(entry->owner, weft_buffer_slice(&key->owner)) &&
           weft_variant_matches(entry->variant, &entry->head->fields, &key->request->fields);
}

static bool is_older(const weft_entry *entry, const weft_entry *other)
{
    return entry->freshness.received_at < other->freshness.received_at;
}

weft_entry *weft_memory_find(weft_memory *memory, const weft_cache_key *key)
{
    weft_entry *newest = NULL;
    for (weft_map_node *node = weft_map_find(&memory->entries, hash_key(memory, key)); node;
         node = weft_map_find_next(node)) {
        weft_entry *entry = WEFT_OWNER(node, weft_entry, by_key);
        if ((!newest || is_older(newest, entry)) && matches(entry, key))
            newest = entry;
    }
    if (newest) {
        weft_link_remove(&newest->by_use);
        weft_list_append(&memory->by_use, &newest->by_use);
    }
    return newest;
}

/* Drops what `key` finds, and the oldest other variant if there is no room for one more. */
static void make_way(weft_memory *memory, const weft_cache_key *key, uint64_t hash)
{
    weft_entry *oldest = NULL;
    size_t count = 0;
    for (weft_map_node *node = weft_map_find(&memory->entries, hash), *next; node; node = next) {
        next = weft_map_find_next(node);
        weft_entry *entry = WEFT_OWNER(node, weft_entry, by_key);
        if (matches(entry, key)) {
            weft_memory_remove(memory, entry);
            continue;
        }
        count++;
        if (!oldest || is_older(entry, oldest))
            oldest = entry;
    }
    if (count >= WEFT_CACHE_MAX_VARIANTS)
        weft_memory_remove(memory, oldest);
}

void weft_memory_replace(weft_memory *memory, const weft_cache_key *key, uint32_t slot,
                         weft_entry *entry)
{
    uint64_t hash = hash_key(memory, key);
    make_way(memory, key, hash);
    if (!entry || !entry->content->bytes)
        return;
    uint64_t weight = weft_entry_weight(entry);
    if (weight > memory->max_entry_bytes)
        return;
    while (memory->bytes + weight > memory->max_bytes)
        remove_least_recent(memory);
    entry->resource = weft_memory_add_resource(memory, key->url, slot);
    if (!entry->resource)
        return;
    memory->bytes += weight;
    weft_map_insert(&memory->entries, &weft_entry_retain(entry)->by_key, hash);
    weft_list_append(&memory->by_use, &entry->by_use);
    weft_list_append(&entry->resource->entries, &entry->in_resource);
}

static void unlink_entry(weft_memory *memory, weft_entry *entry)
{
    memory->bytes -= weft_entry_weight(entry);
    weft_map_remove(&memory->entries, &entry->by_key);
    weft_link_remove(&entry->by_use);
    weft_link_remove(&entry->in_resource);
    entry->resource = NULL;
    weft_entry_release(entry);
}

void weft_memory_remove(weft_memory *memory, weft_entry *entry)
{
    weft_resource *resource = entry->resource;
    unlink_entry(memory, entry);
    weft_memory_prune(memory, resource);
}

weft_resource *weft_memory_resource(weft_memory *memory, const weft_url *url)
{
    for (weft_map_node *node = weft_map_find(&memory->resources, hash_url(memory, url)); node;
         node = weft_map_find_next(node)) {
        weft_resource *resource = WEFT_OWNER(node, weft_resource, node);
        if (weft_slice_equal(resource->url->text, url->text))
            return resource;
    }
    return NULL;
}

weft_resource *weft_memory_add_resource(weft_memory *memory, weft_url *url, uint32_t slot)
{
    weft_resource *resource = weft_memory_resource(memory, url);
    if (resource || !(resource = malloc(sizeof *resource)))
        return resource;
    *resource = (weft_resource){.url = weft_url_retain(url), .slot = slot};
    weft_list_init(&resource->entries);
    weft_list_init(&resource->fetches);
    weft_map_insert(&memory->resources, &resource->node, hash_url(memory, url));
    return resource;
}

void weft_memory_prune(weft_memory *memory, weft_resource *resource)
{
    if (!weft_list_empty(&resource->entries) || !weft_list_empty(&resource->fetches))
        return;
    weft_map_remove(&memory->resources, &resource->node);
    weft_url_release(resource->url);
    free(resource);
}

void weft_memory_clear_resource(weft_memory *memory, weft_resource *resource)
{
    for (weft_link *link; (link = weft_list_pop(&resource->entries));)
        unlink_entry(memory, WEFT_OWNER(link, weft_entry, in_resource));
    weft_memory_prune(memory, resource);
}
