/* The inside of a call. Under the loop's lock, but for what never changes. */
#ifndef WEFT_CHAIN_CALL_H
#define WEFT_CHAIN_CALL_H

#include "chain/config.h"

/* The call has its `response`, for the taking, or its `error`. Runs once, under the lock. */
typedef void weft_result_fn(weft_call *call);

/* How the chain reports to the dispatcher above it. Each gets a root call. */
typedef struct weft_admission {
    /* Unless `at_once`, only if the call is still short of its exchange 250 ms from now. */
    void (*lend)(weft_call *root, bool at_once);
    /* True if the slot is back. Otherwise `waiting` re-enters its stage when it is. */
    bool (*reclaim)(weft_call *root, weft_call *waiting);
    void (*on_delivered)(weft_call *root);
    void (*on_ended)(weft_call *root);
} weft_admission;

typedef enum weft_ticket_state {
    WEFT_TICKET_NONE,
    WEFT_TICKET_READY,     /* Waiting for a slot. */
    WEFT_TICKET_RUNNING,   /* Holding one. */
    WEFT_TICKET_LENT,      /* Running, with its slot lent out. */
    WEFT_TICKET_UNLIMITED, /* Running outside the limits, as a synchronous call does. */
    WEFT_TICKET_DONE
} weft_ticket_state;

/* The dispatcher's part of a root call. */
typedef struct weft_ticket {
    weft_ticket_state state;
    bool held; /* By an enqueued call, until its callback returns. */
    weft_link link;
    weft_heap_node in_line; /* Its key is the call's place, also after lending. */
    struct weft_host *host;
    weft_call
        *waiting; /* Who goes on when the slot comes: the root, or a call it proceeded with. */
    weft_timer patience;
} weft_ticket;

enum {
    WEFT_MAX_RETRIES = 3
};

/* The retry and follow-up stage's part. */
typedef struct weft_follow_up {
    weft_request *request;
    weft_response *prior;
    weft_source *body; /* The challenge's, while an authenticator decides. */
    uint32_t count;
    uint8_t retries, refusals;
    bool needs_http1; /* The server said HTTP_1_1_REQUIRED. */
} weft_follow_up;

struct weft_call {
    /* These never change. */
    weft_refs refs;
    uint16_t first_stage;
    bool network; /* Made by a network interceptor. */
    weft_client *client;
    const weft_config *config;
    weft_request *request;
    weft_call *parent; /* Owned. NULL in a root. */
    weft_call *root;

    uint16_t stage;
    bool started, delivered, ended, canceled;
    bool start_at_once;
    bool lends_on_result; /* Its result goes to a queue's interceptor. */
    weft_call_policy policy;
    weft_attempt_reason
        next_reason; /* For the first attempt of each pass, after the call's first. */
    weft_scope scope;
    weft_timer deadline;
    weft_activity in_parent;
    weft_activity suspension; /* For the stage that the call waits at. */

    weft_request *current;
    weft_response *response;
    weft_error *error;
    weft_follow_up follow_up;
    bool decode; /* The bridge offered compression. */
    weft_lease lease;
    weft_attachment *attachments;

    weft_result_fn *on_result;
    union {
        void *context; /* For callers inside weft. */
        struct {
            weft_queue *queue;
            weft_posting posting;
        } submitted;
        struct {
            weft_callback_fn *callback;
            void *user;
            weft_response *response;
            weft_job job;
        } enqueued;
    } taker;
    weft_subscriber subscriber;

    /* A root's. */
    weft_ticket ticket;
    weft_trace trace;
};

/* A root call that has not started, or NULL. Needs no lock. */
weft_call *weft_call_create(weft_client *client, const weft_config *config, weft_request *request);

/* An unstarted call through the stages below `stage` of `parent`, or NULL. */
weft_call *weft_call_create_child(weft_call *parent, uint16_t stage, weft_request *request);

/*
 * A root call through the stages below the one that `origin` is at, which outlives it, is unheard
 * by listeners and takes no slot. Start it with weft_call_open() and weft_stage_enter(). NULL
 * without memory.
 */
weft_call *weft_call_create_background(weft_call *origin, weft_request *request);

/* Starts the call's clock. It then keeps itself alive until it ends. */
void weft_call_open(weft_call *call, weft_result_fn *on_result);

/* Whether the call's request has one of `flags`, and its response accepts that. */
static inline bool weft_call_stays_open(const weft_call *call, uint32_t flags)
{
    return call->request->flags & flags && call->response && call->response->status < 300;
}

/* The nearest call, from this one up through network interceptors, that holds a connection. */
static inline weft_lease *weft_call_lease(weft_call *call)
{
    while (!call->lease.connection && call->network)
        call = call->parent;
    return &call->lease;
}

/* Where the call's current request goes. It borrows from the call. */
weft_address weft_call_address(const weft_call *call, weft_url *url);

/* The top of the chain: hands over the result. */
void weft_call_deliver(weft_call *call);

/* For a stage below the follow-up stage: whether `call->error` would lead to another attempt. */
bool weft_call_will_retry(const weft_call *call);

/* Takes `error`, and fails the call or its body with it. */
void weft_call_abort(weft_call *call, weft_error *error);

#endif
