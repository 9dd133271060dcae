#include "cache/fetch.h"

static weft_fetch *find_leader(weft_resource *resource, const weft_cache_key *key)
{
    WEFT_EACH (link, &resource->fetches) {
        weft_fetch *fetch = WEFT_OWNER(link, weft_fetch, link);
        if (!fetch->leading)
            break;
        if (!fetch->obsolete &&
            weft_slice_equal(weft_buffer_slice(&fetch->key.owner), weft_buffer_slice(&key->owner)))
            return fetch;
    }
    return NULL;
}

static weft_status enlist(weft_fetch *fetch, const weft_lookup *lookup, weft_fetch_role role)
{
    weft_cache *cache = fetch->cache;
    weft_resource *resource =
        weft_memory_add_resource(&cache->memory, fetch->key.url, lookup->slot);
    if (!resource)
        return WEFT_ERR_NOMEM;
    const weft_bucket *bucket = weft_cache_bucket(cache, lookup->slot);
    if (role != WEFT_FETCH_UNIQUE && bucket->unshareable == resource->node.hash)
        role = WEFT_FETCH_ALONE;
    fetch->leading = role != WEFT_FETCH_ALONE && !find_leader(resource, &fetch->key);
    if ((role == WEFT_FETCH_SHARED || role == WEFT_FETCH_UNIQUE) &&
        (!fetch->leading || bucket->stored != lookup->stored)) {
        weft_memory_prune(&cache->memory, resource);
        return WEFT_AGAIN;
    }
    fetch->resource = resource;
    if (fetch->leading)
        weft_list_prepend(&resource->fetches, &fetch->link);
    else
        weft_list_append(&resource->fetches, &fetch->link);
    return WEFT_OK;
}

weft_status weft_fetch_begin(weft_cache *cache, const weft_cache_key *key,
                             const weft_lookup *lookup, weft_fetch_role role, weft_fetch **out)
{
    weft_fetch *fetch = malloc(sizeof *fetch);
    if (!fetch)
        return WEFT_ERR_NOMEM;
    *fetch = (weft_fetch){.cache = cache};
    weft_list_init(&fetch->followers);
    weft_status status = WEFT_ERR_NOMEM;
    if (weft_cache_key_copy(&fetch->key, key)) {
        weft_cache_lock(cache);
        status = enlist(fetch, lookup, role);
        weft_cache_unlock(cache);
    }
    if (status != WEFT_OK) {
        weft_cache_key_free(&fetch->key);
        free(fetch);
        return status;
    }
    weft_cache_retain(cache);
    *out = fetch;
    return WEFT_OK;
}

bool weft_fetch_follow(weft_cache *cache, const weft_cache_key *key, weft_follower *follower)
{
    weft_cache_lock(cache);
    weft_resource *resource = weft_memory_resource(&cache->memory, key->url);
    weft_fetch *leader = resource ? find_leader(resource, key) : NULL;
    if (leader)
        weft_list_append(&leader->followers, &follower->link);
    weft_cache_unlock(cache);
    return leader != NULL;
}

void weft_fetch_unfollow(weft_cache *cache, weft_follower *follower)
{
    weft_cache_lock(cache);
    bool waiting = weft_link_listed(&follower->link);
    weft_link_remove(&follower->link);
    weft_cache_unlock(cache);
    if (waiting)
        weft_defer(&follower->job);
}

bool weft_fetch_has_followers(weft_fetch *fetch)
{
    weft_cache_lock(fetch->cache);
    bool any = !weft_list_empty(&fetch->followers);
    weft_cache_unlock(fetch->cache);
    return any;
}

/* Lets go of the lock, since followers take their engine's. */
static void step_down_and_unlock(weft_fetch *fetch)
{
    weft_jobs jobs = {0};
    for (weft_link *link; (link = weft_list_pop(&fetch->followers));)
        weft_jobs_push(&jobs, &WEFT_OWNER(link, weft_follower, link)->job);
    if (fetch->leading && weft_link_listed(&fetch->link)) {
        weft_link_remove(&fetch->link);
        weft_list_append(&fetch->resource->fetches, &fetch->link);
    }
    fetch->leading = false;
    weft_cache_unlock(fetch->cache);
    for (weft_job *job; (job = weft_jobs_pop(&jobs));)
        weft_defer(job);
}

void weft_fetch_stop_leading(weft_fetch *fetch)
{
    weft_cache_lock(fetch->cache);
    step_down_and_unlock(fetch);
}

void weft_fetch_set_shareable(weft_fetch *fetch, bool shareable)
{
    uint64_t hash = fetch->resource->node.hash;
    weft_cache_lock(fetch->cache);
    weft_bucket *bucket = weft_cache_bucket(fetch->cache, fetch->resource->slot);
    if (!shareable) {
        bucket->unshareable = hash;
        step_down_and_unlock(fetch);
        return;
    }
    if (bucket->unshareable == hash)
        bucket->unshareable = 0;
    weft_cache_unlock(fetch->cache);
}

bool weft_fetch_store(weft_fetch *fetch, weft_entry *entry)
{
    weft_cache_lock(fetch->cache);
    bool current = !fetch->obsolete;
    if (current)
        weft_cache_replace(fetch->cache, &fetch->key, fetch->resource->slot, entry);
    weft_cache_unlock(fetch->cache);
    return current;
}

void weft_fetch_end(weft_fetch *fetch)
{
    if (!fetch)
        return;
    weft_cache *cache = fetch->cache;
    weft_cache_lock(cache);
    weft_link_remove(&fetch->link);
    weft_memory_prune(&cache->memory, fetch->resource);
    step_down_and_unlock(fetch);
    weft_cache_key_free(&fetch->key);
    free(fetch);
    weft_cache_drop(cache);
}
