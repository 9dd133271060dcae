/* The first byte chooses the coding, and the second the split. */
#include "fuzz.h"

#include "coding/encode.h"
#include "http/coding/coding.h"
#include "support/pieces.h"

static const struct choice {
    const weft_coding *coding, *reference;
    encoding encoding;
} choices[] = {
#ifdef HAVE_ISAL
    {&weft_coding_gzip_isal, &weft_coding_gzip_zlib, GZIP},
#else
    {&weft_coding_gzip_zlib, &weft_coding_gzip_zlib, GZIP},
#endif
    {&weft_coding_deflate, &weft_coding_deflate, RAW_DEFLATE},
    {&weft_coding_brotli, &weft_coding_brotli, BROTLI},
    {&weft_coding_zstd, &weft_coding_zstd, ZSTD},
};

typedef struct decoded {
    weft_status status;
    weft_buffer content;
} decoded;

static decoded decode(const weft_coding *coding, weft_slice input, size_t step)
{
    decoded result = {0};
    weft_source *source = weft_decoder_new(coding, source_in_pieces(input, step, WEFT_END));
    source->limit = WEFT_MIB;
    result.status = drain_source(source, &result.content);
    weft_source_release(source);
    return result;
}

/* How much comes out before an error depends on the split, so only whole bodies are compared. */
static void check_agreement(const decoded *a, decoded b)
{
    weft_slice first = weft_buffer_slice(&a->content), second = weft_buffer_slice(&b.content);
    FUZZ_CHECK((a->status == WEFT_END) == (b.status == WEFT_END));
    FUZZ_CHECK(a->status != WEFT_END || weft_slice_equal(first, second));
    weft_buffer_free(&b.content);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    weft_slice input = {(const char *)data, size};
    const struct choice *choice = &choices[fuzz_take_byte(&input) % WEFT_COUNT(choices)];
    uint8_t split = fuzz_take_byte(&input);
    size_t step = 1 + split % 32;

    /* Few mutations of a stream get past its checksum, so some inputs are content instead. */
    weft_buffer stream = {0};
    bool is_content = split >= 0xf0;
    if (is_content)
        encode(&stream, choice->encoding, input, true);
    else
        weft_buffer_append(&stream, input);

    decoded expected = decode(choice->reference, weft_buffer_slice(&stream), WHOLE);
    if (is_content && size < WEFT_MIB)
        FUZZ_CHECK(expected.status == WEFT_END &&
                   weft_slice_equal(weft_buffer_slice(&expected.content), input));
    check_agreement(&expected, decode(choice->coding, weft_buffer_slice(&stream), step));
    if (choice->coding != choice->reference)
        check_agreement(&expected, decode(choice->coding, weft_buffer_slice(&stream), WHOLE));
    weft_buffer_free(&expected.content);
    weft_buffer_free(&stream);
    return 0;
}
