#include "base/heap.h"

static void place(weft_heap_node **slot, weft_heap_node *node)
{
    *slot = node;
    if (node)
        node->held_by = slot;
}

/* Joins two trees. The caller places the winner and sets its sibling. */
static weft_heap_node *meld(weft_heap_node *a, weft_heap_node *b)
{
    if (!a || !b)
        return a ? a : b;
    weft_heap_node *parent = b->key < a->key ? b : a;
    weft_heap_node *child = parent == a ? b : a;
    place(&child->sibling, parent->child);
    place(&parent->child, child);
    return parent;
}

/* Melds in pairs from the left and then all from the right, which gives the logarithmic bound. */
static weft_heap_node *meld_siblings(weft_heap_node *first)
{
    weft_heap_node *pairs = NULL;
    while (first) {
        weft_heap_node *second = first->sibling;
        weft_heap_node *rest = second ? second->sibling : NULL;
        weft_heap_node *pair = meld(first, second);
        pair->sibling = pairs;
        pairs = pair;
        first = rest;
    }
    weft_heap_node *tree = NULL;
    while (pairs) {
        weft_heap_node *rest = pairs->sibling;
        tree = meld(tree, pairs);
        pairs = rest;
    }
    return tree;
}

static void add_tree(weft_heap *heap, weft_heap_node *tree)
{
    if (!tree)
        return;
    place(&heap->least, meld(heap->least, tree));
    heap->least->sibling = NULL;
}

void weft_heap_insert(weft_heap *heap, weft_heap_node *node, int64_t key)
{
    *node = (weft_heap_node){.key = key};
    /* Keys mostly come in order. They then form a chain, and taking the least compares nothing. */
    if (heap->newest && heap->newest->key <= key)
        meld(heap->newest, node);
    else
        add_tree(heap, node);
    heap->newest = node;
}

void weft_heap_remove(weft_heap *heap, weft_heap_node *node)
{
    if (!node->held_by)
        return;
    if (heap->newest == node)
        heap->newest = NULL;
    place(node->held_by, node->sibling);
    add_tree(heap, meld_siblings(node->child));
    *node = (weft_heap_node){.key = node->key};
}
