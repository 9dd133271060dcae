/* Immutable http and https URLs, by the WHATWG URL Standard. */
#ifndef WEFT_URL_H
#define WEFT_URL_H

#include "types.h"

WEFT_BEGIN_DECLS

typedef struct weft_url_builder weft_url_builder;

/** One pair of a query, decoded. `value` is absent if there is no "=". A NUL follows each. */
typedef struct weft_url_parameter {
    weft_slice name;
    weft_slice value;
} weft_url_parameter;

/**
 * Parses `text`, resolving it against `base` unless that is NULL.
 * Errors: WEFT_ERR_URL; WEFT_ERR_LIMIT above 1 MiB.
 */
WEFT_API weft_status weft_url_parse(weft_slice text, const weft_url *base, weft_url **url,
                                    weft_error **error);

WEFT_API weft_url *weft_url_retain(weft_url *url);
WEFT_API void weft_url_release(weft_url *url);

/** The whole URL in canonical form, followed by a NUL. */
WEFT_API weft_slice weft_url_text(const weft_url *url);

/* The parts of that text, still percent-encoded. No NUL follows them. */

/** "http" or "https". */
WEFT_API weft_slice weft_url_scheme(const weft_url *url);

/** Empty if there is none. */
WEFT_API weft_slice weft_url_username(const weft_url *url);
WEFT_API weft_slice weft_url_password(const weft_url *url);

/** Lower-case ASCII. An IPv6 address has no brackets. */
WEFT_API weft_slice weft_url_host(const weft_url *url);

/** The scheme's default if none is written. */
WEFT_API uint16_t weft_url_port(const weft_url *url);

/** Always starts with "/". */
WEFT_API weft_slice weft_url_path(const weft_url *url);

/** Without the "?" or "#". Absent if there is none. */
WEFT_API weft_slice weft_url_query(const weft_url *url);
WEFT_API weft_slice weft_url_fragment(const weft_url *url);

/**
 * The path's segments, decoded, each followed by a NUL. "/a/" has "a" and "". The array is
 * borrowed from `url`.
 */
WEFT_API weft_status weft_url_segments(const weft_url *url, const weft_slice **segments,
                                       size_t *count);

/** The query's pairs in order, with "+" read as a space. The array is borrowed from `url`. */
WEFT_API weft_status weft_url_parameters(const weft_url *url, const weft_url_parameter **parameters,
                                         size_t *count);

/**
 * Starts from a copy of `base`, which may not be NULL. The setters take plain text and escape it,
 * so that it cannot change any other part of the URL.
 */
WEFT_API weft_url_builder *weft_url_builder_new(const weft_url *base);

/** Drops a builder without building. */
WEFT_API void weft_url_builder_release(weft_url_builder *builder);

/** "http" or "https". A default port becomes the new scheme's default. */
WEFT_API void weft_url_builder_set_scheme(weft_url_builder *builder, weft_slice scheme);

/** Two empty values remove the user-info. */
WEFT_API void weft_url_builder_set_user_info(weft_url_builder *builder, weft_slice username,
                                             weft_slice password);

/** A name, in Unicode or ASCII, or an IP address. Brackets are optional. */
WEFT_API void weft_url_builder_set_host(weft_url_builder *builder, weft_slice host);

/** From 0 to 65535, or -1 for the scheme's default. */
WEFT_API void weft_url_builder_set_port(weft_url_builder *builder, int32_t port);

/**
 * Appends one path segment: "b" makes "/a/b" of both "/a" and "/a/". "." and ".." are refused,
 * since no escape keeps them from moving up the path.
 */
WEFT_API void weft_url_builder_add_segment(weft_url_builder *builder, weft_slice segment);

/** Appends a pair to the query. An absent `value` gives the name alone. */
WEFT_API void weft_url_builder_add_parameter(weft_url_builder *builder, weft_slice name,
                                             weft_slice value);

/** Removes every pair called `name`. The others keep their spelling. */
WEFT_API void weft_url_builder_remove_parameter(weft_url_builder *builder, weft_slice name);

/** An absent `fragment` removes it. */
WEFT_API void weft_url_builder_set_fragment(weft_url_builder *builder, weft_slice fragment);

/** Errors: WEFT_ERR_URL for a bad scheme, host, port or segment; WEFT_ERR_LIMIT. */
WEFT_API weft_status weft_url_builder_build(weft_url_builder *builder, weft_url **url,
                                            weft_error **error);

WEFT_END_DECLS

#endif
