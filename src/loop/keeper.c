/* The keeper: a thread that drives the loop while nobody else does. */
#include "loop/driver.h"

#define GRACE (10 * WEFT_MILLISECOND)
#define RETIREMENT (60 * WEFT_SECOND)

static bool needed(const weft_loop *loop)
{
    return loop->urgent > 0 || loop->watch_count > 0 || loop->timers.least ||
           weft_loop_has_backlog(loop);
}

/* Work that should not wait out the grace: no user's thread will come to drive it. */
static bool pressed(const weft_loop *loop)
{
    return loop->urgent > 0 || (loop->reading && loop->contended);
}

static void rest(weft_loop *loop, weft_keeper_state state, int64_t deadline)
{
    loop->keeper_state = state;
    weft_loop_park(loop, &loop->keeper_parking, deadline);
    loop->keeper_state = WEFT_KEEPER_ACTIVE;
}

/* Users' threads never tell the keeper that they drive: it counts their visits between naps. */
static void keep(weft_loop *loop)
{
    weft_waiter self = {.is_keeper = true};
    uint64_t seen = loop->visits - 1;
    while (!loop->closed) {
        bool driven = loop->driver || loop->waking > 0 || !weft_list_empty(&loop->sleepers);
        if (weft_thread_self()->deferred.first) {
            weft_loop_unlock(loop);
            weft_loop_lock(loop);
        } else if (!needed(loop)) {
            int64_t retirement = weft_loop_now(loop) + RETIREMENT;
            rest(loop, WEFT_KEEPER_PARKED, retirement);
            if (weft_loop_now(loop) >= retirement && !needed(loop))
                return;
            seen = loop->visits - 1;
        } else if (!driven && (pressed(loop) || loop->visits == seen)) {
            weft_loop_turn(loop, &self, WEFT_NEVER);
        } else if (loop->visits == seen) {
            rest(loop, WEFT_KEEPER_PARKED, WEFT_NEVER);
            seen = loop->visits - 1;
        } else {
            seen = loop->visits;
            rest(loop, WEFT_KEEPER_NAPPING, weft_loop_now(loop) + GRACE);
        }
    }
}

static void *run(void *argument)
{
    weft_loop *loop = argument;
    weft_loop_lock(loop);
    keep(loop);
    loop->keeper_state = WEFT_KEEPER_ABSENT;
    weft_loop_unlock(loop);
    weft_loop_release(loop);
    return NULL;
}

int weft_keeper_start(weft_loop *loop)
{
    if (loop->keeper_state != WEFT_KEEPER_ABSENT)
        return 0;
    int code = weft_thread_start("weft-keeper", run, weft_loop_retain(loop));
    if (code == 0)
        loop->keeper_state = WEFT_KEEPER_ACTIVE;
    else
        weft_loop_release(loop);
    return code;
}

void weft_keeper_summon(weft_loop *loop)
{
    weft_keeper_state state = loop->keeper_state;
    if (state == WEFT_KEEPER_ACTIVE || (state == WEFT_KEEPER_NAPPING && !pressed(loop)) ||
        loop->closed || !needed(loop))
        return;
    if (state == WEFT_KEEPER_ABSENT) {
        weft_keeper_start(loop); /* After a failure, the next unlock tries again. */
    } else {
        loop->keeper_state = WEFT_KEEPER_ACTIVE;
        weft_loop_unpark(loop, &loop->keeper_parking);
    }
}
