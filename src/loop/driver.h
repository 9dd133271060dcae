/* What the loop's own files share about driving and sleeping. Each needs the lock. */
#ifndef WEFT_LOOP_DRIVER_H
#define WEFT_LOOP_DRIVER_H

#include "loop/loop.h"

static inline int64_t weft_loop_next_timer(const weft_loop *loop)
{
    return loop->timers.least ? loop->timers.least->key : WEFT_NEVER;
}

/* Work that needs a driver, and that no readiness will announce. */
static inline bool weft_loop_has_backlog(const weft_loop *loop)
{
    return !weft_list_empty(&loop->gathered) || !weft_list_empty(&loop->later);
}

/* NULL for a wake-up, or if the watch has been stopped since. */
static inline weft_watch *weft_loop_watch_of(const weft_loop *loop, uint64_t token)
{
    weft_watch *watch = token ? loop->watches[(uint32_t)token] : NULL;
    return watch && watch->generation == token >> 32 ? watch : NULL;
}

static inline void weft_tasks_run(weft_list *list)
{
    while (WEFT_UNLIKELY(!weft_list_empty(list))) {
        weft_task *task = WEFT_OWNER(weft_list_pop(list), weft_task, link);
        task->run(task);
    }
}

/* Runs the tasks in `list`, and the tasks that they post. */
void weft_loop_run_list(weft_loop *loop, weft_list *list);

/* Hands out readiness and fires the timers that are due. */
void weft_loop_dispatch(weft_loop *loop, const weft_readiness *ready, size_t count);

/* For a loop without a driver: flushes, waits for readiness until `deadline`, and dispatches it. */
void weft_loop_turn(weft_loop *loop, weft_waiter *driver, int64_t deadline);

/* Lets go of the lock and sleeps until it is unparked, or `deadline`. May return early. */
void weft_loop_park(weft_loop *loop, weft_parking *parking, int64_t deadline);

/* The thread wakes once the lock is let go, so that it does not wake only to wait for that. */
void weft_loop_unpark(weft_loop *loop, weft_parking *parking);

/* Starts or wakes the keeper if the loop, which nobody is driving, needs it. */
void weft_keeper_summon(weft_loop *loop);

#endif
