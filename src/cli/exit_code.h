/* How a transfer, or the whole run, ended. The numbers are curl's. */
#ifndef CLI_EXIT_CODE_H
#define CLI_EXIT_CODE_H

#include <weft.h>

typedef enum exit_code {
    EXIT_OK = 0,
    EXIT_SCHEME = 1,
    EXIT_USAGE = 2,
    EXIT_URL = 3,
    EXIT_PROXY_NAME = 5,
    EXIT_DNS = 6,
    EXIT_CONNECT = 7,
    EXIT_MALFORMED_REPLY = 8,
    EXIT_HTTP2 = 16,
    EXIT_TRUNCATED = 18,
    EXIT_HTTP_STATUS = 22,
    EXIT_WRITE = 23,
    EXIT_READ = 26,
    EXIT_RESOURCES = 27,
    EXIT_TIMEOUT = 28,
    EXIT_TLS = 35,
    EXIT_REDIRECTS = 47,
    EXIT_OPTION_SYNTAX = 49,
    EXIT_EMPTY_REPLY = 52,
    EXIT_SEND = 55,
    EXIT_RECEIVE = 56,
    EXIT_CLIENT_CERTIFICATE = 58,
    EXIT_CERTIFICATE = 60,
    EXIT_DECODING = 61,
    EXIT_BODY_TOO_LARGE = 63,
    EXIT_REWIND = 65,
    EXIT_CA_FILE = 77,
    EXIT_PIN = 90,
    EXIT_HTTP2_STREAM = 92,
    EXIT_PROXY = 97,
    EXIT_TOO_LARGE = 100
} exit_code;

/* All zeroes is success. The first failure stands. */
typedef struct outcome {
    exit_code code;
    char *message; /* Owned. */
} outcome;

exit_code exit_code_of(const weft_error *error);

/* Both return false, so that a failing function can return their result. */
__attribute__((format(printf, 3, 4))) bool outcome_fail(outcome *result, exit_code code,
                                                        const char *format, ...);
/* `error` is NULL where the library gave only a status. */
bool outcome_fail_with(outcome *result, weft_status status, const weft_error *error);

#endif
