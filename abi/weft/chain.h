/* Interceptors. A chain is a call suspended at yours: finish it once, from any thread, at any time.
 */
#ifndef WEFT_CHAIN_H
#define WEFT_CHAIN_H

#include "types.h"

WEFT_BEGIN_DECLS

/** Runs on the thread in weft_call_execute(), or else on the executor. May block. */
typedef void weft_interceptor_fn(weft_chain *chain, void *user);

/**
 * Adds an application interceptor, after those added before. It runs once per call, cache hits
 * included, and may proceed any number of times.
 */
WEFT_API void weft_client_builder_add_interceptor(weft_client_builder *builder,
                                                  weft_interceptor_fn *interceptor, void *user,
                                                  weft_destroy_fn *destroy);

/**
 * Adds a network interceptor. It runs once per exchange, sees the headers and encoded bytes of the
 * wire, and must proceed exactly once, to the same origin.
 */
WEFT_API void weft_client_builder_add_network_interceptor(weft_client_builder *builder,
                                                          weft_interceptor_fn *interceptor,
                                                          void *user, weft_destroy_fn *destroy);

/*
 * The same two, as WEFT_EVENT_INTERCEPT on a queue. Here and for every hook on a queue, the builder
 * must derive from the queue's client, and the thread that polls must submit calls, not execute
 * them.
 */
WEFT_API void weft_client_builder_add_queue_interceptor(weft_client_builder *builder,
                                                        weft_queue *queue, uint64_t tag);
WEFT_API void weft_client_builder_add_queue_network_interceptor(weft_client_builder *builder,
                                                                weft_queue *queue, uint64_t tag);

WEFT_API weft_chain *weft_chain_retain(weft_chain *chain);

/**
 * The last release of an unfinished chain fails the call: with the error of the last call that it
 * proceeded with, or else with WEFT_ERR_HOOK.
 */
WEFT_API void weft_chain_release(weft_chain *chain);

WEFT_API weft_request *weft_chain_request(const weft_chain *chain);

/** The call that the application started. */
WEFT_API weft_call *weft_chain_call(const weft_chain *chain);

/** The connection that will carry the exchange. NULL for an application interceptor. */
WEFT_API weft_route *weft_chain_route(const weft_chain *chain);

/**
 * Makes the call that takes `request` through the rest of the chain. Execute, enqueue or submit it
 * like any other. It needs no slot of its own, and ends at its parent's deadline or cancel.
 * Errors: WEFT_ERR_STATE if the chain is finished; the kind of the call's error if that was
 * canceled or timed out; WEFT_ERR_STATE, which also fails the call, if a network interceptor
 * proceeds twice or changes the origin.
 */
WEFT_API weft_status weft_chain_proceed(weft_chain *chain, weft_request *request, weft_call **call);

/**
 * Finishes the chain by proceeding with `request` and passing on whatever comes back, for an
 * interceptor with no interest in the response. Errors: those of weft_chain_proceed().
 */
WEFT_API weft_status weft_chain_forward(weft_chain *chain, weft_request *request);

/**
 * Finishes the chain with `response`, whose body moves on without a copy. You still release it.
 * Errors: those of weft_chain_proceed(); WEFT_ERR_STATE, which also fails the call, if `response`
 * has no body or a network interceptor did not proceed.
 */
WEFT_API weft_status weft_chain_finish(weft_chain *chain, weft_response *response);

/**
 * Finishes the chain with `error`, which you still release.
 * Errors: WEFT_ERR_INVALID if that is NULL; those of weft_chain_proceed().
 */
WEFT_API weft_status weft_chain_fail(weft_chain *chain, weft_error *error);

WEFT_END_DECLS

#endif
