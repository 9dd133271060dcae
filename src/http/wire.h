/* The fields of a request that follow from the rest of it, for the bridge and both codecs. */
#ifndef WEFT_HTTP_WIRE_H
#define WEFT_HTTP_WIRE_H

#include "http/request.h"

/* The codecs write these from the body, whatever an interceptor has done to the headers. */
#define WEFT_FRAMING_FIELDS (WEFT_BIT(CONTENT_LENGTH) | WEFT_BIT(TRANSFER_ENCODING))

/* Never copied into a trailer (RFC 9110 section 6.5.1), nor into an HTTP/2 request. */
#define WEFT_TRANSPORT_FIELDS                                                                      \
    (WEFT_HOP_BY_HOP_FIELDS | WEFT_BIT(CONTENT_LENGTH) | WEFT_BIT(HOST) |                          \
     WEFT_BIT(PROXY_AUTHORIZATION))

enum {
    WEFT_DIGITS_SIZE = 21
};

static inline weft_slice weft_wire_authority(const weft_request *request)
{
    weft_slice host = weft_fields_get(&request->fields, WEFT_FIELD_HOST);
    return host.length > 0 ? host : request->url->authority;
}

/* The value of Content-Length, NUL-terminated in `digits`, or absent if there is to be none. */
static inline weft_slice weft_wire_content_length(const weft_request *request,
                                                  char digits[WEFT_DIGITS_SIZE])
{
    if (!request->body || request->body->length < 0 || request->flags & WEFT_REQUEST_UPGRADE)
        return WEFT_ABSENT;
    char *end = digits + WEFT_DIGITS_SIZE - 1, *first = end;
    *end = '\0';
    for (int64_t rest = request->body->length; rest > 0 || first == end; rest /= 10)
        *--first = (char)('0' + rest % 10);
    return (weft_slice){first, (size_t)(end - first)};
}

#endif
