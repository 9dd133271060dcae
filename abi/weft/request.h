/* Immutable requests and their builder. */
#ifndef WEFT_REQUEST_H
#define WEFT_REQUEST_H

#include "types.h"

WEFT_BEGIN_DECLS

enum {
    /** May be sent again after a failure, whatever its method. */
    WEFT_REQUEST_IDEMPOTENT = 1,
    /** The body stays open while the response is read. Needs HTTP/2. */
    WEFT_REQUEST_DUPLEX = 2,
    /** Decode the response even though the request sets its own Accept-Encoding. */
    WEFT_REQUEST_ALWAYS_DECODE = 4,
    /** Allow a body on GET and HEAD, and none on POST, PUT and their like. */
    WEFT_REQUEST_ANY_BODY = 8,
    /**
     * Uses HTTP/1.1, and accepts the 101 that your Upgrade and Connection headers ask for. The two
     * bodies are then the new protocol's bytes. After any other status, the request's is not sent.
     */
    WEFT_REQUEST_UPGRADE = 16,
    /** Cookies from a jar or hook join the request's own Cookie header, and do not replace it. */
    WEFT_REQUEST_KEEP_COOKIES = 32
};

/** A GET of `url` without headers. Errors: those of weft_url_parse(). */
WEFT_API weft_status weft_request_new_get(weft_slice url, weft_request **request,
                                          weft_error **error);

WEFT_API weft_request *weft_request_retain(weft_request *request);
WEFT_API void weft_request_release(weft_request *request);

WEFT_API weft_slice weft_request_method(const weft_request *request);
WEFT_API weft_url *weft_request_url(const weft_request *request);
WEFT_API uint32_t weft_request_flags(const weft_request *request);

/** NULL if there is none. */
WEFT_API weft_body *weft_request_body(const weft_request *request);

/** All headers, in order. */
WEFT_API const weft_header *weft_request_headers(const weft_request *request, size_t *count);

/** The last value of `name` in any letter case, or absent. */
WEFT_API weft_slice weft_request_header(const weft_request *request, weft_slice name);

/** The value tagged with `key`, or NULL. */
WEFT_API void *weft_request_tag(const weft_request *request, weft_slice key);

/** Starts from a copy of `base`, or from a GET without a URL if that is NULL. */
WEFT_API weft_request_builder *weft_request_builder_new(weft_request *base);

/** Drops a builder without building. */
WEFT_API void weft_request_builder_release(weft_request_builder *builder);

WEFT_API void weft_request_builder_set_url(weft_request_builder *builder, weft_slice url);
WEFT_API void weft_request_builder_set_parsed_url(weft_request_builder *builder, weft_url *url);

/** `method` must be a token, and is case-sensitive. */
WEFT_API void weft_request_builder_set_method(weft_request_builder *builder, weft_slice method);

/** NULL removes the body. */
WEFT_API void weft_request_builder_set_body(weft_request_builder *builder, weft_body *body);

/** Replaces the WEFT_REQUEST_ bits. */
WEFT_API void weft_request_builder_set_flags(weft_request_builder *builder, uint32_t flags);

/** Names must be tokens. Values are trimmed, and may hold no control byte but tab. */
WEFT_API void weft_request_builder_add_headers(weft_request_builder *builder,
                                               const weft_header *headers, size_t count);

/** Replaces every header called `name`. An absent `value` only removes them. */
WEFT_API void weft_request_builder_set_header(weft_request_builder *builder, weft_slice name,
                                              weft_slice value);

/** Removes all headers. */
WEFT_API void weft_request_builder_clear_headers(weft_request_builder *builder);

/**
 * Removes `name` and stops weft from supplying it: User-Agent, Accept-Encoding (and so decoding),
 * Content-Type, Cookie or Authorization.
 */
WEFT_API void weft_request_builder_suppress_header(weft_request_builder *builder, weft_slice name);

/** Attaches your data. It is never sent, and follows the request through redirects and copies. */
WEFT_API void weft_request_builder_set_tag(weft_request_builder *builder, weft_slice key,
                                           void *user, weft_destroy_fn *destroy);

/**
 * Errors: WEFT_ERR_URL; WEFT_ERR_INVALID for a bad method or header, a body on GET or HEAD, or none
 * on POST, PUT, PATCH, PROPPATCH, QUERY or REPORT.
 */
WEFT_API weft_status weft_request_builder_build(weft_request_builder *builder,
                                                weft_request **request, weft_error **error);

WEFT_END_DECLS

#endif
