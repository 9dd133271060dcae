/*
 * The cache: a memory tier, over a disk tier that a thread of its own writes to.
 *
 * It serves any number of engines, so it has its own lock. That lock is taken after an engine's,
 * and is never held for the disk. Functions take it themselves unless they say otherwise.
 */
#ifndef WEFT_CACHE_CACHE_H
#define WEFT_CACHE_CACHE_H

#include <pthread.h>
#include <sys/types.h>

#include "cache/disk.h"
#include "cache/memory.h"
#include "cache/writer.h"

enum {
    WEFT_CACHE_BUCKETS = 1024
};

/* What is known of the URLs whose slots are equal modulo WEFT_CACHE_BUCKETS. */
typedef struct weft_bucket {
    uint32_t stored;      /* Counts new entries. */
    uint64_t unshareable; /* The hash of a URL whose last response could serve no other call. */
} weft_bucket;

struct weft_cache {
    /* Need no lock. */
    weft_refs refs;
    _Atomic uint32_t clients;
    pid_t process;
    weft_disk *disk; /* NULL for memory alone. */
    _Atomic uint64_t counts[WEFT_CACHE_WRITES_ABANDONED + 1];
    weft_job destruction;
    pthread_mutex_t mutex;

    weft_memory memory;
    weft_writer writer;
    weft_bucket buckets[WEFT_CACHE_BUCKETS];
};

/* What a look in memory showed. */
typedef struct weft_lookup {
    weft_entry *entry; /* Owned, or NULL. */
    bool on_disk;      /* There is no entry, but the disk may have one. */
    uint32_t slot, stored;
} weft_lookup;

static inline void weft_cache_lock(weft_cache *cache)
{
    pthread_mutex_lock(&cache->mutex);
}

static inline void weft_cache_unlock(weft_cache *cache)
{
    pthread_mutex_unlock(&cache->mutex);
}

/* Needs the lock. */
static inline weft_bucket *weft_cache_bucket(weft_cache *cache, uint32_t slot)
{
    return &cache->buckets[slot % WEFT_CACHE_BUCKETS];
}

/* False if another process may have replaced or removed an entry in memory. Needs the lock. */
static inline bool weft_cache_is_current(const weft_cache *cache, const weft_entry *entry)
{
    return !cache->disk || entry->stamp == WEFT_STAMP_UNWRITTEN ||
           entry->stamp == weft_disk_slot(cache->disk, entry->resource->slot).stamp;
}

static inline void weft_cache_note(weft_cache *cache, weft_cache_statistic statistic)
{
    atomic_fetch_add_explicit(&cache->counts[statistic], 1, memory_order_relaxed);
}

/* Lets go of a reference without flushing. An engine's lock may be held. */
void weft_cache_drop(weft_cache *cache);

/* WEFT_ERR_FORKED in the child of a fork, and otherwise NULL. */
weft_error *weft_cache_check_process(const weft_cache *cache);

/* The longest body that is worth recording. */
uint64_t weft_cache_max_body(const weft_cache *cache);

weft_lookup weft_cache_look_up(weft_cache *cache, const weft_cache_key *key);

/* Blocks. An entry whose bytes for the key's request are known to be sound, or NULL. */
weft_entry *weft_cache_load(weft_cache *cache, const weft_cache_key *key, uint32_t slot,
                            const _Atomic bool *abandoned);

/* Puts `entry`, or nothing if that is NULL, in place of what `key` finds. Needs the lock. */
void weft_cache_replace(weft_cache *cache, const weft_cache_key *key, uint32_t slot,
                        weft_entry *entry);

/* Removes all that `url` has, and what is being fetched for it. */
void weft_cache_invalidate(weft_cache *cache, weft_url *url);

/* The same in memory alone. Needs the lock. */
void weft_cache_forget(weft_cache *cache, weft_resource *resource);

#endif
