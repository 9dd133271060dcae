/* Clients: immutable, and meant to be shared by all of a program's threads. */
#ifndef WEFT_CLIENT_H
#define WEFT_CLIENT_H

#include "types.h"

WEFT_BEGIN_DECLS

/** Makes a client with the default settings. Errors: WEFT_ERR_SYSTEM. */
WEFT_API weft_status weft_client_new(weft_client **client);

WEFT_API weft_client *weft_client_retain(weft_client *client);

/** Running calls go on. Connections close when the last client that shares them is gone. */
WEFT_API void weft_client_release(weft_client *client);

/**
 * Starts from the defaults if `parent` is NULL. Otherwise starts from the parent's settings, and
 * the new client shares its dispatcher, pool and cache.
 */
WEFT_API weft_client_builder *weft_client_builder_new(weft_client *parent);

/** Drops a builder without building. */
WEFT_API void weft_client_builder_release(weft_client_builder *builder);

/** Errors: the first of any setter, mostly WEFT_ERR_INVALID or WEFT_ERR_FILE; WEFT_ERR_SYSTEM. */
WEFT_API weft_status weft_client_builder_build(weft_client_builder *builder, weft_client **client,
                                               weft_error **error);

/** From the start, time in the queue included, to the arrival of the body's end. Default: none. */
WEFT_API void weft_client_builder_set_call_timeout(weft_client_builder *builder, uint32_t timeout);

/** For each attempt at TCP, a proxy's tunnel and TLS together. Default: 10 s. */
WEFT_API void weft_client_builder_set_connect_timeout(weft_client_builder *builder,
                                                      uint32_t timeout);

/** For each wait for the server's bytes, once the request is sent. Default: 60 s. */
WEFT_API void weft_client_builder_set_read_timeout(weft_client_builder *builder, uint32_t timeout);

/** For each wait until the server takes more of the request. Default: 60 s. */
WEFT_API void weft_client_builder_set_write_timeout(weft_client_builder *builder, uint32_t timeout);

/** Default: true. */
WEFT_API void weft_client_builder_set_follow_redirects(weft_client_builder *builder, bool follow);

/** Whether a redirect from https to http is followed. Default: false. */
WEFT_API void weft_client_builder_set_follow_insecure_redirects(weft_client_builder *builder,
                                                                bool follow);

/** Redirects, authentication rounds and repeats after 408, 417, 421 or 503, per call. Default: 20.
 */
WEFT_API void weft_client_builder_set_max_follow_ups(weft_client_builder *builder, uint32_t count);

/**
 * Whether a request is sent again when its connection fails and that is safe. One that an HTTP/2
 * server refused unprocessed goes again either way. Default: true.
 */
WEFT_API void weft_client_builder_set_retry_on_failure(weft_client_builder *builder, bool retry);

/** Reading fails with WEFT_ERR_LIMIT past this many decoded bytes. Default: 0, no limit. */
WEFT_API void weft_client_builder_set_max_response_bytes(weft_client_builder *builder,
                                                         uint64_t max_bytes);

/** For requests without their own. Default: "weft/" and the version. */
WEFT_API void weft_client_builder_set_user_agent(weft_client_builder *builder, weft_slice agent);

typedef int32_t weft_protocol_choice;
enum {
    WEFT_PROTOCOLS_NEGOTIATE = 0, /**< HTTP/2 where TLS's ALPN offers it, else HTTP/1.1. */
    WEFT_PROTOCOLS_HTTP_1_1 = 1,
    WEFT_PROTOCOLS_HTTP_2_PRIOR_KNOWLEDGE = 2 /**< HTTP/2 on http URLs too. */
};

/** Default: WEFT_PROTOCOLS_NEGOTIATE. */
WEFT_API void weft_client_builder_set_protocols(weft_client_builder *builder,
                                                weft_protocol_choice protocols);

/**
 * Pings HTTP/2 connections and WebSockets this often, and fails those that have not answered by
 * the next ping. Default: 0, never.
 */
WEFT_API void weft_client_builder_set_ping_interval(weft_client_builder *builder,
                                                    uint32_t interval);

/*
 * Credentials for requests without their own Authorization. They go to the scheme, host and port of
 * the URL `origin`, and nowhere else. Basic is sent as UTF-8.
 */
WEFT_API void weft_client_builder_add_basic_credentials(weft_client_builder *builder,
                                                        weft_slice origin, weft_slice username,
                                                        weft_slice password);
WEFT_API void weft_client_builder_add_bearer_token(weft_client_builder *builder, weft_slice origin,
                                                   weft_slice token);

WEFT_END_DECLS

#endif
