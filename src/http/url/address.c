#include "http/url/address.h"

#include <arpa/inet.h>

#define IPV6_PIECES 8

void weft_number_write(weft_buffer *out, uint16_t value, unsigned radix)
{
    char digits[5];
    size_t first = sizeof digits;
    do {
        digits[--first] = "0123456789abcdef"[value % radix];
        value = (uint16_t)(value / radix);
    } while (value > 0);
    weft_buffer_append(out, (weft_slice){digits + first, sizeof digits - first});
}

/* A value too large for an address comes out as 2^32. */
static bool parse_number(weft_slice text, uint64_t *value)
{
    if (text.length == 0)
        return false;
    int radix = text.data[0] == '0' ? 8 : 10;
    if (weft_slice_starts_with(text, WEFT_TEXT("0x"))) {
        radix = 16;
        weft_slice_take(&text, 2);
    }
    *value = 0;
    for (size_t i = 0; i < text.length; i++) {
        int digit = weft_hex_value(text.data[i]);
        if (digit < 0 || digit >= radix)
            return false;
        *value = WEFT_MIN(*value * (uint64_t)radix + (uint64_t)digit, (uint64_t)1 << 32);
    }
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
    return host.length > 0 && (decimal || parse_number(host, &value));
}

bool weft_ipv4_parse(weft_slice host, uint32_t *address)
{
    host = without_final_dot(host);
    *address = 0;
    for (unsigned bits_left = 32; bits_left > 0; bits_left -= 8) {
        weft_slice part;
        uint64_t value;
        bool last = !weft_slice_cut(&host, '.', &part);
        if (!parse_number(part, &value) || value >> (last ? bits_left : 8) != 0)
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
        weft_number_write(out, (address >> shift) & 0xff, 10);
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
        weft_number_write(out, ntohs(pieces[i]), 16);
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
