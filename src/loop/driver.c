/* The lock, and the rule that whoever waits drives. */
#include "loop/driver.h"

#define SHORT_WAIT WEFT_MILLISECOND
#define CROWD 8 /* Threads, or their requests. */
#define LONGEST_GATHERING WEFT_MILLISECOND
#define LONGEST_DIRECT_WAIT (20 * WEFT_MILLISECOND) /* Two ticks of the slowest kernel. */

static void acquire(weft_loop *loop, weft_thread *thread)
{
    weft_mutex_lock(&loop->mutex);
    thread->locked = loop;
    thread->lock_depth = 1;
    loop->holder = thread;
    loop->clock = 0;
    loop->flush_put_off = false;
}

static void release(weft_loop *loop, weft_thread *thread)
{
    thread->locked = NULL;
    thread->lock_depth = 0;
    weft_mutex_unlock(&loop->mutex);
}

WEFT_OUT_OF_LINE void release_and_wake(weft_loop *loop, weft_thread *thread)
{
    weft_ring rings[WEFT_BELLS];
    uint32_t count = loop->ring_count;
    for (uint32_t i = 0; i < count; i++)
        rings[i] = loop->rings[i];
    loop->ring_count = 0;

    bool interrupt = loop->interrupt_due && loop->driver && !loop->driver_interrupted;
    loop->interrupt_due = false;
    if (interrupt) {
        loop->driver_interrupted = true;
        loop->contended |= !loop->driver->is_keeper;
        weft_loop_retain(loop);
    }
    release(loop, thread);

    if (interrupt) {
        weft_poller_wake(&loop->poller);
        weft_loop_release(loop);
    }
    for (uint32_t i = 0; i < count; i++)
        weft_unpark(&rings[i].bell->rings, rings[i].seats);
}

WEFT_INLINE void let_go(weft_loop *loop, weft_thread *thread)
{
    if (WEFT_UNLIKELY(loop->ring_count > 0 || loop->interrupt_due))
        release_and_wake(loop, thread);
    else
        release(loop, thread);
}

void weft_loop_unpark(weft_loop *loop, weft_parking *parking)
{
    weft_bell *bell = parking->bell;
    if (!bell)
        return;
    parking->woken = true;
    bell->rings++;
    uint32_t at = 0;
    while (at < loop->ring_count && loop->rings[at].bell != bell)
        at++;
    if (at < loop->ring_count)
        loop->rings[at].seats |= parking->seat;
    else if (at < WEFT_BELLS)
        loop->rings[loop->ring_count++] = (weft_ring){bell, parking->seat};
    else
        weft_unpark(&bell->rings, parking->seat);
}

static void rouse(weft_loop *loop, weft_waiter *sleeper)
{
    weft_link_remove(&sleeper->link);
    loop->waking++;
    weft_loop_unpark(loop, &sleeper->parking);
}

/* Sees that nothing is stranded when this thread lets go of the lock without driving. */
WEFT_OUT_OF_LINE void arrange_driver(weft_loop *loop)
{
    /* Each of those comes through here, so the last can act for all. */
    if (loop->waking > 0)
        return;
    if (loop->driver) {
        bool backlog =
            loop->flush_put_off ? !weft_list_empty(&loop->later) : weft_loop_has_backlog(loop);
        loop->interrupt_due |= backlog || weft_loop_next_timer(loop) < loop->driver_deadline;
    } else if (!weft_list_empty(&loop->sleepers)) {
        /* The newest is likely to have the longest to wait, and so to drive the longest. */
        rouse(loop, WEFT_OWNER(loop->sleepers.ends.previous, weft_waiter, link));
    } else {
        if (loop->host && (loop->host_missed || weft_loop_has_backlog(loop)))
            loop->host->nudge(loop->host);
        loop->host_missed = false;
        loop->contended |= loop->reading && weft_loop_has_backlog(loop);
        weft_keeper_summon(loop);
    }
}

/* No other user's thread waits here, and no foreign event loop. */
WEFT_INLINE bool is_alone(const weft_loop *loop)
{
    return WEFT_LIKELY(loop->waking == 0 && !loop->driver && !loop->reading && !loop->host &&
                       weft_list_empty(&loop->sleepers));
}

/* Threads that are about to wake will add their own requests, and the last sees to them all. */
WEFT_INLINE void flush(weft_loop *loop)
{
    if (WEFT_UNLIKELY(!weft_list_empty(&loop->gathered)) && loop->waking == 0)
        weft_loop_run_list(loop, &loop->gathered);
}

WEFT_HOT void weft_loop_lock(weft_loop *loop)
{
    weft_thread *thread = weft_thread_self();
    if (WEFT_UNLIKELY(thread->locked == loop))
        thread->lock_depth++;
    else
        acquire(loop, thread);
}

WEFT_OUT_OF_LINE void let_go_and_run_jobs(weft_loop *loop, weft_thread *thread)
{
    weft_jobs jobs = thread->deferred;
    thread->deferred.first = NULL;
    let_go(loop, thread);
    for (weft_job *job; (job = weft_jobs_pop(&jobs));)
        job->run(job);
}

WEFT_HOT void weft_loop_unlock(weft_loop *loop)
{
    weft_thread *thread = loop->holder;
    if (WEFT_UNLIKELY(thread->lock_depth > 1)) {
        thread->lock_depth--;
        return;
    }
    weft_tasks_run(&loop->tasks);
    if (WEFT_UNLIKELY(!is_alone(loop) || loop->keeper_state != WEFT_KEEPER_NAPPING ||
                      loop->urgent > 0))
        arrange_driver(loop);
    if (WEFT_UNLIKELY(thread->deferred.first))
        let_go_and_run_jobs(loop, thread);
    else
        let_go(loop, thread);
}

static int64_t time_until(weft_loop *loop, int64_t deadline)
{
    return WEFT_LIKELY(deadline == WEFT_NEVER) ? WEFT_NEVER : deadline - weft_loop_now(loop);
}

void weft_loop_park(weft_loop *loop, weft_parking *parking, int64_t deadline)
{
    weft_thread *thread = loop->holder;
    int64_t timeout = time_until(loop, deadline);
    weft_bell own = {0}, *bell = loop->bells;
    while (bell < loop->bells + WEFT_BELLS && bell->taken == UINT32_MAX)
        bell++;
    if (bell == loop->bells + WEFT_BELLS)
        bell = &own;
    uint32_t seat = ~bell->taken & (bell->taken + 1);
    bell->taken |= seat;
    *parking = (weft_parking){.seat = seat, .bell = bell};
    arrange_driver(loop);
    let_go(loop, thread);

    /* A ring for another seat can end the sleep before it has begun. */
    for (uint32_t seen = bell->rings; !parking->woken; seen = bell->rings) {
        weft_park(&bell->rings, seen, seat, timeout);
        if (timeout != WEFT_NEVER)
            break;
    }
    acquire(loop, thread);
    bell->taken &= ~seat;
    parking->bell = NULL;
}

static void become_driver(weft_loop *loop, weft_waiter *driver, int64_t deadline)
{
    loop->driver = driver;
    loop->driver_deadline = WEFT_MIN(deadline, weft_loop_next_timer(loop));
    loop->driver_interrupted = false;
}

/*
 * A lone thread that talks to one near server sleeps in the read itself. Should another thread
 * come, that may be kept waiting for a tick, once: from then on the loop is contended. A timer may
 * be as late, as it may under the keeper. False if this is not such a thread.
 */
WEFT_INLINE bool wait_directly(weft_loop *loop, weft_waiter *driver, int64_t deadline)
{
    weft_thread *thread = loop->holder;
    weft_watch *watch = loop->brisk;
    bool alone = is_alone(loop) && !loop->contended && !driver->is_keeper;
    /* Nobody needs to interrupt a tied waiter, and the keeper will see to the timers. */
    bool endless = WEFT_LIKELY(driver->tied) && loop->keeper_state == WEFT_KEEPER_NAPPING;
    if (WEFT_UNLIKELY(!alone || !watch || !watch->direct || loop->watch_count != 1 ||
                      loop->exchanges > 1 || time_until(loop, deadline) <= LONGEST_DIRECT_WAIT ||
                      !watch->direct->begin(watch, endless)))
        return false;

    loop->reading = endless;
    if (WEFT_UNLIKELY(!endless))
        become_driver(loop, driver, deadline);
    let_go(loop, thread);
    watch->direct->sleep(watch);
    acquire(loop, thread);
    loop->reading = false;
    if (WEFT_UNLIKELY(!endless))
        loop->driver = NULL;

    if (WEFT_UNLIKELY(!watch->direct->end(watch) || loop->driver))
        loop->brisk = NULL;
    loop->polled_at = weft_loop_now(loop);
    if (WEFT_UNLIKELY(!weft_list_empty(&loop->later) || !weft_list_empty(&loop->tasks) ||
                      weft_loop_next_timer(loop) <= loop->polled_at))
        weft_loop_dispatch(loop, NULL, 0);
    return true;
}

WEFT_OUT_OF_LINE void wait_in_poller(weft_loop *loop, weft_waiter *driver, int64_t deadline)
{
    weft_thread *thread = loop->holder;
    int64_t began_at = weft_loop_now(loop);
    /* The last of the crowd may count on this. */
    if (loop->waking >= CROWD && !weft_list_empty(&loop->gathered))
        deadline = WEFT_MIN(deadline, began_at + LONGEST_GATHERING);
    become_driver(loop, driver, deadline);
    int64_t timeout = time_until(loop, loop->driver_deadline);
    loop->driver_interrupted = timeout <= 0;
    let_go(loop, thread);
    weft_readiness ready[WEFT_POLL_BATCH];
    size_t count = weft_poller_wait(&loop->poller, ready, timeout);
    acquire(loop, thread);

    loop->driver = NULL;
    loop->host_missed |= count == WEFT_POLL_BATCH;
    loop->polled_at = weft_loop_now(loop);
    if (loop->polled_at - began_at > SHORT_WAIT)
        loop->brisk = NULL;
    else if (count == 1)
        loop->brisk = weft_loop_watch_of(loop, ready[0].token);
    weft_loop_dispatch(loop, ready, count);
}

WEFT_INLINE void turn(weft_loop *loop, weft_waiter *driver, int64_t deadline)
{
    flush(loop);
    if (WEFT_UNLIKELY(driver->ready || loop->holder->deferred.first ||
                      !weft_list_empty(&loop->later) ||
                      (!weft_list_empty(&loop->gathered) && loop->waking == 0)))
        wait_in_poller(loop, driver, weft_loop_now(loop));
    else if (!wait_directly(loop, driver, deadline))
        wait_in_poller(loop, driver, deadline);
}

void weft_loop_turn(weft_loop *loop, weft_waiter *driver, int64_t deadline)
{
    turn(loop, driver, deadline);
}

WEFT_OUT_OF_LINE void sleep_beside_driver(weft_loop *loop, weft_waiter *waiter, int64_t deadline)
{
    flush(loop);
    if (waiter->ready || loop->holder->deferred.first)
        return;
    if (deadline <= weft_loop_now(loop)) {
        loop->host_missed = true;
        return;
    }
    weft_list_append(&loop->sleepers, &waiter->link);
    weft_loop_park(loop, &waiter->parking, deadline);
    if (weft_link_listed(&waiter->link))
        weft_link_remove(&waiter->link);
    else
        loop->waking--;
}

/* The last of a crowd may leave its requests to its own next wait, or else to the driver. */
WEFT_OUT_OF_LINE void flush_on_leaving(weft_loop *loop, weft_thread *thread)
{
    /* Waking a crowd can cost this thread its core until they have all run. */
    if (loop->ring_count > 0 && loop->waking >= CROWD) {
        loop->waking++;
        let_go(loop, thread);
        acquire(loop, thread);
        loop->waking--;
    }
    if (loop->waking > 0 || weft_list_empty(&loop->gathered))
        return;
    bool crowded = loop->driver && loop->exchanges >= CROWD;
    loop->flush_put_off = crowded && weft_habit_formed(&loop->habit) &&
                          time_until(loop, loop->driver_deadline) <= LONGEST_GATHERING;
    if (!loop->flush_put_off)
        flush(loop);
    if (crowded)
        weft_habit_note_leaving(&loop->habit, thread, weft_loop_refresh(loop));
}

WEFT_HOT void weft_loop_wait(weft_loop *loop, weft_waiter *waiter, int64_t deadline)
{
    weft_thread *thread = loop->holder;
    loop->visits++;
    if (WEFT_UNLIKELY(loop->habit.absent == thread))
        weft_habit_note_return(&loop->habit, weft_loop_now(loop));
    weft_tasks_run(&loop->tasks);
    /* A waiter whose results always come at once, as from a cache, must not starve the sockets. */
    if (WEFT_UNLIKELY(waiter->ready) && !loop->driver && loop->watch_count > 0 &&
        weft_loop_now(loop) - loop->polled_at > WEFT_MILLISECOND)
        weft_loop_turn(loop, waiter, weft_loop_now(loop));

    for (bool polled = false; !waiter->ready;) {
        if (WEFT_UNLIKELY(thread->deferred.first)) {
            weft_loop_unlock(loop);
            weft_loop_lock(loop);
            continue;
        }
        if (WEFT_UNLIKELY(polled && weft_loop_now(loop) >= deadline))
            break;
        if (WEFT_UNLIKELY(loop->driver))
            sleep_beside_driver(loop, waiter, deadline);
        else
            turn(loop, waiter, deadline);
        if (WEFT_LIKELY(waiter->ready))
            break;
        polled = true;
    }
    if (WEFT_UNLIKELY(loop->waking > 0 || !weft_list_empty(&loop->gathered)))
        flush_on_leaving(loop, thread);
}

void weft_loop_wake(weft_loop *loop, weft_waiter *waiter)
{
    waiter->ready = true;
    if (WEFT_UNLIKELY(loop->driver == waiter))
        loop->interrupt_due = true;
    else if (WEFT_UNLIKELY(weft_link_listed(&waiter->link)))
        rouse(loop, waiter);
}
