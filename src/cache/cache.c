#include "cache/cache.h"

#include <unistd.h>

#include "cache/fetch.h"

enum {
    /* Over a disk, one entry may take only this part of the memory. */
    MEMORY_SHARE = 8
};

static void destroy(weft_job *job)
{
    weft_cache *cache = WEFT_OWNER(job, weft_cache, destruction);
    weft_writer_close(cache);
    weft_disk_close(cache->disk);
    weft_memory_free(&cache->memory);
    pthread_mutex_destroy(&cache->mutex);
    free(cache);
}

static weft_error *check_arguments(weft_slice directory, uint64_t memory_bytes, uint64_t disk_bytes)
{
    if (directory.data && (directory.length == 0 || memchr(directory.data, 0, directory.length)))
        return weft_error_format(WEFT_ERR_INVALID,
                                 "the cache's directory has an empty name, or one with a NUL");
    if ((directory.data ? disk_bytes : memory_bytes) == 0)
        return weft_error_format(WEFT_ERR_INVALID, "the cache's limit %s must be more than 0",
                                 directory.data ? "on disk" : "in memory");
    return NULL;
}

weft_status weft_cache_open(weft_slice directory, uint64_t max_memory_bytes,
                            uint64_t max_disk_bytes, weft_cache **out, weft_error **error)
{
    *out = NULL;
    weft_disk *disk = NULL;
    weft_error *failure = check_arguments(directory, max_memory_bytes, max_disk_bytes);
    if (!failure && directory.data)
        failure = weft_disk_open(&disk, directory, max_disk_bytes);
    if (failure)
        return weft_error_report(error, failure);
    weft_cache *cache = calloc(1, sizeof *cache);
    if (!cache || !weft_writer_init(&cache->writer, disk != NULL)) {
        free(cache);
        weft_disk_close(disk);
        return weft_error_report(error, weft_error_nomem());
    }
    cache->refs = 1;
    cache->process = getpid();
    cache->disk = disk;
    cache->destruction.run = destroy;
    pthread_mutex_init(&cache->mutex, NULL);
    weft_memory_init(&cache->memory, max_memory_bytes,
                     max_memory_bytes / (disk ? MEMORY_SHARE : 1));
    *out = cache;
    return weft_error_none(error);
}

weft_cache *weft_cache_retain(weft_cache *cache)
{
    if (cache)
        weft_refs_add(&cache->refs);
    return cache;
}

/* A child leaves its parent's cache alone: closing the index there would disturb its locks. */
void weft_cache_drop(weft_cache *cache)
{
    if (weft_refs_drop(&cache->refs) && cache->process == getpid())
        weft_defer(&cache->destruction);
}

void weft_cache_release(weft_cache *cache)
{
    if (!cache)
        return;
    weft_cache_flush(cache, NULL);
    weft_cache_drop(cache);
}

weft_error *weft_cache_check_process(const weft_cache *cache)
{
    return cache->process == getpid() ? NULL : weft_error_from_status(WEFT_ERR_FORKED);
}

uint64_t weft_cache_max_body(const weft_cache *cache)
{
    uint64_t on_disk = cache->disk && !cache->disk->refused ? cache->disk->max_bytes : 0;
    return WEFT_MAX(cache->memory.max_entry_bytes, on_disk);
}

static weft_entry *find_in_memory(weft_cache *cache, const weft_cache_key *key)
{
    weft_entry *entry = weft_memory_find(&cache->memory, key);
    if (!entry || !cache->disk)
        return entry;
    if (!weft_cache_is_current(cache, entry)) {
        weft_memory_remove(&cache->memory, entry);
        return NULL;
    }
    weft_writer_note_use(&cache->writer, entry->row);
    return entry;
}

static bool may_be_on_disk(const weft_cache *cache, uint32_t slot)
{
    return cache->writer.unwritten[slot].entries > 0 || weft_disk_slot(cache->disk, slot).occupied;
}

weft_lookup weft_cache_look_up(weft_cache *cache, const weft_cache_key *key)
{
    weft_cache_lock(cache);
    weft_entry *entry = find_in_memory(cache, key);
    uint32_t slot = entry ? entry->resource->slot : weft_slot_of(key->url->text);
    const weft_bucket *bucket = weft_cache_bucket(cache, slot);
    weft_lookup lookup = {
        .entry = entry ? weft_entry_retain(entry) : NULL,
        .on_disk = !entry && cache->disk && may_be_on_disk(cache, slot),
        .slot = slot,
        .stored = bucket->stored,
    };
    weft_cache_unlock(cache);
    return lookup;
}

static weft_status check_body(weft_cache *cache, weft_entry *entry, const weft_request *request,
                              const _Atomic bool *abandoned)
{
    weft_content *content = entry->content;
    weft_span span;
    if (content->bytes)
        return WEFT_OK;
    if (content->length + weft_entry_weight(entry) <= cache->memory.max_entry_bytes)
        return weft_content_load(content);
    if (!weft_entry_span(entry, request, &span))
        return WEFT_ERR_INVALID;
    return weft_content_verify(content, span, abandoned);
}

weft_entry *weft_cache_load(weft_cache *cache, const weft_cache_key *key, uint32_t slot,
                            const _Atomic bool *abandoned)
{
    weft_disk *disk = cache->disk;
    weft_cache_lock(cache);
    if (weft_writer_has_change(&cache->writer, slot))
        weft_writer_catch_up(cache);
    weft_cache_unlock(cache);

    weft_slot before = weft_disk_slot(disk, slot);
    weft_entry *entry = before.occupied ? weft_disk_find(disk, key, slot) : NULL;
    weft_status status = entry ? check_body(cache, entry, key->request, abandoned) : WEFT_END;
    if (status != WEFT_OK) {
        disk->faults += status == WEFT_ERR_FILE;
        weft_entry_release(entry);
        return NULL;
    }

    weft_cache_lock(cache);
    entry->stamp = before.stamp;
    weft_writer_note_use(&cache->writer, entry->row);
    /* Memory knows better of a change that is waiting. After any other, the stamp is out of date.
     */
    if (!weft_writer_has_change(&cache->writer, slot))
        weft_memory_replace(&cache->memory, key, slot, entry);
    weft_cache_unlock(cache);
    return entry;
}

/* Takes a URL off the disk, and out of other processes' memory, where it may outlive its row. */
static void remove_from_disk(weft_cache *cache, weft_url *url, uint32_t slot)
{
    weft_slot known = weft_disk_slot(cache->disk, slot);
    if (known.occupied || known.stamp != 0 || cache->writer.unwritten[slot].entries > 0)
        weft_writer_submit(cache, url, slot, NULL);
}

void weft_cache_replace(weft_cache *cache, const weft_cache_key *key, uint32_t slot,
                        weft_entry *entry)
{
    weft_memory_replace(&cache->memory, key, slot, entry);
    weft_cache_bucket(cache, slot)->stored++;
    if (cache->disk && entry)
        weft_writer_submit(cache, key->url, slot, entry);
    else if (cache->disk)
        remove_from_disk(cache, key->url, slot);
}

void weft_cache_forget(weft_cache *cache, weft_resource *resource)
{
    WEFT_EACH (link, &resource->fetches)
        WEFT_OWNER(link, weft_fetch, link)->obsolete = true;
    weft_memory_clear_resource(&cache->memory, resource);
}

void weft_cache_invalidate(weft_cache *cache, weft_url *url)
{
    weft_cache_lock(cache);
    weft_resource *resource = weft_memory_resource(&cache->memory, url);
    if (resource)
        weft_cache_forget(cache, resource);
    if (cache->disk)
        remove_from_disk(cache, url, weft_slot_of(url->text));
    weft_cache_unlock(cache);
}
