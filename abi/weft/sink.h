/* Pushed bodies: you write, and weft sends as fast as the server takes it. */
#ifndef WEFT_SINK_H
#define WEFT_SINK_H

#include "types.h"

WEFT_BEGIN_DECLS

/**
 * Makes a one-shot body and the sink that fills it. A retry or redirect can use it only while none
 * of it has been sent. `length` is -1 if unknown. Start the call before writing more than 256 KiB.
 */
WEFT_API weft_status weft_body_new_pipe(weft_client *client, weft_slice media_type, int64_t length,
                                        weft_body **body, weft_sink **sink);

/** Writes a whole body, from its first byte. Runs on the executor, and may block. */
typedef void weft_producer_fn(weft_sink *sink, void *user);

/** Makes a body that can be sent again: `producer` gets a new sink each time. */
WEFT_API weft_status weft_body_new_producer(weft_client *client, weft_slice media_type,
                                            int64_t length, weft_producer_fn *producer, void *user,
                                            weft_destroy_fn *destroy, weft_body **body);

/** The same, with each new sink arriving as a WEFT_EVENT_PRODUCE. */
WEFT_API weft_status weft_body_new_queue_producer(weft_queue *queue, uint64_t tag,
                                                  weft_slice media_type, int64_t length,
                                                  weft_body **body);

WEFT_API weft_sink *weft_sink_retain(weft_sink *sink);

/** The last release of an unfinished sink fails the body, so that a part never passes as whole. */
WEFT_API void weft_sink_release(weft_sink *sink);

/**
 * Writes all of `bytes`. Blocks while 256 KiB wait to be sent. They leave at once, but from the
 * third write of a burst with under 0.1 ms between writes they gather: until there are 32 KiB, a
 * thread waits in weft, or about 20 ms have passed. Errors: WEFT_ERR_CANCELED if the body is no
 * longer wanted, because the call ended or the server answered early; WEFT_ERR_BODY past the
 * declared length; WEFT_ERR_STATE after the finish.
 */
WEFT_API weft_status weft_sink_write(weft_sink *sink, weft_slice bytes);

/**
 * Writes what fits, and counts it in `written`. Returns WEFT_AGAIN if that was not all; one
 * WEFT_EVENT_WRITABLE with `tag` then follows on `queue`. Errors: those of weft_sink_write().
 */
WEFT_API weft_status weft_sink_try_write(weft_sink *sink, weft_slice bytes, weft_queue *queue,
                                         uint64_t tag, size_t *written);

/**
 * Ends the body. `trailers` follow it on HTTP/2 and in chunked HTTP/1.1; `count` is usually 0.
 * Errors: WEFT_ERR_BODY short of the declared length; WEFT_ERR_INVALID for a bad trailer; those of
 *   weft_sink_write().
 */
WEFT_API weft_status weft_sink_finish(weft_sink *sink, const weft_header *trailers, size_t count);

/** Fails the body, and whatever reads it, with `error`, or with WEFT_ERR_BODY if that is NULL. */
WEFT_API void weft_sink_fail(weft_sink *sink, weft_error *error);

WEFT_END_DECLS

#endif
