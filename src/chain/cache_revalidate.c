/* stale-while-revalidate (RFC 5861 section 3): the call that runs after the stale one is served. */
#include "cache/admission.h"
#include "cache/head.h"
#include "chain/cache.h"

enum {
    REVALIDATION_TIMEOUT = 60 * 1000
};

typedef struct revalidation {
    weft_fetch *fetch;
    weft_entry *entry;
} revalidation;

static void on_result(weft_call *call)
{
    revalidation *self = call->taker.context;
    weft_response *response = call->response;
    weft_fetch *fetch = self->fetch;
    call->response = NULL;
    if (response && response->status != 304 && response->status < 500) {
        weft_fetch_admit(fetch, (weft_arrival){response, call->scope.loop, .supersedes = true,
                                               .in_background = true});
        fetch = NULL;
    } else if (response && response->status == 304) {
        if (weft_head_is_confirmed_by(self->entry->head, response))
            weft_entry_release(weft_fetch_refresh(fetch, self->entry, response));
        else
            weft_fetch_store(fetch, NULL);
    }
    weft_fetch_end(fetch);
    weft_response_release(response);
    weft_entry_release(self->entry);
    free(self);
}

void weft_visit_revalidate(const weft_visit *visit)
{
    weft_fetch *fetch;
    if (weft_fetch_begin(visit->cache, &visit->key, &visit->lookup, WEFT_FETCH_UNIQUE, &fetch) !=
        WEFT_OK)
        return;
    weft_entry *entry = visit->lookup.entry;
    weft_request *request = weft_head_make_conditional(entry->head, visit->key.request);
    revalidation *self = request ? malloc(sizeof *self) : NULL;
    weft_call *call = self ? weft_call_create_background(visit->call, request) : NULL;
    weft_request_release(request);
    if (!call) {
        free(self);
        weft_fetch_end(fetch);
        return;
    }
    *self = (revalidation){fetch, weft_entry_retain(entry)};
    weft_cache_note(visit->cache, WEFT_CACHE_NETWORK_REQUESTS);
    call->taker.context = self;
    call->scope.timeouts.call = REVALIDATION_TIMEOUT;
    weft_call_open(call, on_result);
    weft_stage_enter(call);
    weft_call_release(call);
}
