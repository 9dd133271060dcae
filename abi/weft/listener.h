/* Watching calls: a listener for events as they happen, and each call's attempts afterwards. */
#ifndef WEFT_LISTENER_H
#define WEFT_LISTENER_H

#include "types.h"

WEFT_BEGIN_DECLS

/** The comment on a kind names the notice's value and text, where it has them. */
typedef int32_t weft_notice_kind;
enum {
    WEFT_NOTICE_CALL_START = 1,
    WEFT_NOTICE_QUEUE_START = 2, /**< Only if the call has to wait. Text: the limit that is full. */
    WEFT_NOTICE_QUEUE_END = 3,
    WEFT_NOTICE_CACHE_HIT = 4,
    WEFT_NOTICE_CACHE_MISS = 5,
    WEFT_NOTICE_CACHE_CONDITIONAL_HIT = 6,
    WEFT_NOTICE_SATISFACTION_FAILURE = 7, /**< only-if-cached found nothing. */
    WEFT_NOTICE_PROXY_SELECT_START = 8,
    WEFT_NOTICE_PROXY_SELECT_END = 9, /**< Value: the number of proxies. */
    WEFT_NOTICE_DNS_START = 10,       /**< Text: the host. */
    WEFT_NOTICE_DNS_END = 11,         /**< Value: the number of addresses, 0 after a failure. */
    WEFT_NOTICE_CONNECT_START = 12,   /**< Text: the address and port. Attempts may overlap. */
    WEFT_NOTICE_SECURE_CONNECT_START = 13,
    WEFT_NOTICE_SECURE_CONNECT_END = 14,  /**< Text: the TLS version and cipher. */
    WEFT_NOTICE_CONNECT_END = 15,         /**< Text: the address and port. */
    WEFT_NOTICE_CONNECT_FAILED = 16,      /**< Text: why. */
    WEFT_NOTICE_CONNECTION_ACQUIRED = 17, /**< Value: the connection's id. */
    WEFT_NOTICE_REQUEST_HEADERS_START = 18,
    WEFT_NOTICE_REQUEST_HEADERS_END = 19, /**< Has the request, as sent. */
    WEFT_NOTICE_REQUEST_BODY_START = 20,
    WEFT_NOTICE_REQUEST_BODY_PROGRESS = 21, /**< Value: the bytes so far. */
    WEFT_NOTICE_REQUEST_BODY_END = 22,      /**< Value: the bytes. */
    WEFT_NOTICE_REQUEST_FAILED = 23,        /**< Text: why. */
    WEFT_NOTICE_INTERIM_RESPONSE = 24,      /**< Value: the 1xx status. Has the response. */
    WEFT_NOTICE_RESPONSE_HEADERS_START = 25,
    WEFT_NOTICE_RESPONSE_HEADERS_END = 26, /**< Value: the status. Has the response. */
    WEFT_NOTICE_RESPONSE_BODY_START = 27,
    WEFT_NOTICE_RESPONSE_BODY_PROGRESS = 28, /**< Value: the bytes so far, before decoding. */
    WEFT_NOTICE_RESPONSE_BODY_END = 29,      /**< Value: the bytes, before decoding. */
    WEFT_NOTICE_RESPONSE_FAILED = 30,        /**< Text: why. */
    WEFT_NOTICE_FOLLOW_UP_DECISION = 31,     /**< Value: 1 if it follows up. Has that request. */
    WEFT_NOTICE_RETRY_DECISION = 32,         /**< Value: 1 if it retries. Text: the failure. */
    WEFT_NOTICE_CONNECTION_RELEASED = 33,    /**< Value: the connection's id. */
    WEFT_NOTICE_CANCELED = 34,
    WEFT_NOTICE_CALL_END = 35,   /**< The last notice of a call, or else the next one is. */
    WEFT_NOTICE_CALL_FAILED = 36 /**< Value: the error's kind. Text: why. */
};

/** Gets a call's notices in order and one at a time, on any thread. Must not block. */
typedef void weft_listener_fn(weft_notice *notice, void *user);

WEFT_API void weft_client_builder_add_listener(weft_client_builder *builder,
                                               weft_listener_fn *listener, void *user,
                                               weft_destroy_fn *destroy);

/** The same, as WEFT_EVENT_NOTICE on a queue. */
WEFT_API void weft_client_builder_add_queue_listener(weft_client_builder *builder,
                                                     weft_queue *queue, uint64_t tag);

WEFT_API weft_notice *weft_notice_retain(weft_notice *notice);
WEFT_API void weft_notice_release(weft_notice *notice);

WEFT_API weft_notice_kind weft_notice_kind_of(const weft_notice *notice);

/** The call that the application started. */
WEFT_API weft_call *weft_notice_call(const weft_notice *notice);

/** Nanoseconds since the call started. */
WEFT_API int64_t weft_notice_time(const weft_notice *notice);

WEFT_API int64_t weft_notice_value(const weft_notice *notice);

/** Followed by a NUL, and empty if the kind has none. */
WEFT_API weft_slice weft_notice_text(const weft_notice *notice);

/** NULL unless the kind has one. The response comes without its body. */
WEFT_API weft_request *weft_notice_request(const weft_notice *notice);
WEFT_API weft_response *weft_notice_response(const weft_notice *notice);

/** A stable lower-case name, such as "dns_start". The string is static. */
WEFT_API const char *weft_notice_name(weft_notice_kind kind);

/** Why an attempt was made. */
typedef int32_t weft_attempt_reason;
enum {
    WEFT_ATTEMPT_FIRST = 0,
    WEFT_ATTEMPT_RETRY = 1, /**< The one before failed, and repeating it was safe. */
    WEFT_ATTEMPT_REDIRECT = 2,
    WEFT_ATTEMPT_AUTHENTICATION = 3,
    WEFT_ATTEMPT_REPEAT = 4,     /**< The one before got 408, 417, 421 or 503. */
    WEFT_ATTEMPT_INTERCEPTOR = 5 /**< An interceptor proceeded again. */
};

/** How an attempt came by its connection. */
typedef int32_t weft_acquisition;
enum {
    WEFT_ACQUIRED_NONE = 0,   /**< It had none: a cache hit, or a failure to connect. */
    WEFT_ACQUIRED_POOLED = 1, /**< One was ready. */
    WEFT_ACQUIRED_WAITED = 2, /**< It waited for one that another call opened or freed. */
    WEFT_ACQUIRED_DIALED = 3
};

/** Times are nanoseconds since the call started, and -1 for what did not happen. */
typedef struct weft_attempt {
    weft_url *url; /**< Borrowed from the call. */
    uint64_t connection_id;
    weft_attempt_reason reason;
    weft_acquisition acquisition;
    int32_t status;      /**< The response's, or 0. */
    weft_status failure; /**< WEFT_OK unless the attempt failed. */
    int64_t start;       /**< For the first attempt, the time in the queue and in interceptors. */
    int64_t dns_start;
    int64_t dns_end;
    int64_t connect_start;
    int64_t tls_start;
    int64_t tls_end;
    int64_t connect_end; /**< After any tunnel and TLS. */
    int64_t request_start;
    int64_t request_end;
    int64_t response_start;
    int64_t response_end;
} weft_attempt;

/** Attempts so far: none if the call failed in the queue or an interceptor answered it. */
WEFT_API uint32_t weft_call_attempt_count(weft_call *call);

/** Copies out an attempt. `size` is sizeof *attempt. Errors: WEFT_ERR_INVALID past the count. */
WEFT_API weft_status weft_call_attempt(weft_call *call, uint32_t index, weft_attempt *attempt,
                                       size_t size);

WEFT_END_DECLS

#endif
