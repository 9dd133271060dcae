#include "cache/admission.h"

#include "cache/head.h"
#include "cache/pump.h"

#define READ_AHEAD (256 * WEFT_KIB)
/* No more than HTTP/2 would let one of the followers buffer for a request of its own. */
#define SHARED_READ_AHEAD (16 * WEFT_MIB)
/* A body that the memory tier will keep is not spilled to a file before this. */
#define UNSPILLED (4 * WEFT_MIB)

static void record(weft_fetch *fetch, weft_arrival arrival, weft_response *head)
{
    weft_source *body = weft_response_body(arrival.response);
    size_t ahead = weft_fetch_has_followers(fetch) ? SHARED_READ_AHEAD : READ_AHEAD;
    if (body->length > (int64_t)ahead)
        ahead = 0;
    size_t unspilled = (size_t)WEFT_MIN(fetch->cache->memory.max_entry_bytes, UNSPILLED);
    weft_source *recorder =
        head ? weft_recorder_new(fetch, head, body, WEFT_MAX(ahead, unspilled)) : NULL;
    if (!recorder) {
        weft_cache_note(fetch->cache, WEFT_CACHE_WRITES_ABANDONED);
        weft_response_release(head);
        weft_fetch_end(fetch);
    } else if (arrival.in_background) {
        weft_response_take_body(arrival.response);
        weft_pump_drain(recorder, arrival.loop, ahead);
    } else {
        weft_response_give_body(arrival.response, weft_pump_new(recorder, arrival.loop, ahead));
    }
}

void weft_fetch_admit(weft_fetch *fetch, weft_arrival arrival)
{
    const weft_response *response = arrival.response;
    const weft_source *body = weft_response_body(response);
    weft_directives directives = weft_directives_parse(&response->fields);
    /* A network interceptor may have read some of the body. */
    bool storable = body && body->position == 0 && weft_cache_may_store(response, &directives);
    uint64_t length = storable ? (uint64_t)WEFT_MAX(body->length, 0) : 0;
    if (storable && length <= weft_cache_max_body(fetch->cache)) {
        weft_freshness freshness = weft_freshness_of(response, fetch->key.url);
        weft_fetch_set_shareable(fetch, weft_freshness_is_reusable(&freshness) &&
                                            length <= SHARED_READ_AHEAD);
        record(fetch, arrival, weft_head_from(response, fetch->key.url));
        return;
    }
    if (storable)
        weft_cache_note(fetch->cache, WEFT_CACHE_WRITES_ABANDONED);
    /* A server's failure says nothing of the resource (RFC 9111 section 4.3.3). */
    if (arrival.supersedes && response->status < 500)
        weft_fetch_store(fetch, NULL);
    if (response->status != 206 && response->status != 304)
        weft_fetch_set_shareable(fetch, false);
    weft_fetch_end(fetch);
}

weft_entry *weft_fetch_refresh(weft_fetch *fetch, const weft_entry *entry,
                               const weft_response *not_modified)
{
    weft_entry *refreshed = weft_entry_new(&fetch->key, weft_head_merge(entry->head, not_modified),
                                           weft_content_retain(entry->content));
    if (!refreshed)
        return NULL;
    bool storable = weft_cache_may_store(refreshed->head, &refreshed->freshness.directives);
    weft_fetch_store(fetch, storable ? refreshed : NULL);
    weft_fetch_set_shareable(fetch, storable && weft_freshness_is_reusable(&refreshed->freshness));
    return refreshed;
}
