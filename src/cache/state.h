/*
 * The file "state", which the processes that use a directory share.
 *
 * Every URL falls in a slot, which says whether the index has anything there, and whose stamp is
 * new after each change. So a miss needs no index, and a hit from memory knows of other processes'
 * changes.
 *
 * The file is read and written, never mapped, since a map raises SIGBUS if it is cut short or the
 * disk is full. Whatever cannot be read counts as zeroes, which mean that nothing is stored.
 */
#ifndef WEFT_CACHE_STATE_H
#define WEFT_CACHE_STATE_H

#include "cache/content.h"

enum {
    WEFT_SLOT_COUNT = 1 << 16
};

/* No slot has this stamp. */
#define WEFT_STAMP_UNWRITTEN UINT64_MAX

/* All zeroes is detached. Any thread may use it, but only the writer attaches and locks. */
typedef struct weft_state {
    _Atomic bool attached;
    bool has_fd;
    int fd; /* Keeps its number from one file to the next, as other threads may be reading. */
} weft_state;

typedef struct weft_slot {
    bool occupied;
    uint64_t stamp; /* 0 if no process has stored anything here. */
} weft_slot;

typedef struct weft_restamp {
    uint64_t before, after;
} weft_restamp;

static inline uint32_t weft_slot_of(weft_slice url)
{
    return weft_checksum(0, url) % WEFT_SLOT_COUNT;
}

/* Functions that return an int give 0 or an errno value. */

int weft_state_attach(weft_state *state, const char *path);
void weft_state_detach(weft_state *state);
void weft_state_free(weft_state *state);

/* False if it is detached, or `path` has been deleted or replaced since. */
bool weft_state_is_at(const weft_state *state, const char *path);

/* Keeps out other writers. `abandoned` is set if the last one died at its work. */
int weft_state_lock(weft_state *state, bool *abandoned);
void weft_state_unlock(weft_state *state, bool still_abandoned);

/* Names the index. 0 if there is none. */
uint64_t weft_state_generation(const weft_state *state);

/* These two need the lock. A reset leaves no index, and every slot empty and unstamped. */
int weft_state_set_generation(weft_state *state, uint64_t generation);
void weft_state_reset(weft_state *state);

weft_slot weft_state_slot(const weft_state *state, uint32_t slot);

/* If a slot cannot be written, these empty them all, so that nothing out of date is found. */
void weft_state_set_occupied(weft_state *state, uint32_t slot, bool occupied);
weft_restamp weft_state_restamp(weft_state *state, uint32_t slot);

#endif
