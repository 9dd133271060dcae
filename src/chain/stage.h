/*
 * The chain's stages. A call goes down them with a request, and back up with a response or an
 * error.
 *
 * A stage runs under the lock and never blocks. It ends each step by calling one of proceed,
 * return, respond or fail, now or later. While it waits it keeps an activity in the call's scope,
 * whose abort fails the call from that stage; that activity also keeps the call alive.
 */
#ifndef WEFT_CHAIN_STAGE_H
#define WEFT_CHAIN_STAGE_H

#include "http/response.h"

typedef struct weft_stage weft_stage;

typedef struct weft_stage_ops {
    /* `call->current` is the request. Later stages replace it, so retain it to keep it. */
    void (*on_request)(weft_call *call, const weft_stage *stage);

    /* After proceeding: exactly one of `call->response` and `call->error` is set. May be NULL. */
    void (*on_result)(weft_call *call, const weft_stage *stage);

    /* For `state`, if there is one. An engine's lock is not held. */
    void (*retain)(void *state);
    void (*release)(void *state);
} weft_stage_ops;

/* In the order of the chain. All but the two kinds of interceptor hold one stage at most. */
typedef enum weft_place {
    WEFT_PLACE_APPLICATION,
    WEFT_PLACE_BACKOFF,
    WEFT_PLACE_FOLLOW_UP,
    WEFT_PLACE_RECORDING,
    WEFT_PLACE_BRIDGE, /* Below it, `call->current` is the call's alone and may be changed. */
    WEFT_PLACE_COOKIES,
    WEFT_PLACE_CACHE,
    WEFT_PLACE_CONNECT,
    WEFT_PLACE_NETWORK,
    WEFT_PLACE_CALL_SERVER
} weft_place;

struct weft_stage {
    const weft_stage_ops *ops;
    void *state; /* Shared by all of the client's calls. */
    weft_place place;
};

extern const weft_stage_ops weft_interceptor_stage; /* Its state is a weft_hook. */
extern const weft_stage_ops weft_follow_up_stage;
extern const weft_stage_ops weft_bridge_stage;
extern const weft_stage_ops weft_connect_stage;
extern const weft_stage_ops weft_call_server_stage;

/* Runs the call's current stage, or fails the call from there if it was aborted. */
void weft_stage_enter(weft_call *call);

/* Drops any result, and goes down with `call->current`. */
void weft_stage_proceed(weft_call *call);

/* The same with `request`, which it takes. NULL fails the call for want of memory. */
void weft_stage_proceed_with(weft_call *call, weft_request *request);

/* Goes up with the result that the call has. */
void weft_stage_return(weft_call *call);

/* These take their argument, put it in place of any result, and go up. A response needs a body. */
void weft_stage_respond(weft_call *call, weft_response *response);
void weft_stage_fail(weft_call *call, weft_error *error);

/* Goes up with the 504 of an only-if-cached request that would need the network. */
void weft_stage_respond_unsatisfiable(weft_call *call);

/* What a stage keeps for one call. Embed it, and set `stage` and `destroy`. */
typedef struct weft_attachment {
    struct weft_attachment *next;
    const weft_stage *stage;
    void (*destroy)(struct weft_attachment *attachment); /* When the call ends, under the lock. */
} weft_attachment;

void weft_stage_attach(weft_call *call, weft_attachment *attachment);

/* NULL if the stage has attached nothing to this call. */
weft_attachment *weft_stage_attachment(const weft_call *call, const weft_stage *stage);

#endif
