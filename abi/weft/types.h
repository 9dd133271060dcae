/* The types that every other header uses. */
#ifndef WEFT_TYPES_H
#define WEFT_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define WEFT_BEGIN_DECLS extern "C" {
#define WEFT_END_DECLS }
#else
#define WEFT_BEGIN_DECLS
#define WEFT_END_DECLS
#endif

#ifdef __GNUC__
#define WEFT_API __attribute__((visibility("default")))
#else
#define WEFT_API
#endif

WEFT_BEGIN_DECLS

typedef struct weft_body weft_body;
typedef struct weft_call weft_call;
typedef struct weft_chain weft_chain;
typedef struct weft_client weft_client;
typedef struct weft_client_builder weft_client_builder;
typedef struct weft_dispatcher weft_dispatcher;
typedef struct weft_error weft_error;
typedef struct weft_job weft_job;
typedef struct weft_notice weft_notice;
typedef struct weft_pool weft_pool;
typedef struct weft_prompt weft_prompt;
typedef struct weft_queue weft_queue;
typedef struct weft_request weft_request;
typedef struct weft_request_builder weft_request_builder;
typedef struct weft_response weft_response;
typedef struct weft_response_builder weft_response_builder;
typedef struct weft_route weft_route;
typedef struct weft_sink weft_sink;
typedef struct weft_source weft_source;
typedef struct weft_url weft_url;

/** An outcome. The negative ones are the kinds of error. */
typedef int32_t weft_status;
enum {
    WEFT_OK = 0,
    WEFT_AGAIN = 1, /**< Not yet: an event on the queue will say when. */
    WEFT_END = 2,   /**< Nothing more to read. */

    WEFT_ERR_NOMEM = -1,
    WEFT_ERR_INVALID = -2, /**< A bad argument, such as a line break in a header. */
    WEFT_ERR_STATE = -3,   /**< Not allowed now, such as starting a call twice. */
    WEFT_ERR_LIMIT = -4,   /**< Something is larger than its limit. */
    WEFT_ERR_URL = -5,     /**< Not an http or https URL. */
    WEFT_ERR_CANCELED = -6,
    WEFT_ERR_TIMEOUT = -7,
    WEFT_ERR_DNS = -8,
    WEFT_ERR_CONNECT = -9,      /**< No address accepted a connection. */
    WEFT_ERR_FORBIDDEN = -10,   /**< The client's policy rules out the address or scheme. */
    WEFT_ERR_PROXY = -11,       /**< The proxy refused, or broke its protocol. */
    WEFT_ERR_TLS = -12,         /**< TLS failed for a reason other than the two below. */
    WEFT_ERR_CERTIFICATE = -13, /**< The server's certificate is untrusted or for another name. */
    WEFT_ERR_PIN = -14,         /**< No certificate in the verified chain matches a pin. */
    WEFT_ERR_CONNECTION_LOST = -15, /**< The connection ended before the response's headers. */
    WEFT_ERR_STREAM_RESET = -16,    /**< The server reset or refused the HTTP/2 stream. */
    WEFT_ERR_TRUNCATED = -17,       /**< The response's body was cut off. */
    WEFT_ERR_PROTOCOL = -18,        /**< The peer's message is malformed. */
    WEFT_ERR_DECODING = -19,        /**< A compressed body is corrupt or incomplete. */
    WEFT_ERR_FOLLOW_UPS = -20,      /**< Too many redirects or authentication rounds. */
    WEFT_ERR_BODY = -21,            /**< A body's producer failed, or gave the wrong length. */
    WEFT_ERR_FILE = -22,            /**< A local file could not be read or written. */
    WEFT_ERR_HOOK = -23,            /**< An interceptor or other hook failed the call. */
    WEFT_ERR_REJECTED = -24,        /**< The executor refused the work. */
    WEFT_ERR_QUEUE_FULL = -25,      /**< The dispatcher's bound on waiting calls was reached. */
    WEFT_ERR_SYSTEM = -26,          /**< The system is out of descriptors or threads. */
    WEFT_ERR_FORKED = -27           /**< The handle belongs to the parent process. */
};

typedef int32_t weft_protocol;
enum {
    WEFT_HTTP_1_0 = 10,
    WEFT_HTTP_1_1 = 11,
    WEFT_HTTP_2 = 20
};

/** Text or bytes. `data` is NULL for a value that is absent, as opposed to empty. */
typedef struct weft_slice {
    const char *data;
    size_t length;
} weft_slice;

enum {
    /** Kept from other origins on a redirect, from logs and from HPACK's tables. */
    WEFT_HEADER_SENSITIVE = 1
};

/** A header field. In those that weft gives you, a NUL follows the name and the value. */
typedef struct weft_header {
    weft_slice name;
    weft_slice value;
    uint32_t flags;    /**< WEFT_HEADER_ bits. */
    uint32_t reserved; /**< weft's own. Ignored in headers that you pass. */
} weft_header;

typedef void weft_destroy_fn(void *user);

/** The slice of a NUL-terminated string, which it borrows. NULL gives the absent slice. */
WEFT_API weft_slice weft_str(const char *text);

/** The running library's release, such as "0.1.0". */
WEFT_API const char *weft_version(void);

WEFT_END_DECLS

#endif
