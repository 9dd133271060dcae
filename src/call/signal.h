/*
 * One way to wait for anything: by blocking, by an event on a queue, or by a callback.
 *
 * A function that may have to wait takes a `weft_wait *`, and passes it down to whatever it is
 * waiting for. NULL means block. Anything else means return WEFT_AGAIN and fire a waker later.
 */
#ifndef WEFT_CALL_SIGNAL_H
#define WEFT_CALL_SIGNAL_H

#include "loop/loop.h"

/* Fires exactly once. It may fire needlessly, so whoever waited tries again and is not surprised.
 */
typedef struct weft_waker {
    weft_loop *loop; /* Whose lock `fire` runs under. Kept alive by the waker's maker. */
    void (*fire)(struct weft_waker *waker);
    weft_job relay; /* Carries the firing over from another loop. */
} weft_waker;

typedef struct weft_wait {
    /* Makes the waker, or gives NULL without memory. Some loop's lock may be held. */
    weft_waker *(*arm)(struct weft_wait *wait);
} weft_wait;

/* Something that one party at a time can wait for, under a loop's lock. All zeroes is fresh. */
typedef struct weft_signal {
    weft_waiter *waiter;
    weft_waker *waker;
} weft_signal;

/*
 * Blocks until the signal is raised and returns WEFT_OK, after which the caller looks again. With a
 * `wait`, arms it and returns WEFT_AGAIN or WEFT_ERR_NOMEM.
 */
weft_status weft_signal_await(weft_signal *signal, weft_loop *loop, weft_wait *wait);

/* Its blocking form. See weft_waiter for `tied`. */
void weft_signal_block(weft_signal *signal, weft_loop *loop, bool tied);

static inline bool weft_signal_awaited(const weft_signal *signal)
{
    return signal->waiter || signal->waker;
}

void weft_signal_wake(weft_signal *signal, weft_loop *loop);

/* Wakes whoever waits, if anyone does. Raise a signal before freeing it. */
static inline void weft_signal_raise(weft_signal *signal, weft_loop *loop)
{
    if (WEFT_UNLIKELY(weft_signal_awaited(signal)))
        weft_signal_wake(signal, loop);
}

#endif
