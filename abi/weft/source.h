/* The reading end of a body. It is read once, by one thread at a time. */
#ifndef WEFT_SOURCE_H
#define WEFT_SOURCE_H

#include "types.h"

WEFT_BEGIN_DECLS

WEFT_API weft_source *weft_source_retain(weft_source *source);

/** The last release of an unfinished response body resets its stream or closes its connection. */
WEFT_API void weft_source_release(weft_source *source);

/**
 * Lends the next piece of the body, never an empty one, until the next read or the release. The
 * server is let send more only as you read. Blocks.
 * Returns: WEFT_OK, WEFT_END once the body is known to be whole, or the kind of
 *   weft_source_error(). WEFT_ERR_STATE if `source` is NULL or another thread is reading.
 */
WEFT_API weft_status weft_source_read(weft_source *source, weft_slice *piece);

/**
 * As weft_source_read(), but returns WEFT_AGAIN instead of waiting for the network. One
 * WEFT_EVENT_READABLE with `tag` then follows on `queue`.
 */
WEFT_API weft_status weft_source_try_read(weft_source *source, weft_queue *queue, uint64_t tag,
                                          weft_slice *piece);

/**
 * Lends all the rest of the body, followed by a NUL, until the source is released. Blocks.
 * Errors: WEFT_ERR_LIMIT past `max_bytes`; those of weft_source_read().
 */
WEFT_API weft_status weft_source_read_all(weft_source *source, uint64_t max_bytes,
                                          weft_slice *content);

/** As weft_source_read_all(). After WEFT_AGAIN and its event, call it again: nothing is lost. */
WEFT_API weft_status weft_source_try_read_all(weft_source *source, uint64_t max_bytes,
                                              weft_queue *queue, uint64_t tag, weft_slice *content);

/** True if the last piece has been read, so that the next read would give WEFT_END. */
WEFT_API bool weft_source_exhausted(const weft_source *source);

/** The length of the whole body, or -1 if unknown. */
WEFT_API int64_t weft_source_length(const weft_source *source);

/** The trailer fields. There are none until the source is exhausted. */
WEFT_API const weft_header *weft_source_trailers(const weft_source *source, size_t *count);

/** Why reading failed, or NULL. */
WEFT_API weft_error *weft_source_error(const weft_source *source);

WEFT_END_DECLS

#endif
