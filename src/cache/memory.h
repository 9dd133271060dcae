/* The memory tier: entries by key, by URL and by last use. Under the cache's lock. */
#ifndef WEFT_CACHE_MEMORY_H
#define WEFT_CACHE_MEMORY_H

#include "cache/entry.h"

/* A URL that has entries in memory, or fetches under way. */
typedef struct weft_resource {
    weft_map_node node;
    weft_url *url;
    uint32_t slot; /* Its slot in the directory. */
    weft_list entries, fetches;
} weft_resource;

typedef struct weft_memory {
    weft_map resources, entries;
    weft_list by_use; /* Least recent first. */
    _Atomic uint64_t bytes;
    uint64_t max_bytes, max_entry_bytes;
} weft_memory;

void weft_memory_init(weft_memory *memory, uint64_t max_bytes, uint64_t max_entry_bytes);
void weft_memory_free(weft_memory *memory);

/* Borrowed, and now the most recently used. NULL if there is none. */
weft_entry *weft_memory_find(weft_memory *memory, const weft_cache_key *key);

/* Drops what `key` finds. Then keeps `entry`, unless that is NULL or does not fit. */
void weft_memory_replace(weft_memory *memory, const weft_cache_key *key, uint32_t slot,
                         weft_entry *entry);

void weft_memory_remove(weft_memory *memory, weft_entry *entry);

/* NULL if there is none. */
weft_resource *weft_memory_resource(weft_memory *memory, const weft_url *url);

/* The same, but makes one if need be, which must then be used. NULL without memory. */
weft_resource *weft_memory_add_resource(weft_memory *memory, weft_url *url, uint32_t slot);

/* Frees the resource if it has no entries or fetches. */
void weft_memory_prune(weft_memory *memory, weft_resource *resource);

/* Removes the resource's entries, and prunes it. */
void weft_memory_clear_resource(weft_memory *memory, weft_resource *resource);

#endif
