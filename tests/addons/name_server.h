/* A handler that answers DNS over HTTPS with loopback addresses. */
#ifndef WEFT_TESTS_NAME_SERVER_H
#define WEFT_TESTS_NAME_SERVER_H

#include <openssl/evp.h>

#include "support/server.h"

typedef struct zone {
    uint8_t code, ttl_minutes;
    bool v6; /* ::1 in place of 127.0.0.1. */
    bool stalls_on_the_other_version;
} zone;

static inline weft_slice query_in(const test_request *request)
{
    const char *parameter = strstr(request->target, "dns=");
    if (!parameter)
        return request->body;
    parameter += 4;
    REQUIRE(!strpbrk(parameter, "=+/%"));
    size_t length = strlen(parameter);
    unsigned char *padded = scratch_alloc(length + 4), *query = scratch_alloc(length + 4);
    memset(padded, 'A', length + 3);
    for (size_t i = 0; i < length; i++)
        padded[i] = parameter[i] == '-' ? '+' : parameter[i] == '_' ? '/' : parameter[i];
    REQUIRE(EVP_DecodeBlock(query, padded, (int)((length + 3) / 4 * 4)) > 0);
    return (weft_slice){(char *)query, length * 3 / 4};
}

static inline void serve_zone(test_exchange *exchange, void *user)
{
    const zone *z = user;
    weft_slice query = query_in(exchange_request(exchange));
    bool served = query.data[query.length - 3] == (z->v6 ? 28 : 1);
    if (!served && z->stalls_on_the_other_version) {
        exchange_fault(exchange, FAULT_STALL);
        return;
    }
    char *reply = scratch_alloc(query.length + 28);
    memcpy(reply, query.data, query.length);
    reply[2] = (char)0x81;
    reply[3] = (char)z->code;
    size_t length = query.length, size = z->v6 ? 16 : 4;
    if (served && z->code == 0) {
        int ttl = z->ttl_minutes * 60;
        const unsigned char record[] = {0xc0, 12, 0,        z->v6 ? 28 : 1, 0, 1,
                                        0,    0,  ttl >> 8, ttl & 255,      0, size};
        reply[7] = 1;
        memcpy(reply + length, record, sizeof record);
        reply[length + sizeof record] = z->v6 ? 0 : 127;
        length += sizeof record + size;
        reply[length - 1] = 1;
    }
    exchange_reply(exchange, (test_reply){.body = reply, .body_length = length});
}

#endif
