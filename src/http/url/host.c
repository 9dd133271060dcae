#include "http/url/host.h"

#include "http/url/address.h"
#include "http/url/idn.h"
#include "http/url/percent.h"

/* The standard's forbidden domain code points, and all that is not ASCII. */
/* clang-format off */
static const bool forbidden[256] = {
    [0 ... ' '] = true, [0x7f ... 0xff] = true,
    ['#'] = true, ['%'] = true, ['/'] = true, [':'] = true, ['<'] = true, ['>'] = true,
    ['?'] = true, ['@'] = true, ['['] = true, ['\\'] = true, [']'] = true, ['^'] = true,
    ['|'] = true,
};
/* clang-format on */

/* Appends `name` in lower case, or nothing if it has a forbidden byte. */
static bool append_name(weft_buffer *out, weft_slice name)
{
    char *room = weft_buffer_reserve(out, name.length);
    if (!room)
        return false;
    for (size_t i = 0; i < name.length; i++) {
        if (forbidden[(uint8_t)name.data[i]])
            return false;
        room[i] = weft_to_lower(name.data[i]);
    }
    weft_buffer_commit(out, name.length);
    return true;
}

static const char *append_decoded_name(weft_buffer *out, weft_slice text)
{
    weft_buffer decoded = {0};
    weft_buffer ascii = {0};
    const char *problem = NULL;
    weft_percent_decode(&decoded, text);
    weft_slice name = weft_buffer_slice(&decoded);
    if (!weft_is_ascii(name)) {
        if (!weft_idn_to_ascii(&ascii, name))
            problem = "the host is not a valid international domain name";
        name = weft_buffer_slice(&ascii);
    }
    if (!problem && !append_name(out, name))
        problem = "the host has a forbidden character";
    out->failed |= decoded.failed || ascii.failed;
    weft_buffer_free(&decoded);
    weft_buffer_free(&ascii);
    return problem;
}

const char *weft_host_parse(weft_buffer *out, weft_slice text, weft_host_kind *kind)
{
    if (weft_slice_starts_with(text, WEFT_TEXT("["))) {
        *kind = WEFT_HOST_IPV6;
        bool valid = text.data[text.length - 1] == ']' &&
                     weft_ipv6_rewrite(out, (weft_slice){text.data + 1, text.length - 2});
        return valid ? NULL : "the host is not a valid IPv6 address";
    }

    size_t start = weft_buffer_length(out);
    const char *problem = append_name(out, text) ? NULL : append_decoded_name(out, text);
    if (problem)
        return problem;
    weft_slice name = weft_buffer_slice(out);
    weft_slice_take(&name, start);
    if (name.length == 0)
        return "the host is empty";
    *kind = weft_ends_in_number(name) ? WEFT_HOST_IPV4 : WEFT_HOST_NAME;
    if (*kind == WEFT_HOST_IPV4) {
        uint32_t address;
        if (!weft_ipv4_parse(name, &address))
            return "the host is not a valid IPv4 address";
        out->end -= name.length;
        weft_ipv4_write(out, address);
    }
    return NULL;
}

const char *weft_host_parse_bare(weft_buffer *out, weft_slice text, weft_host_kind *kind)
{
    *kind = WEFT_HOST_IPV6;
    return weft_ipv6_rewrite(out, text) ? NULL : weft_host_parse(out, text, kind);
}
