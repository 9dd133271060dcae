/* The dispatcher: how many enqueued and submitted calls run at once. */
#ifndef WEFT_DISPATCHER_H
#define WEFT_DISPATCHER_H

#include "types.h"

WEFT_BEGIN_DECLS

/** Borrowed from `client`, and shared with derived clients. */
WEFT_API weft_dispatcher *weft_client_dispatcher(const weft_client *client);

/** Default: 64. Lowering a limit stops no running call. Errors: WEFT_ERR_INVALID for 0. */
WEFT_API weft_status weft_dispatcher_set_max_calls(weft_dispatcher *dispatcher, uint32_t count);

/**
 * The limit for each host name. The default, which 0 restores, is 5, and is lifted while the host
 * has an HTTP/2 connection. A limit that you set always holds.
 */
WEFT_API weft_status weft_dispatcher_set_max_calls_per_host(weft_dispatcher *dispatcher,
                                                            uint32_t count);

/** A call that would wait beyond this many gets WEFT_ERR_QUEUE_FULL. Default: 0, no bound. */
WEFT_API weft_status weft_dispatcher_set_max_queued_calls(weft_dispatcher *dispatcher,
                                                          uint32_t count);

/** Calls that wait for a slot. */
WEFT_API uint32_t weft_dispatcher_queued_calls(weft_dispatcher *dispatcher);

/** Calls that are running, those in weft_call_execute() included. */
WEFT_API uint32_t weft_dispatcher_running_calls(weft_dispatcher *dispatcher);

/** Cancels every call that waits, runs or is still receiving its body. */
WEFT_API void weft_dispatcher_cancel_all(weft_dispatcher *dispatcher);

typedef void weft_idle_fn(void *user);

/** Runs `idle` on the executor each time that the last call has finished. NULL removes it. */
WEFT_API weft_status weft_dispatcher_set_idle_hook(weft_dispatcher *dispatcher, weft_idle_fn *idle,
                                                   void *user, weft_destroy_fn *destroy);

/** The same, as WEFT_EVENT_IDLE. Errors: WEFT_ERR_INVALID for a queue of an unrelated client. */
WEFT_API weft_status weft_dispatcher_set_queue_idle_hook(weft_dispatcher *dispatcher,
                                                         weft_queue *queue, uint64_t tag);

/**
 * Arranges for one weft_job_run(job) on another thread, without waiting for it. Jobs may block on
 * one another. Returning false refuses the job, which fails its call with WEFT_ERR_REJECTED.
 */
typedef bool weft_executor_fn(weft_job *job, void *user);

/**
 * Replaces the threads that run callbacks and C hooks. The default, which NULL restores, makes
 * threads as needed and retires them after 60 s idle.
 */
WEFT_API weft_status weft_dispatcher_set_executor(weft_dispatcher *dispatcher,
                                                  weft_executor_fn *executor, void *user,
                                                  weft_destroy_fn *destroy);

/** Runs a job that your executor accepted, and frees it. Blocks as the job does. */
WEFT_API void weft_job_run(weft_job *job);

WEFT_END_DECLS

#endif
