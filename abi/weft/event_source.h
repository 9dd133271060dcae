/*
 * Server-sent events, by the HTML standard.
 *
 * One thread at a time may open or receive, and the first of those connects. Each `_try_` form
 * returns WEFT_AGAIN instead of waiting. One WEFT_EVENT_READABLE with `tag` then follows on
 * `queue`, after which you call it again.
 */
#ifndef WEFT_EVENT_SOURCE_H
#define WEFT_EVENT_SOURCE_H

#include "types.h"

WEFT_BEGIN_DECLS

typedef struct weft_event_source weft_event_source;

/** Each part is valid UTF-8, and is followed by a NUL. */
typedef struct weft_server_event {
    weft_slice type; /**< "message" unless the server named another. */
    weft_slice data;
    weft_slice id; /**< The last ID that the server set, in this event or before. May be empty. */
} weft_server_event;

/**
 * Makes a source that has not connected. `request` may have any method and a body. To resume an
 * earlier stream, set its Last-Event-ID.
 */
WEFT_API weft_status weft_event_source_new(weft_client *client, weft_request *request,
                                           weft_event_source **source);

WEFT_API weft_event_source *weft_event_source_retain(weft_event_source *source);

/** The last release closes the stream. */
WEFT_API void weft_event_source_release(weft_event_source *source);

/**
 * Whether to send the request again, with Last-Event-ID, when the stream ends or the network fails.
 * A 204 or a refusal ends that, and a failure to open the first stream is reported. Default: false.
 * Errors: WEFT_ERR_STATE once the source has begun to connect; WEFT_ERR_INVALID if the request has
 *   a one-shot body.
 */
WEFT_API weft_status weft_event_source_set_reconnect(weft_event_source *source, bool reconnect);

/**
 * How long a receive may wait without a byte from an open stream, which has no call or read
 * timeout. Default: 0, none. Errors: WEFT_ERR_STATE, as above.
 */
WEFT_API weft_status weft_event_source_set_idle_timeout(weft_event_source *source,
                                                        uint32_t timeout);

/** The largest event. Default: 16 MiB. Errors: WEFT_ERR_STATE, as above. */
WEFT_API weft_status weft_event_source_set_max_event_bytes(weft_event_source *source,
                                                           uint64_t limit);

/**
 * Waits until the server has answered with a stream. Blocks.
 * Returns: WEFT_OK; WEFT_END for a 204; the kind of weft_event_source_error(). Any other answer
 *   than a 2xx of text/event-stream is WEFT_ERR_PROTOCOL with WEFT_CAUSE_HTTP_STATUS.
 */
WEFT_API weft_status weft_event_source_open(weft_event_source *source);

WEFT_API weft_status weft_event_source_try_open(weft_event_source *source, weft_queue *queue,
                                                uint64_t tag);

/**
 * Lends the next event until the next receive or the release. Blocks.
 * Returns: WEFT_OK; WEFT_END when the stream is over; the kind of weft_event_source_error();
 *   WEFT_ERR_STATE if another thread is receiving.
 */
WEFT_API weft_status weft_event_source_receive(weft_event_source *source, weft_server_event *event);

WEFT_API weft_status weft_event_source_try_receive(weft_event_source *source, weft_queue *queue,
                                                   uint64_t tag, weft_server_event *event);

/**
 * The latest response, or NULL. It is lent until the next open or receive, since a reconnection
 * replaces it. Only a refusal has a body.
 */
WEFT_API weft_response *weft_event_source_response(weft_event_source *source);

/** The reconnection time that the server last asked for with `retry`, or -1. */
WEFT_API int64_t weft_event_source_retry(weft_event_source *source);

/** Closes the stream, and fails whatever waits with WEFT_ERR_CANCELED. Works at any time. */
WEFT_API void weft_event_source_cancel(weft_event_source *source);

/** Why the source failed, or NULL. */
WEFT_API weft_error *weft_event_source_error(weft_event_source *source);

WEFT_END_DECLS

#endif
