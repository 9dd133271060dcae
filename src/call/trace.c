#include "call/trace.h"

static void clear_attempt(weft_attempt *attempt)
{
    *attempt = (weft_attempt){.dns_start = -1,
                              .dns_end = -1,
                              .connect_start = -1,
                              .tls_start = -1,
                              .tls_end = -1,
                              .connect_end = -1,
                              .request_start = -1,
                              .request_end = -1,
                              .response_start = -1,
                              .response_end = -1};
}

void weft_trace_init(weft_trace *trace, weft_loop *loop, weft_call *call,
                     const weft_hooks *listeners)
{
    trace->loop = loop;
    trace->call = call;
    trace->listeners = listeners && listeners->count > 0 ? listeners : NULL;
    weft_list_init(&trace->notices);
}

void weft_trace_free(weft_trace *trace)
{
    for (uint32_t i = 0; i < trace->attempt_count; i++)
        weft_url_release(trace->attempts[i].url);
    weft_error_release(trace->failure);
    free(trace->attempts);
}

/* The array doubles whenever its count reaches a power of two. */
static bool make_room(weft_trace *trace)
{
    uint32_t count = trace->attempt_count;
    if ((count & (count - 1)) != 0)
        return true;
    weft_attempt *attempts = realloc(trace->attempts, sizeof *attempts * WEFT_MAX(count * 2, 1));
    if (!attempts)
        return false;
    trace->attempts = attempts;
    return true;
}

bool weft_trace_begin_attempt(weft_trace *trace, weft_attempt_reason reason, weft_url *url)
{
    if (!make_room(trace))
        return false;
    weft_attempt *attempt = trace->attempt = &trace->attempts[trace->attempt_count];
    clear_attempt(attempt);
    attempt->url = weft_url_retain(url);
    attempt->reason = trace->attempt_count++ == 0 ? WEFT_ATTEMPT_FIRST : reason;
    attempt->start = weft_loop_now(trace->loop) - trace->started_at;
    trace->bytes_sent = trace->bytes_received = 0;
    weft_trace_note_failure(trace, NULL);
    return true;
}

void weft_trace_note_failure(weft_trace *trace, weft_error *error)
{
    if (trace->failure == error)
        return;
    weft_error_release(trace->failure);
    trace->failure = weft_error_retain(error);
    if (trace->attempt)
        trace->attempt->failure = weft_error_kind(error);
}
