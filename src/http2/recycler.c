#include "http2/recycler.h"

#include <stdalign.h>

enum {
    STEP = 64
};

/* Under a sanitizer nothing is kept, so that it still sees a use after free. */
#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define SANITIZED 1
#endif
#endif
#if defined(SANITIZED) || defined(__SANITIZE_ADDRESS__)
#define SPARE_LIMIT ((size_t)0)
#else
#define SPARE_LIMIT (128 * WEFT_KIB)
#endif

typedef struct weft_recycled {
    alignas(max_align_t) struct weft_recycled *next;
    size_t size;
} block;

static void *allocate(size_t size, void *context)
{
    weft_recycler *recycler = context;
    size_t index = size / STEP;
    block *found = index < WEFT_RECYCLER_SIZES ? recycler->spare[index] : NULL;
    if (found) {
        recycler->spare[index] = found->next;
        recycler->spare_bytes -= found->size;
        return found + 1;
    }
    size |= STEP - 1;
    found = size < SIZE_MAX / 2 ? malloc(sizeof *found + size) : NULL;
    if (!found) {
        recycler->failed = true;
        return NULL;
    }
    found->size = size;
    return found + 1;
}

/* When its queue cannot grow, nghttp2 1.52 frees a DATA item, and again with the session. */
static void hold_back(weft_recycler *recycler, block *spent)
{
    if (spent->size == 0)
        return;
    spent->size = 0;
    spent->next = recycler->held;
    recycler->held = spent;
}

static void release(void *memory, void *context)
{
    weft_recycler *recycler = context;
    if (!memory)
        return;
    block *spent = (block *)memory - 1;
    if (recycler->failed) {
        hold_back(recycler, spent);
        return;
    }
    size_t index = spent->size / STEP;
    if (index >= WEFT_RECYCLER_SIZES || recycler->spare_bytes + spent->size > SPARE_LIMIT) {
        free(spent);
        return;
    }
    spent->next = recycler->spare[index];
    recycler->spare[index] = spent;
    recycler->spare_bytes += spent->size;
}

static void *allocate_zeroed(size_t count, size_t size, void *context)
{
    size_t total;
    void *memory = __builtin_mul_overflow(count, size, &total) ? NULL : allocate(total, context);
    return memory ? memset(memory, 0, total) : NULL;
}

static void *reallocate(void *memory, size_t size, void *context)
{
    void *moved = allocate(size, context);
    if (moved && memory) {
        memcpy(moved, memory, WEFT_MIN(size, ((block *)memory - 1)->size));
        release(memory, context);
    }
    return moved;
}

nghttp2_mem weft_recycler_allocator(weft_recycler *recycler)
{
    return (nghttp2_mem){recycler, allocate, release, allocate_zeroed, reallocate};
}

void weft_recycler_empty(weft_recycler *recycler)
{
    for (size_t index = 0; index < WEFT_RECYCLER_SIZES; index++) {
        for (block *spent; (spent = recycler->spare[index]); free(spent))
            recycler->spare[index] = spent->next;
    }
    for (block *spent; (spent = recycler->held); free(spent))
        recycler->held = spent->next;
    recycler->spare_bytes = 0;
}
