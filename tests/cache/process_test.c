/*
 * Threads and processes that share a directory, and processes that die while they write to it.
 *
 * With arguments, this program is one of those processes. WEFT_KILL_ROUNDS sets how many are
 * killed.
 */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cache/directory.h"
#include "cache/harness.h"

enum {
    TARGETS = 12,
    WORKERS = 3,
    WORKER_ROUNDS = 150,
    TIGHT_LIMIT = 900000,
    MOST_WRITES = 200
};

static const char *target_of(uint64_t number)
{
    static const int lengths[] = {100, 9000, 70000, 300000};
    number %= TARGETS;
    return scratch_printf("/%d/%d", lengths[number % WEFT_COUNT(lengths)], (int)number);
}

typedef struct worker {
    const char *origin;
    weft_cache *cache;
    uint64_t seed;
} worker;

/* False if the response was wrong. */
static bool ask(const worker *self, weft_client *client, const char *method, uint64_t number,
                const char *headers)
{
    const char *target = target_of(number), *url = scratch_printf("%s%s", self->origin, target);
    call_outcome got = perform(client, request_builder(method, url, headers, NULL));
    return got.result == WEFT_OK && got.status == 200 &&
           weft_slice_equal(got.body, body_for(target));
}

/* Reads, refreshes, invalidates and clears at random. Gives NULL if every answer was right. */
static void *work(void *argument)
{
    worker *self = argument;
    weft_client *client = client_with_cache(self->cache);
    bool right = true;
    for (int round = 0; round < WORKER_ROUNDS; round++) {
        uint64_t choice = random_next(&self->seed) % 100;
        right &= choice == 0
                     ? weft_cache_evict_all(self->cache, NULL) == WEFT_OK
                     : ask(self, client, choice < 10 ? "DELETE" : "GET", random_next(&self->seed),
                           choice > 85 ? "Cache-Control: no-cache" : NULL);
    }
    weft_client_release(client);
    return right ? NULL : self;
}

/* Stores and stores again, and reports each target once it is flushed. */
static bool write_until_killed(worker *self)
{
    weft_client *client = client_with_cache(self->cache);
    bool right = true;
    for (int round = 0; right && round < MOST_WRITES; round++) {
        unsigned char number = random_next(&self->seed) % TARGETS;
        right = ask(self, client, "GET", number, "Cache-Control: no-cache") &&
                weft_cache_flush(self->cache, NULL) == WEFT_OK &&
                write(STDOUT_FILENO, &number, 1) == 1;
    }
    weft_client_release(client);
    return right;
}

/* Leaves at once after its releases, without a flush. */
static bool store_and_leave(worker *self)
{
    weft_client *client = client_with_cache(self->cache);
    weft_cache_release(self->cache);
    bool right = ask(self, client, "GET", self->seed, NULL);
    weft_client_release(client);
    return right;
}

static int run_child(char **arguments)
{
    const char *role = arguments[1];
    bool works = strcmp(role, "work") == 0;
    worker self = {arguments[3], NULL, strtoull(arguments[4], NULL, 10)};
    self.cache = cache_open(arguments[2], self.seed % 2 * PLENTY, works ? TIGHT_LIMIT : PLENTY);
    if (strcmp(role, "leave") == 0)
        _exit(!store_and_leave(&self));
    bool right = works ? !work(&self) : write_until_killed(&self);
    weft_cache_release(self.cache);
    return !right;
}

static pid_t start_child(fixture *f, const char *role, const char *folder, int seed, int output)
{
    const char *arguments[] = {
        "process_test", role, folder, server_url(f->server, ""), scratch_printf("%d", seed), NULL};
    pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) {
        dup2(output, STDOUT_FILENO);
        execv("/proc/self/exe", (char **)arguments);
        _exit(127);
    }
    return child;
}

static int exit_status(pid_t child)
{
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

/* Checks what is stored, and gives the set of targets that are. */
static unsigned stored_targets(fixture *f)
{
    unsigned stored = 0;
    for (unsigned i = 0; i < TARGETS; i++) {
        cached_outcome got =
            cached_perform(f->client, fixture_request(f, "GET", target_of(i),
                                                      "Cache-Control: only-if-cached", NULL));
        if (got.call.status != 504) {
            assert_cached(got, "hit", body_for(target_of(i)));
            stored |= 1U << i;
        }
    }
    return stored;
}

static void assert_no_spare_files(fixture *f, const char *folder)
{
    const unsigned with_files = 0xccc;
    assert_int_equal(count_files(folder, ".body"),
                     __builtin_popcount(stored_targets(f) & with_files));
}

/* Gives the set of targets that it reported. */
static unsigned kill_a_writer(fixture *f, const char *folder, int round, uint64_t *seed)
{
    int ends[2];
    REQUIRE(pipe2(ends, O_CLOEXEC) == 0);
    size_t requests = server_count(f->server, SERVER_REQUESTS);
    pid_t child = start_child(f, "write", folder, round, ends[1]);
    close(ends[1]);
    server_await(f->server, SERVER_REQUESTS, requests + 1 + random_next(seed) % 3);
    /* Only to spread the moment of death over a write. */
    usleep(random_next(seed) % 1500);
    kill(child, SIGKILL);
    int status = exit_status(child);
    assert_true(status == SIGKILL || status == 0);
    unsigned reported = 0;
    for (unsigned char number; read(ends[0], &number, 1) == 1;)
        reported |= 1U << number;
    close(ends[0]);
    return reported;
}

static void committed_entries_survive_kills(void **state)
{
    fixture *f = *state;
    const char *setting = getenv("WEFT_KILL_ROUNDS"), *folder = NULL;
    long rounds = setting ? strtol(setting, NULL, 10) : 20;
    uint64_t seed = 9;
    unsigned committed = 0;
    serve_by_target(f);
    for (int round = 0; round < rounds; round++) {
        /* Some die while they make the index, and some beside a process that has it open. */
        if (round % 10 == 0) {
            folder = scratch_folder();
            committed = 0;
        }
        if (round % 3 == 0)
            fixture_set(f, set_cache, NULL);
        committed |= kill_a_writer(f, folder, round, &seed);
        weft_cache *cache = fixture_cache(f, folder, 0, PLENTY);
        unsigned stored = stored_targets(f);
        assert_int_equal(stored & committed, committed);
        assert_int_equal(weft_cache_count(cache, WEFT_CACHE_DISK_FAULTS), 0);
        perform(f->client, fixture_request(f, "GET", "/1/tidy", "Cache-Control: no-cache", NULL));
        assert_ok(weft_cache_flush(cache, NULL));
        assert_no_spare_files(f, folder);
    }
}

static void releasing_the_client_is_enough_before_exit(void **state)
{
    fixture *f = *state;
    const char *folder = scratch_folder();
    serve_by_target(f);
    for (int i = 0; i < 4; i++)
        assert_int_equal(exit_status(start_child(f, "leave", folder, i, STDOUT_FILENO)), 0);
    fixture_cache(f, folder, 0, PLENTY);
    assert_int_equal(stored_targets(f), 0xf);
}

static void assert_in_order(fixture *f, const char *folder)
{
    weft_cache *cache = fixture_cache(f, folder, 0, PLENTY);
    assert_no_spare_files(f, folder);
    assert_in_range(weft_cache_count(cache, WEFT_CACHE_DISK_BYTES), 0, TIGHT_LIMIT);
    assert_int_equal(weft_cache_count(cache, WEFT_CACHE_DISK_FAULTS), 0);
    assert_in_range(server_count(f->server, SERVER_REQUESTS), TARGETS,
                    WORKERS * WORKER_ROUNDS * 9 / 10);
}

static void processes_share_a_directory(void **state)
{
    fixture *f = *state;
    const char *folder = scratch_folder();
    pid_t children[WORKERS];
    serve_by_target(f);
    for (int i = 0; i < WORKERS; i++)
        children[i] = start_child(f, "work", folder, i + 1, STDOUT_FILENO);
    for (int i = 0; i < WORKERS; i++)
        assert_int_equal(exit_status(children[i]), 0);
    assert_in_order(f, folder);
}

static void unrelated_clients_share_a_cache(void **state)
{
    fixture *f = *state;
    const char *folder = scratch_folder();
    weft_cache *cache = cache_open(folder, WEFT_MIB, TIGHT_LIMIT);
    worker workers[WORKERS];
    pthread_t threads[WORKERS];
    serve_by_target(f);
    for (int i = 0; i < WORKERS; i++) {
        workers[i] = (worker){server_url(f->server, ""), cache, (uint64_t)i + 1};
        threads[i] = thread_start(work, &workers[i]);
    }
    for (int i = 0; i < WORKERS; i++)
        assert_null(thread_join(threads[i]));
    weft_cache_release(cache);
    assert_in_order(f, folder);
}

typedef struct sweeper {
    weft_directory directory;
    _Atomic bool done;
} sweeper;

static void *sweep_until_done(void *argument)
{
    sweeper *self = argument;
    while (!self->done)
        weft_directory_sweep(&self->directory, WEFT_AREA_INCOMING, NULL, NULL);
    return NULL;
}

static void a_sweep_never_takes_a_file_that_has_just_been_made(void **state)
{
    (void)state;
    sweeper other = {0};
    assert_null(weft_directory_init(&other.directory, weft_str(scratch_folder())));
    assert_int_equal(weft_directory_attach(&other.directory), 0);
    pthread_t thread = thread_start(sweep_until_done, &other);
    int lost = 0;
    for (int i = 0; i < 3000; i++) {
        weft_content_file file;
        if (weft_directory_create(&other.directory, WEFT_AREA_INCOMING, &file) != 0)
            continue;
        lost += weft_directory_publish(&other.directory, file.id) != 0;
        weft_directory_delete(&other.directory, WEFT_AREA_BODIES, file.id);
        weft_content_file_close(&file);
    }
    other.done = true;
    thread_join(thread);
    weft_directory_free(&other.directory);
    assert_int_equal(lost, 0);
}

int main(int count, char **arguments)
{
    if (count == 5)
        return run_child(arguments);
    const struct CMUnitTest tests[] = {
        OVER_HTTP1(committed_entries_survive_kills),
        OVER_HTTP1(releasing_the_client_is_enough_before_exit),
        OVER_HTTP1(processes_share_a_directory),
        OVER_HTTP1(unrelated_clients_share_a_cache),
        cmocka_unit_test(a_sweep_never_takes_a_file_that_has_just_been_made),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
