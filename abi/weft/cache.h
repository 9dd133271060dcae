/*
 * The response cache: private, by RFC 9111, in memory and optionally over a directory.
 *
 * Functions that say "Waits for the disk" never wait for the network, and return at once for a
 * cache without a directory.
 */
#ifndef WEFT_CACHE_H
#define WEFT_CACHE_H

#include "types.h"

WEFT_BEGIN_DECLS

typedef struct weft_cache weft_cache;
typedef struct weft_cache_listing weft_cache_listing;

enum {
    /* Limits that suit most programs. */
    WEFT_CACHE_DEFAULT_MEMORY_BYTES = 16777216,
    WEFT_CACHE_DEFAULT_DISK_BYTES = 268435456
};

/**
 * Opens a cache that keeps up to `max_memory_bytes` in memory and, unless `directory` is absent, up
 * to `max_disk_bytes` there. The directory and its parents are made if need be, and other processes
 * may share it. With a directory, `max_memory_bytes` may be 0. Waits for the disk.
 *
 * A directory that is full, read-only, damaged or of a newer format is no error, now or later: it
 * costs misses, and counts in WEFT_CACHE_DISK_FAULTS.
 * Errors: WEFT_ERR_FILE if `directory` is no directory and cannot be made; WEFT_ERR_INVALID if it
 *   is empty or holds a NUL, or if the limit of the cache's only or lower tier is 0.
 */
WEFT_API weft_status weft_cache_open(weft_slice directory, uint64_t max_memory_bytes,
                                     uint64_t max_disk_bytes, weft_cache **cache,
                                     weft_error **error);

WEFT_API weft_cache *weft_cache_retain(weft_cache *cache);

/** Clients that use the cache keep it open. Does what weft_cache_flush() does first. */
WEFT_API void weft_cache_release(weft_cache *cache);

/**
 * Returns once every response that was read to its end is in the directory, where it outlives the
 * process. Without this that takes a few milliseconds. The release of the last client that uses the
 * cache does the same. Waits for the disk.
 * Errors: WEFT_ERR_FILE if the directory could not be written since the last flush.
 */
WEFT_API weft_status weft_cache_flush(weft_cache *cache, weft_error **error);

/** NULL means no cache, which is the default. Unrelated clients may share one. */
WEFT_API void weft_client_builder_set_cache(weft_client_builder *builder, weft_cache *cache);

/** Where a response came from. */
typedef int32_t weft_cache_status;
enum {
    WEFT_CACHE_NONE = 0,      /**< No cache saw the call. */
    WEFT_CACHE_MISS = 1,      /**< From the network, or the 504 of only-if-cached. */
    WEFT_CACHE_HIT = 2,       /**< Stored and fresh. */
    WEFT_CACHE_VALIDATED = 3, /**< Stored, and confirmed by the server with a 304. */
    WEFT_CACHE_STALE = 4      /**< Stored and stale, as the request or the response allowed. */
};

WEFT_API weft_cache_status weft_response_cache_status(const weft_response *response);

/** Why, as a stable name such as "fresh", "not_stored" or "expired". Static, and "" for none. */
WEFT_API const char *weft_response_cache_reason(const weft_response *response);

/** "none", "miss", "hit", "validated" or "stale". The strings are static. */
WEFT_API const char *weft_cache_status_name(weft_cache_status status);

/** Counts since the cache was opened, but for the two sizes. */
typedef int32_t weft_cache_statistic;
enum {
    WEFT_CACHE_REQUESTS = 0,         /**< Every request that reached the cache. */
    WEFT_CACHE_NETWORK_REQUESTS = 1, /**< Those that went on, validations included. */
    WEFT_CACHE_HITS = 2,             /**< Stored responses served: hit, validated or stale. */
    WEFT_CACHE_WRITES_COMMITTED = 3,
    WEFT_CACHE_WRITES_ABANDONED = 4, /**< Bodies that were cut off, left unread or too large. */
    WEFT_CACHE_DISK_FAULTS = 5,
    WEFT_CACHE_MEMORY_BYTES = 6,
    WEFT_CACHE_DISK_BYTES = 7 /**< Of all processes, as of this one's last write or flush. */
};

/** 0 for a `statistic` that this release does not know. */
WEFT_API uint64_t weft_cache_count(weft_cache *cache, weft_cache_statistic statistic);

/** Lists the URLs that have a stored response. Waits for the disk. Errors: WEFT_ERR_FILE. */
WEFT_API weft_status weft_cache_list(weft_cache *cache, weft_cache_listing **listing,
                                     weft_error **error);

/** Each URL once, sorted, and followed by a NUL. */
WEFT_API const weft_slice *weft_cache_listing_urls(const weft_cache_listing *listing,
                                                   size_t *count);

WEFT_API void weft_cache_listing_release(weft_cache_listing *listing);

/**
 * Removes whatever is stored for `url`, in every variant and partition. Waits for the disk.
 * Errors: those of weft_url_parse(); WEFT_ERR_FILE.
 */
WEFT_API weft_status weft_cache_remove(weft_cache *cache, weft_slice url, weft_error **error);

/** Removes every stored response. Waits for the disk. Errors: WEFT_ERR_FILE. */
WEFT_API weft_status weft_cache_evict_all(weft_cache *cache, weft_error **error);

/**
 * Stored responses are kept apart by the request's Authorization. This keeps them apart by `key`
 * instead, so that they outlast a token, or follow a user whom a cookie names. Absent undoes it.
 */
WEFT_API void weft_request_builder_set_cache_partition(weft_request_builder *builder,
                                                       weft_slice key);

/**
 * Stores and finds the response under `url` in place of the request's own, and makes POST and QUERY
 * cacheable: `url` must then tell their bodies apart. Absent undoes it.
 */
WEFT_API void weft_request_builder_set_cache_url(weft_request_builder *builder, weft_slice url);

WEFT_END_DECLS

#endif
