/* Thread pools that grow on demand. Their state is under the loop's lock. */
#ifndef WEFT_LOOP_WORKERS_H
#define WEFT_LOOP_WORKERS_H

#include "base/list.h"
#include "base/user_data.h"

struct weft_loop;

typedef struct weft_workers {
    struct weft_loop *loop;
    const char *name;
    uint32_t limit, threads;
    uint32_t seeking; /* Threads that were started or woken and have yet to look for a job. */
    weft_jobs jobs;
    weft_list idle;
} weft_workers;

/* Runs callbacks and C hooks: on the user's threads if `custom` is set. */
typedef struct weft_executor {
    weft_workers workers;
    weft_executor_fn *custom;
    weft_user_data *custom_data;
} weft_executor;

void weft_workers_init(weft_workers *workers, struct weft_loop *loop, const char *name,
                       uint32_t limit);

/* Runs `job` on one of the threads, without the lock. False, keeping nothing, if there is none. */
bool weft_workers_submit(weft_workers *workers, weft_job *job);

/* Wakes the idle threads so that they see the loop closed. Waiting jobs still run. */
void weft_workers_close(weft_workers *workers);

/* Runs the job, or else its `reject`, without the lock. */
void weft_executor_submit(weft_executor *executor, weft_job *job);

/* Starts a detached thread with all signals blocked. Returns 0 or an errno value. */
int weft_thread_start(const char *name, void *(*run)(void *), void *argument);

#endif
