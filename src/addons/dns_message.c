#include "addons/dns_message.h"

#include "net/host.h"

enum {
    HEADER_SIZE = 12,
    RECORD_FIELDS_SIZE = 10, /* Type, class, TTL and the data's length. */
    TYPE_AND_CLASS_SIZE = 4,
    MAX_HOST = 253,
    MAX_LABEL = 63,
    POINTER = 0xc0,
    CLASS_INTERNET = 1
};

enum {
    IS_REPLY = 0x8000,
    OPCODE = 0x7800,
    TRUNCATED = 0x0200,
    REPLY_CODE = 0x000f
};

bool weft_dns_query_write(weft_buffer *out, weft_slice host, uint16_t type)
{
    /* The ID is 0 (RFC 8484 section 4.1). It asks for recursion, and has one question. */
    static const char header[HEADER_SIZE] = {0, 0, 1, 0, 0, 1};
    host = weft_host_without_dot(host);
    if (host.length > MAX_HOST)
        return false;
    weft_buffer_append(out, (weft_slice){header, sizeof header});
    for (bool more = true; more;) {
        weft_slice label;
        more = weft_slice_cut(&host, '.', &label);
        if (label.length == 0 || label.length > MAX_LABEL)
            return false;
        weft_buffer_append_byte(out, (char)label.length);
        weft_buffer_append(out, label);
    }
    const char end[] = {0, (char)(type >> 8), (char)type, 0, CLASS_INTERNET};
    weft_buffer_append(out, (weft_slice){end, sizeof end});
    return true;
}

static uint32_t number_at(weft_slice bytes, size_t offset, size_t size)
{
    uint32_t value = 0;
    for (size_t i = offset; i < offset + size; i++)
        value = value << 8 | (unsigned char)bytes.data[i];
    return value;
}

static bool take_exactly(weft_slice *rest, size_t count, weft_slice *bytes)
{
    *bytes = weft_slice_take(rest, count);
    return bytes->length == count;
}

/* The server has followed any aliases, so names go unread and no pointer is followed. */
static bool skip_name(weft_slice *rest)
{
    for (weft_slice bytes; take_exactly(rest, 1, &bytes);) {
        uint32_t length = number_at(bytes, 0, 1);
        if (length >= POINTER)
            return take_exactly(rest, 1, &bytes);
        if (length == 0 || length > MAX_LABEL)
            return length == 0;
        weft_slice_take(rest, length);
    }
    return false;
}

static bool take_record(weft_slice *rest, uint32_t type, weft_dns_reply *reply)
{
    weft_slice fields, data;
    if (!skip_name(rest) || !take_exactly(rest, RECORD_FIELDS_SIZE, &fields) ||
        !take_exactly(rest, number_at(fields, 8, 2), &data))
        return false;
    /* RFC 2181 section 8: a TTL with its top bit set is 0. */
    uint32_t ttl = number_at(fields, 4, 4);
    reply->ttl = WEFT_MIN(reply->ttl, ttl > INT32_MAX ? 0 : ttl);
    if (number_at(fields, 0, 2) != type || number_at(fields, 2, 2) != CLASS_INTERNET)
        return true;
    weft_endpoint endpoint = {0};
    endpoint.any.sa_family = type == WEFT_DNS_A ? AF_INET : AF_INET6;
    if (data.length != weft_endpoint_bytes(&endpoint).length)
        return false;
    memcpy(type == WEFT_DNS_A ? (void *)&endpoint.v4.sin_addr : (void *)&endpoint.v6.sin6_addr,
           data.data, data.length);
    weft_addresses_add(&reply->addresses, &endpoint);
    return true;
}

bool weft_dns_reply_parse(weft_slice message, weft_slice query, weft_dns_reply *reply)
{
    weft_slice header, question;
    if (!take_exactly(&message, HEADER_SIZE, &header))
        return false;
    uint32_t flags = number_at(header, 2, 2);
    if ((flags & (IS_REPLY | OPCODE | TRUNCATED)) != IS_REPLY)
        return false;
    *reply = (weft_dns_reply){.code = flags & REPLY_CODE, .ttl = UINT32_MAX};
    /* A server that reports an error may leave the question out. */
    if (reply->code != WEFT_DNS_NO_ERROR)
        return true;

    weft_slice_take(&query, HEADER_SIZE);
    if (number_at(header, 4, 2) != 1 || !take_exactly(&message, query.length, &question) ||
        !weft_slice_equal_nocase(question, query))
        return false;
    uint32_t type = number_at(query, query.length - TYPE_AND_CLASS_SIZE, 2);
    for (uint32_t left = number_at(header, 6, 2); left > 0; left--)
        if (!take_record(&message, type, reply))
            return false;
    return true;
}
