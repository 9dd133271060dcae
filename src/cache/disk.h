/*
 * The disk tier: entries in a directory. Everything here may block, so no other lock may be held.
 *
 * Any thread may read. One thread at a time may write, which it does under the directory's lock.
 */
#ifndef WEFT_CACHE_DISK_H
#define WEFT_CACHE_DISK_H

#include <pthread.h>

#include "cache/directory.h"
#include "cache/index.h"
#include "cache/record.h"

typedef struct weft_disk {
    /* Need no lock. */
    weft_directory directory;
    struct evp_md_st *sha256;
    uint64_t max_bytes;
    _Atomic uint64_t bytes, faults;
    _Atomic bool refused; /* The directory is a newer release's. */

    pthread_mutex_t mutex; /* For the next three. Taken after the directory's lock. */
    weft_index index;
    uint64_t generation; /* Of `index`. */
    bool damaged;

    bool swept; /* The writer's. */
} weft_disk;

/* An entry to store, or without one the removal of all that a URL has. */
typedef struct weft_change {
    weft_link link;
    weft_url *url;
    uint32_t slot;
    weft_entry *entry;
    bool placed; /* Its body is where a row can name it. */
    int64_t row; /* Set once it is stored. */
    weft_restamp stamps;
} weft_change;

/* A row that was read. */
typedef struct weft_use {
    weft_link link;
    weft_map_node node;
    int64_t row;
} weft_use;

static inline weft_slot weft_disk_slot(const weft_disk *disk, uint32_t slot)
{
    return weft_state_slot(&disk->directory.state, slot);
}

/* Those that give an error give NULL on success. */
weft_error *weft_disk_open(weft_disk **out, weft_slice path, uint64_t max_bytes);
void weft_disk_close(weft_disk *disk);

/*
 * The newest entry for `key`, with its `row`, or NULL. The slot must be occupied. A body in a file
 * is yet to be checked.
 */
weft_entry *weft_disk_find(weft_disk *disk, const weft_cache_key *key, uint32_t slot);

/* Appends each entry's URL and a NUL. */
weft_error *weft_disk_list(weft_disk *disk, weft_buffer *urls);

/*
 * Notes the uses, makes the changes, restamps their slots and evicts. What a failed change was to
 * replace is hidden.
 */
weft_error *weft_disk_write(weft_disk *disk, const weft_list *uses, const weft_list *changes);

weft_error *weft_disk_clear(weft_disk *disk);

/* Reads `bytes` from the index. */
void weft_disk_measure(weft_disk *disk);

/* The rest is shared by the files that read and write. */

/* All zeroes for nothing. False if OpenSSL fails. */
bool weft_disk_digest(const weft_disk *disk, weft_slice bytes, weft_digest *digest);

/* The index has only this much of a digest. The record has the rest. */
static inline int64_t weft_digest_prefix(const weft_digest *digest)
{
    return (int64_t)weft_number_read(digest->bytes, 8);
}

/*
 * A row's id is its slot, a hash of its URL and owner, and a number for its variant. So one descent
 * of one tree finds the records for a key, and the rows of a slot lie together.
 */
enum {
    WEFT_ID_VARIANT_BITS = 4,
    WEFT_ID_SLOT_SHIFT = 47
};

/* The first and last ids of a key's rows. */
static inline weft_parameters weft_ids_of_key(uint32_t slot, const weft_digest *url,
                                              const weft_digest *owner)
{
    uint64_t hash = (uint64_t)(weft_digest_prefix(url) ^ weft_digest_prefix(owner));
    hash = hash >> (64 - WEFT_ID_SLOT_SHIFT + WEFT_ID_VARIANT_BITS) << WEFT_ID_VARIANT_BITS;
    int64_t first = (int64_t)slot << WEFT_ID_SLOT_SHIFT | (int64_t)hash;
    return (weft_parameters){{first, first | ((1 << WEFT_ID_VARIANT_BITS) - 1)}};
}

/* Takes the mutex. True if the directory's present index is open. */
bool weft_disk_enter(weft_disk *disk);

/* Finishes with the index, counts any fault, and lets go of the mutex. */
weft_error *weft_disk_leave(weft_disk *disk);

/* Counts a fault, and describes it. */
weft_error *weft_disk_fault(weft_disk *disk, int code);

#endif
