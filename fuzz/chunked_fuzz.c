/* The first byte chooses the split. The rest is read as chunks, and also sent as chunks. */
#include "fuzz.h"

#include "http1/feed.h"

static void check_round_trip(weft_slice content, size_t chunk_size)
{
    weft_buffer encoded = {0};
    for (weft_slice rest = content; rest.length > 0;) {
        weft_slice chunk = weft_slice_take(&rest, chunk_size);
        weft_buffer_printf(&encoded, "%zx\r\n", chunk.length);
        weft_buffer_append(&encoded, chunk);
        weft_buffer_append(&encoded, WEFT_TEXT("\r\n"));
    }
    weft_buffer_append(&encoded, WEFT_TEXT("0\r\n"));
    fed decoded = feed_chunks(weft_buffer_slice(&encoded), 7);
    FUZZ_CHECK(decoded.status == WEFT_END && decoded.taken == weft_buffer_length(&encoded));
    FUZZ_CHECK(weft_slice_equal(weft_buffer_slice(&decoded.text), content));
    weft_buffer_free(&decoded.text);
    weft_buffer_free(&encoded);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    weft_slice input = {(const char *)data, size};
    size_t step = 1 + fuzz_take_byte(&input) % 32;
    fed whole = feed_chunks(input, SIZE_MAX), split = feed_chunks(input, step);
    FUZZ_CHECK(fed_equal(&whole, &split));
    weft_buffer_free(&whole.text);
    weft_buffer_free(&split.text);
    check_round_trip(input, step);
    return 0;
}
