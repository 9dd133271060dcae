#include "support/wait.h"

#include <time.h>
#include <unistd.h>

int64_t monotonic_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / WEFT_MILLISECOND;
}

void pause_or_fail(int64_t deadline, const char *condition, const char *file, int line)
{
    if (monotonic_ms() > deadline) {
        print_error("waited in vain until %s\n", condition);
        _fail(file, line);
    }
    usleep(1000);
}

void pause_or_abort(int64_t deadline, const char *condition, const char *file, int line)
{
    if (monotonic_ms() > deadline)
        give_up(condition, file, line);
    usleep(1000);
}

pthread_t thread_start(void *(*run)(void *), void *argument)
{
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, run, argument) == 0);
    return thread;
}

void *thread_join(pthread_t thread)
{
    void *result;
    REQUIRE(pthread_join(thread, &result) == 0);
    return result;
}
