/* The store: its limits, its directory, and what a user can ask of it. */
#include <errno.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cache/entry.h"
#include "cache/harness.h"

static void refuses_bad_arguments(void **state)
{
    (void)state;
    weft_cache *cache;
    weft_error *error;
    const char *folder = scratch_folder();
    assert_status(weft_cache_open(WEFT_ABSENT, 0, 1, &cache, NULL), WEFT_ERR_INVALID);
    assert_status(weft_cache_open(weft_str(folder), 1, 0, &cache, NULL), WEFT_ERR_INVALID);
    assert_status(weft_cache_open(WEFT_TEXT(""), 1, 1, &cache, NULL), WEFT_ERR_INVALID);
    assert_status(weft_cache_open(WEFT_TEXT("a\0b"), 1, 1, &cache, NULL), WEFT_ERR_INVALID);
    const char *file = scratch_file(folder, "file", WEFT_TEXT("mine"));
    assert_status(weft_cache_open(weft_str(file), 1, 1, &cache, &error), WEFT_ERR_FILE);
    assert_null(cache);
    assert_contains(weft_error_message(error), file);
    assert_int_equal(weft_error_cause_code(error), ENOTDIR);
    weft_error_release(error);
}

static const char *const sizes[] = {"/0/", "/1000/", "/65536/", "/65537/", "/131072/", "/3000000/"};

static void outlives_the_cache_that_wrote_it(void **state)
{
    fixture *f = *state;
    const char *folder = scratch_printf("%s/made/on demand?#%%41", scratch_folder());
    const char *const expected[] = {"miss", "hit", "hit", "hit"};
    serve_by_target(f);
    for (size_t round = 0; round < WEFT_COUNT(expected); round++) {
        if (round < 3)
            fixture_cache(f, folder, round == 2 ? PLENTY : 0, PLENTY);
        for (size_t i = 0; i < WEFT_COUNT(sizes); i++)
            assert_cached(cached_get(f, sizes[i]), expected[round], body_for(sizes[i]));
    }
    assert_int_equal(count_files(folder, "bodies/"), 3);
    assert_int_equal(count_files(folder, "incoming/"), 0);
}

static void serves_a_range_of_a_file(void **state)
{
    fixture *f = *state;
    serve_by_target(f);
    fixture_cache(f, scratch_folder(), 0, PLENTY);
    weft_slice whole = cached_get(f, "/300000/").call.body;
    uint64_t seed = 1;
    for (int i = 0; i < 20; i++) {
        size_t first = random_next(&seed) % whole.length;
        size_t length = 1 + random_next(&seed) % (whole.length - first);
        const char *range = scratch_printf("Range: bytes=%zu-%zu", first, first + length - 1);
        call_outcome got = perform(f->client, fixture_request(f, "GET", "/300000/", range, NULL));
        assert_answer(got, 206, scratch_copy((weft_slice){whole.data + first, length}));
    }
}

static void validating_keeps_the_file(void **state)
{
    fixture *f = *state;
    const char *folder = scratch_folder();
    weft_slice body = scratch_pattern(400000);
    server_add(f->server, (test_reply){.headers = "ETag: \"a\"", .body = body.data});
    server_add(f->server, (test_reply){.status = 304, .always = true});
    weft_cache *cache = fixture_cache(f, folder, 0, PLENTY);
    assert_cached(cached_get(f, "/"), "miss", body);
    assert_ok(weft_cache_flush(cache, NULL));
    const char *file = files_under(folder, ".body")[0];
    for (uint64_t memory = 0; memory <= PLENTY; memory += PLENTY) {
        cache = fixture_cache(f, folder, memory, PLENTY);
        for (int i = 0; i < 2; i++)
            assert_cached(cached_get(f, "/"), "validated", body);
        assert_ok(weft_cache_flush(cache, NULL));
        assert_int_equal(count_files(folder, ".body"), 1);
        assert_string_equal(files_under(folder, ".body")[0], file);
    }
}

static void evicts_the_least_recently_used(void **state)
{
    fixture *f = *state;
    serve_by_target(f);
    for (int tiers = 0; tiers < 3; tiers++) {
        const char *folder = tiers > 0 ? scratch_folder() : NULL;
        const uint64_t limit = 350000, memory[] = {limit, 0, PLENTY};
        weft_cache *cache = fixture_cache(f, folder, memory[tiers], limit);
        for (const char *name = "abcadae"; *name; name++) {
            fixture_get(f, scratch_printf("/100000/%c", *name));
            assert_ok(weft_cache_flush(cache, NULL));
        }
        assert_in_range(
            weft_cache_count(cache, folder ? WEFT_CACHE_DISK_BYTES : WEFT_CACHE_MEMORY_BYTES),
            300000, limit);
        if (folder) {
            cache = fixture_cache(f, folder, 0, limit);
            assert_int_equal(count_files(folder, ".body"), 3);
        }
        assert_string_equal(listed_targets(f, cache), "/100000/a /100000/d /100000/e ");
    }
}

static void shrinks_to_a_lower_limit(void **state)
{
    fixture *f = *state;
    const char *folder = scratch_folder();
    serve_by_target(f);
    fixture_cache(f, folder, 0, PLENTY);
    for (const char *name = "abc"; *name; name++)
        fixture_get(f, scratch_printf("/5000/%c", *name));
    weft_cache *cache = fixture_cache(f, folder, 0, 6000);
    assert_ok(weft_cache_flush(cache, NULL));
    assert_string_equal(listed_targets(f, cache), "/5000/c ");
}

static void passes_on_what_is_too_large(void **state)
{
    fixture *f = *state;
    weft_slice body = scratch_pattern(2 * WEFT_MIB);
    for (int variant = 0; variant < 4; variant++) {
        const char *folder = variant / 2 ? scratch_folder() : NULL;
        weft_cache *cache = fixture_cache(f, folder, folder ? 0 : WEFT_MIB, WEFT_MIB);
        serve_fresh(f, WEFT_TEXT("small"));
        server_add(f->server,
                   (test_reply){.headers = FRESH, .chunked = variant % 2, .body = body.data});
        fixture_get(f, "/small");
        assert_cached(cached_get(f, "/large"), "miss", body);
        assert_string_equal(listed_targets(f, cache), "/small ");
        assert_int_equal(weft_cache_count(cache, WEFT_CACHE_WRITES_ABANDONED), 1);
        assert_true(!folder || count_files(folder, ".body") == 0);
    }
}

static const char *status_of_variant(fixture *f, int number)
{
    const char *header = scratch_printf("A: %d", number);
    advance_clock(f->client, 10);
    return cached_perform(f->client, fixture_request(f, "GET", "/", header, NULL)).status;
}

static void bounds_the_variants_of_a_url(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.headers = FRESH "\nVary: A", .always = true});
    for (int on_disk = 0; on_disk < 2; on_disk++) {
        fixture_cache(f, on_disk ? scratch_folder() : NULL, on_disk ? 0 : PLENTY, PLENTY);
        for (int i = 0; i <= WEFT_CACHE_MAX_VARIANTS; i++)
            assert_string_equal(status_of_variant(f, i), "miss");
        for (int i = WEFT_CACHE_MAX_VARIANTS; i >= 0; i--)
            assert_string_equal(status_of_variant(f, i), i > 0 ? "hit" : "miss");
    }
}

static void lists_removes_and_evicts_all(void **state)
{
    fixture *f = *state;
    serve_by_target(f);
    for (int on_disk = 0; on_disk < 2; on_disk++) {
        weft_cache *cache = fixture_cache(f, on_disk ? scratch_folder() : NULL, PLENTY, PLENTY);
        fixture_get(f, "/2/b");
        fixture_get(f, "/100000/a");
        perform(f->client, fixture_request(f, "GET", "/2/b", "Authorization: x", NULL));
        assert_string_equal(listed_targets(f, cache), "/100000/a /2/b ");
        assert_status(weft_cache_remove(cache, weft_str("no url"), NULL), WEFT_ERR_URL);
        assert_ok(weft_cache_remove(cache, weft_str(server_url(f->server, "/2/b#part")), NULL));
        assert_string_equal(listed_targets(f, cache), "/100000/a ");
        assert_ok(weft_cache_evict_all(cache, NULL));
        assert_string_equal(listed_targets(f, cache), "");
        assert_int_equal(weft_cache_count(cache, WEFT_CACHE_MEMORY_BYTES), 0);
        assert_int_equal(weft_cache_count(cache, WEFT_CACHE_DISK_BYTES), 0);
        assert_cached(cached_get(f, "/100000/a"), "miss", body_for("/100000/a"));
        assert_cached(cached_get(f, "/100000/a"), "hit", body_for("/100000/a"));
    }
}

static void deletes_only_its_own_files(void **state)
{
    fixture *f = *state;
    static const char *const names[] = {
        "0123456789abcdef.body", "weft-v1/notes.index", "weft-v1/bodies/notes.body",
        "weft-v1/incoming/0123456789abcdef.body.bak", "weft-v2/0123456789abcdef.index"};
    const char *folder = scratch_folder();
    serve_by_target(f);
    weft_cache *cache = fixture_cache(f, folder, 0, 150000);
    assert_int_equal(mkdir(scratch_printf("%s/weft-v2", folder), 0700), 0);
    for (size_t i = 0; i < WEFT_COUNT(names); i++)
        scratch_file(folder, names[i], WEFT_TEXT("mine"));
    fixture_get(f, "/100000/a");
    fixture_get(f, "/100000/b");
    assert_ok(weft_cache_evict_all(cache, NULL));
    for (size_t i = 0; i < WEFT_COUNT(names); i++)
        assert_text(read_file(scratch_printf("%s/%s", folder, names[i])), "mine");
    assert_int_equal(count_files(folder, ""), WEFT_COUNT(names) + 1);
}

static void sweeps_up_what_a_crash_left_before_there_was_an_index(void **state)
{
    fixture *f = *state;
    const char *folder = scratch_folder();
    weft_cache *cache = fixture_cache(f, folder, 0, PLENTY);
    scratch_file(folder, "weft-v1/incoming/0123456789abcdef.body", WEFT_TEXT("half"));
    fixture_get(f, "/");
    assert_ok(weft_cache_flush(cache, NULL));
    assert_int_equal(count_files(folder, ".body"), 0);
}

static void keeps_its_files_private_and_free_of_credentials(void **state)
{
    fixture *f = *state;
    const char *folder = scratch_printf("%s/new", scratch_folder());
    mode_t mask = umask(0);
    weft_cache *cache = fixture_cache(f, folder, 0, PLENTY);
    server_add(f->server, (test_reply){.headers = FRESH "\nVary: Cookie",
                                       .body = scratch_pattern(99999).data});
    const char *url =
        scratch_printf("http://user:secret@127.0.0.1:%d/#secret", server_port(f->server));
    perform(f->client, request_builder("GET", url, "Authorization: secret\nCookie: secret", NULL));
    assert_ok(weft_cache_flush(cache, NULL));
    umask(mask);
    assert_string_equal(listed_targets(f, cache), "/ ");
    assert_int_equal(count_files(folder, ""), 3);

    struct stat info;
    for (const char **path = files_under(folder, ""); *path; path++) {
        assert_int_equal(stat(*path, &info), 0);
        assert_int_equal(info.st_mode & 0777, 0600);
        weft_slice bytes = read_file(*path);
        assert_null(memmem(bytes.data, bytes.length, "secret", 6));
    }
    assert_int_equal(stat(scratch_printf("%s/weft-v1", folder), &info), 0);
    assert_int_equal(info.st_mode & 0777, 0700);
}

static weft_slice read_all_files(const char *folder)
{
    weft_buffer all = {0};
    for (const char **path = files_under(folder, ""); *path; path++)
        weft_buffer_append(&all, read_file(*path));
    return scratch_keep(&all);
}

static void leaves_a_newer_format_untouched(void **state)
{
    fixture *f = *state;
    const char *folder = scratch_folder();
    serve_by_target(f);
    weft_cache *cache = fixture_cache(f, folder, 0, PLENTY);
    fixture_get(f, "/100000/a");
    assert_ok(weft_cache_flush(cache, NULL));
    fixture_set(f, set_cache, NULL);
    sqlite3 *index;
    assert_int_equal(sqlite3_open(files_under(folder, ".index")[0], &index), SQLITE_OK);
    sqlite3_busy_timeout(index, 5000);
    assert_int_equal(sqlite3_exec(index, "PRAGMA user_version = 2", NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(index);
    weft_slice before = read_all_files(folder);

    cache = fixture_cache(f, folder, WEFT_MIB, PLENTY);
    assert_cached(cached_get(f, "/100000/a"), "miss", body_for("/100000/a"));
    assert_cached(cached_get(f, "/100000/a"), "hit", body_for("/100000/a"));
    assert_cached(cached_get(f, "/3000000/"), "miss", body_for("/3000000/"));
    perform(f->client, fixture_request(f, "DELETE", "/100000/a", NULL, NULL));
    assert_status(weft_cache_evict_all(cache, NULL), WEFT_ERR_FILE);
    assert_true(weft_cache_count(cache, WEFT_CACHE_DISK_FAULTS) > 0);
    fixture_set(f, set_cache, NULL);
    assert_true(weft_slice_equal(read_all_files(folder), before));
}

static void sees_the_changes_of_another_user_of_the_directory(void **state)
{
    fixture *f = *state;
    const char *folder = scratch_folder(), *url = server_url(f->server, "/");
    weft_cache *ours = fixture_cache(f, folder, PLENTY, PLENTY);
    weft_cache *theirs = cache_open(folder, PLENTY, PLENTY);
    weft_client *other = client_with_cache(theirs);
    serve_fresh(f, WEFT_TEXT("1"));
    serve_fresh(f, WEFT_TEXT("2"));
    fixture_get(f, "/");
    assert_ok(weft_cache_flush(ours, NULL));
    assert_cached(cached_perform(other, request_builder("GET", url, NULL, NULL)), "hit",
                  WEFT_TEXT("1"));

    perform(other, request_builder("GET", url, "Cache-Control: no-cache", NULL));
    assert_ok(weft_cache_flush(theirs, NULL));
    assert_cached(cached_get(f, "/"), "hit", WEFT_TEXT("2"));

    perform(other, request_builder("DELETE", url, NULL, NULL));
    assert_ok(weft_cache_flush(theirs, NULL));
    serve_fresh(f, WEFT_TEXT("3"));
    assert_cached(cached_get(f, "/"), "miss", WEFT_TEXT("3"));

    assert_ok(weft_cache_flush(ours, NULL));
    assert_ok(weft_cache_evict_all(theirs, NULL));
    serve_fresh(f, WEFT_TEXT("4"));
    assert_cached(cached_get(f, "/"), "miss", WEFT_TEXT("4"));

    /* With no flush, too. */
    await_that(strcmp(listed_targets(f, theirs), "/ ") == 0);
    weft_client_release(other);
    weft_cache_release(theirs);
}

static void belongs_to_the_parent_after_a_fork(void **state)
{
    fixture *f = *state;
    weft_cache *cache = fixture_cache(f, scratch_folder(), 0, PLENTY);
    serve_fresh(f, WEFT_TEXT("1"));
    fixture_get(f, "/");
    pid_t child = fork();
    if (child == 0) {
        bool refused = weft_cache_evict_all(cache, NULL) == WEFT_ERR_FORKED;
        weft_cache_release(cache);
        _exit(!refused);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_cached(cached_get(f, "/"), "hit", WEFT_TEXT("1"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(refuses_bad_arguments),
        OVER_BOTH(outlives_the_cache_that_wrote_it),
        OVER_HTTP1(serves_a_range_of_a_file),
        OVER_HTTP1(validating_keeps_the_file),
        OVER_HTTP1(evicts_the_least_recently_used),
        OVER_HTTP1(shrinks_to_a_lower_limit),
        OVER_BOTH(passes_on_what_is_too_large),
        OVER_HTTP1(bounds_the_variants_of_a_url),
        OVER_HTTP1(lists_removes_and_evicts_all),
        OVER_HTTP1(deletes_only_its_own_files),
        OVER_HTTP1(sweeps_up_what_a_crash_left_before_there_was_an_index),
        OVER_HTTP1(keeps_its_files_private_and_free_of_credentials),
        OVER_HTTP1(leaves_a_newer_format_untouched),
        OVER_HTTP1(sees_the_changes_of_another_user_of_the_directory),
        OVER_HTTP1(belongs_to_the_parent_after_a_fork),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
