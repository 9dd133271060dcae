#include "cache/harness.h"

#include <fts.h>
#include <stdio.h>

enum {
    MAX_FILES = 1024,
    MAX_BODY = 3 << 20,
    SHIFTS = 4096
};

weft_cache *cache_open(const char *folder, uint64_t memory_bytes, uint64_t disk_bytes)
{
    weft_cache *cache;
    REQUIRE(weft_cache_open(weft_str(folder), memory_bytes, disk_bytes, &cache, NULL) == WEFT_OK);
    return cache;
}

weft_cache *fixture_cache(fixture *f, const char *folder, uint64_t memory_bytes,
                          uint64_t disk_bytes)
{
    fixture_set(f, set_cache, NULL);
    weft_cache *cache = cache_open(folder, memory_bytes, disk_bytes);
    fixture_set(f, set_cache, cache);
    weft_cache_release(cache);
    return cache;
}

weft_client *client_with_cache(weft_cache *cache)
{
    weft_client_builder *builder = client_builder();
    weft_client_builder_set_cache(builder, cache);
    return client_build(builder);
}

cached_outcome cached_perform(weft_client *client, weft_request_builder *builder)
{
    weft_call *call = call_build(client, builder);
    weft_response *response;
    cached_outcome outcome;
    weft_status result = weft_call_execute(call, &response);
    if (result == WEFT_OK)
        outcome = (cached_outcome){outcome_of_response(response),
                                   weft_cache_status_name(weft_response_cache_status(response)),
                                   weft_response_cache_reason(response)};
    else
        outcome = (cached_outcome){outcome_of_error(weft_call_error(call)), "failed",
                                   weft_status_name(result)};
    weft_response_release(response);
    weft_call_release(call);
    return outcome;
}

cached_outcome cached_get(fixture *f, const char *target)
{
    return cached_perform(f->client, fixture_request(f, "GET", target, NULL, NULL));
}

void check_cached(cached_outcome outcome, const char *status, weft_slice body, const char *file,
                  int line)
{
    check_answer(outcome.call, 200, NULL, file, line);
    if (status)
        _assert_string_equal(outcome.status, status, file, line);
    _assert_int_equal(outcome.call.body.length, body.length, file, line);
    _assert_true(weft_slice_equal(outcome.call.body, body), "the body is right", file, line);
}

void serve_fresh(fixture *f, weft_slice body)
{
    server_add(f->server,
               (test_reply){.headers = FRESH, .body = body.data, .body_length = body.length});
}

static weft_slice pattern;

static void make_pattern(void)
{
    pattern = scratch_pattern(MAX_BODY + SHIFTS);
}

weft_slice body_for(const char *target)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_pattern);
    weft_slice rest = pattern;
    uint64_t seed = 0;
    for (const char *c = target; *c; c++)
        seed = seed * 31 + (unsigned char)*c;
    weft_slice_take(&rest, seed % SHIFTS);
    return weft_slice_take(&rest, strtoul(target + 1, NULL, 10));
}

static void answer_by_target(test_exchange *exchange, void *user)
{
    (void)user;
    weft_slice body = body_for(exchange_request(exchange)->target);
    if (exchange_head(exchange, 200, scratch_printf(FRESH "\nContent-Length: %zu", body.length)))
        exchange_write(exchange, body);
}

void serve_by_target(fixture *f)
{
    fixture_serve(f, (server_options){.otherwise.handler = answer_by_target});
}

const char *listed_targets(fixture *f, weft_cache *cache)
{
    weft_cache_listing *listing;
    size_t count, origin = strlen(server_url(f->server, ""));
    assert_ok(weft_cache_list(cache, &listing, NULL));
    const weft_slice *urls = weft_cache_listing_urls(listing, &count);
    weft_buffer text = {0};
    for (size_t i = 0; i < count; i++)
        weft_buffer_printf(&text, "%s ", urls[i].data + origin);
    weft_cache_listing_release(listing);
    return scratch_keep(&text).data;
}

const char **files_under(const char *folder, const char *part)
{
    const char **paths = scratch_alloc((MAX_FILES + 1) * sizeof *paths);
    FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    REQUIRE(walk);
    size_t count = 0;
    for (const FTSENT *item; (item = fts_read(walk));) {
        if (item->fts_info == FTS_F && strstr(item->fts_path + strlen(folder), part)) {
            REQUIRE(count < MAX_FILES);
            paths[count++] = scratch_printf("%s", item->fts_path);
        }
    }
    fts_close(walk);
    return paths;
}

size_t count_files(const char *folder, const char *part)
{
    size_t count = 0;
    for (const char **path = files_under(folder, part); *path; path++)
        count++;
    return count;
}

weft_slice read_file(const char *path)
{
    FILE *file = fopen(path, "rbe");
    REQUIRE(file && fseek(file, 0, SEEK_END) == 0);
    size_t length = (size_t)ftell(file);
    char *bytes = scratch_alloc(length + 1);
    rewind(file);
    REQUIRE(fread(bytes, 1, length, file) == length);
    fclose(file);
    return (weft_slice){bytes, length};
}
