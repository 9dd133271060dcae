#include "loop/mutex.h"

#include <sched.h>

#include "support/fixture.h"

enum {
    THREADS = 8,
    ROUNDS = 5000
};

typedef struct guarded {
    weft_mutex mutex;
    unsigned count;
} guarded;

static void *add_up(void *argument)
{
    guarded *shared = argument;
    for (int i = 0; i < ROUNDS; i++) {
        weft_mutex_lock(&shared->mutex);
        unsigned seen = shared->count;
        /* The others then go to sleep on it. */
        if (i % 500 == 0)
            sched_yield();
        shared->count = seen + 1;
        weft_mutex_unlock(&shared->mutex);
    }
    return NULL;
}

static void one_thread_holds_it_and_every_sleeper_wakes(void **state)
{
    (void)state;
    guarded shared = {0};
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        threads[i] = thread_start(add_up, &shared);
    for (size_t i = 0; i < THREADS; i++)
        thread_join(threads[i]);
    assert_int_equal(shared.count, THREADS * ROUNDS);
    assert_int_equal(shared.mutex, WEFT_MUTEX_FREE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_thread_holds_it_and_every_sleeper_wakes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
