/*
 * Sources: bodies being read. A kind of source embeds this struct and supplies `pull`.
 *
 * Sources stack. A decoder's upstream is the network's pipe, and it passes its `wait` down.
 */
#ifndef WEFT_HTTP_SOURCE_H
#define WEFT_HTTP_SOURCE_H

#include "base/buffer.h"
#include "call/signal.h"
#include "http/fields.h"

typedef struct weft_source_ops {
    /*
     * Lends a piece, valid until the next pull. Runs on the reader's thread without any engine's
     * lock, so it may decompress or read a file. Returns WEFT_OK, WEFT_END, WEFT_AGAIN from what it
     * waited on, or weft_source_fail(). An empty piece means "pull again". It may set `exhausted`
     * with the last piece. It is not called again after the end or a failure.
     */
    weft_status (*pull)(weft_source *source, weft_wait *wait, weft_slice *piece);

    /* Calls weft_source_deinit() and frees. An engine's lock may be held: weft_defer() slow work.
     */
    void (*destroy)(weft_source *source);
} weft_source_ops;

/* The reader's alone. */
struct weft_source {
    weft_refs refs;
    _Atomic bool reading;
    bool exhausted;
    bool terminated;  /* A NUL follows the last piece, so that read_all need not copy. */
    bool of_response; /* A call delivered it, so its errors carry that phase and verdict. */
    const weft_source_ops *ops;
    /* The loop whose lock may be held for a pull that does not block, as that is quick. */
    const weft_loop *brief_under;
    weft_source *upstream; /* Owned. Trailers, cancel and deadlines come through it. */
    int64_t length;
    uint64_t position;
    uint64_t limit; /* Fails past this many bytes. */
    weft_error *error;
    weft_fields *trailers; /* Owned. */
    weft_buffer whole;     /* What read_all has collected. */
};

/* Takes the reference to `upstream`, which may be NULL. `length` is -1 if unknown. */
void weft_source_init(weft_source *source, const weft_source_ops *ops, weft_source *upstream,
                      int64_t length);
void weft_source_deinit(weft_source *source);

/* How everything reads a source: as weft_source_read() if `wait` is NULL. Needs no lock held. */
weft_status weft_source_pull(weft_source *source, weft_wait *wait, weft_slice *piece);

/* Pulls from `source->upstream`, and makes a failure there the source's own. */
weft_status weft_source_pull_upstream(weft_source *source, weft_wait *wait, weft_slice *piece);

/* The error, now the caller's, behind a negative `status` from weft_source_pull(). */
weft_error *weft_source_failure(weft_source *source, weft_status status);

/* Takes `error`, keeps it on the source and returns its kind. */
weft_status weft_source_fail(weft_source *source, weft_error *error);

/*
 * A source of `bytes`, which live until `release(owner)`; an engine's lock may be held then.
 * Without memory it releases the owner and gives NULL.
 */
weft_source *weft_source_new_memory(weft_slice bytes, void *owner, void (*release)(void *owner));

#endif
