/* HTTP/1.1 (RFC 9112): one exchange at a time. */
#ifndef WEFT_HTTP1_CODEC_H
#define WEFT_HTTP1_CODEC_H

#include "http/codec.h"

/* NULL without memory. The caller sets `listener` and `owner`. */
weft_codec *weft_http1_new(void);

#endif
