/* application/x-www-form-urlencoded (WHATWG URL Standard, section 5.2). */
#include "http/body.h"
#include "http/url/percent.h"

/* A form's escapes differ from those of a URL's components in three characters. */
static bool is_special(char c, bool encoded)
{
    return c == '*' || c == ' ' || c == '~' || (encoded && (c == '%' || c == '+'));
}

static void append_escaped(weft_buffer *out, weft_slice text, bool encoded)
{
    while (text.length > 0) {
        size_t usual = 0;
        while (usual < text.length && !is_special(text.data[usual], encoded))
            usual++;
        weft_percent_encode(out, weft_slice_take(&text, usual), WEFT_ESCAPE_COMPONENT);
        weft_slice special = weft_slice_take(&text, 1);
        if (weft_slice_equal(special, WEFT_TEXT(" ")))
            special = WEFT_TEXT("+");
        else if (weft_slice_equal(special, WEFT_TEXT("~")))
            special = WEFT_TEXT("%7E");
        weft_buffer_append(out, special);
    }
}

weft_status weft_body_new_form(const weft_form_field *fields, size_t count, weft_body **body)
{
    *body = NULL;
    weft_buffer text = {0};
    for (size_t i = 0; i < count; i++) {
        bool encoded = fields[i].flags & WEFT_FORM_ENCODED;
        if (i > 0)
            weft_buffer_append_byte(&text, '&');
        append_escaped(&text, fields[i].name, encoded);
        weft_buffer_append_byte(&text, '=');
        append_escaped(&text, fields[i].value, encoded);
    }
    weft_status status = text.failed
                             ? WEFT_ERR_NOMEM
                             : weft_body_new_bytes(WEFT_TEXT("application/x-www-form-urlencoded"),
                                                   weft_buffer_slice(&text), body);
    weft_buffer_free(&text);
    return status;
}
