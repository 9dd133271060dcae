#include "call/signal.h"

static void relay(weft_job *job)
{
    weft_waker *waker = WEFT_OWNER(job, weft_waker, relay);
    weft_loop *loop = weft_loop_retain(waker->loop);
    weft_loop_lock(loop);
    waker->fire(waker);
    weft_loop_unlock(loop);
    weft_loop_release(loop);
}

WEFT_HOT void weft_signal_wake(weft_signal *signal, weft_loop *loop)
{
    weft_signal raised = *signal;
    *signal = (weft_signal){0};
    if (WEFT_LIKELY(raised.waiter))
        weft_loop_wake(loop, raised.waiter);
    if (WEFT_LIKELY(!raised.waker))
        return;
    if (raised.waker->loop == loop) {
        raised.waker->fire(raised.waker);
    } else {
        raised.waker->relay.run = relay;
        weft_defer(&raised.waker->relay);
    }
}

WEFT_HOT void weft_signal_block(weft_signal *signal, weft_loop *loop, bool tied)
{
    weft_signal_raise(signal, loop);
    weft_waiter waiter = {.tied = tied};
    signal->waiter = &waiter;
    weft_loop_wait(loop, &waiter, WEFT_NEVER);
    if (WEFT_UNLIKELY(signal->waiter == &waiter))
        signal->waiter = NULL;
}

weft_status weft_signal_await(weft_signal *signal, weft_loop *loop, weft_wait *wait)
{
    if (!wait) {
        weft_signal_block(signal, loop, false);
        return WEFT_OK;
    }
    weft_signal_raise(signal, loop);
    signal->waker = wait->arm(wait);
    return signal->waker ? WEFT_AGAIN : WEFT_ERR_NOMEM;
}
