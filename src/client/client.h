/* The inside of a client and its builder, for the files that add options. */
#ifndef WEFT_CLIENT_CLIENT_H
#define WEFT_CLIENT_CLIENT_H

#include "client/engine.h"

/* A call recurses once through its stages. */
enum {
    WEFT_MAX_STAGES = 256
};

struct weft_client {
    weft_refs refs;
    weft_engine *engine; /* In a builder, NULL unless it derives. */
    weft_config config;
    weft_job destruction;
};

/* A builder is its client before anyone else has seen it. */
struct weft_client_builder {
    weft_client client;
    weft_error *error;
    bool owns_network;
};

/* All of these accept a NULL builder, and then dispose of what they were given. */

/* Takes `error`, which may be NULL. */
void weft_client_builder_fail(weft_client_builder *builder, weft_error *error);

/*
 * Takes one reference to `state`. An interceptor goes after those in its place; any other stage
 * replaces the one there, and NULL `ops` only removes it.
 */
void weft_client_builder_put_stage(weft_client_builder *builder, weft_place place,
                                   const weft_stage_ops *ops, void *state);

/* Takes `hook`, which may be NULL. */
void weft_client_builder_put_listener(weft_client_builder *builder, weft_hook *hook);

/* The network, for a setter to change. NULL if the builder is NULL or has failed for it. */
weft_network *weft_client_builder_network(weft_client_builder *builder);

/* A hook in each form, or NULL after failing the builder. A NULL `function` gives NULL and no
 * error. */
weft_hook *weft_client_builder_hook(weft_client_builder *builder, weft_hook_fn *function,
                                    void *user, weft_destroy_fn *destroy);
weft_hook *weft_client_builder_queue_hook(weft_client_builder *builder, weft_queue *queue,
                                          uint64_t tag);

/*
 * The fourth way to start a call, for what is built inside weft: as weft_call_submit(), but
 * `on_result` runs under the lock, perhaps before this returns, with `call->taker.context` set.
 * May be called with or without the lock.
 */
weft_status weft_call_begin(weft_call *call, weft_result_fn *on_result, void *context);

#endif
