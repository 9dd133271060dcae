/* Telling a call's listeners: in order, one notice at a time, and outside the lock. */
#include "call/trace.h"

struct weft_notice {
    weft_refs refs;
    weft_notice_kind kind;
    weft_link link;
    weft_call *call;
    int64_t time;
    weft_detail detail;
    char text[];
};

static weft_notice *create(weft_call *call, weft_notice_kind kind, int64_t time,
                           const weft_detail *detail)
{
    weft_notice *notice = malloc(sizeof *notice + detail->text.length + 1);
    if (!notice)
        return NULL;
    *notice = (weft_notice){.refs = 1, .kind = kind, .call = weft_call_retain(call), .time = time};
    notice->detail =
        (weft_detail){detail->value, weft_slice_copy_to(notice->text, detail->text),
                      weft_request_retain(detail->request), weft_response_retain(detail->response)};
    return notice;
}

static void tell_functions(const weft_hooks *listeners, weft_notice *notice)
{
    for (size_t i = 0; i < listeners->count; i++) {
        const weft_hook *hook = listeners->items[i];
        if (hook->function)
            ((weft_listener_fn *)hook->function)(notice, hook->data->pointer);
    }
}

/* Only one of these runs for a call, whichever threads publish meanwhile. */
static void deliver(weft_job *job)
{
    weft_trace *trace = WEFT_OWNER(job, weft_trace, delivery);
    for (bool more = true; more;) {
        weft_list batch;
        weft_loop_lock(trace->loop);
        weft_list_move(&batch, &trace->notices);
        more = trace->delivering = !weft_list_empty(&batch);
        weft_loop_unlock(trace->loop);
        for (weft_link *link; (link = weft_list_pop(&batch));) {
            weft_notice *notice = WEFT_OWNER(link, weft_notice, link);
            tell_functions(trace->listeners, notice);
            weft_notice_release(notice);
        }
    }
    weft_call_release(trace->call);
}

static void post_to_queue(const weft_hook *hook, weft_notice *notice)
{
    weft_posting *posting = weft_posting_new(WEFT_EVENT_NOTICE, hook->tag, notice);
    if (posting) {
        weft_notice_retain(notice);
        weft_queue_push(hook->queue, posting);
    }
}

void weft_notice_publish(weft_trace *trace, weft_notice_kind kind, int64_t time,
                         const weft_detail *detail)
{
    if (trace->concluded)
        return;
    trace->concluded = kind == WEFT_NOTICE_CALL_END || kind == WEFT_NOTICE_CALL_FAILED;
    weft_notice *notice = create(trace->call, kind, time, detail ? detail : &(weft_detail){0});
    if (!notice)
        return;
    bool has_functions = false;
    for (size_t i = 0; i < trace->listeners->count; i++) {
        if (trace->listeners->items[i]->queue)
            post_to_queue(trace->listeners->items[i], notice);
        else
            has_functions = true;
    }
    if (!has_functions) {
        weft_notice_release(notice);
        return;
    }
    weft_list_append(&trace->notices, &notice->link);
    if (!trace->delivering) {
        trace->delivering = true;
        trace->delivery.run = deliver;
        weft_call_retain(trace->call);
        weft_defer(&trace->delivery);
    }
}

weft_notice *weft_notice_retain(weft_notice *notice)
{
    if (notice)
        weft_refs_add(&notice->refs);
    return notice;
}

void weft_notice_release(weft_notice *notice)
{
    if (!notice || !weft_refs_drop(&notice->refs))
        return;
    weft_request_release(notice->detail.request);
    weft_response_release(notice->detail.response);
    weft_call_release(notice->call);
    free(notice);
}

weft_notice_kind weft_notice_kind_of(const weft_notice *notice)
{
    return notice->kind;
}

weft_call *weft_notice_call(const weft_notice *notice)
{
    return notice->call;
}

int64_t weft_notice_time(const weft_notice *notice)
{
    return notice->time;
}

int64_t weft_notice_value(const weft_notice *notice)
{
    return notice->detail.value;
}

weft_slice weft_notice_text(const weft_notice *notice)
{
    return notice->detail.text;
}

weft_request *weft_notice_request(const weft_notice *notice)
{
    return notice->detail.request;
}

weft_response *weft_notice_response(const weft_notice *notice)
{
    return notice->detail.response;
}
