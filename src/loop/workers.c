#include "loop/driver.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>

#define RETIREMENT (60 * WEFT_SECOND)

typedef struct thread_plan {
    const char *name;
    void *(*run)(void *);
    void *argument;
} thread_plan;

static void *begin_thread(void *argument)
{
    thread_plan plan = *(thread_plan *)argument;
    free(argument);
    prctl(PR_SET_NAME, plan.name);
    return plan.run(plan.argument);
}

int weft_thread_start(const char *name, void *(*run)(void *), void *argument)
{
    thread_plan *plan = malloc(sizeof *plan);
    if (!plan)
        return ENOMEM;
    *plan = (thread_plan){name, run, argument};
    pthread_t thread;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int code = pthread_create(&thread, NULL, begin_thread, plan);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (code == 0)
        pthread_detach(thread);
    else
        free(plan);
    return code;
}

typedef struct idler {
    weft_link link;
    weft_parking parking;
} idler;

static void *work(void *argument);

static bool wake_idler(weft_workers *workers)
{
    weft_link *link = weft_list_pop(&workers->idle);
    if (link) {
        workers->seeking++;
        weft_loop_unpark(workers->loop, &WEFT_OWNER(link, idler, link)->parking);
    }
    return link != NULL;
}

static void reject(weft_job *job)
{
    job->run = job->reject;
    weft_defer(job);
}

/*
 * Any job may block, so one thread is always on its way while jobs wait. Only one: quick jobs are
 * then taken by a thread that is running already, and cost no wake-up each.
 */
static void recruit(weft_workers *workers)
{
    if (workers->seeking > 0 || wake_idler(workers) || workers->threads >= workers->limit)
        return;
    weft_loop_retain(workers->loop);
    if (weft_thread_start(workers->name, work, workers) == 0) {
        workers->threads++;
        workers->seeking++;
        return;
    }
    weft_loop_release(workers->loop);
    /* The executor's running jobs may be waiting for these, which would then never start. */
    if (workers == &workers->loop->executor.workers)
        for (weft_job *job; (job = weft_jobs_pop(&workers->jobs));)
            reject(job);
}

/* False when it is time to retire. */
static bool await_job(weft_workers *workers)
{
    weft_loop *loop = workers->loop;
    int64_t retirement = weft_loop_now(loop) + RETIREMENT;
    while (!workers->jobs.first) {
        if (loop->closed || weft_loop_now(loop) >= retirement)
            return false;
        idler self = {0};
        weft_list_prepend(&workers->idle, &self.link);
        weft_loop_park(loop, &self.parking, retirement);
        if (weft_link_listed(&self.link))
            weft_link_remove(&self.link);
        else
            workers->seeking--;
    }
    return true;
}

static void *work(void *argument)
{
    weft_workers *workers = argument;
    weft_loop *loop = workers->loop;
    weft_loop_lock(loop);
    workers->seeking--;
    while (await_job(workers)) {
        weft_job *job = weft_jobs_pop(&workers->jobs);
        if (workers->jobs.first)
            recruit(workers);
        weft_loop_unlock(loop);
        job->run(job);
        weft_loop_lock(loop);
    }
    workers->threads--;
    weft_loop_unlock(loop);
    weft_loop_release(loop);
    return NULL;
}

void weft_workers_init(weft_workers *workers, weft_loop *loop, const char *name, uint32_t limit)
{
    *workers = (weft_workers){.loop = loop, .name = name, .limit = limit};
    weft_list_init(&workers->idle);
}

bool weft_workers_submit(weft_workers *workers, weft_job *job)
{
    recruit(workers);
    if (workers->threads == 0)
        return false;
    weft_jobs_push(&workers->jobs, job);
    return true;
}

void weft_workers_close(weft_workers *workers)
{
    while (wake_idler(workers))
        continue;
}

/* Carries a job out from under the lock to the user's executor. */
typedef struct handover {
    weft_job job;
    weft_job *target;
    weft_executor_fn *executor;
    weft_user_data *data;
} handover;

static void hand_over(weft_job *job)
{
    handover *self = WEFT_OWNER(job, handover, job);
    if (!self->executor(self->target, self->data->pointer))
        self->target->reject(self->target);
    weft_user_data_release(self->data);
    free(self);
}

static bool submit_to_user(weft_executor *executor, weft_job *job)
{
    handover *self = malloc(sizeof *self);
    if (!self)
        return false;
    *self = (handover){
        {.run = hand_over}, job, executor->custom, weft_user_data_retain(executor->custom_data)};
    weft_defer(&self->job);
    return true;
}

void weft_executor_submit(weft_executor *executor, weft_job *job)
{
    if (!executor->custom) {
        weft_jobs_push(&executor->workers.jobs, job);
        recruit(&executor->workers);
    } else if (!submit_to_user(executor, job)) {
        reject(job);
    }
}
