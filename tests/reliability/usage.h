/* What the test's process holds now, its scripted servers included. */
#ifndef WEFT_TESTS_RELIABILITY_USAGE_H
#define WEFT_TESTS_RELIABILITY_USAGE_H

#include <dirent.h>
#include <malloc.h>

#include "support/wait.h"

/* Present under a sanitizer, which has an allocator of its own. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
__attribute__((weak)) size_t __sanitizer_get_current_allocated_bytes(void);

static inline bool is_sanitized(void)
{
    return __sanitizer_get_current_allocated_bytes != NULL;
}

static inline size_t heap_bytes(void)
{
    if (is_sanitized())
        return __sanitizer_get_current_allocated_bytes();
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static inline size_t count_entries(const char *folder)
{
    DIR *listing = opendir(folder);
    REQUIRE(listing);
    size_t count = 0;
    for (struct dirent *entry; (entry = readdir(listing));)
        count += entry->d_name[0] != '.';
    closedir(listing);
    return count;
}

#define descriptor_count() count_entries("/proc/self/fd")
#define thread_count() count_entries("/proc/self/task")

static inline void *count_threads(void *count)
{
    *(size_t *)count = thread_count();
    return NULL;
}

/* ThreadSanitizer starts a thread of its own with the program's first, so this starts one. */
static inline size_t threads_at_rest(void)
{
    size_t count;
    thread_join(thread_start(count_threads, &count));
    return count - 1;
}

#endif
