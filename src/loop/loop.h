/*
 * The engine's lock, and the loop that whoever waits will drive.
 *
 * Everything above this layer is a state machine under the lock. Any thread that holds it may
 * advance that machine; only readiness and timers need a driver. Unless a comment says otherwise,
 * functions that take a loop, and every callback of a task, timer or watch, need the lock.
 */
#ifndef WEFT_LOOP_LOOP_H
#define WEFT_LOOP_LOOP_H

#include "base/buffer.h"
#include "base/error.h"
#include "base/heap.h"
#include "base/job.h"
#include "base/list.h"
#include "loop/habit.h"
#include "loop/mutex.h"
#include "loop/poller.h"
#include "loop/workers.h"

/* A step to run soon, under the lock and from the top of the stack. Set `run`; zero the rest. */
typedef struct weft_task {
    weft_link link;
    void (*run)(struct weft_task *task);
} weft_task;

/* Set `fire`; zero the rest. */
typedef struct weft_timer {
    weft_heap_node node;
    void (*fire)(struct weft_timer *timer);
} weft_timer;

/* A descriptor's edge-triggered readiness. Set `ready`, and `direct` if it has that. */
typedef struct weft_watch {
    int fd;
    uint32_t generation;
    void (*ready)(struct weft_watch *watch, uint32_t events);
    const struct weft_direct_wait *direct;
} weft_watch;

/* Sleeping in a read of the loop's only descriptor, which spares the system call of the poller. */
typedef struct weft_direct_wait {
    /* False if it cannot now. Otherwise the watch outlives `end`, even if it is stopped meanwhile.
     */
    bool (*begin)(weft_watch *watch, bool endless);
    /*
     * Without the lock. Only closing the descriptor can interrupt it, so unless it is `endless` it
     * gives up after a tick of the kernel.
     */
    void (*sleep)(weft_watch *watch);
    /* Acts on what was read. False if it gave up. */
    bool (*end)(weft_watch *watch);
} weft_direct_wait;

/* Where a thread parks. Up to 32 share a bell, so that a batch of responses wakes them in one call.
 */
typedef struct weft_bell {
    _Atomic uint32_t rings;
    uint32_t taken; /* A bit for each seat. */
} weft_bell;

/* All zeroes is a fresh one. */
typedef struct weft_parking {
    _Atomic bool woken;
    uint32_t seat;
    weft_bell *bell; /* NULL unless parked. */
} weft_parking;

/* A bell's ringing that is due once the lock is let go. */
typedef struct weft_ring {
    weft_bell *bell;
    uint32_t seats;
} weft_ring;

/* A blocked thread, on that thread's stack. All zeroes is a fresh one. */
typedef struct weft_waiter {
    weft_link link;
    weft_parking parking;
    bool ready, is_keeper;
    bool tied;      /* Whatever makes it ready arrives on its connection, or closes that. */
    weft_jobs jobs; /* For a thread in execute to run on its call's behalf. */
} weft_waiter;

/* The queue whose descriptor stands for the loop in a foreign event loop. */
typedef struct weft_host_loop {
    void (*nudge)(struct weft_host_loop *host);
} weft_host_loop;

typedef enum weft_keeper_state {
    WEFT_KEEPER_ABSENT,
    WEFT_KEEPER_ACTIVE,
    WEFT_KEEPER_NAPPING, /* Looks again shortly. */
    WEFT_KEEPER_PARKED   /* Looks again only if woken. */
} weft_keeper_state;

enum {
    WEFT_BELLS = 16,
    WEFT_SPARE_BUFFERS = 32
};

typedef struct weft_loop {
    /* Need no lock. */
    weft_refs refs;
    bool *same_process;
    _Atomic int64_t clock_offset;
    _Atomic size_t window_bytes; /* HTTP/2 credit that streams hold beyond their first window. */
    weft_mutex mutex;
    weft_poller poller;
    weft_job destruction;

    weft_thread *holder;
    int64_t clock; /* 0 until someone asks for it after the lock was taken. */
    int64_t wall_offset;
    int64_t wall_read_at;
    int64_t polled_at;
    bool closed;

    weft_list tasks, gathered, later;
    weft_heap timers;
    weft_watch **watches; /* By descriptor. */
    size_t watch_capacity, watch_count;
    uint32_t generation;
    uint32_t exchanges; /* In flight: those whom a long job on the driver would delay. */
    weft_buffer spare_buffers[WEFT_SPARE_BUFFERS]; /* Their pipes take turns with these. */
    uint32_t spare_buffer_count;

    weft_watch *brisk; /* The watch that ended the last wait, if that was short. */
    bool contended;    /* Threads have met here, so a driver must be open to interruption. */
    bool reading;      /* A tied waiter sleeps in a read, and leaves the driving to others. */

    weft_waiter *driver;
    int64_t driver_deadline;
    bool driver_interrupted, interrupt_due;
    weft_list sleepers;
    uint32_t waking; /* Sleepers that were woken and have yet to take the lock. */
    weft_habit habit;
    bool flush_put_off; /* By the holder of the lock, who is expected back. */
    weft_bell bells[WEFT_BELLS];
    weft_ring rings[WEFT_BELLS];
    uint32_t ring_count;
    weft_host_loop *host;
    bool host_missed; /* Readiness may be pending that the host will get no new edge for. */

    weft_keeper_state keeper_state;
    weft_parking keeper_parking;
    uint32_t urgent; /* Work, such as enqueued calls, that no user thread will come to drive. */
    uint64_t visits; /* Times that a user's thread came to wait. */

    weft_executor executor;
    weft_workers resolvers, disk, handshakes;
} weft_loop;

/* These need no lock. References keep the memory and the lock alive, not the threads. */
weft_status weft_loop_new(weft_loop **out, weft_error **error);
weft_loop *weft_loop_retain(weft_loop *loop);
void weft_loop_release(weft_loop *loop);

/* Lets the loop's threads end. Waiting on it still works. */
void weft_loop_close(weft_loop *loop);

/* Takes the lock, again if this thread has it. The thread must hold no other loop's. */
void weft_loop_lock(weft_loop *loop);

/* The same for a public entry point. False, without the lock, in the child of a fork. */
static inline bool weft_loop_enter(weft_loop *loop)
{
    if (WEFT_UNLIKELY(!*loop->same_process))
        return false;
    weft_loop_lock(loop);
    return true;
}

/* The outermost unlock runs the tasks, sees that the loop has a driver, and then runs deferred
 * jobs. */
void weft_loop_unlock(weft_loop *loop);

/* Reads a count that the lock guards, for a public getter. Takes the lock itself. */
static inline uint32_t weft_loop_read_count(weft_loop *loop, const uint32_t *count)
{
    if (!weft_loop_enter(loop))
        return 0;
    uint32_t value = *count;
    weft_loop_unlock(loop);
    return value;
}

/* True if this thread may not lock `loop` now, and must go through weft_defer(). Needs no lock. */
static inline bool weft_loop_is_foreign(const weft_loop *loop)
{
    const void *locked = weft_thread_self()->locked;
    return locked && locked != loop;
}

/* Runs `task` before the lock is let go. Posting it again meanwhile does nothing. */
static inline void weft_loop_post(weft_loop *loop, weft_task *task)
{
    if (WEFT_LIKELY(!weft_link_listed(&task->link)))
        weft_list_append(&loop->tasks, &task->link);
}

/*
 * Runs `task` before a driver next sleeps or leaves, so that work can pile up until then. For a
 * crowd of woken threads it waits longer: see habit.h.
 */
static inline void weft_loop_gather(weft_loop *loop, weft_task *task)
{
    if (!weft_link_listed(&task->link))
        weft_list_append(&loop->gathered, &task->link);
}

/* Runs `task` after the next poll, so that a long job takes turns with the other sockets. */
static inline void weft_loop_later(weft_loop *loop, weft_task *task)
{
    if (!weft_link_listed(&task->link))
        weft_list_append(&loop->later, &task->link);
}

static inline void weft_task_cancel(weft_task *task)
{
    if (WEFT_UNLIKELY(weft_link_listed(&task->link)))
        weft_link_remove(&task->link);
}

/* Reads the clock afresh, and gives the time. */
int64_t weft_loop_refresh(weft_loop *loop);

/* The time, which is read at most once while the lock is held. */
static inline int64_t weft_loop_now(weft_loop *loop)
{
    return WEFT_LIKELY(loop->clock) ? loop->clock : weft_loop_refresh(loop);
}

/* The same in milliseconds since 1970. */
int64_t weft_loop_wall_time(weft_loop *loop);

/* Moves both clocks forward and fires the timers that fall due, for tests. Takes the lock itself.
 */
void weft_loop_advance_clock(weft_loop *loop, int64_t duration);

/* When a timeout in milliseconds that starts now ends. */
static inline int64_t weft_loop_deadline(weft_loop *loop, uint32_t timeout)
{
    return timeout == 0 ? WEFT_NEVER : weft_loop_now(loop) + timeout * WEFT_MILLISECOND;
}

/* Starts or moves a timer. WEFT_NEVER stops it. */
void weft_timer_set(weft_loop *loop, weft_timer *timer, int64_t deadline);

static inline void weft_timer_stop(weft_loop *loop, weft_timer *timer)
{
    weft_heap_remove(&loop->timers, &timer->node);
}

static inline bool weft_timer_running(const weft_timer *timer)
{
    return weft_heap_holds(&timer->node);
}

/* Returns 0 or an errno value. Stop the watch before closing `fd`. */
int weft_watch_start(weft_loop *loop, weft_watch *watch, int fd);
void weft_watch_stop(weft_loop *loop, weft_watch *watch);

/*
 * Blocks until the waiter is ready or `deadline` has passed, driving the loop unless another thread
 * is. A deadline in the past polls once. The lock, held exactly once, is let go meanwhile.
 */
void weft_loop_wait(weft_loop *loop, weft_waiter *waiter, int64_t deadline);

/* Makes the waiter ready. */
void weft_loop_wake(weft_loop *loop, weft_waiter *waiter);

/* Starts the keeper now, for work that cannot do without it. Returns 0 or an errno value. */
int weft_keeper_start(weft_loop *loop);

#endif
