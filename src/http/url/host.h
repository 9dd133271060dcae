/* Hosts, by the WHATWG URL Standard, section 3. */
#ifndef WEFT_HTTP_URL_HOST_H
#define WEFT_HTTP_URL_HOST_H

#include "base/buffer.h"

typedef enum weft_host_kind {
    WEFT_HOST_NAME,
    WEFT_HOST_IPV4,
    WEFT_HOST_IPV6
} weft_host_kind;

/*
 * Appends the canonical form of `text`. An IPv6 address has brackets in both.
 * Gives NULL, or a phrase that says what is wrong. Lack of memory shows in `out` alone.
 */
const char *weft_host_parse(weft_buffer *out, weft_slice text, weft_host_kind *kind);

/* The same for a host given on its own, where an IPv6 address may lack its brackets. */
const char *weft_host_parse_bare(weft_buffer *out, weft_slice text, weft_host_kind *kind);

#endif
