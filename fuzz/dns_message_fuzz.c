/* A reply's addresses come from its own bytes, and what follows its answers changes nothing. */
#include "addons/dns_message.h"
#include "fuzz.h"

static void check_reply(weft_slice message, weft_slice query, uint16_t type)
{
    weft_dns_reply reply, again;
    if (!weft_dns_reply_parse(message, query, &reply))
        return;
    FUZZ_CHECK(reply.addresses.count <= WEFT_MAX_ADDRESSES);
    FUZZ_CHECK(reply.addresses.count == 0 || (reply.code == 0 && reply.ttl <= INT32_MAX));
    for (size_t i = 0; i < reply.addresses.count; i++) {
        weft_slice bytes = weft_endpoint_bytes(&reply.addresses.items[i]);
        FUZZ_CHECK(bytes.length == (type == WEFT_DNS_A ? 4 : 16));
        FUZZ_CHECK(memmem(message.data, message.length, bytes.data, bytes.length));
    }
    weft_buffer longer = {0};
    weft_buffer_append(&longer, message);
    weft_buffer_append(&longer, message);
    FUZZ_CHECK(weft_dns_reply_parse(weft_buffer_slice(&longer), query, &again));
    FUZZ_CHECK(again.ttl == reply.ttl && again.addresses.count == reply.addresses.count);
    weft_buffer_free(&longer);
}

/* Any query that can be written fits the DNS, and is its own empty reply once marked as one. */
static void check_host(weft_slice host, uint16_t type)
{
    weft_buffer query = {0};
    weft_dns_reply reply;
    if (weft_dns_query_write(&query, host, type)) {
        weft_slice message = weft_buffer_slice(&query);
        FUZZ_CHECK(message.length <= 12 + 255 + 4);
        FUZZ_CHECK(!weft_dns_reply_parse(message, message, &reply));
        query.memory[2] = (char)0x81;
        FUZZ_CHECK(weft_dns_reply_parse(message, message, &reply) && reply.addresses.count == 0);
    }
    weft_buffer_free(&query);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    weft_slice input = {(const char *)data, size};
    uint16_t type = fuzz_take_byte(&input) & 1 ? WEFT_DNS_AAAA : WEFT_DNS_A;
    weft_buffer query = {0};
    FUZZ_CHECK(weft_dns_query_write(&query, WEFT_TEXT("a.test"), type));
    check_reply(input, weft_buffer_slice(&query), type);
    check_host(input, type);
    weft_buffer_free(&query);
    return 0;
}
