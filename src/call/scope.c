#include "call/scope.h"

void weft_activity_leave(weft_activity *activity)
{
    weft_scope *scope = activity->scope;
    if (!scope)
        return;
    weft_link_remove(&activity->link);
    activity->scope = NULL;
    if (weft_list_empty(&scope->activities))
        weft_loop_post(scope->loop, &scope->settle);
}

weft_error *weft_scope_stamp(const weft_scope *scope, weft_error *error)
{
    if (error->phase == WEFT_PHASE_NONE)
        error = weft_error_with_phase(error, scope->trace->phase);
    weft_delivery worst = scope->undecided > 0 ? WEFT_DELIVERY_MAYBE_PROCESSED : scope->delivery;
    return weft_error_with_delivery(error, WEFT_MAX(error->delivery, worst));
}

void weft_scope_abort(weft_scope *scope, weft_error *error)
{
    if (scope->aborted) {
        weft_error_release(error);
        return;
    }
    scope->aborted = weft_scope_stamp(scope, error);
    /* The newest first, so that a call fails after those that it proceeded with. */
    while (!weft_list_empty(&scope->activities)) {
        weft_activity *activity = WEFT_OWNER(scope->activities.ends.previous, weft_activity, link);
        weft_activity_leave(activity);
        activity->abort(activity, scope->aborted);
    }
}

void weft_scope_note_sent(weft_scope *scope)
{
    for (; scope; scope = scope->parent)
        scope->undecided++;
}

void weft_scope_note_verdict(weft_scope *scope, weft_delivery delivery)
{
    for (; scope; scope = scope->parent) {
        scope->undecided--;
        scope->delivery = WEFT_MAX(scope->delivery, delivery);
    }
}

bool weft_scope_offer_job(weft_scope *scope, weft_job *job)
{
    if (!scope->waiter)
        return false;
    weft_jobs_push(&scope->waiter->jobs, job);
    weft_loop_wake(scope->loop, scope->waiter);
    return true;
}
