/* The two waits of the cache stage: for the disk, and for another call's fetch. */
#include "chain/cache.h"

enum {
    /* The leader may be a long poll, or be waiting for the very call that follows it. */
    MAX_FOLLOW_TIME = 5000
};

/* Work that another thread ends, perhaps after the call has. Under the loop's lock. */
typedef struct errand {
    weft_visit *visit; /* NULL once the call is aborted. */
    weft_activity activity;
    weft_timer patience;

    /* Need no lock. */
    weft_loop *loop;
    weft_cache *cache;
    _Atomic bool abandoned;
    weft_follower follower; /* Only its job, for a read of the disk. */
    weft_cache_key key;
    uint32_t slot;
} errand;

static void on_abort(weft_activity *activity, weft_error *error)
{
    errand *self = WEFT_OWNER(activity, errand, activity);
    weft_visit *visit = self->visit;
    weft_call *call = visit->call;
    self->visit = NULL;
    self->abandoned = true;
    weft_fetch_unfollow(self->cache, &self->follower);
    weft_visit_clear(visit);
    weft_stage_fail(call, weft_error_retain(error));
}

static void on_impatient(weft_timer *timer)
{
    errand *self = WEFT_OWNER(timer, errand, patience);
    weft_fetch_unfollow(self->cache, &self->follower);
}

static errand *errand_new(weft_visit *visit, void (*run)(weft_job *job))
{
    errand *self = malloc(sizeof *self);
    if (self)
        *self = (errand){
            .visit = visit,
            .activity.abort = on_abort,
            .patience.fire = on_impatient,
            .loop = weft_loop_retain(visit->call->scope.loop),
            .cache = weft_cache_retain(visit->cache),
            .follower.job.run = run,
            .slot = visit->lookup.slot,
        };
    return self;
}

static void errand_free(errand *self)
{
    if (!self)
        return;
    weft_cache_key_free(&self->key);
    weft_cache_drop(self->cache);
    weft_loop_release(self->loop);
    free(self);
}

static void suspend(errand *self)
{
    weft_scope *scope = &self->visit->call->scope;
    scope->trace->phase = WEFT_PHASE_CACHE;
    weft_scope_join(scope, &self->activity);
}

/* Takes the lock. Gives the visit to go on with, or NULL. */
static weft_visit *come_back(errand *self)
{
    weft_loop_lock(self->loop);
    weft_timer_stop(self->loop, &self->patience);
    weft_activity_leave(&self->activity);
    return self->visit;
}

static void read_disk(weft_job *job)
{
    errand *self = WEFT_OWNER(job, errand, follower.job);
    weft_entry *entry =
        self->abandoned ? NULL
                        : weft_cache_load(self->cache, &self->key, self->slot, &self->abandoned);
    weft_visit *visit = come_back(self);
    if (visit) {
        visit->lookup.entry = entry;
        weft_visit_decide(visit);
    } else {
        weft_entry_release(entry);
    }
    weft_loop_unlock(self->loop);
    errand_free(self);
}

bool weft_visit_load(weft_visit *visit)
{
    errand *self = errand_new(visit, read_disk);
    if (!self || !weft_cache_key_copy(&self->key, &visit->key) ||
        !(weft_scope_offer_job(&visit->call->scope, &self->follower.job) ||
          weft_workers_submit(&self->loop->disk, &self->follower.job))) {
        errand_free(self);
        return false;
    }
    suspend(self);
    return true;
}

static void look_again(weft_job *job)
{
    errand *self = WEFT_OWNER(job, errand, follower.job);
    weft_visit *visit = come_back(self);
    if (visit)
        weft_visit_look_up(visit);
    weft_loop_unlock(self->loop);
    errand_free(self);
}

bool weft_visit_follow(weft_visit *visit)
{
    errand *self = errand_new(visit, look_again);
    if (!self || !weft_fetch_follow(visit->cache, &visit->key, &self->follower)) {
        errand_free(self);
        return false;
    }
    visit->followed = true;
    uint32_t timeout = visit->call->scope.timeouts.read;
    timeout = timeout > 0 ? WEFT_MIN(timeout, MAX_FOLLOW_TIME) : MAX_FOLLOW_TIME;
    weft_timer_set(self->loop, &self->patience, weft_loop_deadline(self->loop, timeout));
    suspend(self);
    return true;
}
