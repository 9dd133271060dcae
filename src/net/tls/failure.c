#include "net/tls/failure.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <stdarg.h>
#include <stdio.h>

static const char *explain(unsigned long code)
{
    switch (ERR_GET_LIB(code) == ERR_LIB_SSL ? ERR_GET_REASON(code) : 0) {
    case SSL_R_WRONG_VERSION_NUMBER:
    case SSL_R_PACKET_LENGTH_TOO_LONG:
        return "what the server sent is not TLS";
    case SSL_R_TLSV1_ALERT_PROTOCOL_VERSION:
    case SSL_R_UNSUPPORTED_PROTOCOL:
        return "the server supports none of the allowed TLS versions";
    case SSL_R_SSLV3_ALERT_HANDSHAKE_FAILURE:
        return "the server accepts none of the ciphers offered, or wants a client certificate";
    case SSL_R_TLSV13_ALERT_CERTIFICATE_REQUIRED:
        return "the server requires a client certificate";
    case SSL_R_TLSV1_ALERT_UNKNOWN_CA:
        return "the server does not trust the client certificate";
    default: {
        const char *reason = ERR_reason_error_string(code);
        return reason ? reason : "OpenSSL gave no reason";
    }
    }
}

weft_error *weft_tls_failure(weft_status kind, const char *format, ...)
{
    /* The earliest entry is the cause, and the later ones are its callers. */
    unsigned long code = ERR_peek_error();
    ERR_clear_error();
    if (ERR_GET_REASON(code) == ERR_R_MALLOC_FAILURE)
        return weft_error_nomem();

    char what[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    if (ERR_SYSTEM_ERROR(code))
        return weft_error_errno(kind, ERR_GET_REASON(code), "%s", what);
    return weft_error_with_cause(weft_error_format(kind, "%s: %s", what, explain(code)),
                                 WEFT_CAUSE_TLS, ERR_GET_REASON(code));
}
