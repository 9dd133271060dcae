/* Event queues: many calls on one thread, with no callback into your language. */
#ifndef WEFT_QUEUE_H
#define WEFT_QUEUE_H

#include "types.h"

WEFT_BEGIN_DECLS

/** The comment on each kind names the type of the event's handle, which is yours to release. */
typedef int32_t weft_event_kind;
enum {
    WEFT_EVENT_RESPONSE = 1,  /**< weft_response: a submitted call has its answer. */
    WEFT_EVENT_FAILURE = 2,   /**< weft_error: a submitted call failed. */
    WEFT_EVENT_READABLE = 3,  /**< None: try the read again. */
    WEFT_EVENT_WRITABLE = 4,  /**< None: try the write again. */
    WEFT_EVENT_INTERCEPT = 5, /**< weft_chain: a call reached your interceptor. */
    WEFT_EVENT_PROMPT = 6,    /**< weft_prompt: a call waits for your hook's answer. */
    WEFT_EVENT_PRODUCE = 7,   /**< weft_sink: write the body from its start. */
    WEFT_EVENT_NOTICE = 8,    /**< weft_notice: for your listener. */
    WEFT_EVENT_IDLE = 9,      /**< None: the dispatcher has nothing running or waiting. */
    WEFT_EVENT_USER = 10,     /**< None: from weft_queue_post(). */
    WEFT_EVENT_RETIRED = 11   /**< None: a hook or producer is gone, and its tag is free. */
};

typedef struct weft_event {
    uint64_t tag;
    void *handle;
    weft_event_kind kind;
    int32_t reserved;
} weft_event;

/** Makes a queue for `client` and every client that shares its dispatcher. */
WEFT_API weft_status weft_queue_new(weft_client *client, weft_queue **queue);

WEFT_API weft_queue *weft_queue_retain(weft_queue *queue);

/** The last release cancels the queue's calls, drops its events and makes its hooks fail. */
WEFT_API void weft_queue_release(weft_queue *queue);

/**
 * Does the network's work and takes up to `capacity` events. Blocks for up to `timeout` while there
 * are none: 0 does not wait, and -1 waits without limit. A count below `capacity` means that the
 * queue is drained and its descriptor armed.
 * Returns: the number of events; WEFT_ERR_INVALID unless `capacity` is from 1 to INT32_MAX.
 */
WEFT_API int32_t weft_queue_poll(weft_queue *queue, weft_event *events, uint32_t capacity,
                                 int64_t timeout);

/**
 * A descriptor for your own event loop, level- or edge-triggered. It is readable whenever
 * weft_queue_poll() has work. The queue owns it: do not read or close it.
 * Returns: the descriptor, or WEFT_ERR_SYSTEM.
 */
WEFT_API int32_t weft_queue_fd(weft_queue *queue);

/** Adds a WEFT_EVENT_USER, for one to wake the thread that polls. */
WEFT_API weft_status weft_queue_post(weft_queue *queue, uint64_t tag);

/** Releases the event's handle, whatever its kind, and sets it to NULL. `event` may not be NULL. */
WEFT_API void weft_event_release(weft_event *event);

WEFT_END_DECLS

#endif
