/* The dispatcher: which calls run, and which wait for a slot. Under the loop's lock. */
#ifndef WEFT_CLIENT_DISPATCHER_H
#define WEFT_CLIENT_DISPATCHER_H

#include "base/map.h"
#include "chain/call.h"

struct weft_dispatcher {
    weft_loop *loop;
    uint32_t max_calls, max_calls_per_host, max_queued;
    uint32_t slots_taken, running, queued;
    int64_t last_place;
    weft_list calls;    /* Every root call, from its start to its end. */
    weft_map hosts;     /* Those with a call or an HTTP/2 connection. */
    weft_heap eligible; /* Hosts with room and a call that waits, by that call's place. */
    weft_task promote;
    weft_hook *idle_hook;
};

extern const weft_admission weft_dispatcher_admission;

/* NULL without memory. Needs no lock. */
weft_dispatcher *weft_dispatcher_new(weft_loop *loop);
void weft_dispatcher_free(weft_dispatcher *dispatcher);

/*
 * Opens a root call and runs it, now or when it has a slot. After WEFT_ERR_QUEUE_FULL or
 * WEFT_ERR_NOMEM the call has not started.
 */
weft_status weft_dispatcher_admit(weft_dispatcher *dispatcher, weft_call *call, bool limited,
                                  weft_result_fn *on_result);

/* The call stops counting as running, and gives back any slot. */
void weft_dispatcher_finish(weft_call *call);

/* After a limit has changed. */
void weft_dispatcher_review_limits(weft_dispatcher *dispatcher);

/* The pool's listener. */
void weft_dispatcher_on_multiplexed(void *context, weft_slice name, bool gained);

#endif
