/* For one file of a test that is linked with --wrap for malloc, calloc and realloc. */
#ifndef WEFT_TESTS_FAILING_ALLOCATOR_H
#define WEFT_TESTS_FAILING_ALLOCATOR_H

#include "base/base.h"

/* Counts down on the test's thread alone, so the server is spared. */
static _Thread_local long allocations_left = -1;

static bool is_next_to_fail(void)
{
    return allocations_left >= 0 && allocations_left-- == 0;
}

/* The linker chooses these names. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size), *__wrap_realloc(void *memory, size_t size);

void *__wrap_malloc(size_t size)
{
    return is_next_to_fail() ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return is_next_to_fail() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *memory, size_t size)
{
    return is_next_to_fail() ? NULL : __real_realloc(memory, size);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#endif
