/* Queries for addresses, and their answers (RFC 1035 section 4). Pure functions. */
#ifndef WEFT_ADDONS_DNS_MESSAGE_H
#define WEFT_ADDONS_DNS_MESSAGE_H

#include "base/buffer.h"
#include "net/dns.h"

enum {
    WEFT_DNS_A = 1,
    WEFT_DNS_AAAA = 28
};

enum {
    WEFT_DNS_NO_ERROR = 0,
    WEFT_DNS_NO_SUCH_NAME = 3
};

/* Appends a query. False if `host` cannot be a name in the DNS. */
bool weft_dns_query_write(weft_buffer *out, weft_slice host, uint16_t type);

typedef struct weft_dns_reply {
    uint8_t code;
    uint32_t ttl; /* The least of the answer's records, in seconds. UINT32_MAX if it has none. */
    weft_addresses addresses;
} weft_dns_reply;

/* False unless `message` is a whole reply to `query`, which weft_dns_query_write() made. */
bool weft_dns_reply_parse(weft_slice message, weft_slice query, weft_dns_reply *reply);

#endif
