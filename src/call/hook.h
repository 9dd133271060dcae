/* User code that weft calls on: a C function, or an event on a queue. */
#ifndef WEFT_CALL_HOOK_H
#define WEFT_CALL_HOOK_H

#include "call/queue.h"

struct weft_scope;

/* Each kind of hook casts this back to its own function type. */
typedef void weft_hook_fn(void);

/* Immutable. */
typedef struct weft_hook {
    weft_refs refs;
    weft_hook_fn *function;
    weft_user_data *data;
    weft_queue *queue; /* NULL in the C form. */
    uint64_t tag;
    weft_posting *retirement;
    weft_job destruction;
} weft_hook;

typedef struct weft_hooks {
    weft_hook **items;
    size_t count;
} weft_hooks;

/* These need no lock, and give NULL without memory. */
weft_hook *weft_hook_new(weft_hook_fn *function, void *user, weft_destroy_fn *destroy);
weft_hook *weft_hook_new_queue(weft_queue *queue, uint64_t tag);
weft_hook *weft_hook_retain(weft_hook *hook);
void weft_hook_release(weft_hook *hook);

typedef struct weft_invocation weft_invocation;

typedef struct weft_invocation_ops {
    weft_event_kind kind;
    /* Calls the hook's function with the handle, without the lock. */
    void (*call)(const weft_hook *hook, void *handle);
    /* Without the lock: the executor refused, or the queue is closed. Takes `error`. */
    void (*refuse)(void *handle, weft_error *error);
} weft_invocation_ops;

/* Part of the handle that a hook is given. */
struct weft_invocation {
    const weft_invocation_ops *ops;
    weft_hook *hook;
    weft_posting posting;
    weft_job job;
};

/*
 * Gives the hook one reference to `handle`, which holds `invocation`. A C function runs on the
 * thread that is executing `scope`, or on the executor if there is none or `scope` is NULL. Needs
 * the lock.
 */
void weft_hook_invoke(weft_hook *hook, weft_loop *loop, struct weft_scope *scope,
                      weft_invocation *invocation, const weft_invocation_ops *ops, void *handle);

#endif
