/* Responses, and the builder with which interceptors make and edit them. */
#ifndef WEFT_RESPONSE_H
#define WEFT_RESPONSE_H

#include "types.h"

WEFT_BEGIN_DECLS

WEFT_API weft_response *weft_response_retain(weft_response *response);

/** The last release closes the body, unless you retained that source. */
WEFT_API void weft_response_release(weft_response *response);

WEFT_API int32_t weft_response_status(const weft_response *response);
WEFT_API weft_protocol weft_response_protocol(const weft_response *response);

/** HTTP/1's reason phrase. Empty on HTTP/2. */
WEFT_API weft_slice weft_response_reason(const weft_response *response);

/** All headers, in order. A body that weft decodes has no Content-Encoding or Content-Length. */
WEFT_API const weft_header *weft_response_headers(const weft_response *response, size_t *count);

/** The last value of `name` in any letter case, or absent. */
WEFT_API weft_slice weft_response_header(const weft_response *response, weft_slice name);

/** The body. NULL for a linked response (prior, network, cached) and one that was passed on. */
WEFT_API weft_source *weft_response_body(const weft_response *response);

/** The request that this answers, after redirects and authentication. */
WEFT_API weft_request *weft_response_request(const weft_response *response);

/** That request with the headers that weft added. NULL if the network was not used. */
WEFT_API weft_request *weft_response_network_request(const weft_response *response);

/** The redirect or challenge that led here, or NULL. */
WEFT_API weft_response *weft_response_prior(const weft_response *response);

/** The response as the server sent it: itself if unchanged, NULL if the network was not used. */
WEFT_API weft_response *weft_response_network(weft_response *response);

/** The stored response that was served or validated, or NULL. */
WEFT_API weft_response *weft_response_cached(const weft_response *response);

/** The connection that carried the response, or NULL. */
WEFT_API weft_route *weft_response_route(const weft_response *response);

/** When the request left and the headers arrived, in milliseconds since 1970. */
WEFT_API int64_t weft_response_sent_at(const weft_response *response);
WEFT_API int64_t weft_response_received_at(const weft_response *response);

/** The wait that Retry-After asks for, in either of its forms, or -1. */
WEFT_API int64_t weft_response_retry_after(const weft_response *response);

/** Starts from a copy of `base` and takes its body, or from an empty 200 if `base` is NULL. */
WEFT_API weft_response_builder *weft_response_builder_new(weft_response *base);

/** Drops a builder without building. */
WEFT_API void weft_response_builder_release(weft_response_builder *builder);

/** `status` is from 100 to 999. */
WEFT_API void weft_response_builder_set_status(weft_response_builder *builder, int32_t status,
                                               weft_slice reason);

/** These three follow the rules of their twins in weft/request.h. */
WEFT_API void weft_response_builder_add_headers(weft_response_builder *builder,
                                                const weft_header *headers, size_t count);
WEFT_API void weft_response_builder_set_header(weft_response_builder *builder, weft_slice name,
                                               weft_slice value);
WEFT_API void weft_response_builder_clear_headers(weft_response_builder *builder);

/**
 * Opens `body` as the response's, and sets Content-Length and any Content-Type to match. To make
 * it from the old body, retain that source before weft_response_builder_new().
 */
WEFT_API void weft_response_builder_set_body(weft_response_builder *builder, weft_body *body);

/** Errors: WEFT_ERR_INVALID for a bad status or header; those of weft_body_open(). */
WEFT_API weft_status weft_response_builder_build(weft_response_builder *builder,
                                                 weft_response **response, weft_error **error);

WEFT_END_DECLS

#endif
