/* An intrusive pairing heap, least key first. It never allocates, so it never fails. */
#ifndef WEFT_BASE_HEAP_H
#define WEFT_BASE_HEAP_H

#include "base/base.h"

/* All zeroes is in no heap. `key` may change only then. */
typedef struct weft_heap_node {
    int64_t key;
    struct weft_heap_node *child, *sibling;
    struct weft_heap_node **held_by; /* The pointer that points here. */
} weft_heap_node;

typedef struct weft_heap {
    weft_heap_node *least;
    weft_heap_node *newest; /* The last to be inserted, or NULL if it has left. */
} weft_heap;

static inline bool weft_heap_holds(const weft_heap_node *node)
{
    return node->held_by != NULL;
}

void weft_heap_insert(weft_heap *heap, weft_heap_node *node, int64_t key);

/* Does nothing to a node that is in no heap. */
void weft_heap_remove(weft_heap *heap, weft_heap_node *node);

#endif
