/* application/x-www-form-urlencoded (WHATWG URL Standard, section 5.2). */
#include "http/body.h"
#include "http/url/percent.h"

/* A form's escapes differ from those of a URL's components in three characters. */
static void append_escaped(weft_buffer *out, weft_slice text, bool encoded)
{
    while (text.length > 0) {
        weft_slice byte = weft_slice_take(&text, 1);
        char c = byte.data[0];
        if (c == '*' || (encoded && (c == '%' || c == '+')))
            weft_buffer_append(out, byte);
        else if (c == ' ' || c == '~')
            weft_buffer_append(out, c == ' ' ? WEFT_TEXT("+") : WEFT_TEXT("%7E"));
        else
            weft_percent_encode(out, byte, WEFT_ESCAPE_COMPONENT);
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
