/* The first byte chooses the split. The rest is read as a body, and also sent as a form's file. */
#include "fuzz.h"

#include "body/transcript.h"
#include "support/pieces.h"

static void check_splits_agree(weft_slice input, size_t step)
{
    weft_slice type = WEFT_TEXT("multipart/mixed; boundary=b");
    weft_buffer whole = {0}, split = {0};
    FUZZ_CHECK(transcribe_parts(source_in_pieces(input, WHOLE, WEFT_END), type, &whole) ==
               transcribe_parts(source_in_pieces(input, step, WEFT_END), type, &split));
    FUZZ_CHECK(weft_slice_equal(weft_buffer_slice(&whole), weft_buffer_slice(&split)));
    weft_buffer_free(&whole);
    weft_buffer_free(&split);
}

/* Whatever the name and the content, they make one part with one header of four quotes. */
static void check_round_trip(weft_slice name, weft_slice content)
{
    weft_body *file, *body;
    weft_source *source, *part;
    weft_multipart_reader *reader;
    FUZZ_CHECK(weft_body_new_bytes(WEFT_ABSENT, content, &file) == WEFT_OK);
    weft_multipart_builder *builder = weft_multipart_builder_new(WEFT_TEXT("multipart/form-data"));
    weft_multipart_builder_add_file(builder, name, name, file);
    FUZZ_CHECK(weft_multipart_builder_build(builder, &body, NULL) == WEFT_OK);
    FUZZ_CHECK(weft_body_open(body, &source, NULL) == WEFT_OK);
    FUZZ_CHECK(weft_multipart_reader_new(source, weft_body_media_type(body), &reader, NULL) ==
               WEFT_OK);
    FUZZ_CHECK(weft_multipart_reader_next(reader, &part, NULL) == WEFT_OK);

    size_t count, quotes = 0;
    const weft_header *headers = weft_multipart_reader_headers(reader, &count);
    FUZZ_CHECK(count == 1 && !strstr(headers->value.data, "\\\""));
    for (const char *c = headers->value.data; *c; c++)
        quotes += *c == '"';
    FUZZ_CHECK(quotes == 4);
    weft_slice read;
    FUZZ_CHECK(weft_source_read_all(part, UINT64_MAX, &read) == WEFT_OK);
    FUZZ_CHECK(weft_slice_equal(read, content));
    weft_source_release(part);
    FUZZ_CHECK(weft_multipart_reader_next(reader, &part, NULL) == WEFT_END);

    weft_multipart_reader_release(reader);
    weft_source_release(source);
    weft_body_release(body);
    weft_body_release(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    weft_slice input = {(const char *)data, size};
    size_t step = 1 + fuzz_take_byte(&input) % 32;
    check_splits_agree(input, step);
    weft_slice name = weft_slice_take(&input, step);
    check_round_trip(name, input);
    return 0;
}
