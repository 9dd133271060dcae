/* The stable names of the ABI's constants. */
#include "base/base.h"

static const char *look_up(const char *const *names, size_t count, int64_t index)
{
    return index >= 0 && (size_t)index < count && names[index] ? names[index] : "unknown";
}

const char *weft_version(void)
{
    return PACKAGE_VERSION;
}

const char *weft_status_name(weft_status status)
{
    static const char *const names[] = {
        [WEFT_END - WEFT_OK] = "ok",
        [WEFT_END - WEFT_AGAIN] = "again",
        [0] = "end",
        [WEFT_END - WEFT_ERR_NOMEM] = "nomem",
        [WEFT_END - WEFT_ERR_INVALID] = "invalid",
        [WEFT_END - WEFT_ERR_STATE] = "state",
        [WEFT_END - WEFT_ERR_LIMIT] = "limit",
        [WEFT_END - WEFT_ERR_URL] = "url",
        [WEFT_END - WEFT_ERR_CANCELED] = "canceled",
        [WEFT_END - WEFT_ERR_TIMEOUT] = "timeout",
        [WEFT_END - WEFT_ERR_DNS] = "dns",
        [WEFT_END - WEFT_ERR_CONNECT] = "connect",
        [WEFT_END - WEFT_ERR_FORBIDDEN] = "forbidden",
        [WEFT_END - WEFT_ERR_PROXY] = "proxy",
        [WEFT_END - WEFT_ERR_TLS] = "tls",
        [WEFT_END - WEFT_ERR_CERTIFICATE] = "certificate",
        [WEFT_END - WEFT_ERR_PIN] = "pin",
        [WEFT_END - WEFT_ERR_CONNECTION_LOST] = "connection_lost",
        [WEFT_END - WEFT_ERR_STREAM_RESET] = "stream_reset",
        [WEFT_END - WEFT_ERR_TRUNCATED] = "truncated",
        [WEFT_END - WEFT_ERR_PROTOCOL] = "protocol",
        [WEFT_END - WEFT_ERR_DECODING] = "decoding",
        [WEFT_END - WEFT_ERR_FOLLOW_UPS] = "follow_ups",
        [WEFT_END - WEFT_ERR_BODY] = "body",
        [WEFT_END - WEFT_ERR_FILE] = "file",
        [WEFT_END - WEFT_ERR_HOOK] = "hook",
        [WEFT_END - WEFT_ERR_REJECTED] = "rejected",
        [WEFT_END - WEFT_ERR_QUEUE_FULL] = "queue_full",
        [WEFT_END - WEFT_ERR_SYSTEM] = "system",
        [WEFT_END - WEFT_ERR_FORKED] = "forked",
    };
    return look_up(names, WEFT_COUNT(names), (int64_t)WEFT_END - status);
}

const char *weft_phase_name(weft_phase phase)
{
    static const char *const names[] = {
        [WEFT_PHASE_NONE] = "none",
        [WEFT_PHASE_QUEUE] = "queue",
        [WEFT_PHASE_HOOK] = "hook",
        [WEFT_PHASE_CACHE] = "cache",
        [WEFT_PHASE_POOL] = "pool",
        [WEFT_PHASE_DNS] = "dns",
        [WEFT_PHASE_CONNECT] = "connect",
        [WEFT_PHASE_PROXY] = "proxy",
        [WEFT_PHASE_TLS] = "tls",
        [WEFT_PHASE_REQUEST] = "request",
        [WEFT_PHASE_RESPONSE_HEADERS] = "response_headers",
        [WEFT_PHASE_RESPONSE_BODY] = "response_body",
    };
    return look_up(names, WEFT_COUNT(names), phase);
}

const char *weft_delivery_name(weft_delivery delivery)
{
    static const char *const names[] = {
        [WEFT_DELIVERY_NOT_SENT] = "not_sent",
        [WEFT_DELIVERY_REFUSED] = "refused",
        [WEFT_DELIVERY_MAYBE_PROCESSED] = "maybe_processed",
    };
    return look_up(names, WEFT_COUNT(names), delivery);
}

const char *weft_notice_name(weft_notice_kind kind)
{
    static const char *const names[] = {
        [WEFT_NOTICE_CALL_START] = "call_start",
        [WEFT_NOTICE_QUEUE_START] = "queue_start",
        [WEFT_NOTICE_QUEUE_END] = "queue_end",
        [WEFT_NOTICE_CACHE_HIT] = "cache_hit",
        [WEFT_NOTICE_CACHE_MISS] = "cache_miss",
        [WEFT_NOTICE_CACHE_CONDITIONAL_HIT] = "cache_conditional_hit",
        [WEFT_NOTICE_SATISFACTION_FAILURE] = "satisfaction_failure",
        [WEFT_NOTICE_PROXY_SELECT_START] = "proxy_select_start",
        [WEFT_NOTICE_PROXY_SELECT_END] = "proxy_select_end",
        [WEFT_NOTICE_DNS_START] = "dns_start",
        [WEFT_NOTICE_DNS_END] = "dns_end",
        [WEFT_NOTICE_CONNECT_START] = "connect_start",
        [WEFT_NOTICE_SECURE_CONNECT_START] = "secure_connect_start",
        [WEFT_NOTICE_SECURE_CONNECT_END] = "secure_connect_end",
        [WEFT_NOTICE_CONNECT_END] = "connect_end",
        [WEFT_NOTICE_CONNECT_FAILED] = "connect_failed",
        [WEFT_NOTICE_CONNECTION_ACQUIRED] = "connection_acquired",
        [WEFT_NOTICE_REQUEST_HEADERS_START] = "request_headers_start",
        [WEFT_NOTICE_REQUEST_HEADERS_END] = "request_headers_end",
        [WEFT_NOTICE_REQUEST_BODY_START] = "request_body_start",
        [WEFT_NOTICE_REQUEST_BODY_PROGRESS] = "request_body_progress",
        [WEFT_NOTICE_REQUEST_BODY_END] = "request_body_end",
        [WEFT_NOTICE_REQUEST_FAILED] = "request_failed",
        [WEFT_NOTICE_INTERIM_RESPONSE] = "interim_response",
        [WEFT_NOTICE_RESPONSE_HEADERS_START] = "response_headers_start",
        [WEFT_NOTICE_RESPONSE_HEADERS_END] = "response_headers_end",
        [WEFT_NOTICE_RESPONSE_BODY_START] = "response_body_start",
        [WEFT_NOTICE_RESPONSE_BODY_PROGRESS] = "response_body_progress",
        [WEFT_NOTICE_RESPONSE_BODY_END] = "response_body_end",
        [WEFT_NOTICE_RESPONSE_FAILED] = "response_failed",
        [WEFT_NOTICE_FOLLOW_UP_DECISION] = "follow_up_decision",
        [WEFT_NOTICE_RETRY_DECISION] = "retry_decision",
        [WEFT_NOTICE_CONNECTION_RELEASED] = "connection_released",
        [WEFT_NOTICE_CANCELED] = "canceled",
        [WEFT_NOTICE_CALL_END] = "call_end",
        [WEFT_NOTICE_CALL_FAILED] = "call_failed",
    };
    return look_up(names, WEFT_COUNT(names), kind);
}
