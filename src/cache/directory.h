/*
 * The files of a cache directory, and the state that the processes which use it share.
 *
 * Every URL falls in a slot, whose stamp says whether the index has anything there and counts the
 * changes to it. So a miss needs no disk, and a hit from memory knows of other processes' changes.
 */
#ifndef WEFT_CACHE_DIRECTORY_H
#define WEFT_CACHE_DIRECTORY_H

#include <limits.h>

#include "cache/content.h"

enum {
    WEFT_SLOT_COUNT = 1 << 16,
    WEFT_SLOT_OCCUPIED = 1,
    WEFT_SLOT_CHANGE = 2
};

/* The file "state", mapped. */
typedef struct weft_shared_state {
    _Atomic uint64_t magic;
    _Atomic uint64_t generation; /* Names the index. 0 if there is none yet. */
    _Atomic uint64_t writing;    /* Still set if the last holder of the lock died. */
    _Atomic uint32_t stamps[WEFT_SLOT_COUNT];
} weft_shared_state;

typedef struct weft_directory {
    /* These never change. Until the file can be mapped, `shared` is this process's own. */
    char *path;
    weft_shared_state *shared;

    int state_fd; /* The writer's. -1 unless it is mapped. */
} weft_directory;

static inline uint32_t weft_slot_of(weft_slice url)
{
    return weft_checksum(0, url) % WEFT_SLOT_COUNT;
}

static inline uint32_t weft_slot_changes(const weft_directory *directory, uint32_t slot)
{
    return directory->shared->stamps[slot] / WEFT_SLOT_CHANGE;
}

static inline bool weft_slot_occupied(const weft_directory *directory, uint32_t slot)
{
    return directory->shared->stamps[slot] & WEFT_SLOT_OCCUPIED;
}

static inline void weft_slot_set_occupied(weft_directory *directory, uint32_t slot, bool occupied)
{
    if (occupied)
        directory->shared->stamps[slot] |= WEFT_SLOT_OCCUPIED;
    else
        directory->shared->stamps[slot] &= ~(uint32_t)WEFT_SLOT_OCCUPIED;
}

/* Gives the count from before. */
static inline uint32_t weft_slot_note_change(weft_directory *directory, uint32_t slot)
{
    return atomic_fetch_add(&directory->shared->stamps[slot], WEFT_SLOT_CHANGE) / WEFT_SLOT_CHANGE;
}

/* Makes the user's directory. Gives NULL or the error. */
weft_error *weft_directory_init(weft_directory *directory, weft_slice path);
void weft_directory_free(weft_directory *directory);

/* Functions that return an int give 0 or an errno value. */

/* Makes whatever is missing, and maps the state. */
int weft_directory_attach(weft_directory *directory);
void weft_directory_detach(weft_directory *directory);

/* False if the state was never mapped, or has been deleted or replaced since. */
bool weft_directory_is_attached(const weft_directory *directory);

/* Keeps out other writers. `abandoned` is set if the last one died at its work. */
int weft_directory_lock(weft_directory *directory, bool *abandoned);
void weft_directory_unlock(weft_directory *directory, bool still_abandoned);

typedef enum weft_area {
    WEFT_AREA_INDEXES,
    WEFT_AREA_INCOMING, /* Bodies that are still arriving. */
    WEFT_AREA_BODIES    /* Changed only under the lock. */
} weft_area;

typedef struct weft_path {
    char text[PATH_MAX];
} weft_path;

const char *weft_directory_path(const weft_directory *directory, weft_area area, uint64_t id,
                                weft_path *path);

/* Makes an empty file with a new name. */
int weft_directory_create(const weft_directory *directory, weft_area area, weft_content_file *file);
void weft_directory_delete(const weft_directory *directory, weft_area area, uint64_t id);

/* Sees that the file is among the bodies, where it may be already. */
int weft_directory_publish(const weft_directory *directory, uint64_t id);

/* Deletes the area's files that weft named, nobody is writing, and `keep` does not want. */
void weft_directory_sweep(const weft_directory *directory, weft_area area,
                          bool (*keep)(uint64_t id, void *context), void *context);

#endif
