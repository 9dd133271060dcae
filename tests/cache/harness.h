/* What the cache's suites share. */
#ifndef WEFT_TESTS_CACHE_HARNESS_H
#define WEFT_TESTS_CACHE_HARNESS_H

#include "support/fixture.h"

#define FRESH "Cache-Control: max-age=3600"
#define PLENTY ((uint64_t)1 << 28)

/* A NULL `folder` means memory alone. */
weft_cache *cache_open(const char *folder, uint64_t memory_bytes, uint64_t disk_bytes);

/* Gives the fixture's client a new cache. It lasts until the client has another. */
weft_cache *fixture_cache(fixture *f, const char *folder, uint64_t memory_bytes,
                          uint64_t disk_bytes);

/* A client with an engine of its own. */
weft_client *client_with_cache(weft_cache *cache);

typedef struct cached_outcome {
    call_outcome call;
    const char *status, *reason; /* "failed" and the error's kind, without a response. */
} cached_outcome;

/* Executes a request and reads its body. Takes the builder. Any thread. */
cached_outcome cached_perform(weft_client *client, weft_request_builder *builder);
cached_outcome cached_get(fixture *f, const char *target);

/* A whole 200 with this body, and this cache status. */
#define assert_cached(outcome, status, body) check_cached(outcome, status, body, __FILE__, __LINE__)
void check_cached(cached_outcome outcome, const char *status, weft_slice body, const char *file,
                  int line);

/* Adds a reply that stays fresh for an hour. */
void serve_fresh(fixture *f, weft_slice body);

/* Has the server answer "/LENGTH/anything" with body_for() that target, fresh for an hour. */
void serve_by_target(fixture *f);
weft_slice body_for(const char *target);

/* The listing, with a space after each target of the fixture's server. */
const char *listed_targets(fixture *f, weft_cache *cache);

/* The paths of the files under `folder` whose path has `part`, ending with NULL. */
const char **files_under(const char *folder, const char *part);
size_t count_files(const char *folder, const char *part);

weft_slice read_file(const char *path);

#endif
