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
    weft_error *failure; /* The current attempt's, also after the response was delivered. */

    weft_attempt *attempt; /* The current one. Before the first, a blank that nobody will see. */
    weft_attempt *attempts;
    uint32_t attempt_count;
    weft_attempt first_attempt;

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

/* Notes the time, and tells any listeners. `detail` may be NULL. */
void weft_trace_emit(weft_trace *trace, weft_notice_kind kind, const weft_detail *detail);

#endif
