/*
 * A request on its way to the network, whose response may be stored.
 *
 * While a fetch leads, other misses for its key follow it instead of making requests of their own.
 * When it stops leading they look in the cache again.
 */
#ifndef WEFT_CACHE_FETCH_H
#define WEFT_CACHE_FETCH_H

#include "cache/cache.h"

typedef struct weft_fetch {
    weft_cache *cache;
    weft_cache_key key;
    weft_resource *resource;

    /* Under the cache's lock. */
    weft_link link; /* Leaders come first. */
    weft_list followers;
    bool leading;
    bool obsolete; /* The URL was invalidated after the request left. */
} weft_fetch;

typedef struct weft_follower {
    weft_link link;
    weft_job job; /* Runs once, without any lock, when the wait is over. */
} weft_follower;

typedef enum weft_fetch_role {
    WEFT_FETCH_ALONE,  /* Its response may be of no use to others. */
    WEFT_FETCH_LEAD,   /* Leads, unless another does. */
    WEFT_FETCH_SHARED, /* Leads or else follows, unless the URL has proved unshareable. */
    WEFT_FETCH_UNIQUE  /* Leads, or is not made at all. */
} weft_fetch_role;

/*
 * Begins a fetch with a copy of `key`, which `lookup` was for. WEFT_AGAIN, with no fetch, if the
 * role gives way: to a leader, or to an entry that came after the lookup.
 */
weft_status weft_fetch_begin(weft_cache *cache, const weft_cache_key *key,
                             const weft_lookup *lookup, weft_fetch_role role, weft_fetch **out);

/* False if the key has no leader. */
bool weft_fetch_follow(weft_cache *cache, const weft_cache_key *key, weft_follower *follower);

/* Ends the wait now, unless it is over. */
void weft_fetch_unfollow(weft_cache *cache, weft_follower *follower);

bool weft_fetch_has_followers(weft_fetch *fetch);

/* Notes whether the URL's responses are worth waiting for. If not, stops leading. */
void weft_fetch_set_shareable(weft_fetch *fetch, bool shareable);

/* Lets the followers go. */
void weft_fetch_stop_leading(weft_fetch *fetch);

/* Stores `entry`, or for NULL drops what it was to replace. False if the fetch is obsolete. */
bool weft_fetch_store(weft_fetch *fetch, weft_entry *entry);

/* Accepts NULL. */
void weft_fetch_end(weft_fetch *fetch);

#endif
