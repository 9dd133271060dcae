/*
 * A long-lived call and its incoming stream: what WebSockets and event sources are built on.
 *
 * Its owner hears when to pull again, and so can wait for that, its own timers and a cancel on one
 * signal. Under the loop's lock unless a comment differs.
 */
#ifndef WEFT_CLIENT_CHANNEL_H
#define WEFT_CLIENT_CHANNEL_H

#include "client/client.h"
#include "http/pipe.h"

typedef struct weft_channel weft_channel;

typedef struct weft_channel_ops {
    /* `channel->response` is set, or else `error`, which is borrowed. Not after an abort. */
    void (*on_result)(weft_channel *channel, weft_error *error);
    /* A pull that gave WEFT_AGAIN is worth repeating. */
    void (*on_readable)(weft_channel *channel);
    /* The user wants no more of it. */
    void (*cancel)(weft_channel *channel);
    /* Frees the owner. No lock is held. */
    void (*destroy)(weft_channel *channel);
} weft_channel_ops;

struct weft_channel {
    weft_refs holds; /* The owner's, and one for each callback that is due. */
    const weft_channel_ops *ops;
    weft_client *client;
    weft_loop *loop;
    weft_job retirement, destruction;

    weft_call *call;
    bool aborted;
    weft_error *error; /* What the user is told. */
    weft_response *response;
    weft_source *stream;    /* The response's body, once accepted. */
    weft_pipe *pipe;        /* The same, if it is no more than a pipe on this loop. */
    _Atomic bool listening; /* All that has arrived is pulled, and on_readable is due. */
    weft_wait wait;
    weft_waker waker;
};

/* These need no lock. A new channel has one hold. */
void weft_channel_init(weft_channel *channel, const weft_channel_ops *ops, weft_client *client);
void weft_channel_hold(weft_channel *channel);
void weft_channel_drop(weft_channel *channel);

/* For public functions, without the lock. Retiring cancels, and drops the owner's hold. */
void weft_channel_retire(weft_channel *channel);
void weft_channel_cancel(weft_channel *channel);
weft_response *weft_channel_response(weft_channel *channel);
weft_error *weft_channel_error(weft_channel *channel);

/* Takes the lock unless it fails. Errors: WEFT_ERR_STATE, WEFT_ERR_FORKED. */
weft_status weft_channel_enter_unstarted(weft_channel *channel);

/*
 * Starts a call in place of any earlier one. Its result may come before this returns. Gives NULL,
 * or the error in place of a result.
 */
weft_error *weft_channel_start(weft_channel *channel, weft_request *request, bool at_once);

/* Makes the response's body the stream. */
void weft_channel_accept(weft_channel *channel);

/*
 * As weft_source_pull(), and never blocks. By one thread at a time, and without the lock unless the
 * stream is brief under it.
 */
weft_status weft_channel_pull(weft_channel *channel, weft_slice *piece);

/* Whether all that has arrived is pulled, and someone waits for more. */
static inline bool weft_channel_caught_up(const weft_channel *channel)
{
    return channel->listening || (channel->pipe && weft_signal_awaited(&channel->pipe->readable));
}

/* Stops the call, and makes pulls fail, with `error`, which is borrowed. */
void weft_channel_abort(weft_channel *channel, weft_error *error);

/* Lets go of the stream, which nobody is pulling, and so of its connection. */
void weft_channel_close(weft_channel *channel);

/* Takes `error`, which may be NULL, and keeps the first, with the call's phase and verdict. */
void weft_channel_fail(weft_channel *channel, weft_error *error);

/* The error for a response that is not the `wanted` one. */
weft_error *weft_channel_refusal(const weft_channel *channel, const char *wanted);

#endif
