/*
 * Tells a lone write, which should leave at once, from one of a burst, which should wait for the
 * next and share its system call.
 */
#ifndef WEFT_LOOP_BURST_H
#define WEFT_LOOP_BURST_H

#include "loop/loop.h"

#define WEFT_BURST_GAP (WEFT_MILLISECOND / 10)
#define WEFT_BURST_PROMPT_WRITES 2

/* Set `offer.run`; zero the rest. */
typedef struct weft_burst {
    uint32_t streak; /* Writes in quick succession. */
    bool expected;   /* The writes that were last answered were a burst. */
    int64_t written_at;
    weft_task offer; /* Hands on the writes that waited. */
} weft_burst;

/* Whether a write at `now` should wait: the third of a burst, or the first soon after another. */
static inline bool weft_burst_continues(weft_burst *burst, int64_t now)
{
    int64_t gap = now - burst->written_at;
    burst->written_at = now;
    burst->expected &= gap < (burst->streak > 0 ? WEFT_BURST_GAP : WEFT_MILLISECOND);
    burst->streak =
        gap < WEFT_BURST_GAP ? WEFT_MIN(burst->streak, WEFT_BURST_PROMPT_WRITES) + 1 : 1;
    return burst->expected || burst->streak > WEFT_BURST_PROMPT_WRITES;
}

/* True if the write is to wait, and `offer` will run. */
static inline bool weft_burst_gather(weft_burst *burst, weft_loop *loop)
{
    /* Joining writes that wait already needs no look at the clock. */
    if (weft_link_listed(&burst->offer.link))
        return weft_burst_continues(burst, burst->written_at);
    if (WEFT_LIKELY(!weft_burst_continues(burst, weft_loop_now(loop))))
        return false;
    weft_loop_gather(loop, &burst->offer);
    return true;
}

/* The server has sent something, which ends a burst. */
static inline void weft_burst_note_answer(weft_burst *burst)
{
    if (burst->streak > 0)
        burst->expected = burst->streak > WEFT_BURST_PROMPT_WRITES;
    burst->streak = 0;
}

#endif
