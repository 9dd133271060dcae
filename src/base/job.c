#include "base/job.h"

weft_thread *weft_thread_self(void)
{
    static _Thread_local weft_thread self;
    weft_thread *address = &self;
    /* Or the compiler would look it up again at each use, by a call into the dynamic linker. */
    __asm__("" : "+r"(address));
    return address;
}

void weft_defer(weft_job *job)
{
    weft_thread *thread = weft_thread_self();
    if (thread->locked)
        weft_jobs_push(&thread->deferred, job);
    else
        job->run(job);
}

void weft_job_run(weft_job *job)
{
    job->run(job);
}
