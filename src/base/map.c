#include "base/map.h"

static uint64_t mix(uint64_t value)
{
    value *= 0x9e3779b97f4a7c15;
    value ^= value >> 32;
    value *= 0xd6e8feb86659fd93;
    return value ^ value >> 29;
}

uint64_t weft_hash(weft_slice bytes, uint64_t seed)
{
    uint64_t hash = seed ^ bytes.length;
    size_t at = 0;
    for (; bytes.length - at >= 8; at += 8) {
        uint64_t word;
        memcpy(&word, bytes.data + at, 8);
        hash = mix(hash ^ word);
    }
    uint64_t rest = 0;
    for (; at < bytes.length; at++)
        rest = rest << 8 | (unsigned char)bytes.data[at];
    return mix(hash ^ rest);
}

static weft_map_node **bucket(const weft_map *map, uint64_t hash)
{
    return map->buckets ? &map->buckets[hash & map->mask] : (weft_map_node **)&map->only_bucket;
}

static weft_map_node *first_match(weft_map_node *node, uint64_t hash)
{
    while (node && node->hash != hash)
        node = node->next;
    return node;
}

weft_map_node *weft_map_find(const weft_map *map, uint64_t hash)
{
    return first_match(*bucket(map, hash), hash);
}

weft_map_node *weft_map_find_next(const weft_map_node *node)
{
    return first_match(node->next, node->hash);
}

static void link_node(weft_map *map, weft_map_node *node)
{
    weft_map_node **head = bucket(map, node->hash);
    node->next = *head;
    *head = node;
}

/* Without memory the table stays as it is, and is only slower. */
static void grow(weft_map *map)
{
    size_t size = (map->mask + 1) * 4;
    weft_map larger = {calloc(size, sizeof(weft_map_node *)), NULL, size - 1, map->count};
    if (!larger.buckets)
        return;
    for (weft_map_node *node = weft_map_after(map, NULL), *next; node; node = next) {
        next = weft_map_after(map, node);
        link_node(&larger, node);
    }
    free(map->buckets);
    *map = larger;
}

void weft_map_insert(weft_map *map, weft_map_node *node, uint64_t hash)
{
    if (map->count > map->mask + 2)
        grow(map);
    node->hash = hash;
    link_node(map, node);
    map->count++;
}

void weft_map_remove(weft_map *map, weft_map_node *node)
{
    weft_map_node **slot = bucket(map, node->hash);
    while (*slot != node)
        slot = &(*slot)->next;
    *slot = node->next;
    map->count--;
}

weft_map_node *weft_map_after(const weft_map *map, const weft_map_node *node)
{
    if (node && node->next)
        return node->next;
    for (size_t index = node ? (node->hash & map->mask) + 1 : 0; index <= map->mask; index++)
        if (*bucket(map, index))
            return *bucket(map, index);
    return NULL;
}

void weft_map_free(weft_map *map)
{
    free(map->buckets);
    *map = (weft_map){0};
}
