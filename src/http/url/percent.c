#include "http/url/percent.h"

enum {
    FROM_COMPONENT = WEFT_ESCAPE_COMPONENT,
    FROM_USERINFO = FROM_COMPONENT | WEFT_ESCAPE_USERINFO,
    FROM_PATH = FROM_USERINFO | WEFT_ESCAPE_PATH,
    FROM_QUERY = FROM_PATH | WEFT_ESCAPE_QUERY,
    EVERYWHERE = FROM_QUERY | WEFT_ESCAPE_FRAGMENT
};

/* clang-format off */
static const uint8_t sets_of[256] = {
    [0 ... ' '] = EVERYWHERE, [0x7f ... 0xff] = EVERYWHERE,
    ['"'] = EVERYWHERE, ['<'] = EVERYWHERE, ['>'] = EVERYWHERE,
    ['#'] = FROM_QUERY,
    ['`'] = FROM_PATH | WEFT_ESCAPE_FRAGMENT,
    ['?'] = FROM_PATH, ['^'] = FROM_PATH, ['{'] = FROM_PATH, ['}'] = FROM_PATH,
    ['/'] = FROM_USERINFO, [':'] = FROM_USERINFO, [';'] = FROM_USERINFO, ['='] = FROM_USERINFO,
    ['@'] = FROM_USERINFO, ['['] = FROM_USERINFO, ['\\'] = FROM_USERINFO, [']'] = FROM_USERINFO,
    ['|'] = FROM_USERINFO,
    ['\''] = FROM_COMPONENT | WEFT_ESCAPE_QUERY,
    ['!'] = FROM_COMPONENT, ['$'] = FROM_COMPONENT, ['%'] = FROM_COMPONENT, ['&'] = FROM_COMPONENT,
    ['('] = FROM_COMPONENT, [')'] = FROM_COMPONENT, ['*'] = FROM_COMPONENT, ['+'] = FROM_COMPONENT,
    [','] = FROM_COMPONENT,
};
/* clang-format on */

bool weft_percent_encode(weft_buffer *out, weft_slice text, weft_escape_set set)
{
    static const char digits[] = "0123456789ABCDEF";
    for (;;) {
        size_t plain = 0;
        while (plain < text.length && !(sets_of[(uint8_t)text.data[plain]] & set))
            plain++;
        weft_buffer_append(out, weft_slice_take(&text, plain));
        if (text.length == 0)
            return !out->failed;
        uint8_t byte = (uint8_t)*weft_slice_take(&text, 1).data;
        char escape[] = {'%', digits[byte >> 4], digits[byte & 15]};
        weft_buffer_append(out, (weft_slice){escape, sizeof escape});
    }
}

bool weft_percent_decode(weft_buffer *out, weft_slice text)
{
    char *room = weft_buffer_reserve(out, text.length);
    if (!room)
        return false;
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.data[i];
        if (byte == '%' && text.length - i > 2) {
            int high = weft_hex_value(text.data[i + 1]);
            int low = weft_hex_value(text.data[i + 2]);
            if (high >= 0 && low >= 0) {
                byte = (char)(high * 16 + low);
                i += 2;
            }
        }
        room[count++] = byte;
    }
    weft_buffer_commit(out, count);
    return true;
}

bool weft_percent_decode_query(weft_buffer *out, weft_slice text)
{
    weft_slice word;
    while (weft_slice_cut(&text, '+', &word)) {
        weft_percent_decode(out, word);
        weft_buffer_append_byte(out, ' ');
    }
    return weft_percent_decode(out, word);
}
