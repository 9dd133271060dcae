/* Calls: one request with its retries and follow-ups. A call starts once, in one of three ways. */
#ifndef WEFT_CALL_H
#define WEFT_CALL_H

#include "types.h"

WEFT_BEGIN_DECLS

/**
 * Executes a GET of `url`, for when the call itself is of no interest. Blocks.
 * Errors: those of weft_url_parse() and weft_call_execute().
 */
WEFT_API weft_status weft_client_get(weft_client *client, weft_slice url, weft_response **response,
                                     weft_error **error);

/**
 * Makes a call, with the client's settings, that has not started.
 * Errors: WEFT_ERR_INVALID if `client` or `request` is NULL.
 */
WEFT_API weft_status weft_call_new(weft_client *client, weft_request *request, weft_call **call);

/**
 * Makes an unstarted call with the same request and settings.
 * Errors: WEFT_ERR_STATE for a call from weft_chain_proceed().
 */
WEFT_API weft_status weft_call_clone(weft_call *call, weft_call **clone);

WEFT_API weft_call *weft_call_retain(weft_call *call);

/** Does not cancel: a started call runs on. */
WEFT_API void weft_call_release(weft_call *call);

/**
 * Runs the call on this thread, outside the dispatcher's limits, until the response's headers have
 * arrived. Any status, 404 or 500 too, is a response. Blocks.
 * Errors: the kind of weft_call_error(); WEFT_ERR_STATE if the call was started before.
 */
WEFT_API weft_status weft_call_execute(weft_call *call, weft_response **response);

/** `response` is NULL if the call failed: see weft_call_error(). May block. */
typedef void weft_callback_fn(weft_call *call, weft_response *response, void *user);

/**
 * Starts the call when the dispatcher has room. `callback` runs exactly once, on the executor, also
 * after a cancel, and perhaps before this returns. The call holds its slot until it has returned.
 * weft never reads or frees `user`.
 * Errors: WEFT_ERR_STATE, WEFT_ERR_QUEUE_FULL, WEFT_ERR_SYSTEM; WEFT_ERR_INVALID for a NULL
 *   `callback`. After an error `callback` never runs.
 */
WEFT_API weft_status weft_call_enqueue(weft_call *call, weft_callback_fn *callback, void *user);

/**
 * Starts the call when the dispatcher has room. Exactly one WEFT_EVENT_RESPONSE or
 * WEFT_EVENT_FAILURE with `tag` follows on `queue`. The call holds its slot until its body has
 * arrived, is released, or has sat unread for 250 ms. It also lends the slot out while it waits for
 * a queue's hook, or has waited that long for you to write to its sink.
 * Errors: WEFT_ERR_STATE, WEFT_ERR_QUEUE_FULL; WEFT_ERR_INVALID for a queue of an unrelated client.
 *   No event follows an error.
 */
WEFT_API weft_status weft_call_submit(weft_call *call, weft_queue *queue, uint64_t tag);

/** Fails the call, or the reading of its body, with WEFT_ERR_CANCELED. Works at any time. */
WEFT_API void weft_call_cancel(weft_call *call);

WEFT_API bool weft_call_canceled(weft_call *call);
WEFT_API weft_request *weft_call_request(const weft_call *call);

/** Why the call gave no response. NULL if it gave one or is still running. */
WEFT_API weft_error *weft_call_error(weft_call *call);

/** Body bytes sent and received so far in the current attempt, as on the wire. Either may be NULL.
 */
WEFT_API void weft_call_progress(weft_call *call, uint64_t *sent, uint64_t *received);

/*
 * These override the settings of the same name in weft/client.h for one call.
 * Errors: WEFT_ERR_STATE once it has started, and for the call of a network interceptor.
 */
WEFT_API weft_status weft_call_set_call_timeout(weft_call *call, uint32_t timeout);
WEFT_API weft_status weft_call_set_connect_timeout(weft_call *call, uint32_t timeout);
WEFT_API weft_status weft_call_set_read_timeout(weft_call *call, uint32_t timeout);
WEFT_API weft_status weft_call_set_write_timeout(weft_call *call, uint32_t timeout);
WEFT_API weft_status weft_call_set_follow_redirects(weft_call *call, bool follow);
WEFT_API weft_status weft_call_set_retry_on_failure(weft_call *call, bool retry);

/** Makes enqueue or submit start the call outside the limits, as execute does. Errors: as above. */
WEFT_API weft_status weft_call_set_start_at_once(weft_call *call, bool at_once);

WEFT_END_DECLS

#endif
