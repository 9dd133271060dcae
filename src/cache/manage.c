/* What a user does with an open cache: statistics, flushing, listing and removal. */
#include "cache/cache.h"

struct weft_cache_listing {
    weft_buffer text;
    size_t count;
    weft_slice urls[];
};

static weft_status report(weft_error **out, weft_error *error)
{
    return error ? weft_error_report(out, error) : weft_error_none(out);
}

uint64_t weft_cache_count(weft_cache *cache, weft_cache_statistic statistic)
{
    if (statistic >= 0 && statistic < (int32_t)WEFT_COUNT(cache->counts))
        return cache->counts[statistic];
    if (statistic == WEFT_CACHE_MEMORY_BYTES)
        return cache->memory.bytes;
    if (cache->disk && statistic == WEFT_CACHE_DISK_BYTES)
        return cache->disk->bytes;
    return cache->disk && statistic == WEFT_CACHE_DISK_FAULTS ? cache->disk->faults : 0;
}

weft_status weft_cache_flush(weft_cache *cache, weft_error **error)
{
    weft_error *failure = weft_cache_check_process(cache);
    if (!failure && cache->disk) {
        weft_cache_lock(cache);
        failure = weft_writer_flush(cache);
        weft_cache_unlock(cache);
    }
    return report(error, failure);
}

weft_status weft_cache_remove(weft_cache *cache, weft_slice text, weft_error **error)
{
    weft_url *url = NULL;
    weft_error *failure = weft_cache_check_process(cache);
    if (failure || weft_url_parse(text, NULL, &url, &failure) != WEFT_OK)
        return weft_error_report(error, failure);
    weft_url *bare = weft_cache_url_of(url);
    weft_url_release(url);
    if (!bare)
        return weft_error_report(error, weft_error_nomem());
    weft_cache_invalidate(cache, bare);
    weft_url_release(bare);
    return weft_cache_flush(cache, error);
}

static void forget_all(weft_cache *cache)
{
    const weft_map *resources = &cache->memory.resources;
    for (weft_map_node *node = weft_map_after(resources, NULL), *next; node; node = next) {
        next = weft_map_after(resources, node);
        weft_cache_forget(cache, WEFT_OWNER(node, weft_resource, node));
    }
}

weft_status weft_cache_evict_all(weft_cache *cache, weft_error **error)
{
    weft_error *failure = weft_cache_check_process(cache);
    if (!failure) {
        weft_cache_lock(cache);
        forget_all(cache);
        failure = cache->disk ? weft_writer_clear(cache) : NULL;
        weft_cache_unlock(cache);
    }
    return report(error, failure);
}

static weft_error *collect_urls(weft_cache *cache, weft_buffer *text)
{
    weft_cache_lock(cache);
    weft_writer_catch_up(cache);
    WEFT_EACH (link, &cache->memory.by_use) {
        const weft_entry *entry = WEFT_OWNER(link, weft_entry, by_use);
        if (weft_cache_is_current(cache, entry)) {
            weft_buffer_append(text, entry->resource->url->text);
            weft_buffer_append_byte(text, '\0');
        }
    }
    weft_cache_unlock(cache);
    weft_error *error = cache->disk ? weft_disk_list(cache->disk, text) : NULL;
    return error || !text->failed ? error : weft_error_nomem();
}

static int compare_urls(const void *a, const void *b)
{
    return strcmp(((const weft_slice *)a)->data, ((const weft_slice *)b)->data);
}

/* Takes over `text`, unless it gives NULL. */
static weft_cache_listing *listing_new(weft_buffer text)
{
    size_t count = 0;
    weft_slice url;
    for (weft_slice rest = weft_buffer_slice(&text); weft_slice_cut(&rest, '\0', &url);)
        count++;
    weft_cache_listing *listing = malloc(sizeof *listing + count * sizeof(weft_slice));
    if (!listing)
        return NULL;
    *listing = (weft_cache_listing){.text = text};
    weft_slice rest = weft_buffer_slice(&text);
    for (size_t i = 0; i < count; i++)
        weft_slice_cut(&rest, '\0', &listing->urls[i]);
    qsort(listing->urls, count, sizeof(weft_slice), compare_urls);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || !weft_slice_equal(listing->urls[i], listing->urls[listing->count - 1]))
            listing->urls[listing->count++] = listing->urls[i];
    return listing;
}

weft_status weft_cache_list(weft_cache *cache, weft_cache_listing **listing, weft_error **error)
{
    *listing = NULL;
    weft_buffer text = {0};
    weft_error *failure = weft_cache_check_process(cache);
    if (!failure)
        failure = collect_urls(cache, &text);
    if (!failure && !(*listing = listing_new(text)))
        failure = weft_error_nomem();
    if (failure)
        weft_buffer_free(&text);
    return report(error, failure);
}

const weft_slice *weft_cache_listing_urls(const weft_cache_listing *listing, size_t *count)
{
    *count = listing->count;
    return listing->urls;
}

void weft_cache_listing_release(weft_cache_listing *listing)
{
    if (listing)
        weft_buffer_free(&listing->text);
    free(listing);
}

weft_cache_status weft_response_cache_status(const weft_response *response)
{
    return response->cache_status;
}

const char *weft_response_cache_reason(const weft_response *response)
{
    return response->cache_reason ? response->cache_reason : "";
}

const char *weft_cache_status_name(weft_cache_status status)
{
    static const char *const names[] = {"none", "miss", "hit", "validated", "stale"};
    return status >= 0 && status < (int32_t)WEFT_COUNT(names) ? names[status] : "unknown";
}
