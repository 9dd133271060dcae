/*
 * Learns whether the last of a crowd of woken threads comes straight back with its next request.
 * If it does, the crowd's requests can wait for that one, and all leave in one system call.
 */
#ifndef WEFT_LOOP_HABIT_H
#define WEFT_LOOP_HABIT_H

#include "base/job.h"

#define WEFT_HABIT_ABSENCE (WEFT_MILLISECOND / 20)
/* A wrong guess delays a batch of requests, so at most one guess in this many may be wrong. */
#define WEFT_HABIT_RETURNS 16

/* All zeroes is fresh. */
typedef struct weft_habit {
    const weft_thread *absent; /* Only compared. NULL once it is back. */
    int64_t left_at;
    uint32_t returns; /* Prompt ones in a row. */
} weft_habit;

static inline bool weft_habit_formed(const weft_habit *habit)
{
    return !habit->absent && habit->returns == WEFT_HABIT_RETURNS;
}

static inline void weft_habit_note_leaving(weft_habit *habit, const weft_thread *thread,
                                           int64_t now)
{
    *habit = (weft_habit){thread, now, habit->absent ? 0 : habit->returns};
}

/* For the absent thread. */
static inline void weft_habit_note_return(weft_habit *habit, int64_t now)
{
    bool prompt = now - habit->left_at < WEFT_HABIT_ABSENCE;
    habit->returns = prompt ? WEFT_MIN(habit->returns + 1, WEFT_HABIT_RETURNS) : 0;
    habit->absent = NULL;
}

#endif
