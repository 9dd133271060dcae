/* What the HTTP/2 codec's files share. */
#ifndef WEFT_HTTP2_SESSION_H
#define WEFT_HTTP2_SESSION_H

#include <nghttp2/nghttp2.h>

#include "http/exchange.h"
#include "http2/recycler.h"

/* For one block of fields. Sixteen full frames hold the header limit. */
enum {
    WEFT_HTTP2_MAX_CONTINUATIONS = 64
};

typedef struct weft_http2 {
    weft_codec codec;
    nghttp2_session *session;
    weft_recycler recycler;
    weft_list unsent; /* Exchanges that nghttp2 is told of only when their turn to be sent comes. */
    weft_buffer *out; /* During a send. */
    size_t out_limit;

    /* The block of fields that is arriving. */
    weft_exchange *reading;
    weft_fields *fields;
    int32_t status;
    uint32_t continuations;

    weft_error *violation; /* Why nghttp2 is ending the connection. */
    bool out_of_memory;    /* A frame was lost, so the connection must end. */
} weft_http2;

/* NULL if the stream's exchange has left. */
static inline weft_exchange *weft_http2_exchange(const weft_http2 *self, int32_t stream_id)
{
    return nghttp2_session_get_stream_user_data(self->session, stream_id);
}

/* inbound.c: frames from the server. */
void weft_http2_set_inbound_callbacks(nghttp2_session_callbacks *callbacks);

/* Fails an exchange that the server will not process, because it is closing the connection. */
void weft_http2_refuse(weft_http2 *self, weft_exchange *exchange);

/* outbound.c: requests. */
void weft_http2_set_outbound_callbacks(nghttp2_session_callbacks *callbacks);
void weft_http2_submit(weft_http2 *self, weft_exchange *exchange);

/* codec.c: widens the stream's window from the engine's budget, unless it is wide already. */
void weft_http2_widen(weft_http2 *self, weft_exchange *exchange);

#endif
