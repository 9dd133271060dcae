/* Memory that is freed all at once. It can start in space that its owner has to spare. */
#ifndef WEFT_BASE_ARENA_H
#define WEFT_BASE_ARENA_H

#include "base/slice.h"

typedef struct weft_arena {
    char *next;
    size_t left;
    struct weft_arena_block *blocks;
} weft_arena;

/* `space` is aligned for a pointer, and may be NULL. All zeroes is a valid arena too. */
static inline void weft_arena_init(weft_arena *arena, void *space, size_t size)
{
    *arena = (weft_arena){.next = space, .left = size};
}

void *weft_arena_grow(weft_arena *arena, size_t size);

/* Aligned for a pointer. NULL without memory. */
static inline void *weft_arena_alloc(weft_arena *arena, size_t size)
{
    if (size >= arena->left)
        return weft_arena_grow(arena, size);
    void *memory = arena->next;
    size = WEFT_MIN((size + 7) & ~(size_t)7, arena->left);
    arena->next += size;
    arena->left -= size;
    return memory;
}

/* A NUL-terminated copy. Absent without memory. */
static inline weft_slice weft_arena_copy(weft_arena *arena, weft_slice text)
{
    char *copy = weft_arena_alloc(arena, text.length + 1);
    return copy ? weft_slice_copy_to(copy, text) : WEFT_ABSENT;
}

void weft_arena_free(weft_arena *arena);

#endif
