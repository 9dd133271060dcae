/*
 * Changes on their way to the disk. A thread makes them in batches, so that no call waits for it.
 *
 * Under the cache's lock. Functions that block let go of it meanwhile.
 */
#ifndef WEFT_CACHE_WRITER_H
#define WEFT_CACHE_WRITER_H

#include <pthread.h>

#include "cache/disk.h"

/* Changes to a slot that are waiting or being written, and how many of them store an entry. */
typedef struct weft_unwritten {
    uint32_t changes, entries;
} weft_unwritten;

typedef struct weft_writer {
    weft_list changes;
    weft_unwritten *unwritten;   /* By slot. NULL without a disk. */
    uint64_t submitted, written; /* Counts of changes. */
    uint64_t backlog;            /* The memory that they hold. */
    weft_map uses_by_row;
    weft_list uses; /* They go with the next change or flush, so reading never causes a write. */
    weft_error *error;
    bool busy; /* Some thread is writing. */
    bool has_thread, thread_idle, closing;
    pthread_cond_t work, progress;
} weft_writer;

/* False without memory. */
bool weft_writer_init(weft_writer *writer, bool has_disk);

/* Blocks, and takes the lock itself. Writes what is left, and ends the thread. */
void weft_writer_close(weft_cache *cache);

/* Stores `entry`, or without one removes all that `url` has. */
void weft_writer_submit(weft_cache *cache, weft_url *url, uint32_t slot, weft_entry *entry);

/* Whether the index is behind for this slot. */
static inline bool weft_writer_has_change(const weft_writer *writer, uint32_t slot)
{
    return writer->unwritten[slot].changes > 0;
}

/* Takes the lock itself. Takes `error`, for the next flush to give. */
void weft_writer_report(weft_cache *cache, weft_error *error);

/* Accepts 0, for an entry that has no row. */
void weft_writer_note_use(weft_writer *writer, int64_t row);

/* Blocks until the changes that were submitted before it are made. */
void weft_writer_catch_up(weft_cache *cache);

/* The same with the uses. Gives the first error since the last flush, or NULL. */
weft_error *weft_writer_flush(weft_cache *cache);

/* Blocks. Empties the disk. Gives NULL or the error. */
weft_error *weft_writer_clear(weft_cache *cache);

#endif
