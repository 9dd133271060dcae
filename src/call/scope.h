/*
 * What every stage shares of a call: its timeouts, its verdict, and the means to stop it.
 *
 * Whatever a call is waiting for joins its scope as an activity. A cancel or deadline aborts them
 * all, and the call ends when it has delivered and none is left. Under the loop's lock.
 */
#ifndef WEFT_CALL_SCOPE_H
#define WEFT_CALL_SCOPE_H

#include "call/trace.h"

typedef struct weft_scope weft_scope;

/* Set `abort`; zero the rest. */
typedef struct weft_activity {
    weft_link link;
    weft_scope *scope; /* NULL unless joined. */
    /* Runs after the activity has left the scope. `error` is borrowed. */
    void (*abort)(struct weft_activity *activity, weft_error *error);
} weft_activity;

typedef struct weft_timeouts {
    uint32_t call, connect, read, write;
} weft_timeouts;

typedef struct weft_scope_ops {
    /* The call is waiting on a queue's user, who may need its dispatcher slot for other calls. */
    void (*lend_slot)(weft_scope *scope);
} weft_scope_ops;

struct weft_scope {
    weft_loop *loop;
    const weft_scope_ops *ops;
    weft_scope *parent;
    weft_trace *trace; /* The root's. */
    weft_list activities;
    weft_task settle;    /* Posted when the last activity leaves. */
    weft_error *aborted; /* The cancel or timeout. */
    weft_waiter *waiter; /* The thread in execute. */
    weft_timeouts timeouts;
    weft_delivery delivery; /* The worst of the attempts that are over. */
    uint32_t undecided;     /* Attempts whose request has left, and that have no verdict yet. */
};

static inline void weft_scope_join(weft_scope *scope, weft_activity *activity)
{
    activity->scope = scope;
    weft_list_append(&scope->activities, &activity->link);
}

/* Does nothing to an activity that is in no scope. */
void weft_activity_leave(weft_activity *activity);

/* Takes `error`. Only the first abort counts. */
void weft_scope_abort(weft_scope *scope, weft_error *error);

/* A request has left. It counts as maybe processed, here and in the ancestors, until its verdict.
 */
void weft_scope_note_sent(weft_scope *scope);
void weft_scope_note_verdict(weft_scope *scope, weft_delivery delivery);

/* Takes `error`, and gives it the call's verdict and, if it has none, the current phase. */
weft_error *weft_scope_stamp(const weft_scope *scope, weft_error *error);

/* Hands `job` to the thread in execute, to run without the lock. False if there is none. */
bool weft_scope_offer_job(weft_scope *scope, weft_job *job);

#endif
