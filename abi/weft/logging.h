/* Logging requests and responses as text, with secrets hidden and control bytes escaped. */
#ifndef WEFT_LOGGING_H
#define WEFT_LOGGING_H

#include "types.h"

WEFT_BEGIN_DECLS

typedef struct weft_logger weft_logger;

typedef int32_t weft_log_level;
enum {
    WEFT_LOG_NONE = 0,
    WEFT_LOG_BASIC = 1, /**< Method, URL, status, time and sizes. */
    WEFT_LOG_HEADERS = 2,
    WEFT_LOG_BODY = 3 /**< Also the first 4 KiB of text bodies. */
};

/**
 * Gets a record: UTF-8 lines that each end in a line feed, and then a NUL. Gets one record at a
 * time, on any thread. Must not block.
 */
typedef void weft_log_fn(weft_slice record, void *user);

/** Errors: WEFT_ERR_INVALID for an unknown level or a NULL `sink`. */
WEFT_API weft_status weft_logger_new(weft_log_level level, weft_log_fn *sink, void *user,
                                     weft_destroy_fn *destroy, weft_logger **logger);

/**
 * Writes to its own duplicate of `fd`, with no call into your language.
 * Errors: WEFT_ERR_INVALID for an unknown level; WEFT_ERR_FILE for a bad descriptor.
 */
WEFT_API weft_status weft_logger_new_fd(weft_log_level level, int32_t fd, weft_logger **logger);

WEFT_API weft_logger *weft_logger_retain(weft_logger *logger);
WEFT_API void weft_logger_release(weft_logger *logger);

/** Holds for requests from now on. Errors: WEFT_ERR_INVALID for an unknown level. */
WEFT_API weft_status weft_logger_set_level(weft_logger *logger, weft_log_level level);

/**
 * Hides the values of the headers and query parameters called `name`, in any letter case. Hidden
 * from the start: Authorization, Proxy-Authorization, Cookie, Set-Cookie, headers with
 * WEFT_HEADER_SENSITIVE, and the user and password in URLs.
 */
WEFT_API weft_status weft_logger_hide(weft_logger *logger, weft_slice name);

/** While true, nothing is hidden. Default: false. */
WEFT_API void weft_logger_set_show_secrets(weft_logger *logger, bool show);

/** Logs once per call, from its place among the application interceptors. */
WEFT_API void weft_client_builder_add_logger(weft_client_builder *builder, weft_logger *logger);

/** Logs every exchange as on the wire, from its place among the network interceptors. */
WEFT_API void weft_client_builder_add_network_logger(weft_client_builder *builder,
                                                     weft_logger *logger);

WEFT_END_DECLS

#endif
