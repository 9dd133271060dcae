/* Intrusive, circular, doubly linked lists. A link of all zeroes is in no list. */
#ifndef WEFT_BASE_LIST_H
#define WEFT_BASE_LIST_H

#include "base/base.h"

typedef struct weft_link {
    struct weft_link *next, *previous;
} weft_link;

typedef struct weft_list {
    weft_link ends;
} weft_list;

#define WEFT_EACH(link, list)                                                                      \
    for (weft_link *link = (list)->ends.next; (link) != &(list)->ends; (link) = (link)->next)

/* The body may remove `link`, and no other. */
#define WEFT_EACH_SAFE(link, list)                                                                 \
    for (weft_link *link = (list)->ends.next, *link##_after = (link)->next;                        \
         (link) != &(list)->ends; (link) = link##_after, link##_after = (link)->next)

static inline void weft_list_init(weft_list *list)
{
    list->ends.next = list->ends.previous = &list->ends;
}

static inline bool weft_list_empty(const weft_list *list)
{
    return list->ends.next == &list->ends;
}

static inline bool weft_link_listed(const weft_link *link)
{
    return link->next != NULL;
}

static inline void weft_link_insert_after(weft_link *place, weft_link *link)
{
    link->previous = place;
    link->next = place->next;
    place->next->previous = link;
    place->next = link;
}

static inline void weft_list_append(weft_list *list, weft_link *link)
{
    weft_link_insert_after(list->ends.previous, link);
}

static inline void weft_list_prepend(weft_list *list, weft_link *link)
{
    weft_link_insert_after(&list->ends, link);
}

/* Does nothing to a link that is in no list. */
static inline void weft_link_remove(weft_link *link)
{
    if (!link->next)
        return;
    link->next->previous = link->previous;
    link->previous->next = link->next;
    link->next = link->previous = NULL;
}

/* NULL if the list is empty. */
static inline weft_link *weft_list_first(const weft_list *list)
{
    return weft_list_empty(list) ? NULL : list->ends.next;
}

static inline weft_link *weft_list_pop(weft_list *list)
{
    weft_link *first = weft_list_first(list);
    if (first) {
        list->ends.next = first->next;
        first->next->previous = &list->ends;
        first->next = first->previous = NULL;
    }
    return first;
}

/* Starts `to` afresh with everything in `from`, which is left empty. */
static inline void weft_list_move(weft_list *to, weft_list *from)
{
    weft_list_init(to);
    if (weft_list_empty(from))
        return;
    to->ends = from->ends;
    to->ends.next->previous = to->ends.previous->next = &to->ends;
    weft_list_init(from);
}

#endif
