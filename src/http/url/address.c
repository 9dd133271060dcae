#include "http/url/address.h"

#include <arpa/inet.h>

#define IPV6_PIECES 8

/* Without leading zeroes. Inlined, so that it divides by a constant. */
static inline void write_number(weft_buffer *out, unsigned value, unsigned radix)
{
    size_t length = 1;
    for (unsigned rest = value; rest >= radix; rest /= radix)
        length++;
    char *digits = weft_buffer_reserve(out, length);
    if (!digits)
        return;
    weft_buffer_commit(out, length);
    for (; length > 0; value /= radix)
        digits[--length] = "0123456789abcdef"[value % radix];
}

void weft_port_write(weft_buffer *out, uint16_t port)
{
    weft_buffer_append_byte(out, ':');
    write_number(out, port, 10);
}

/* Takes the text before the next dot. A value too large for an address comes out as 2^32. */
static inline bool take_number(weft_slice *text, uint64_t *value)
{
    if (text->length == 0 || text->data[0] == '.')
        return false;
    int radix = text->data[0] == '0' ? 8 : 10;
    size_t count = 0;
    if (weft_slice_starts_with(*text, WEFT_TEXT("0x"))) {
        radix = 16;
        count = 2;
    }
    *value = 0;
    for (; count < text->length && text->data[count] != '.'; count++) {
        int digit = weft_hex_value(text->data[count]);
        if (digit < 0 || digit >= radix)
            return false;
        *value = WEFT_MIN(*value * (uint64_t)radix + (uint64_t)digit, (uint64_t)1 << 32);
    }
    weft_slice_take(text, count);
    return true;
}

static weft_slice without_final_dot(weft_slice host)
{
    if (host.length > 0 && host.data[host.length - 1] == '.')
        host.length--;
    return host;
}

bool weft_ends_in_number(weft_slice host)
{
    host = without_final_dot(host);
    size_t start = host.length;
    bool decimal = true;
    for (; start > 0 && host.data[start - 1] != '.'; start--)
        decimal = decimal && weft_is_digit(host.data[start - 1]);
    weft_slice_take(&host, start);
    uint64_t value;
    return host.length > 0 && (decimal || take_number(&host, &value));
}

bool weft_ipv4_parse(weft_slice host, uint32_t *address)
{
    host = without_final_dot(host);
    *address = 0;
    for (unsigned bits_left = 32; bits_left > 0; bits_left -= 8) {
        uint64_t value;
        if (!take_number(&host, &value))
            return false;
        bool last = weft_slice_take(&host, 1).length == 0;
        if (value >> (last ? bits_left : 8) != 0)
            return false;
        *address |= (uint32_t)value << (last ? 0 : bits_left - 8);
        if (last)
            return true;
    }
    return false;
}

void weft_ipv4_write(weft_buffer *out, uint32_t address)
{
    for (int shift = 24; shift >= 0; shift -= 8) {
        write_number(out, (address >> shift) & 0xff, 10);
        if (shift > 0)
            weft_buffer_append_byte(out, '.');
    }
}

/* Not inet_ntop, which ends some addresses in dotted decimal. */
static void write_ipv6(weft_buffer *out, const uint16_t pieces[IPV6_PIECES])
{
    size_t gap_start = IPV6_PIECES;
    size_t gap_length = 1;
    for (size_t i = 0, run = 0; i < IPV6_PIECES; i++) {
        run = pieces[i] == 0 ? run + 1 : 0;
        if (run > gap_length) {
            gap_length = run;
            gap_start = i + 1 - run;
        }
    }
    weft_buffer_append_byte(out, '[');
    for (size_t i = 0; i < IPV6_PIECES; i++) {
        if (i == gap_start) {
            weft_buffer_append(out, i == 0 ? WEFT_TEXT("::") : WEFT_TEXT(":"));
            i += gap_length - 1;
            continue;
        }
        write_number(out, ntohs(pieces[i]), 16);
        if (i + 1 < IPV6_PIECES)
            weft_buffer_append_byte(out, ':');
    }
    weft_buffer_append_byte(out, ']');
}

bool weft_ipv6_rewrite(weft_buffer *out, weft_slice text)
{
    char terminated[INET6_ADDRSTRLEN];
    uint16_t pieces[IPV6_PIECES];
    if (text.length >= sizeof terminated)
        return false;
    weft_slice_copy_to(terminated, text);
    if (strlen(terminated) != text.length || inet_pton(AF_INET6, terminated, pieces) != 1)
        return false;
    write_ipv6(out, pieces);
    return true;
}
