/* The system's readiness and wake-up primitives. A port replaces poller_epoll.c alone. */
#ifndef WEFT_LOOP_POLLER_H
#define WEFT_LOOP_POLLER_H

#include "base/base.h"

enum {
    WEFT_READABLE = 1,
    WEFT_WRITABLE = 2,
    WEFT_HUNG_UP = 4
};

enum {
    WEFT_POLL_BATCH = 128
};

typedef struct weft_readiness {
    uint64_t token; /* 0 for the poller's own wake-up. */
    uint32_t events;
} weft_readiness;

/* `fd` is itself readable while anything in the set is ready. */
typedef struct weft_poller {
    int fd, wake_fd;
} weft_poller;

/* Functions that return int give 0 or an errno value. */
int weft_poller_open(weft_poller *poller);
void weft_poller_close(weft_poller *poller);

/* Reports every change of `fd`, edge-triggered. */
int weft_poller_add(weft_poller *poller, int fd, uint64_t token);
void weft_poller_remove(weft_poller *poller, int fd);

/* Makes `poller` readable whenever `inner` is. */
int weft_poller_nest(weft_poller *poller, const weft_poller *inner);

/* Makes the poller ready until weft_poller_clear(). */
void weft_poller_wake(weft_poller *poller);
void weft_poller_clear(weft_poller *poller);

/* Fills up to WEFT_POLL_BATCH entries. May return early with none. */
size_t weft_poller_wait(weft_poller *poller, weft_readiness *ready, int64_t timeout);

/* Sleeps while `*word` is `seen`, for up to `timeout`, in one of 32 `seats`. May return early. */
void weft_park(_Atomic uint32_t *word, uint32_t seen, uint32_t seat, int64_t timeout);

/* Wakes the threads parked on `word` in any of the `seats`. Its memory may be gone by now. */
void weft_unpark(_Atomic uint32_t *word, uint32_t seats);

/* The same for one thread, in any seat. */
void weft_unpark_one(_Atomic uint32_t *word);

/* A flag that is true here and false in the child of a fork. NULL without memory. */
bool *weft_fork_marker_new(void);
void weft_fork_marker_free(bool *marker);

#endif
