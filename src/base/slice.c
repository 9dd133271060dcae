#include "base/slice.h"

weft_slice weft_str(const char *text)
{
    return (weft_slice){text, text ? strlen(text) : 0};
}

bool weft_slice_equal_nocase(weft_slice a, weft_slice b)
{
    if (a.length != b.length)
        return false;
    for (size_t i = 0; i < a.length; i++)
        if (a.data[i] != b.data[i] && weft_to_lower(a.data[i]) != weft_to_lower(b.data[i]))
            return false;
    return true;
}

bool weft_slice_cut(weft_slice *text, char delimiter, weft_slice *front)
{
    const char *found = text->length > 0 ? memchr(text->data, delimiter, text->length) : NULL;
    *front = weft_slice_take(text, found ? (size_t)(found - text->data) : text->length);
    weft_slice_take(text, 1);
    return found != NULL;
}

bool weft_slice_next_item(weft_slice *list, weft_slice *item)
{
    while (list->length > 0) {
        bool quoted = false;
        size_t end = 0;
        for (; end < list->length && (quoted || list->data[end] != ','); end++) {
            if (list->data[end] == '"')
                quoted = !quoted;
            else if (quoted && list->data[end] == '\\')
                end++;
        }
        *item = weft_slice_trim(weft_slice_take(list, end));
        weft_slice_take(list, 1);
        if (item->length > 0)
            return true;
    }
    return false;
}

/* Not strtoull, which allows signs and spaces that RFC 9110 section 8.6 forbids. */
weft_status weft_slice_to_decimal(weft_slice text, uint64_t max, uint64_t *value)
{
    uint64_t sum = 0;
    bool above = false;
    if (text.length == 0)
        return WEFT_ERR_INVALID;
    for (size_t i = 0; i < text.length; i++) {
        if (!weft_is_digit(text.data[i]))
            return WEFT_ERR_INVALID;
        above |= __builtin_mul_overflow(sum, 10, &sum);
        above |= __builtin_add_overflow(sum, (uint64_t)(text.data[i] - '0'), &sum);
    }
    above |= sum > max;
    *value = above ? max : sum;
    return above ? WEFT_ERR_LIMIT : WEFT_OK;
}

/* clang-format off */
static const char token_chars[256] =
    "                                "
    " ! #$%&'  *+ -. 0123456789      "
    " ABCDEFGHIJKLMNOPQRSTUVWXYZ   ^_"
    "`abcdefghijklmnopqrstuvwxyz | ~ ";
/* clang-format on */

bool weft_is_token_char(char c)
{
    return token_chars[(unsigned char)c] > ' ';
}

bool weft_slice_is_token(weft_slice text)
{
    for (size_t i = 0; i < text.length; i++)
        if (!weft_is_token_char(text.data[i]))
            return false;
    return text.length > 0;
}

/* Whether any of eight bytes is below a space, or is DEL. */
static bool has_control_byte(const char *bytes)
{
    const uint64_t ones = 0x0101010101010101;
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return (((word - ones * ' ') | ((word ^ ones * 0x7f) - ones)) & ~word & ones * 0x80) != 0;
}

bool weft_slice_is_field_value(weft_slice text)
{
    size_t at = 0;
    while (text.length - at >= 8 && !has_control_byte(text.data + at))
        at += 8;
    if (at >= 8 && text.length - at < 8 && !has_control_byte(text.data + text.length - 8))
        return true;
    for (; at < text.length; at++) {
        unsigned char byte = (unsigned char)text.data[at];
        if ((byte < ' ' && byte != '\t') || byte == 0x7f)
            return false;
    }
    return true;
}

char *weft_slice_duplicate(weft_slice text)
{
    char *copy = malloc(text.length + 1);
    if (copy)
        weft_slice_copy_to(copy, text);
    return copy;
}
