/* HTTP/2 (RFC 9113) on nghttp2: many exchanges at a time. */
#ifndef WEFT_HTTP2_CODEC_H
#define WEFT_HTTP2_CODEC_H

#include "http/codec.h"

/*
 * `assumed_capacity` stands until the server's SETTINGS arrive. The preface is ready to send.
 * NULL without memory. The caller sets `listener` and `owner`.
 */
weft_codec *weft_http2_new(uint32_t assumed_capacity);

#endif
