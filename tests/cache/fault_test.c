/* Whatever happens to the directory costs a miss, and never a wrong or failed response. */
#include <fcntl.h>
#include <linux/capability.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "cache/harness.h"

/* In the index, in a file written from memory, and in one written while it was read. */
static const char *const targets[] = {"/10/a", "/9000/b", "/70000/c", "/300000/d"};

/* A NULL `status` allows any. Gives the number of misses. */
static size_t get_all(fixture *f, const char *status)
{
    size_t misses = 0;
    for (size_t i = 0; i < WEFT_COUNT(targets); i++) {
        cached_outcome got = cached_get(f, targets[i]);
        assert_cached(got, status, body_for(targets[i]));
        misses += strcmp(got.status, "miss") == 0;
    }
    return misses;
}

/* A folder that holds the targets, and that no client uses. */
static const char *fill(fixture *f)
{
    const char *folder = scratch_folder();
    weft_cache *cache = fixture_cache(f, folder, 0, PLENTY);
    get_all(f, "miss");
    assert_ok(weft_cache_flush(cache, NULL));
    fixture_set(f, set_cache, NULL);
    return folder;
}

static void assert_heals(fixture *f, weft_cache *cache)
{
    /* Damage that shows only in mid-write discards what was stored before it. */
    for (int round = 0; round < 3; round++) {
        weft_cache_flush(cache, NULL);
        if (get_all(f, NULL) == 0)
            return;
    }
    get_all(f, "hit");
}

static void flip_bit(const char *path, uint64_t position)
{
    int fd = open(path, O_RDWR | O_CLOEXEC);
    off_t offset = (off_t)(position / 8 % (uint64_t)lseek(fd, 0, SEEK_END));
    unsigned char byte;
    assert_int_equal(pread(fd, &byte, 1, offset), 1);
    byte ^= 1U << position % 8;
    assert_int_equal(pwrite(fd, &byte, 1, offset), 1);
    close(fd);
}

static void survives_truncated_and_missing_files(void **state)
{
    fixture *f = *state;
    static const char *const kinds[] = {"/state", ".index", ".body"};
    static const off_t lengths[] = {-1, 0, 50, 4096, 20000};
    serve_by_target(f);
    for (size_t i = 0; i < WEFT_COUNT(kinds) * WEFT_COUNT(lengths); i++) {
        const char *folder = fill(f);
        off_t length = lengths[i % WEFT_COUNT(lengths)];
        for (const char **path = files_under(folder, kinds[i / WEFT_COUNT(lengths)]); *path; path++)
            assert_int_equal(length < 0 ? unlink(*path) : truncate(*path, length), 0);
        weft_cache *cache = fixture_cache(f, folder, i % 2 * PLENTY, PLENTY);
        assert_in_range(get_all(f, NULL), 2, 4);
        assert_heals(f, cache);
        assert_ok(weft_cache_flush(cache, NULL));
        assert_int_equal(count_files(folder, ".body"), 2);
    }
}

static void survives_truncation_while_it_is_open(void **state)
{
    fixture *f = *state;
    static const char *const kinds[] = {"", "/state", ".index", ".body"};
    static const off_t lengths[] = {0, 50, 20000};
    serve_by_target(f);
    for (size_t i = 0; i < WEFT_COUNT(kinds) * WEFT_COUNT(lengths) * 2; i++) {
        const char *folder = fill(f), *kind = kinds[i / 2 / WEFT_COUNT(lengths)];
        weft_cache *cache = fixture_cache(f, folder, i % 2 * PLENTY, PLENTY);
        get_all(f, "hit");
        for (const char **path = files_under(folder, kind); *path; path++)
            assert_int_equal(truncate(*path, lengths[i / 2 % WEFT_COUNT(lengths)]), 0);
        get_all(f, NULL);
        assert_heals(f, cache);
    }
}

static void a_flipped_bit_in_a_response_is_a_miss(void **state)
{
    fixture *f = *state;
    serve_by_target(f);
    for (uint64_t memory = 0; memory <= PLENTY; memory += PLENTY) {
        const char *folder = fill(f), *index = files_under(folder, ".index")[0];
        weft_slice bytes = read_file(index);
        for (size_t i = 0; i < 2; i++) {
            weft_slice body = body_for(targets[i]);
            for (size_t at = 0; at + 10 <= bytes.length; at++)
                if (memcmp(bytes.data + at, body.data, 10) == 0)
                    flip_bit(index, at * 8);
        }
        for (const char **path = files_under(folder, ".body"); *path; path++)
            flip_bit(*path, read_file(*path).length * 8 - 1);
        weft_cache *cache = fixture_cache(f, folder, memory, PLENTY);
        get_all(f, "miss");
        assert_true(weft_cache_count(cache, WEFT_CACHE_DISK_FAULTS) >= WEFT_COUNT(targets));
        get_all(f, "hit");
    }
}

static void survives_flipped_bits_anywhere(void **state)
{
    fixture *f = *state;
    enum {
        PAGE_BITS = 4096 * 8,
        VERSION_BYTES = 60 /* Where a flipped bit makes the index a newer release's. */
    };
    uint64_t seed = 7;
    serve_by_target(f);
    for (int round = 0; round < 40; round++) {
        const char *folder = fill(f);
        const char *path = files_under(folder, round % 8 == 0 ? "/state" : ".index")[0];
        /* The two ends of a page are where its structure and its rows are. */
        for (int flip = 0; flip <= round % 10; flip++) {
            uint64_t page = round % 8 == 0 ? 0 : random_next(&seed) % 9;
            uint64_t near = random_next(&seed) % (flip % 2 ? 2000 : 160);
            if (near / 32 != VERSION_BYTES / 4)
                flip_bit(path, page * PAGE_BITS + (flip % 2 ? PAGE_BITS - 1 - near : near));
        }
        weft_cache *cache = fixture_cache(f, folder, 0, PLENTY);
        get_all(f, NULL);
        assert_heals(f, cache);
    }
}

static void damage_during_a_read_is_never_passed_on(void **state)
{
    fixture *f = *state;
    serve_by_target(f);
    const char *folder = fill(f);
    fixture_cache(f, folder, 0, PLENTY);
    weft_call *call = fixture_call(f, "/300000/d");
    weft_response *response;
    assert_ok(weft_call_execute(call, &response));
    for (const char **path = files_under(folder, ".body"); *path; path++)
        flip_bit(*path, 200000 * 8);
    call_outcome got = outcome_of_response(response);
    assert_failure(got, WEFT_ERR_FILE);
    assert_true(weft_slice_starts_with(body_for("/300000/d"), got.body));
    weft_response_release(response);
    weft_call_release(call);
}

static void a_body_can_be_read_after_its_eviction(void **state)
{
    fixture *f = *state;
    serve_by_target(f);
    weft_cache *cache = fixture_cache(f, fill(f), 0, PLENTY);
    weft_call *call = fixture_call(f, "/300000/d");
    weft_response *response;
    assert_ok(weft_call_execute(call, &response));
    assert_ok(weft_cache_evict_all(cache, NULL));
    assert_answer(outcome_of_response(response), 200, scratch_copy(body_for("/300000/d")));
    weft_response_release(response);
    weft_call_release(call);
}

static void survives_a_deleted_directory(void **state)
{
    fixture *f = *state;
    static const char *const folders[] = {"/weft-v1/bodies", "/weft-v1/incoming", "/weft-v1", ""};
    serve_by_target(f);
    const char *folder = fill(f);
    weft_cache *cache = fixture_cache(f, folder, 0, PLENTY);
    get_all(f, "hit");
    for (const char **path = files_under(folder, ""); *path; path++)
        assert_int_equal(unlink(*path), 0);
    for (size_t i = 0; i < WEFT_COUNT(folders); i++)
        assert_int_equal(rmdir(scratch_printf("%s%s", folder, folders[i])), 0);
    assert_ok(weft_cache_flush(cache, NULL));
    assert_int_equal(access(folder, F_OK), -1);
    assert_heals(f, cache);
    fixture_cache(f, folder, 0, PLENTY);
    get_all(f, "hit");
}

/* Root may write anywhere, until this thread and those that it starts give that up. */
static void respect_permissions(bool respect)
{
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3];
    assert_int_equal(syscall(SYS_capget, &header, sets), 0);
    sets[0].effective = sets[0].permitted & ~(respect ? 1U << CAP_DAC_OVERRIDE : 0);
    assert_int_equal(syscall(SYS_capset, &header, sets), 0);
}

static void survives_a_read_only_directory(void **state)
{
    fixture *f = *state;
    serve_by_target(f);
    const char *empty = scratch_folder(), *filled = fill(f);
    for (const char **path = files_under(filled, ""); *path; path++)
        assert_int_equal(chmod(*path, 0400), 0);
    const char *locked[] = {empty, scratch_printf("%s/weft-v1", filled),
                            scratch_printf("%s/weft-v1/incoming", filled)};
    for (size_t i = 0; i < WEFT_COUNT(locked); i++)
        assert_int_equal(chmod(locked[i], 0500), 0);
    respect_permissions(true);
    for (int i = 0; i < 2; i++) {
        weft_cache *cache = cache_open(i == 0 ? empty : filled, 0, PLENTY);
        weft_client_release(f->client);
        f->client = client_with_cache(cache);
        get_all(f, "miss");
        get_all(f, "miss");
        weft_error *error;
        assert_status(weft_cache_flush(cache, &error), WEFT_ERR_FILE);
        assert_contains(weft_error_message(error), "Permission denied");
        weft_error_release(error);
        weft_cache_release(cache);
    }
    respect_permissions(false);
    for (size_t i = 0; i < WEFT_COUNT(locked); i++)
        assert_int_equal(chmod(locked[i], 0700), 0);
}

/* Stands in for a full disk: no file may grow past `bytes`. */
static void limit_files(rlim_t bytes)
{
    struct rlimit limit;
    REQUIRE(getrlimit(RLIMIT_FSIZE, &limit) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    limit.rlim_cur = WEFT_MIN(bytes, limit.rlim_max);
    REQUIRE(setrlimit(RLIMIT_FSIZE, &limit) == 0);
}

static void survives_a_full_disk(void **state)
{
    fixture *f = *state;
    static const rlim_t limits[] = {0, 5000, 40000, 100000, 280000};
    serve_by_target(f);
    for (size_t i = 0; i < WEFT_COUNT(limits) * 2; i++) {
        const char *folder = scratch_folder();
        weft_cache *cache = i % 2 ? fixture_cache(f, folder, 0, PLENTY) : NULL;
        limit_files(limits[i / 2]);
        cache = cache ? cache : fixture_cache(f, folder, 0, PLENTY);
        cached_outcome got[2 * WEFT_COUNT(targets)];
        for (size_t n = 0; n < WEFT_COUNT(got); n++)
            got[n] = cached_get(f, targets[n % WEFT_COUNT(targets)]);
        weft_status flushed = weft_cache_flush(cache, NULL);
        limit_files(RLIM_INFINITY);

        for (size_t n = 0; n < WEFT_COUNT(got); n++)
            assert_cached(got[n], NULL, body_for(targets[n % WEFT_COUNT(targets)]));
        assert_status(flushed, WEFT_ERR_FILE);
        assert_heals(f, cache);
        assert_int_equal(count_files(folder, ".body"), 2);
    }
}

static void an_invalidation_holds_on_a_full_disk(void **state)
{
    fixture *f = *state;
    serve_by_target(f);
    const char *folder = fill(f);
    weft_cache *cache = fixture_cache(f, folder, 0, PLENTY);
    limit_files(0);
    weft_status removed = weft_cache_remove(cache, weft_str(server_url(f->server, "/10/a")), NULL);
    limit_files(RLIM_INFINITY);
    assert_status(removed, WEFT_ERR_FILE);
    fixture_cache(f, folder, 0, PLENTY);
    assert_cached(cached_get(f, "/10/a"), "miss", body_for("/10/a"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_HTTP1(survives_truncated_and_missing_files),
        OVER_HTTP1(survives_truncation_while_it_is_open),
        OVER_HTTP1(a_flipped_bit_in_a_response_is_a_miss),
        OVER_HTTP1(survives_flipped_bits_anywhere),
        OVER_HTTP1(damage_during_a_read_is_never_passed_on),
        OVER_HTTP1(a_body_can_be_read_after_its_eviction),
        OVER_HTTP1(survives_a_deleted_directory),
        OVER_HTTP1(survives_a_read_only_directory),
        OVER_HTTP1(survives_a_full_disk),
        OVER_HTTP1(an_invalidation_holds_on_a_full_disk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
