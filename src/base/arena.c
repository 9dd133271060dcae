#include "base/arena.h"

enum {
    FIRST_BLOCK = 496,
    LARGEST_BLOCK = 64 * 1024
};

struct weft_arena_block {
    struct weft_arena_block *next;
    size_t size;
    char bytes[];
};

void *weft_arena_grow(weft_arena *arena, size_t size)
{
    if (size > SIZE_MAX / 4)
        return NULL;
    size = (size + 7) & ~(size_t)7;
    size_t usual = arena->blocks ? WEFT_MIN(arena->blocks->size * 2, LARGEST_BLOCK) : FIRST_BLOCK;
    size_t block_size = WEFT_MAX(size, usual);
    struct weft_arena_block *block = malloc(sizeof *block + block_size);
    if (!block)
        return NULL;
    block->next = arena->blocks;
    block->size = block_size;
    arena->blocks = block;
    if (block_size - size > arena->left) {
        arena->next = block->bytes + size;
        arena->left = block_size - size;
    }
    return block->bytes;
}

void weft_arena_free(weft_arena *arena)
{
    while (arena->blocks) {
        struct weft_arena_block *block = arena->blocks;
        arena->blocks = block->next;
        free(block);
    }
    arena->left = 0;
}
