/* The record of a call and those that it proceeds with: attempts, timings and notices. */
#ifndef WEFT_CALL_TRACE_H
#define WEFT_CALL_TRACE_H

#include "call/hook.h"

/* What a notice carries besides its kind. All borrowed. */
typedef struct weft_detail {
    int64_t value;
    weft_slice text;
    weft_request *request;
    weft_response *response;
} weft_detail;

/* Under the loop's lock. */
typedef struct weft_trace {
    weft_loop *loop;
    weft_call *call;
    const weft_hooks *listeners; /* NULL if there are none. */
    int64_t started_at;
    int64_t read_at; /* When the body was last read; WEFT_NEVER while a reader waits. */
    uint64_t bytes_sent, bytes_received;
    weft_phase phase;
    bool starved;        /* The request waits for the user to write more of its body. */
    weft_error *failure; /* The current attempt's, also after the response was delivered. */

    weft_attempt *attempt; /* The current one. NULL before the first, so a call in line is small. */
    weft_attempt *attempts;
    uint32_t attempt_count;

    bool delivering, concluded;
    weft_list notices; /* Waiting for C listeners. */
    weft_job delivery;
} weft_trace;

/* For a trace of all zeroes. */
void weft_trace_init(weft_trace *trace, weft_loop *loop, weft_call *call,
                     const weft_hooks *listeners);
void weft_trace_free(weft_trace *trace);

/* False without memory. */
bool weft_trace_begin_attempt(weft_trace *trace, weft_attempt_reason reason, weft_url *url);

/* Borrows `error`. */
void weft_trace_note_failure(weft_trace *trace, weft_error *error);

/* notice.c. Without memory the notice is lost, and the call goes on. */
void weft_notice_publish(weft_trace *trace, weft_notice_kind kind, int64_t time,
                         const weft_detail *detail);

/* Notes the time, and tells any listeners. `detail` may be NULL. Inline, since `kind` is a
 * constant. */
WEFT_INLINE void weft_trace_emit(weft_trace *trace, weft_notice_kind kind,
                                 const weft_detail *detail)
{
    weft_attempt *attempt = trace->attempt;
    int64_t time = weft_loop_now(trace->loop) - trace->started_at;
    switch (kind) {
    case WEFT_NOTICE_DNS_START:
        attempt->dns_start = attempt->dns_start < 0 ? time : attempt->dns_start;
        break;
    case WEFT_NOTICE_DNS_END:
        attempt->dns_end = time;
        break;
    case WEFT_NOTICE_CONNECT_START:
        attempt->connect_start = attempt->connect_start < 0 ? time : attempt->connect_start;
        break;
    case WEFT_NOTICE_SECURE_CONNECT_START:
        attempt->tls_start = time;
        break;
    case WEFT_NOTICE_SECURE_CONNECT_END:
        attempt->tls_end = time;
        break;
    case WEFT_NOTICE_CONNECT_END:
        attempt->connect_end = time;
        break;
    case WEFT_NOTICE_REQUEST_HEADERS_START:
        attempt->request_start = time;
        break;
    case WEFT_NOTICE_REQUEST_HEADERS_END:
    case WEFT_NOTICE_REQUEST_BODY_END:
        attempt->request_end = time;
        break;
    case WEFT_NOTICE_RESPONSE_HEADERS_START:
        attempt->response_start = time;
        break;
    case WEFT_NOTICE_RESPONSE_BODY_END:
        attempt->response_end = time;
        break;
    default:
        break;
    }
    if (trace->listeners)
        weft_notice_publish(trace, kind, time, detail);
}

#endif
