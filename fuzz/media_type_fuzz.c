/* A media type's essence and charset come back the same after they are written out again. */
#include "fuzz.h"

#include "base/buffer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    weft_media_type *type;
    if (weft_media_type_parse((weft_slice){(const char *)data, size}, &type, NULL) != WEFT_OK)
        return 0;
    weft_slice essence = weft_media_type_essence(type);
    weft_slice charset = weft_media_type_parameter(type, WEFT_TEXT("charset"));
    weft_buffer text = {0};
    weft_buffer_printf(&text, "%s;charset=\"", essence.data);
    for (size_t i = 0; i < charset.length; i++)
        weft_buffer_printf(&text, "\\%c", charset.data[i]);
    weft_buffer_append_byte(&text, '"');

    weft_media_type *again;
    FUZZ_CHECK(weft_media_type_parse(weft_buffer_slice(&text), &again, NULL) == WEFT_OK);
    FUZZ_CHECK(weft_slice_equal(weft_media_type_essence(again), essence));
    FUZZ_CHECK(weft_slice_equal(weft_media_type_parameter(again, WEFT_TEXT("CHARSET")), charset));
    weft_media_type_release(again);
    weft_media_type_release(type);
    weft_buffer_free(&text);
    return 0;
}
