/* What every file uses. */
#ifndef WEFT_BASE_BASE_H
#define WEFT_BASE_BASE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <weft.h>

#define WEFT_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define WEFT_MIN(a, b) ((a) < (b) ? (a) : (b))
#define WEFT_MAX(a, b) ((a) > (b) ? (a) : (b))
#define WEFT_INLINE static inline __attribute__((always_inline))
#define WEFT_OUT_OF_LINE static __attribute__((noinline))
/* The compiler moves the code that leads to such a function out of the usual path. */
#define WEFT_RARE __attribute__((cold))
/*
 * For the path of every read and write, where a thread that has slept pays for each page of code
 * and each jump. The linker keeps hot functions together, and copies an inline one into its few
 * callers in other files. The hints lay the code out for a lone exchange of short messages, in
 * which no batch shares that cost.
 */
#define WEFT_HOT __attribute__((hot))
#define WEFT_HOT_INLINE inline __attribute__((always_inline, hot))
#define WEFT_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define WEFT_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define WEFT_PRINTF(string, first) __attribute__((format(printf, string, first)))

/* The `type` whose `member` is at `pointer`. */
#define WEFT_OWNER(pointer, type, member)                                                          \
    ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

#define WEFT_KIB ((size_t)1024)
#define WEFT_MIB (1024 * WEFT_KIB)

/* Monotonic times and durations are nanoseconds. */
#define WEFT_MILLISECOND ((int64_t)1000000)
#define WEFT_SECOND (1000 * WEFT_MILLISECOND)
#define WEFT_NEVER INT64_MAX

typedef _Atomic uint32_t weft_refs;

static inline void weft_refs_add(weft_refs *refs)
{
    atomic_fetch_add_explicit(refs, 1, memory_order_relaxed);
}

/* True if that was the last. A sole owner has nobody to race with, and skips the locked write. */
static inline bool weft_refs_drop(weft_refs *refs)
{
    return atomic_load_explicit(refs, memory_order_acquire) == 1 ||
           atomic_fetch_sub_explicit(refs, 1, memory_order_acq_rel) == 1;
}

#endif
