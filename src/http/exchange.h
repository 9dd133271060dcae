/*
 * One request and its response on a connection: all that is the same for both protocols.
 *
 * Timeouts, Expect, interim and early responses, the length check and the delivery verdict are
 * here. A codec reports what it sent and received. Any report may end the exchange, which detaches
 * it from the codec; its memory lasts until the loop next runs its tasks. Under the loop's lock.
 */
#ifndef WEFT_HTTP_EXCHANGE_H
#define WEFT_HTTP_EXCHANGE_H

#include "http/codec.h"
#include "http/pipe.h"
#include "http/response.h"
#include "http/route.h"
#include "http/upload.h"

/* For the status line, headers, interim responses and trailers of one exchange together. */
#define WEFT_HEADER_LIMIT (256 * WEFT_KIB)

/* Takes the response, or else the error. */
typedef void weft_exchange_fn(void *context, weft_response *response, weft_error *error);

typedef enum weft_request_state {
    WEFT_REQUEST_UNSENT,
    WEFT_REQUEST_HELD, /* The body waits for 100 Continue or 101 Switching Protocols. */
    WEFT_REQUEST_SENDING,
    WEFT_REQUEST_SENT,
    WEFT_REQUEST_STOPPED /* The rest of the body will not be sent. */
} weft_request_state;

struct weft_exchange {
    weft_pipe pipe;
    weft_codec *codec; /* NULL once the exchange is over. */
    weft_link link;
    weft_scope *scope;
    weft_activity activity;
    weft_request *request;
    weft_route *route; /* Borrowed from the connection. */
    weft_upload upload;
    weft_request_state request_state;

    bool reused;        /* The connection had completed an exchange, or been idle, before this. */
    bool has_head;      /* The final response's headers have arrived. */
    bool response_done; /* And so has all of its body. */
    bool abandoned;     /* The reader let go of the body before its end. */
    bool started_head, reported, unread_progress;
    int32_t status;
    weft_response *response; /* Until it is reported. */
    weft_error *error;       /* Likewise. */
    int64_t length;          /* Of the response's body, or -1. */
    uint64_t sent, received;
    size_t header_budget;
    int64_t sent_at, active_at;
    weft_timer timer;
    weft_task report;
    weft_exchange_fn *on_result;
    void *context;

    /* HTTP/2's. */
    weft_link unsent;
    int32_t stream_id;
    bool stream_closed, upload_deferred;
    size_t extra_window; /* Its share of `loop->window_bytes`. */
};

/* `on_result` runs once, from a task. False without memory. */
bool weft_exchange_start(weft_codec *codec, weft_route *route, bool reused, weft_scope *scope,
                         weft_request *request, weft_exchange_fn *on_result, void *context);

/* The request's headers are in the output. Without a body, that was the whole request. */
void weft_exchange_on_head_sent(weft_exchange *exchange);

/* Whether the request has a body, or a part of one, that is not known to be empty. */
static inline bool weft_exchange_has_body(const weft_exchange *exchange)
{
    return exchange->request->body && exchange->request->body->length != 0;
}

/* WEFT_OK with the next of the body, WEFT_END, WEFT_AGAIN until `resume`, or a failure that ended
 * it. */
weft_status weft_exchange_next_piece(weft_exchange *exchange, weft_slice *piece);

/* `count` bytes of that piece are in the output. True if they were the body's last. */
bool weft_exchange_on_piece_sent(weft_exchange *exchange, size_t count);

/* The body and any trailers are in the output. */
void weft_exchange_on_request_sent(weft_exchange *exchange);

/* The server wants no more of the request's body. */
void weft_exchange_stop_request(weft_exchange *exchange);

/* Where the block of fields that is arriving goes. NULL after ending the exchange without memory.
 */
weft_fields *weft_exchange_incoming_fields(weft_exchange *exchange);

/* Those fields are a head. `length` is the body's, or -1. An interim response ends there. */
void weft_exchange_on_head(weft_exchange *exchange, weft_protocol protocol, int32_t status,
                           weft_slice reason, int64_t length);

void weft_exchange_on_data(weft_exchange *exchange, weft_slice data);
void weft_exchange_on_response_end(weft_exchange *exchange);

/* Takes `error`, whose verdict counts only if it is WEFT_DELIVERY_REFUSED. */
void weft_exchange_fail(weft_exchange *exchange, weft_error *error);

/* Whether a response with this status has no body, whatever its fields say (RFC 9110
 * section 6.4.1). */
static inline bool weft_exchange_is_bodiless(const weft_exchange *exchange, int32_t status)
{
    return status < 200 || status == 204 || status == 304 ||
           weft_request_is(exchange->request, WEFT_TEXT("HEAD"));
}

#endif
