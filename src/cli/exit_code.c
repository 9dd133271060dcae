#include "cli/exit_code.h"

#include "cli/console.h"

#include <stdarg.h>
#include <stdio.h>

static exit_code code_of_lost_connection(weft_phase phase, weft_cause cause)
{
    if (phase == WEFT_PHASE_REQUEST)
        return EXIT_SEND;
    return cause == WEFT_CAUSE_NONE ? EXIT_EMPTY_REPLY : EXIT_RECEIVE;
}

static exit_code code_of(weft_status kind, weft_phase phase, weft_cause cause)
{
    bool in_body = phase == WEFT_PHASE_RESPONSE_BODY;
    switch (kind) {
    case WEFT_ERR_URL:
        return EXIT_URL;
    case WEFT_ERR_DNS:
        return EXIT_DNS;
    case WEFT_ERR_CONNECT:
    case WEFT_ERR_FORBIDDEN:
        return EXIT_CONNECT;
    case WEFT_ERR_PROXY:
        return cause == WEFT_CAUSE_HTTP_STATUS ? EXIT_RECEIVE : EXIT_PROXY;
    case WEFT_ERR_TLS:
        return phase > WEFT_PHASE_TLS ? EXIT_RECEIVE : EXIT_TLS;
    case WEFT_ERR_CERTIFICATE:
        return EXIT_CERTIFICATE;
    case WEFT_ERR_PIN:
        return EXIT_PIN;
    case WEFT_ERR_TIMEOUT:
        return EXIT_TIMEOUT;
    case WEFT_ERR_CONNECTION_LOST:
        return code_of_lost_connection(phase, cause);
    case WEFT_ERR_STREAM_RESET:
        return EXIT_HTTP2_STREAM;
    case WEFT_ERR_TRUNCATED:
        return cause == WEFT_CAUSE_HTTP2  ? EXIT_HTTP2_STREAM
               : cause == WEFT_CAUSE_NONE ? EXIT_TRUNCATED
                                          : EXIT_RECEIVE;
    case WEFT_ERR_PROTOCOL:
        return cause == WEFT_CAUSE_HTTP2 ? EXIT_HTTP2
               : in_body                 ? EXIT_RECEIVE
                                         : EXIT_MALFORMED_REPLY;
    case WEFT_ERR_DECODING:
        return EXIT_DECODING;
    case WEFT_ERR_FOLLOW_UPS:
        return EXIT_REDIRECTS;
    case WEFT_ERR_LIMIT:
        return in_body ? EXIT_BODY_TOO_LARGE : EXIT_TOO_LARGE;
    case WEFT_ERR_BODY:
    case WEFT_ERR_FILE:
        return EXIT_READ;
    case WEFT_ERR_NOMEM:
    case WEFT_ERR_SYSTEM:
        return EXIT_RESOURCES;
    default:
        return EXIT_USAGE;
    }
}

exit_code exit_code_of(const weft_error *error)
{
    return code_of(weft_error_kind(error), weft_error_phase(error), weft_error_cause(error));
}

bool outcome_fail(outcome *result, exit_code code, const char *format, ...)
{
    if (result->code != EXIT_OK)
        return false;
    result->code = code;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&result->message, format, arguments);
    va_end(arguments);
    if (length < 0)
        die_without_memory();
    return false;
}

bool outcome_fail_with(outcome *result, weft_status status, const weft_error *error)
{
    if (error)
        return outcome_fail(result, exit_code_of(error), "%s", weft_error_message(error));
    return outcome_fail(result, code_of(status, WEFT_PHASE_NONE, WEFT_CAUSE_NONE),
                        "the library failed with the status %s", weft_status_name(status));
}
