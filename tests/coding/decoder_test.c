#include "support/scratch.h"

#include "coding/encode.h"
#include "http/coding/coding.h"
#include "http/coding/decoder.h"
#include "support/pieces.h"

#include <zlib.h>

static const struct row {
    const char *name;
    const weft_coding *coding;
    encoding encoding;
    bool has_checksum;
} rows[] = {
#ifdef HAVE_ISAL
    {"gzip by ISA-L", &weft_coding_gzip_isal, GZIP, true},
#endif
    {"gzip by zlib", &weft_coding_gzip_zlib, GZIP, true},
    {"deflate", &weft_coding_deflate, ZLIB, true},
    {"raw deflate", &weft_coding_deflate, RAW_DEFLATE, false},
    {"br", &weft_coding_brotli, BROTLI, false},
    {"zstd", &weft_coding_zstd, ZSTD, true},
};

static const size_t steps[] = {1, 2, 7, 4096, WHOLE};

static weft_slice encoded(encoding kind, weft_slice content)
{
    weft_buffer out = {0};
    encode(&out, kind, content, true);
    return scratch_keep(&out);
}

static weft_slice joined(weft_slice first, weft_slice second)
{
    weft_buffer out = {0};
    weft_buffer_append(&out, first);
    weft_buffer_append(&out, second);
    return scratch_keep(&out);
}

/* Takes the source. An absent `content` is not compared. */
static void expect_source(weft_source *source, weft_status ending, weft_slice content)
{
    weft_buffer out = {0};
    assert_status(drain_source(source, &out), ending);
    assert_true(ending != WEFT_END || source->upstream->exhausted);
    assert_true(!content.data || weft_slice_equal(weft_buffer_slice(&out), content));
    weft_buffer_free(&out);
    weft_source_release(source);
}

static void expect(const struct row *row, weft_slice input, weft_status ending, weft_slice content)
{
    for (size_t i = 0; i < WEFT_COUNT(steps); i++)
        if (input.length / steps[i] < 20000)
            expect_source(
                weft_decoder_new(row->coding, source_in_pieces(input, steps[i], WEFT_END)), ending,
                content);
}

static void round_trips_at_the_edges_of_its_buffers(void **state)
{
    const struct row *row = *state;
    static const size_t lengths[] = {0, 1, 16383, 16384, 16385, 65536, 81920, 700001};
    for (size_t i = 0; i < WEFT_COUNT(lengths); i++) {
        weft_slice content = scratch_pattern(lengths[i]);
        expect(row, encoded(row->encoding, content), WEFT_END, content);
    }
    expect(row, WEFT_TEXT(""), WEFT_END, WEFT_TEXT(""));
}

static void fails_wherever_it_is_cut(void **state)
{
    const struct row *row = *state;
    weft_slice whole = encoded(row->encoding, scratch_pattern(200));
    for (size_t length = 1; length < whole.length; length++)
        expect(row, (weft_slice){whole.data, length}, WEFT_ERR_DECODING, WEFT_ABSENT);
    /* A whole stream does not vouch for the message around it. */
    expect_source(weft_decoder_new(row->coding, source_in_pieces(whole, WHOLE, WEFT_ERR_TRUNCATED)),
                  WEFT_ERR_TRUNCATED, scratch_pattern(200));
}

static void fails_on_corruption_and_junk(void **state)
{
    const struct row *row = *state;
    weft_slice whole = encoded(row->encoding, scratch_pattern(200));
    expect(row, joined(whole, WEFT_TEXT("<html>not compressed</html>")), WEFT_ERR_DECODING,
           WEFT_ABSENT);
    expect(row, WEFT_TEXT("\xff\xff not compressed at all"), WEFT_ERR_DECODING, WEFT_ABSENT);
    if (row->has_checksum) {
        ((char *)whole.data)[whole.length - 20] ^= 4;
        expect(row, whole, WEFT_ERR_DECODING, WEFT_ABSENT);
    }
}

static void reads_further_streams_where_the_format_has_them(void **state)
{
    const struct row *row = *state;
    weft_slice two =
        joined(encoded(row->encoding, WEFT_TEXT("one")), encoded(row->encoding, WEFT_TEXT("")));
    weft_slice three = joined(two, encoded(row->encoding, WEFT_TEXT("three")));
    if (row->encoding == GZIP)
        three = joined(three, WEFT_TEXT("\0\0\0"));
    if (row->encoding == GZIP || row->encoding == ZSTD)
        expect(row, three, WEFT_END, WEFT_TEXT("onethree"));
    else
        expect(row, three, WEFT_ERR_DECODING, WEFT_ABSENT);
}

static void hands_over_all_that_was_flushed(void **state)
{
    const struct row *row = *state;
    for (size_t length = 10; length <= 100000; length *= 10) {
        weft_buffer flushed = {0};
        encode(&flushed, row->encoding, scratch_pattern(length), false);
        weft_slice input = scratch_keep(&flushed);
        for (size_t i = 0; i < WEFT_COUNT(steps); i++) {
            weft_source *source = source_in_pieces(input, steps[i], WEFT_ERR_TIMEOUT);
            expect_source(weft_decoder_new(row->coding, source), WEFT_ERR_TIMEOUT,
                          scratch_pattern(length));
        }
    }
}

static void gives_a_bomb_in_bounded_pieces(void **state)
{
    const struct row *row = *state;
    weft_slice zeroes = {calloc(8, WEFT_MIB), 8 * WEFT_MIB}, piece;
    weft_source *source = weft_decoder_new(
        row->coding, source_in_pieces(encoded(row->encoding, zeroes), WHOLE, WEFT_END));
    while (weft_source_read(source, &piece) == WEFT_OK)
        assert_in_range(piece.length, 1, 256 * WEFT_KIB);
    assert_true(source->exhausted);
    assert_int_equal(source->position, zeroes.length);
    weft_source_release(source);
    free((char *)zeroes.data);
}

static void reads_every_part_of_a_gzip_header(void **state)
{
    (void)state;
    char header[] = "\x1f\x8b\x08\x1e\0\0\0\0\0\x03"
                    "\x04\0AB\0\0"
                    "name\0"
                    "comment\0"
                    "CR";
    size_t length = sizeof header - 1;
    uLong crc = crc32(0, (const Bytef *)header, (uInt)length - 2);
    header[length - 2] = (char)crc;
    header[length - 1] = (char)(crc >> 8);
    weft_slice rest = encoded(GZIP, WEFT_TEXT("hello"));
    weft_slice_take(&rest, 10);
    weft_slice member = joined((weft_slice){header, length}, rest);
    header[length - 1] ^= 1;
    for (const struct row *row = rows; row->encoding == GZIP; row++) {
        expect(row, joined(member, member), WEFT_END, WEFT_TEXT("hellohello"));
        expect(row, joined((weft_slice){header, length}, rest), WEFT_ERR_DECODING, WEFT_ABSENT);
        expect(row, joined(WEFT_TEXT("\x1f\x8b\x08\x20\0\0\0\0\0\x03"), rest), WEFT_ERR_DECODING,
               WEFT_ABSENT);
    }
}

static weft_status wrap(const char *first, const char *second, weft_slice input,
                        weft_source **source)
{
    weft_fields fields = {0};
    assert_true(weft_fields_add(&fields, WEFT_TEXT("Content-Encoding"), weft_str(first)));
    assert_true(weft_fields_add(&fields, WEFT_TEXT("content-encoding"), weft_str(second)));
    *source = source_in_pieces(input, 5, WEFT_END);
    weft_status status = weft_decoder_wrap(&fields, source);
    weft_fields_free(&fields);
    if (status != WEFT_OK) {
        assert_null((*source)->upstream);
        weft_source_release(*source);
    }
    return status;
}

static void undoes_up_to_four_codings_last_first(void **state)
{
    (void)state;
    weft_source *source;
    weft_slice content = scratch_pattern(50000);
    weft_slice input = encoded(ZSTD, encoded(BROTLI, encoded(ZLIB, encoded(GZIP, content))));
    assert_ok(wrap("X-Gzip, identity,DEFLATE", "br, , zstd", input, &source));
    expect_source(source, WEFT_END, content);
    assert_status(wrap("gzip, gzip, gzip", "gzip, gzip", input, &source), WEFT_ERR_LIMIT);
    assert_status(wrap("gzip", "compress", input, &source), WEFT_END);
    assert_status(wrap("identity", "", input, &source), WEFT_END);
}

static void refuses_stacked_input_that_yields_nothing(void **state)
{
    (void)state;
    weft_buffer blocks = {0};
    while (weft_buffer_length(&blocks) < 2 * WEFT_MIB)
        weft_buffer_append(&blocks, WEFT_TEXT("\0\0\0\xff\xff"));
    weft_source *source;
    assert_ok(wrap("deflate", "gzip", encoded(GZIP, scratch_keep(&blocks)), &source));
    expect_source(source, WEFT_ERR_LIMIT, WEFT_TEXT(""));
}

static void refuses_a_zstd_window_above_8_mib(void **state)
{
    (void)state;
    weft_source *source;
    assert_ok(wrap("zstd", "", WEFT_TEXT("\x28\xb5\x2f\xfd\0\x68\x09\0\0x"), &source));
    expect_source(source, WEFT_END, WEFT_TEXT("x"));
    assert_ok(wrap("zstd", "", WEFT_TEXT("\x28\xb5\x2f\xfd\0\x69\x09\0\0x"), &source));
    weft_slice piece;
    assert_status(weft_source_read(source, &piece), WEFT_ERR_DECODING);
    assert_string_equal(
        weft_error_message(source->error),
        "the zstd body cannot be decoded: its window is larger than the 8 MiB that HTTP allows");
    weft_source_release(source);
}

int main(void)
{
    const struct CMUnitTest once[] = {
        cmocka_unit_test(reads_every_part_of_a_gzip_header),
        cmocka_unit_test(undoes_up_to_four_codings_last_first),
        cmocka_unit_test(refuses_stacked_input_that_yields_nothing),
        cmocka_unit_test(refuses_a_zstd_window_above_8_mib),
    };
    int failed = cmocka_run_group_tests(once, NULL, NULL);
    for (size_t i = 0; i < WEFT_COUNT(rows); i++) {
        void *row = (void *)&rows[i];
        const struct CMUnitTest each[] = {
            cmocka_unit_test_prestate(round_trips_at_the_edges_of_its_buffers, row),
            cmocka_unit_test_prestate(fails_wherever_it_is_cut, row),
            cmocka_unit_test_prestate(fails_on_corruption_and_junk, row),
            cmocka_unit_test_prestate(reads_further_streams_where_the_format_has_them, row),
            cmocka_unit_test_prestate(hands_over_all_that_was_flushed, row),
            cmocka_unit_test_prestate(gives_a_bomb_in_bounded_pieces, row),
        };
        print_message("%s\n", rows[i].name);
        failed += cmocka_run_group_tests(each, NULL, NULL);
    }
    return failed;
}
