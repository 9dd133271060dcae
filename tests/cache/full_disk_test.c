/* A file system that really fills up. Skipped where this process may not mount one of its own. */
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <unistd.h>

#include "cache/harness.h"

static const char *const targets[] = {"/10/a", "/9000/b", "/70000/c", "/300000/d"};

static bool has_own_mounts;

static const char *mount_small_disk(void)
{
    const char *folder = scratch_folder();
    if (!has_own_mounts || mount("none", folder, "tmpfs", 0, "size=2m") != 0)
        skip();
    return folder;
}

/* Gives the file that takes all but `spare` bytes. */
static const char *use_up(const char *folder, off_t spare)
{
    const char *path = scratch_printf("%s/filler", folder);
    weft_slice block = scratch_pattern(4096);
    int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    while (write(fd, block.data, block.length) > 0)
        ;
    assert_int_equal(errno, ENOSPC);
    assert_int_equal(ftruncate(fd, lseek(fd, 0, SEEK_END) - spare), 0);
    close(fd);
    return path;
}

static void get_all(fixture *f, const char *status)
{
    for (size_t i = 0; i < WEFT_COUNT(targets); i++)
        assert_cached(cached_get(f, targets[i]), status, body_for(targets[i]));
}

static void costs_misses_until_there_is_room(void **state)
{
    fixture *f = *state;
    static const off_t spares[] = {0, 8192, 100000, 540000, 600000, 800000};
    serve_by_target(f);
    for (size_t i = 0; i < WEFT_COUNT(spares); i++) {
        const char *folder = mount_small_disk(), *filler = use_up(folder, spares[i]);
        weft_cache *cache = fixture_cache(f, folder, 0, PLENTY);
        get_all(f, "miss");
        get_all(f, NULL);
        assert_status(weft_cache_flush(cache, NULL), WEFT_ERR_FILE);
        assert_int_equal(unlink(filler), 0);
        get_all(f, NULL);
        get_all(f, "hit");
        assert_int_equal(count_files(folder, ".body"), 2);
        fixture_set(f, set_cache, NULL);
        assert_int_equal(umount2(folder, MNT_DETACH), 0);
    }
}

static void still_serves_and_invalidates_what_it_has(void **state)
{
    fixture *f = *state;
    const char *folder = mount_small_disk();
    serve_by_target(f);
    weft_cache *cache = fixture_cache(f, folder, 0, PLENTY);
    get_all(f, "miss");
    assert_ok(weft_cache_flush(cache, NULL));
    use_up(folder, 0);
    get_all(f, "hit");
    perform(f->client, fixture_request(f, "DELETE", targets[0], NULL, NULL));
    assert_status(weft_cache_flush(cache, NULL), WEFT_ERR_FILE);
    fixture_cache(f, folder, 0, PLENTY);
    for (size_t i = 0; i < WEFT_COUNT(targets); i++)
        assert_cached(cached_get(f, targets[i]), i == 0 ? "miss" : "hit", body_for(targets[i]));
    fixture_set(f, set_cache, NULL);
    assert_int_equal(umount2(folder, MNT_DETACH), 0);
}

int main(void)
{
    has_own_mounts =
        unshare(CLONE_NEWNS) == 0 && mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0;
    const struct CMUnitTest tests[] = {
        OVER_HTTP1(costs_misses_until_there_is_room),
        OVER_HTTP1(still_serves_and_invalidates_what_it_has),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
