/* The loop's state: its clock, tasks, timers and watches. driver.c decides who runs them. */
#include "loop/driver.h"

#include <errno.h>
#include <time.h>

enum {
    RESOLVER_THREADS = 16,
    DISK_THREADS = 2,
    HANDSHAKE_THREADS = 2
};

static void destroy(weft_job *job)
{
    weft_loop *loop = WEFT_OWNER(job, weft_loop, destruction);
    weft_user_data_release(loop->executor.custom_data);
    weft_poller_close(&loop->poller);
    weft_fork_marker_free(loop->same_process);
    free(loop->watches);
    free(loop);
}

weft_status weft_loop_new(weft_loop **out, weft_error **error)
{
    *out = NULL;
    weft_loop *loop = calloc(1, sizeof *loop);
    if (!loop)
        return weft_error_report(error, weft_error_nomem());
    loop->refs = 1;
    loop->destruction.run = destroy;
    weft_list_init(&loop->tasks);
    weft_list_init(&loop->gathered);
    weft_list_init(&loop->later);
    weft_list_init(&loop->sleepers);
    weft_workers_init(&loop->executor.workers, loop, "weft-executor", UINT32_MAX);
    weft_workers_init(&loop->resolvers, loop, "weft-resolver", RESOLVER_THREADS);
    weft_workers_init(&loop->disk, loop, "weft-disk", DISK_THREADS);
    weft_workers_init(&loop->handshakes, loop, "weft-handshake", HANDSHAKE_THREADS);

    int code = weft_poller_open(&loop->poller);
    loop->same_process = weft_fork_marker_new();
    if (code != 0 || !loop->same_process) {
        weft_loop_release(loop);
        return weft_error_report(
            error, code != 0 ? weft_error_errno(WEFT_ERR_SYSTEM, code, "could not create a poller")
                             : weft_error_nomem());
    }
    *out = loop;
    return weft_error_none(error);
}

weft_loop *weft_loop_retain(weft_loop *loop)
{
    weft_refs_add(&loop->refs);
    return loop;
}

void weft_loop_release(weft_loop *loop)
{
    if (loop && weft_refs_drop(&loop->refs))
        weft_defer(&loop->destruction);
}

void weft_loop_close(weft_loop *loop)
{
    loop->closed = true;
    weft_workers_close(&loop->executor.workers);
    weft_workers_close(&loop->resolvers);
    weft_workers_close(&loop->disk);
    weft_workers_close(&loop->handshakes);
    weft_loop_unpark(loop, &loop->keeper_parking);
    if (loop->driver)
        loop->interrupt_due = true;
}

static int64_t read_clock(weft_loop *loop, clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * WEFT_SECOND + time.tv_nsec +
           atomic_load_explicit(&loop->clock_offset, memory_order_relaxed);
}

int64_t weft_loop_refresh(weft_loop *loop)
{
    return loop->clock = read_clock(loop, CLOCK_MONOTONIC);
}

int64_t weft_loop_wall_time(weft_loop *loop)
{
    /* The clocks drift apart only by a suspend or a correction, so the gap is read rarely. */
    if (loop->wall_read_at == 0 ||
        weft_loop_now(loop) - loop->wall_read_at > 100 * WEFT_MILLISECOND) {
        loop->wall_read_at = weft_loop_refresh(loop);
        loop->wall_offset = read_clock(loop, CLOCK_REALTIME) - weft_loop_now(loop);
    }
    return (weft_loop_now(loop) + loop->wall_offset) / WEFT_MILLISECOND;
}

void weft_loop_advance_clock(weft_loop *loop, int64_t duration)
{
    weft_loop_lock(loop);
    loop->clock_offset += duration;
    weft_loop_refresh(loop);
    weft_loop_dispatch(loop, NULL, 0);
    loop->interrupt_due |= loop->driver != NULL;
    weft_loop_unlock(loop);
}

void weft_timer_set(weft_loop *loop, weft_timer *timer, int64_t deadline)
{
    weft_timer_stop(loop, timer);
    if (deadline != WEFT_NEVER)
        weft_heap_insert(&loop->timers, &timer->node, deadline);
}

int weft_watch_start(weft_loop *loop, weft_watch *watch, int fd)
{
    if ((size_t)fd >= loop->watch_capacity) {
        size_t capacity = (size_t)fd * 2 + 16;
        weft_watch **watches = realloc(loop->watches, capacity * sizeof(weft_watch *));
        if (!watches)
            return ENOMEM;
        memset(watches + loop->watch_capacity, 0,
               (capacity - loop->watch_capacity) * sizeof(weft_watch *));
        loop->watches = watches;
        loop->watch_capacity = capacity;
    }
    /* The driver collects readiness without the lock, when the descriptor may be closed and reused.
     */
    watch->fd = fd;
    watch->generation = ++loop->generation | 1U << 31;
    int code = weft_poller_add(&loop->poller, fd, (uint64_t)watch->generation << 32 | (uint32_t)fd);
    if (code == 0) {
        loop->watches[fd] = watch;
        loop->watch_count++;
    }
    return code;
}

void weft_watch_stop(weft_loop *loop, weft_watch *watch)
{
    if ((size_t)watch->fd >= loop->watch_capacity || loop->watches[watch->fd] != watch)
        return;
    weft_poller_remove(&loop->poller, watch->fd);
    loop->watches[watch->fd] = NULL;
    loop->watch_count--;
    loop->brisk = NULL;
}

void weft_loop_run_list(weft_loop *loop, weft_list *list)
{
    /* A task that puts itself back in `list` waits for the next round. */
    weft_list round;
    weft_list_move(&round, list);
    weft_tasks_run(&round);
    weft_tasks_run(&loop->tasks);
}

void weft_loop_dispatch(weft_loop *loop, const weft_readiness *ready, size_t count)
{
    weft_list continuing;
    weft_list_move(&continuing, &loop->later);
    for (size_t i = 0; i < count; i++) {
        weft_watch *watch = weft_loop_watch_of(loop, ready[i].token);
        if (watch)
            watch->ready(watch, ready[i].events);
    }
    weft_loop_run_list(loop, &continuing);

    while (weft_loop_next_timer(loop) <= weft_loop_now(loop)) {
        weft_timer *timer = WEFT_OWNER(loop->timers.least, weft_timer, node);
        weft_timer_stop(loop, timer);
        timer->fire(timer);
        weft_tasks_run(&loop->tasks);
    }
}
