#include "addons/escape.h"

#include "base/utf8.h"

enum {
    BROKEN = -1,
    LONGEST_CHARACTER = 4
};

/* Takes a character off `text`, or else one byte that starts none. */
static int32_t take_character(weft_slice *text, weft_slice *bytes)
{
    unsigned char lead = (unsigned char)text->data[0];
    size_t length = lead < 0xc0 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    bool valid = lead < 0x80 ||
                 (length <= text->length && weft_utf8_valid((weft_slice){text->data, length}));
    *bytes = weft_slice_take(text, valid ? length : 1);
    if (!valid)
        return BROKEN;
    int32_t character = length == 1 ? lead : lead & (0x7f >> length);
    for (size_t i = 1; i < length; i++)
        character = character << 6 | (bytes->data[i] & 0x3f);
    return character;
}

/* C0, DEL, C1, the line and paragraph separators, and the overrides of text direction. */
static bool is_control(int32_t character)
{
    return character < ' ' || (character >= 0x7f && character <= 0x9f) ||
           (character >= 0x2028 && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

void weft_escape_line(weft_buffer *out, weft_slice text)
{
    for (weft_slice bytes; text.length > 0;) {
        int32_t character = take_character(&text, &bytes);
        if (character == '\t' || !is_control(character))
            weft_buffer_append(out, bytes);
        else
            for (size_t i = 0; i < bytes.length; i++)
                weft_buffer_printf(out, "\\x%02x", (unsigned char)bytes.data[i]);
    }
}

void weft_escape_json(weft_buffer *out, weft_slice text)
{
    weft_buffer_append_byte(out, '"');
    for (weft_slice bytes; text.length > 0;) {
        int32_t character = take_character(&text, &bytes);
        if (character == '"' || character == '\\')
            weft_buffer_append_byte(out, '\\');
        if (character == '\n')
            weft_buffer_append(out, WEFT_TEXT("\\n"));
        else if (is_control(character))
            weft_buffer_printf(out, "\\u%04x", character == BROKEN ? 0xfffd : (unsigned)character);
        else
            weft_buffer_append(out, bytes);
    }
    weft_buffer_append_byte(out, '"');
}

weft_slice weft_whole_characters(weft_slice prefix)
{
    for (size_t cut = 1; cut < LONGEST_CHARACTER && cut <= prefix.length; cut++) {
        weft_slice end = {prefix.data + prefix.length - cut, cut};
        weft_utf8_state state = weft_utf8_advance(WEFT_UTF8_WHOLE, end);
        if (state != WEFT_UTF8_INVALID)
            return state == WEFT_UTF8_WHOLE ? prefix
                                            : (weft_slice){prefix.data, prefix.length - cut};
    }
    return prefix;
}

bool weft_is_text(weft_slice bytes)
{
    return bytes.length == 0 || (weft_utf8_valid(bytes) && !memchr(bytes.data, 0, bytes.length));
}
