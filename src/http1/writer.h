/* The text of an HTTP/1.1 request. Its parts were checked when the request was built. */
#ifndef WEFT_HTTP1_WRITER_H
#define WEFT_HTTP1_WRITER_H

#include "http/request.h"
#include "http/route.h"

/* Each of these leaves a want of memory in `out->failed`. */
void weft_http1_write_head(weft_buffer *out, const weft_request *request, const weft_route *route);
void weft_http1_write_chunk(weft_buffer *out, weft_slice data);
void weft_http1_write_last_chunk(weft_buffer *out, const weft_header *trailers, size_t count);

/* The framing follows the body alone, so that no header can disagree with what is sent. */
static inline bool weft_http1_is_chunked(const weft_request *request)
{
    return !(request->flags & WEFT_REQUEST_UPGRADE) && request->body && request->body->length < 0;
}

#endif
