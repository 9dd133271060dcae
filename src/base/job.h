/* Work that must not run under an engine's lock: user code, file I/O, handshakes. */
#ifndef WEFT_BASE_JOB_H
#define WEFT_BASE_JOB_H

#include "base/base.h"

struct weft_job {
    weft_job *next;
    void (*run)(weft_job *job);
    /* For the executor: runs instead, on the submitting thread, if no thread will take the job. */
    void (*reject)(weft_job *job);
};

/* First in, first out. All zeroes is empty. */
typedef struct weft_jobs {
    weft_job *first, *last;
} weft_jobs;

static inline void weft_jobs_push(weft_jobs *jobs, weft_job *job)
{
    job->next = NULL;
    *(jobs->first ? &jobs->last->next : &jobs->first) = job;
    jobs->last = job;
}

static inline weft_job *weft_jobs_pop(weft_jobs *jobs)
{
    weft_job *job = jobs->first;
    if (job)
        jobs->first = job->next;
    return job;
}

/* What weft knows of the calling thread. */
typedef struct weft_thread {
    const void *locked;  /* The loop whose lock it holds. Never more than one. */
    uint32_t lock_depth; /* Releases take the lock, and run with or without it held. */
    uint32_t hook_depth; /* C hooks on its stack. */
    weft_jobs deferred;
} weft_thread;

weft_thread *weft_thread_self(void);

/* Runs `job` on this thread: at once if it holds no engine's lock, else when it lets go of it. */
void weft_defer(weft_job *job);

#endif
