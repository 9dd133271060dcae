/* The cache stage on the way up: validating, storing, invalidating, and covering for failures. */
#include "cache/admission.h"
#include "cache/head.h"
#include "chain/cache.h"

static void invalidate(weft_cache *cache, weft_url *url)
{
    weft_url *bare = weft_cache_url_of(url);
    if (bare)
        weft_cache_invalidate(cache, bare);
    weft_url_release(bare);
}

/* RFC 9111 section 4.4. A server may not invalidate the URLs of another origin. */
static void invalidate_targets(const weft_visit *visit, const weft_response *response)
{
    static const weft_field naming[] = {WEFT_FIELD_LOCATION, WEFT_FIELD_CONTENT_LOCATION};
    const weft_request *request = visit->key.request;
    weft_cache_invalidate(visit->cache, visit->key.url);
    if (request->cache_url)
        invalidate(visit->cache, request->url);
    for (size_t i = 0; i < WEFT_COUNT(naming); i++) {
        weft_slice text = weft_fields_get(&response->fields, naming[i]);
        weft_url *url = NULL;
        if (text.data && weft_url_parse(text, request->url, &url, NULL) == WEFT_OK &&
            weft_url_same_origin(url, request->url))
            invalidate(visit->cache, url);
        weft_url_release(url);
    }
}

/* Not what the caller brought about, and not a failed check that a stale response would hide. */
static bool is_outage(const weft_call *call)
{
    if (call->response) {
        int32_t status = call->response->status;
        return status == 500 || status == 502 || status == 503 || status == 504;
    }
    weft_status kind = call->error->kind;
    return (weft_status_is_outage(kind) || kind == WEFT_ERR_PROTOCOL) && !call->scope.aborted &&
           !weft_call_will_retry(call);
}

/* Serves the visit's entry, linked to any response that the network gave instead. */
static void serve_in_place(weft_visit *visit, weft_cache_status status, const char *reason)
{
    weft_response *response = weft_visit_stored_response(visit, status, reason);
    weft_response *answer = visit->call->response;
    if (response && answer) {
        weft_source_release(weft_response_take_body(answer));
        weft_response *network = weft_response_network(answer);
        response->network = weft_response_retain(network ? network : answer);
        response->network_request = weft_request_retain(answer->network_request);
        response->route = answer->route ? weft_route_retain(answer->route) : NULL;
    }
    weft_visit_serve(visit, response);
}

static void forget_entry(weft_visit *visit)
{
    weft_entry_release(visit->lookup.entry);
    visit->lookup.entry = NULL;
}

static void on_not_modified(weft_visit *visit)
{
    weft_call *call = visit->call;
    weft_entry *entry = visit->lookup.entry;
    if (!weft_head_is_confirmed_by(entry->head, call->response)) {
        weft_fetch_store(visit->fetch, NULL);
        forget_entry(visit);
        visit->validating = false;
        visit->reason = "validator_mismatch";
        weft_trace_emit(call->scope.trace, WEFT_NOTICE_CACHE_MISS, NULL);
        weft_stage_proceed_with(call, weft_request_retain(visit->key.request));
        return;
    }
    weft_entry *refreshed = weft_fetch_refresh(visit->fetch, entry, call->response);
    forget_entry(visit);
    visit->lookup.entry = refreshed;
    if (refreshed)
        serve_in_place(visit, WEFT_CACHE_VALIDATED, visit->reason);
    else
        weft_visit_serve(visit, NULL);
}

static void on_response(weft_visit *visit, weft_response *response)
{
    weft_call *call = visit->call;
    response->cache_status = WEFT_CACHE_MISS;
    response->cache_reason = visit->reason;
    if (visit->validating && visit->lookup.entry) {
        weft_response_release(response->cached);
        response->cached = weft_response_retain(visit->lookup.entry->head);
        weft_trace_emit(call->scope.trace, WEFT_NOTICE_CACHE_MISS, NULL);
    }
    if (visit->invalidates && response->status >= 200 && response->status < 400)
        invalidate_targets(visit, response);
    if (visit->fetch)
        weft_fetch_admit(visit->fetch, (weft_arrival){response, call->scope.loop,
                                                      .supersedes = visit->lookup.entry != NULL});
    visit->fetch = NULL;
}

void weft_visit_conclude(weft_visit *visit)
{
    weft_call *call = visit->call;
    const weft_entry *entry = visit->lookup.entry;
    if (entry && visit->validating && call->response && call->response->status == 304) {
        on_not_modified(visit);
    } else if (entry && is_outage(call) &&
               weft_freshness_covers_error(&entry->freshness, &visit->directives,
                                           weft_loop_wall_time(call->scope.loop))) {
        serve_in_place(visit, WEFT_CACHE_STALE, "stale_if_error");
    } else {
        if (call->response)
            on_response(visit, call->response);
        weft_visit_clear(visit);
        weft_stage_return(call);
    }
}
