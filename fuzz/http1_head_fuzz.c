/* The first byte chooses the split, trailers or a head, and a small or large budget. */
#include "fuzz.h"

#include "http1/feed.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    weft_slice input = {(const char *)data, size};
    uint8_t choice = fuzz_take_byte(&input);
    bool trailers = choice & 0x10;
    size_t budget = choice & 0x80 ? 64 : SIZE_MAX;

    fed whole = feed_head(input, SIZE_MAX, budget, trailers);
    fed split = feed_head(input, 1 + choice % 16, budget, trailers);
    FUZZ_CHECK(fed_equal(&whole, &split));

    if (whole.status == WEFT_OK) {
        weft_slice text = weft_buffer_slice(&whole.text);
        FUZZ_CHECK(!memchr(text.data, '\r', text.length) && !memchr(text.data, '\0', text.length));
        fed again = feed_head(text, SIZE_MAX, SIZE_MAX, trailers);
        FUZZ_CHECK(again.taken == text.length);
        FUZZ_CHECK(weft_slice_equal(weft_buffer_slice(&again.text), text));
        weft_buffer_free(&again.text);
    }
    weft_buffer_free(&whole.text);
    weft_buffer_free(&split.text);
    return 0;
}
