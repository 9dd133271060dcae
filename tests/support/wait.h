/* Waiting for other threads. A wait that outlasts PATIENCE_MS fails the test. */
#ifndef WEFT_TESTS_WAIT_H
#define WEFT_TESTS_WAIT_H

#include <pthread.h>

#include "support/scratch.h"

enum {
    PATIENCE_MS = 20000
};

/* Looks at `condition` every millisecond until it holds. For the test's own thread. */
#define await_that(condition)                                                                      \
    for (int64_t give_up_at = monotonic_ms() + PATIENCE_MS; !(condition);)                         \
    pause_or_fail(give_up_at, #condition, __FILE__, __LINE__)

/* The same for any other thread, where running out of patience ends the program. */
#define thread_await_that(condition)                                                               \
    for (int64_t give_up_at = monotonic_ms() + PATIENCE_MS; !(condition);)                         \
    pause_or_abort(give_up_at, #condition, __FILE__, __LINE__)

int64_t monotonic_ms(void);
void pause_or_fail(int64_t deadline, const char *condition, const char *file, int line);
void pause_or_abort(int64_t deadline, const char *condition, const char *file, int line);

/* cmocka's assertions work only on the test's own thread: pass results back, and assert there. */
pthread_t thread_start(void *(*run)(void *), void *argument);
void *thread_join(pthread_t thread);

#endif
