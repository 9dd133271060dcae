/* An intrusive hash table. Its users compare keys; it only finds the nodes with a given hash. */
#ifndef WEFT_BASE_MAP_H
#define WEFT_BASE_MAP_H

#include "base/base.h"

typedef struct weft_map_node {
    struct weft_map_node *next;
    uint64_t hash;
} weft_map_node;

/* All zeroes is empty. */
typedef struct weft_map {
    weft_map_node **buckets;
    weft_map_node *only_bucket; /* Serves until there is a table, so inserting cannot fail. */
    size_t mask, count;
} weft_map;

/* `seed` chains the parts of a key; the first is something unpredictable, such as a heap address.
 */
uint64_t weft_hash(weft_slice bytes, uint64_t seed);

/* The first node with `hash`, and the one after `node` with the same. NULL at the end. */
weft_map_node *weft_map_find(const weft_map *map, uint64_t hash);
weft_map_node *weft_map_find_next(const weft_map_node *node);

void weft_map_insert(weft_map *map, weft_map_node *node, uint64_t hash);
void weft_map_remove(weft_map *map, weft_map_node *node);

/* Walks every node: NULL gives the first. To remove a node on the way, take the next one first. */
weft_map_node *weft_map_after(const weft_map *map, const weft_map_node *node);

/* Frees the table, not the nodes. */
void weft_map_free(weft_map *map);

#endif
