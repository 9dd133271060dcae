#include "http/url/idn.h"

#include <idn2.h>

/* Far more than can shrink to the 63 bytes of a label. It bounds the work of normalising. */
#define MAX_LABEL_INPUT 1024

bool weft_is_ascii(weft_slice text)
{
    for (size_t i = 0; i < text.length; i++)
        if (text.data[i] & 0x80)
            return false;
    return true;
}

/* Older libidn2 maps a capital sharp s to "ss", which names another host than Unicode 15.1 does. */
static void lower_sharp_s(char *label)
{
    static const char capital[] = u8"\u1e9e";
    static const char small[] = u8"\u00df";
    while ((label = strstr(label, capital))) {
        const char *rest = label + strlen(capital);
        memmove(mempcpy(label, small, strlen(small)), rest, strlen(rest) + 1);
    }
}

/* Whether transitional processing would give another name (UTS #46 section 1.3.2). */
static bool has_deviation(const char *label)
{
    return strstr(label, u8"\u00df") || strstr(label, u8"\u03c2") || strstr(label, u8"\u200c") ||
           strstr(label, u8"\u200d");
}

static bool convert_label(weft_buffer *out, weft_slice label)
{
    char text[MAX_LABEL_INPUT + 1];
    if (label.length > MAX_LABEL_INPUT || memchr(label.data, '\0', label.length))
        return false;
    weft_slice_copy_to(text, label);
    lower_sharp_s(text);
    char *ascii = NULL;
    int result = idn2_to_ascii_8z(text, &ascii, IDN2_NFC_INPUT | IDN2_NONTRANSITIONAL);
    /* URLs may hold symbols and emoji, which libidn2 takes in its transitional mode alone. */
    if (result == IDN2_DISALLOWED && !has_deviation(text))
        result = idn2_to_ascii_8z(text, &ascii, IDN2_NFC_INPUT | IDN2_TRANSITIONAL);
    if (result == IDN2_OK)
        weft_buffer_append(out, (weft_slice){ascii, strlen(ascii)});
    else if (result == IDN2_MALLOC)
        out->failed = true;
    idn2_free(ascii);
    return result == IDN2_OK;
}

/* Label by label, because libidn2 refuses ASCII ones that are in use, such as "r3---sn". */
bool weft_idn_to_ascii(weft_buffer *out, weft_slice name)
{
    for (;;) {
        weft_slice label;
        bool more = weft_slice_cut(&name, '.', &label);
        if (weft_is_ascii(label) && !weft_slice_starts_with_nocase(label, WEFT_TEXT("xn--")))
            weft_buffer_append(out, label);
        else if (!convert_label(out, label))
            return false;
        if (!more)
            return true;
        weft_buffer_append_byte(out, '.');
    }
}
