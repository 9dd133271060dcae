/* What can stand in for the system's resolver: a user's hook, or a module of weft's own. */
#ifndef WEFT_NET_RESOLVER_H
#define WEFT_NET_RESOLVER_H

#include "http/prompt.h"

typedef struct weft_resolver weft_resolver;
struct weft_network;

typedef struct weft_resolver_ops {
    /*
     * Under the lock of `loop`, as `on_answer` must be. That runs once, never before this returns,
     * with IP addresses as its items, an error, or all zeroes to leave the name to the system.
     * `host` lasts until then, and `sponsor` may be NULL. Gives the query, or NULL without memory.
     */
    void *(*ask)(weft_resolver *resolver, weft_loop *loop, weft_scope *sponsor, weft_slice host,
                 weft_answer_fn *on_answer, void *context);

    /* Under the lock, for a query that has not been answered. Now it never is. */
    void (*withdraw)(void *query);

    /* With or without a lock. */
    void (*destroy)(weft_resolver *resolver);

    /*
     * For one that uses the network itself, else NULL: gives a new resolver to take its place in
     * `network`, which is being sealed and which it may not retain. NULL without memory.
     */
    weft_resolver *(*bind)(weft_resolver *resolver, const struct weft_network *network);
} weft_resolver_ops;

/* Concurrent calls share its answers, but they are not cached. */
struct weft_resolver {
    weft_refs refs;
    const weft_resolver_ops *ops;
};

weft_resolver *weft_resolver_retain(weft_resolver *resolver);
void weft_resolver_release(weft_resolver *resolver);

/* Takes `hook`. NULL without memory. */
weft_resolver *weft_resolver_from_hook(weft_hook *hook);

#endif
