#include "net/endpoint.h"

#include <arpa/inet.h>
#include <stdio.h>

#define MAPPED 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff

enum {
    MAPPED_BITS = 96
};

bool weft_endpoint_parse(weft_slice text, weft_endpoint *endpoint)
{
    bool bracketed = text.length > 2 && text.data[0] == '[' && text.data[text.length - 1] == ']';
    if (bracketed)
        text = (weft_slice){text.data + 1, text.length - 2};
    char copy[INET6_ADDRSTRLEN];
    if (text.length == 0 || text.length >= sizeof copy || memchr(text.data, '\0', text.length))
        return false;
    weft_slice_copy_to(copy, text);

    memset(endpoint, 0, sizeof *endpoint);
    if (bracketed || strchr(copy, ':')) {
        endpoint->v6.sin6_family = AF_INET6;
        return inet_pton(AF_INET6, copy, &endpoint->v6.sin6_addr) == 1;
    }
    endpoint->v4.sin_family = AF_INET;
    return inet_pton(AF_INET, copy, &endpoint->v4.sin_addr) == 1;
}

uint16_t weft_endpoint_port(const weft_endpoint *endpoint)
{
    bool v4 = endpoint->any.sa_family == AF_INET;
    return ntohs(v4 ? endpoint->v4.sin_port : endpoint->v6.sin6_port);
}

void weft_endpoint_set_port(weft_endpoint *endpoint, uint16_t port)
{
    bool v4 = endpoint->any.sa_family == AF_INET;
    *(v4 ? &endpoint->v4.sin_port : &endpoint->v6.sin6_port) = htons(port);
}

weft_slice weft_endpoint_bytes(const weft_endpoint *endpoint)
{
    if (endpoint->any.sa_family == AF_INET)
        return (weft_slice){(const char *)&endpoint->v4.sin_addr, 4};
    return (weft_slice){(const char *)&endpoint->v6.sin6_addr, 16};
}

weft_endpoint_text weft_endpoint_show(const weft_endpoint *endpoint)
{
    char address[INET6_ADDRSTRLEN] = "";
    inet_ntop(endpoint->any.sa_family, weft_endpoint_bytes(endpoint).data, address, sizeof address);
    weft_endpoint_text shown;
    snprintf(shown.text, sizeof shown.text,
             endpoint->any.sa_family == AF_INET ? "%s:%u" : "[%s]:%u", address,
             weft_endpoint_port(endpoint));
    return shown;
}

/* The block of the one address whose 4 or 16 bytes these are. */
static weft_block block_of(weft_slice bytes)
{
    weft_block block = {{MAPPED}, 128};
    memcpy(block.prefix + sizeof block.prefix - bytes.length, bytes.data, bytes.length);
    return block;
}

static bool within(const weft_block *block, const weft_block *address)
{
    size_t whole = block->bits / 8;
    unsigned rest = block->bits % 8;
    return memcmp(block->prefix, address->prefix, whole) == 0 &&
           (rest == 0 || (block->prefix[whole] ^ address->prefix[whole]) >> (8 - rest) == 0);
}

bool weft_block_parse(weft_slice text, weft_block *block)
{
    weft_slice address;
    weft_endpoint endpoint;
    bool has_bits = weft_slice_cut(&text, '/', &address);
    if (!weft_endpoint_parse(address, &endpoint))
        return false;
    weft_slice bytes = weft_endpoint_bytes(&endpoint);
    uint64_t all = bytes.length * 8, bits = all;
    if (has_bits && weft_slice_to_decimal(text, all, &bits) != WEFT_OK)
        return false;
    *block = block_of(bytes);
    block->bits = (uint8_t)(128 - all + bits);
    return true;
}

static const weft_block all_ipv4 = {{MAPPED}, MAPPED_BITS};

bool weft_block_contains(const weft_block *block, const weft_endpoint *endpoint)
{
    weft_block address = block_of(weft_endpoint_bytes(endpoint));
    /* A wide IPv6 block, such as ::/0, says nothing about IPv4. */
    if (block->bits < MAPPED_BITS && within(&all_ipv4, &address))
        return false;
    return within(block, &address);
}

/* From IANA's special-purpose address registries. The first match decides. */
static const struct {
    weft_block block;
    const char *use;
} classes[] = {
    {{{MAPPED, 0}, MAPPED_BITS + 8}, "unspecified"},
    {{{MAPPED, 10}, MAPPED_BITS + 8}, "private"},
    {{{MAPPED, 100, 64}, MAPPED_BITS + 10}, "carrier-grade NAT"},
    {{{MAPPED, 127}, MAPPED_BITS + 8}, "loopback"},
    {{{MAPPED, 169, 254}, MAPPED_BITS + 16}, "link-local"},
    {{{MAPPED, 172, 16}, MAPPED_BITS + 12}, "private"},
    {{{MAPPED, 192, 0, 0}, MAPPED_BITS + 24}, "reserved"},
    {{{MAPPED, 192, 0, 2}, MAPPED_BITS + 24}, "documentation"},
    {{{MAPPED, 192, 88, 99}, MAPPED_BITS + 24}, "reserved"},
    {{{MAPPED, 192, 168}, MAPPED_BITS + 16}, "private"},
    {{{MAPPED, 198, 18}, MAPPED_BITS + 15}, "benchmarking"},
    {{{MAPPED, 198, 51, 100}, MAPPED_BITS + 24}, "documentation"},
    {{{MAPPED, 203, 0, 113}, MAPPED_BITS + 24}, "documentation"},
    {{{MAPPED, 224}, MAPPED_BITS + 4}, "multicast"},
    {{{MAPPED, 240}, MAPPED_BITS + 4}, "reserved"},
    {{{MAPPED}, MAPPED_BITS}, NULL},
    {{{0}, 128}, "unspecified"},
    {{{[15] = 1}, 128}, "loopback"},
    {{{0x20, 0x01, 0x00}, 23}, "reserved"}, /* Teredo among others. */
    {{{0x20, 0x01, 0x0d, 0xb8}, 32}, "documentation"},
    {{{0x20, 0x02}, 16}, "6to4"},
    {{{0x3f, 0xff}, 20}, "documentation"},
    {{{0x20}, 3}, NULL},
    {{{0xfc}, 7}, "private"},
    {{{0xfe, 0x80}, 10}, "link-local"},
    {{{0xff}, 8}, "multicast"},
};

const char *weft_endpoint_special_use(const weft_endpoint *endpoint)
{
    /* A network without IPv4 reaches it through this prefix (RFC 6052). */
    static const weft_block nat64 = {{0x00, 0x64, 0xff, 0x9b}, 96};
    weft_slice bytes = weft_endpoint_bytes(endpoint);
    weft_block address = block_of(bytes);
    if (within(&nat64, &address))
        address = block_of((weft_slice){bytes.data + 12, 4});

    for (size_t i = 0; i < WEFT_COUNT(classes); i++)
        if (within(&classes[i].block, &address))
            return classes[i].use;
    return "reserved";
}
