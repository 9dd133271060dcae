/* A stored response. */
#ifndef WEFT_CACHE_ENTRY_H
#define WEFT_CACHE_ENTRY_H

#include "base/list.h"
#include "base/map.h"
#include "cache/content.h"
#include "cache/freshness.h"
#include "cache/key.h"

enum {
    WEFT_CACHE_MAX_VARIANTS = 16 /* For one URL and owner. */
};

typedef struct weft_entry {
    /* These never change. */
    weft_refs refs;
    weft_response *head;
    weft_content *content;
    weft_freshness freshness;
    weft_slice owner, variant;

    /* Under the cache's lock. */
    weft_map_node by_key;
    weft_link by_use, in_resource;
    struct weft_resource *resource; /* NULL unless it is in the memory tier. */
    uint64_t stamp;                 /* Of its slot in the directory, when they last agreed. */
    int64_t row;                    /* In the index, or 0. */
} weft_entry;

/* Takes `head` and `content`. NULL if either is, and without memory. */
weft_entry *weft_entry_new(const weft_cache_key *key, weft_response *head, weft_content *content);

weft_entry *weft_entry_retain(weft_entry *entry);
void weft_entry_release(weft_entry *entry);

static inline weft_url *weft_entry_url(const weft_entry *entry)
{
    return entry->head->request->url;
}

/* The memory that it keeps alive. */
uint64_t weft_entry_weight(const weft_entry *entry);

/* The bytes that answer `request`. False if it asks for a range that the entry cannot give. */
bool weft_entry_span(const weft_entry *entry, const weft_request *request, weft_span *span);

/* The answer to `request`, which shares the entry's text and body. NULL without memory. */
weft_response *weft_entry_respond(weft_entry *entry, weft_request *request, weft_span span);

/* Sets the response's Age. False without memory. */
bool weft_entry_add_age(const weft_entry *entry, weft_response *response, int64_t now);

#endif
