/*
 * The engine's lock. A short message takes it three times, and calling pthread's for that costs 1%
 * of the message. All zeroes is free.
 */
#ifndef WEFT_LOOP_MUTEX_H
#define WEFT_LOOP_MUTEX_H

#include "loop/poller.h"

enum {
    WEFT_MUTEX_FREE,
    WEFT_MUTEX_HELD,
    WEFT_MUTEX_WANTED /* Held, and a thread may be asleep on it. */
};

typedef _Atomic uint32_t weft_mutex;

static inline void weft_mutex_lock(weft_mutex *mutex)
{
    uint32_t expected = WEFT_MUTEX_FREE;
    if (WEFT_LIKELY(atomic_compare_exchange_strong(mutex, &expected, WEFT_MUTEX_HELD)))
        return;
    while (atomic_exchange(mutex, WEFT_MUTEX_WANTED) != WEFT_MUTEX_FREE)
        weft_park(mutex, WEFT_MUTEX_WANTED, UINT32_MAX, WEFT_NEVER);
}

static inline void weft_mutex_unlock(weft_mutex *mutex)
{
    if (WEFT_UNLIKELY(atomic_exchange(mutex, WEFT_MUTEX_FREE) == WEFT_MUTEX_WANTED))
        weft_unpark_one(mutex);
}

#endif
