#include "engine/allocator.h"

#include <sys/prctl.h>

_Atomic int64_t countdown = INT64_MAX;
_Atomic bool stays_out;
_Thread_local bool in_scenario;

/* The server and the test's equipment are spared. */
static bool should_fail(void)
{
    char thread[16] = "";
    if (!in_scenario && (prctl(PR_GET_NAME, thread) != 0 || strncmp(thread, "weft-", 5) != 0))
        return false;
    int64_t left = countdown--;
    return left == 0 || (left < 0 && stays_out);
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size), *__wrap_realloc(void *old, size_t size);

void *__wrap_malloc(size_t size)
{
    return should_fail() ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return should_fail() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *old, size_t size)
{
    return should_fail() ? NULL : __real_realloc(old, size);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
