/* The inside of an event queue. Under its loop's lock. */
#ifndef WEFT_CALL_QUEUE_H
#define WEFT_CALL_QUEUE_H

#include "call/signal.h"

/* An event on its way. Whoever will post one allocates it ahead, so that posting cannot fail. */
typedef struct weft_posting {
    weft_link link;
    weft_event event;
    void (*dispose)(struct weft_posting *posting); /* Once the event is taken or dropped. */
    bool dropped; /* The queue was released before the event was taken. */
} weft_posting;

/* What the queue's release must cancel. */
typedef struct weft_subscriber {
    weft_link link;
    void (*cancel)(struct weft_subscriber *subscriber);
} weft_subscriber;

struct weft_queue {
    weft_refs refs;  /* The user's: the last closes the queue. */
    weft_refs holds; /* weft's, and one for all the user's: the last frees it. */
    weft_loop *loop;
    weft_list events, subscribers, pollers;
    bool closed;
    weft_job closing;

    bool has_descriptor, signaled;
    weft_poller descriptor;
    weft_host_loop host;
};

/* These need no lock. */
weft_status weft_queue_create(weft_loop *loop, weft_queue **out);
weft_queue *weft_queue_hold(weft_queue *queue);
void weft_queue_drop(weft_queue *queue);

/* Takes over the event's handle. A closed queue drops the event. */
void weft_queue_push(weft_queue *queue, weft_posting *posting);

/* Allocates a posting that frees itself, or gives NULL. Needs no lock. */
weft_posting *weft_posting_new(weft_event_kind kind, uint64_t tag, void *handle);

/* The wait of every public `_try_` function. */
typedef struct weft_queue_wait {
    weft_wait wait;
    weft_queue *queue;
    uint64_t tag;
    weft_event_kind kind;
} weft_queue_wait;

weft_queue_wait weft_queue_wait_for(weft_queue *queue, uint64_t tag, weft_event_kind kind);

#endif
