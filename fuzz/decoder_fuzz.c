/* The first byte chooses the coding, and the second the split. */
#include "fuzz.h"

#include "coding/encode.h"
#include "http/coding/coding.h"
#include "support/pieces.h"

#include <zlib.h>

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
    bool bad_code_set; /* zlib refused a block's Huffman code lengths. */
} decoded;

static decoded decode(const weft_coding *coding, weft_slice input, size_t step)
{
    decoded result = {0};
    weft_source *source = weft_decoder_new(coding, source_in_pieces(input, step, WEFT_END));
    source->limit = WEFT_MIB;
    result.status = drain_source(source, &result.content);
    const char *message = result.status < 0 ? weft_error_message(weft_source_error(source)) : "";
    result.bad_code_set = strstr(message, "lengths set") || strstr(message, "distances set");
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

/* Any raw stream that zlib takes must come out the same as a gzip member, whoever inflates that. */
static void check_as_member(weft_slice raw, const decoded *expected, size_t step)
{
    weft_slice content = weft_buffer_slice(&expected->content);
    uint64_t trailer =
        (uint64_t)content.length << 32 | crc32_z(0, (const Bytef *)content.data, content.length);
    weft_buffer member = {0};
    weft_buffer_append(&member, WEFT_TEXT("\x1f\x8b\x08\0\0\0\0\0\0\x03"));
    weft_buffer_append(&member, raw);
    for (int shift = 0; shift < 64; shift += 8)
        weft_buffer_append_byte(&member, (char)(trailer >> shift));
    check_agreement(expected, decode(choices[0].coding, weft_buffer_slice(&member), step));
    weft_buffer_free(&member);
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
    /* ISA-L takes a Huffman code that leaves values unused, and must then agree with itself. */
    if (expected.bad_code_set && choice->coding != choice->reference) {
        weft_buffer_free(&expected.content);
        expected = decode(choice->coding, weft_buffer_slice(&stream), WHOLE);
    }
    check_agreement(&expected, decode(choice->coding, weft_buffer_slice(&stream), step));
    if (choice->coding != choice->reference)
        check_agreement(&expected, decode(choice->coding, weft_buffer_slice(&stream), WHOLE));
    if (choice->encoding == RAW_DEFLATE && expected.status == WEFT_END && !is_content &&
        input.length > 0 && (input.data[0] & 0x0f) != Z_DEFLATED)
        check_as_member(input, &expected, step);
    weft_buffer_free(&expected.content);
    weft_buffer_free(&stream);
    return 0;
}
