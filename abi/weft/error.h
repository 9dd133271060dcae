/* Errors: what failed, where, and whether the server may have acted on the request. */
#ifndef WEFT_ERROR_H
#define WEFT_ERROR_H

#include "types.h"

WEFT_BEGIN_DECLS

/** What a call was doing when it failed. */
typedef int32_t weft_phase;
enum {
    WEFT_PHASE_NONE = 0, /**< No call had started. */
    WEFT_PHASE_QUEUE = 1,
    WEFT_PHASE_HOOK = 2,
    WEFT_PHASE_CACHE = 3,
    WEFT_PHASE_POOL = 4, /**< Waiting for a connection that another call is opening or using. */
    WEFT_PHASE_DNS = 5,
    WEFT_PHASE_CONNECT = 6,
    WEFT_PHASE_PROXY = 7,
    WEFT_PHASE_TLS = 8,
    WEFT_PHASE_REQUEST = 9,
    WEFT_PHASE_RESPONSE_HEADERS = 10,
    WEFT_PHASE_RESPONSE_BODY = 11
};

/** The verdict covers every attempt of the call. After the first two, any request can go again. */
typedef int32_t weft_delivery;
enum {
    WEFT_DELIVERY_NOT_SENT = 0,
    WEFT_DELIVERY_REFUSED = 1, /**< The server promised that it did not process the request. */
    WEFT_DELIVERY_MAYBE_PROCESSED = 2
};

/** Whose number weft_error_cause_code() is. */
typedef int32_t weft_cause;
enum {
    WEFT_CAUSE_NONE = 0,
    WEFT_CAUSE_ERRNO = 1,
    WEFT_CAUSE_RESOLVER = 2,   /**< An EAI_ code of getaddrinfo. */
    WEFT_CAUSE_TLS = 3,        /**< OpenSSL's reason code. */
    WEFT_CAUSE_X509 = 4,       /**< An X509_V_ERR_ code. */
    WEFT_CAUSE_HTTP2 = 5,      /**< The error code of RST_STREAM or GOAWAY. */
    WEFT_CAUSE_HTTP_STATUS = 6 /**< The status with which a proxy or server refused. */
};

/**
 * Makes an error with which to fail a chain, a prompt or a sink. Here `error` is the result: it is
 * yours on success, and may not be NULL.
 * Errors: WEFT_ERR_INVALID unless `kind` is negative.
 */
WEFT_API weft_status weft_error_new(weft_status kind, weft_slice message, weft_error **error);

WEFT_API weft_error *weft_error_retain(weft_error *error);
WEFT_API void weft_error_release(weft_error *error);

WEFT_API weft_status weft_error_kind(const weft_error *error);
WEFT_API weft_phase weft_error_phase(const weft_error *error);
WEFT_API weft_delivery weft_error_delivery(const weft_error *error);
WEFT_API weft_cause weft_error_cause(const weft_error *error);
WEFT_API int64_t weft_error_cause_code(const weft_error *error);

/** One sentence for people, without control bytes. NULL gives "no error". */
WEFT_API const char *weft_error_message(const weft_error *error);

/** Stable lower-case names, such as "timeout", "tls" and "not_sent". The strings are static. */
WEFT_API const char *weft_status_name(weft_status status);
WEFT_API const char *weft_phase_name(weft_phase phase);
WEFT_API const char *weft_delivery_name(weft_delivery delivery);

WEFT_END_DECLS

#endif
