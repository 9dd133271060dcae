/* The cache stage on the way down: what can be answered here, and what must be asked. */
#include "chain/cache.h"

#include "cache/head.h"

enum {
    MAX_TURNS = 3
};

#define PRECONDITIONS                                                                              \
    (WEFT_BIT(IF_MATCH) | WEFT_BIT(IF_NONE_MATCH) | WEFT_BIT(IF_MODIFIED_SINCE) |                  \
     WEFT_BIT(IF_UNMODIFIED_SINCE) | WEFT_BIT(IF_RANGE))

void weft_visit_clear(weft_visit *visit)
{
    weft_fetch_end(visit->fetch);
    weft_entry_release(visit->lookup.entry);
    weft_cache_key_free(&visit->key);
    *visit = (weft_visit){visit->attachment};
}

static void destroy_visit(weft_attachment *attachment)
{
    weft_visit *visit = WEFT_OWNER(attachment, weft_visit, attachment);
    weft_visit_clear(visit);
    free(visit);
}

static void fail_for_memory(weft_visit *visit)
{
    weft_call *call = visit->call;
    weft_visit_clear(visit);
    weft_stage_fail(call, weft_error_nomem());
}

/* Moves the visit into the call, where it can wait. NULL after failing the call. */
static weft_visit *settle(weft_visit *visit)
{
    if (visit->attachment.destroy)
        return visit;
    weft_attachment *attached = weft_stage_attachment(visit->call, visit->attachment.stage);
    weft_visit *settled =
        attached ? WEFT_OWNER(attached, weft_visit, attachment) : malloc(sizeof *settled);
    if (!settled) {
        fail_for_memory(visit);
        return NULL;
    }
    /* One from an earlier attempt of the call has been cleared. */
    if (attached)
        visit->attachment = *attached;
    *settled = *visit;
    settled->attachment.destroy = destroy_visit;
    if (!attached)
        weft_stage_attach(visit->call, &settled->attachment);
    return settled;
}

weft_response *weft_visit_stored_response(weft_visit *visit, weft_cache_status status,
                                          const char *reason)
{
    weft_entry *entry = visit->lookup.entry;
    weft_span span;
    weft_entry_span(entry, visit->key.request, &span);
    weft_response *response = weft_entry_respond(entry, visit->key.request, span);
    if (!response)
        return NULL;
    response->cache_status = status;
    response->cache_reason = reason;
    if (status == WEFT_CACHE_VALIDATED ||
        weft_entry_add_age(entry, response, weft_loop_wall_time(visit->call->scope.loop)))
        return response;
    weft_response_release(response);
    return NULL;
}

void weft_visit_serve(weft_visit *visit, weft_response *response)
{
    weft_call *call = visit->call;
    if (!response) {
        fail_for_memory(visit);
        return;
    }
    weft_cache_note(visit->cache, WEFT_CACHE_HITS);
    weft_visit_clear(visit);
    weft_trace_emit(call->scope.trace, WEFT_NOTICE_CACHE_HIT, &(weft_detail){.response = response});
    weft_stage_respond(call, response);
}

static bool may_validate(const weft_visit *visit)
{
    const weft_request *request = visit->key.request;
    /* To a POST, a condition is a precondition (RFC 9110 section 13.1.2). */
    return visit->lookup.entry && !request->body && weft_request_is_safe(request) &&
           weft_head_has_validator(visit->lookup.entry->head);
}

static void go_to_network(weft_visit *visit)
{
    weft_call *call = visit->call;
    weft_cache_note(visit->cache, WEFT_CACHE_NETWORK_REQUESTS);
    visit->validating = visit->fetch && may_validate(visit);
    if (!visit->validating) {
        weft_trace_emit(call->scope.trace, WEFT_NOTICE_CACHE_MISS, NULL);
        weft_stage_proceed(call);
        return;
    }
    weft_response *head = visit->lookup.entry->head;
    weft_trace_emit(call->scope.trace, WEFT_NOTICE_CACHE_CONDITIONAL_HIT,
                    &(weft_detail){.response = head});
    weft_stage_proceed_with(call, weft_head_make_conditional(head, visit->key.request));
}

/* Each way of giving way is bounded, so that a call is never passed from one wait to the next. */
static weft_fetch_role role_of(const weft_visit *visit)
{
    const weft_entry *entry = visit->lookup.entry;
    if (visit->key.request->fields.present & (PRECONDITIONS | WEFT_BIT(RANGE)) ||
        (entry && !weft_freshness_is_reusable(&entry->freshness)))
        return WEFT_FETCH_ALONE;
    bool content_with_any = !visit->directives.no_cache && visit->directives.max_age != 0;
    return content_with_any && !visit->followed && visit->turns < MAX_TURNS ? WEFT_FETCH_SHARED
                                                                            : WEFT_FETCH_LEAD;
}

/* The request cannot be answered from the cache as it is. */
static void miss(weft_visit *visit, const char *reason, bool storable)
{
    if (visit->directives.only_if_cached) {
        weft_call *call = visit->call;
        weft_visit_clear(visit);
        weft_stage_respond_unsatisfiable(call);
        return;
    }
    if (!(visit = settle(visit)))
        return;
    visit->reason = reason;
    if (!storable || weft_fetch_begin(visit->cache, &visit->key, &visit->lookup, role_of(visit),
                                      &visit->fetch) != WEFT_AGAIN) {
        go_to_network(visit);
        return;
    }
    visit->turns++;
    if (!weft_visit_follow(visit))
        weft_visit_look_up(visit);
}

void weft_visit_decide(weft_visit *visit)
{
    weft_entry *entry = visit->lookup.entry;
    weft_verdict verdict = {WEFT_CACHE_MISS, "not_stored"};
    if (entry)
        verdict = weft_freshness_judge(&entry->freshness, &visit->directives,
                                       weft_loop_wall_time(visit->call->scope.loop));
    const weft_request *request = visit->key.request;
    weft_span span;
    if (request->fields.present & WEFT_BIT(RANGE) &&
        (verdict.status != WEFT_CACHE_HIT || !weft_entry_span(entry, request, &span))) {
        weft_entry_release(entry);
        visit->lookup.entry = NULL;
        verdict = (weft_verdict){WEFT_CACHE_MISS, "range"};
    }
    /* A body may be readable only once, and the caller's has yet to be sent. */
    if (verdict.revalidate && request->body)
        verdict = (weft_verdict){WEFT_CACHE_MISS, "expired"};
    if (verdict.status == WEFT_CACHE_MISS) {
        miss(visit, verdict.reason, true);
        return;
    }
    if (verdict.revalidate && !visit->directives.only_if_cached)
        weft_visit_revalidate(visit);
    bool merged = visit->followed && verdict.status == WEFT_CACHE_HIT;
    weft_visit_serve(visit, weft_visit_stored_response(visit, verdict.status,
                                                       merged ? "merged" : verdict.reason));
}

void weft_visit_look_up(weft_visit *visit)
{
    weft_entry_release(visit->lookup.entry);
    visit->lookup = weft_cache_look_up(visit->cache, &visit->key);
    if (visit->lookup.on_disk && (!(visit = settle(visit)) || weft_visit_load(visit)))
        return;
    weft_visit_decide(visit);
}

static bool has_cacheable_method(const weft_request *request)
{
    if (weft_request_is(request, WEFT_TEXT("GET")))
        return !request->body || request->cache_url;
    return request->cache_url && (weft_request_is(request, WEFT_TEXT("POST")) ||
                                  weft_request_is(request, WEFT_TEXT("QUERY")));
}

static void on_request(weft_call *call, const weft_stage *stage)
{
    weft_request *request = call->current;
    weft_visit visit = {
        .attachment.stage = stage,
        .call = call,
        .cache = stage->state,
        .directives = weft_directives_parse(&request->fields),
    };
    weft_cache_note(visit.cache, WEFT_CACHE_REQUESTS);
    weft_slice realm = weft_network_realm(call->config->network, request->url->secure);
    if (!weft_cache_key_init(&visit.key, request, realm)) {
        fail_for_memory(&visit);
    } else if (!has_cacheable_method(request)) {
        visit.invalidates = !weft_request_is_safe(request);
        miss(&visit, "method", false);
    } else if (request->flags &
               (WEFT_REQUEST_UPGRADE | WEFT_REQUEST_LONG_LIVED | WEFT_REQUEST_DUPLEX)) {
        miss(&visit, "stream", false);
    } else if (visit.directives.no_store) {
        miss(&visit, "request_no_store", false);
    } else if (visit.directives.no_cache || request->fields.present & PRECONDITIONS) {
        visit.lookup.slot = weft_slot_of(visit.key.url->text);
        miss(&visit, visit.directives.no_cache ? "request_no_cache" : "conditional", true);
    } else {
        weft_visit_look_up(&visit);
    }
}

static void on_result(weft_call *call, const weft_stage *stage)
{
    weft_visit_conclude(WEFT_OWNER(weft_stage_attachment(call, stage), weft_visit, attachment));
}

static void retain(void *state)
{
    weft_cache *cache = weft_cache_retain(state);
    cache->clients++;
}

/* The program may be about to exit, without waiting for the cache's last owner. */
static void release(void *state)
{
    weft_cache *cache = state;
    if (--cache->clients == 0)
        weft_cache_flush(cache, NULL);
    weft_cache_drop(cache);
}

const weft_stage_ops weft_cache_stage = {on_request, on_result, retain, release};
