#include "support/test.h"

#include "base/utf8.h"

/* The rule as RFC 3629 states it, by code points. */
static bool valid_by_decoding(const uint8_t *bytes, size_t length)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    for (size_t at = 0; at < length;) {
        size_t size = (size_t)__builtin_clz(~((uint32_t)bytes[at] << 24));
        uint32_t point = bytes[at++] & 0xffU >> size;
        if (size == 1 || size > 4)
            return false;
        for (size_t i = 1; i < size; i++) {
            if (at == length || bytes[at] >> 6 != 2)
                return false;
            point = point << 6 | (bytes[at++] & 0x3f);
        }
        if (point < least[size] || point > 0x10ffff || (point >= 0xd800 && point <= 0xdfff))
            return false;
    }
    return true;
}

static void agrees_with_decoding_wherever_the_bytes_fall(void **state)
{
    (void)state;
    static const uint8_t tails[][2] = {{'a', 'a'}, {0x80, 'a'}, {0xbf, 0x80}, {0x80, 0xc0}};
    uint64_t seed = 1;
    for (uint32_t pair = 0; pair < 0x10000; pair++) {
        for (size_t tail = 0; tail < WEFT_COUNT(tails); tail++) {
            uint8_t text[72];
            memset(text, 'a', sizeof text);
            uint8_t sequence[] = {(uint8_t)(pair >> 8), (uint8_t)pair, tails[tail][0],
                                  tails[tail][1]};
            memcpy(text + random_next(&seed) % (sizeof text - 3), sequence, 4);
            weft_slice rest = {(char *)text, sizeof text};
            weft_slice front = weft_slice_take(&rest, random_next(&seed) % sizeof text);
            weft_utf8_state end =
                weft_utf8_advance(weft_utf8_advance(WEFT_UTF8_WHOLE, front), rest);
            assert_int_equal(end == WEFT_UTF8_WHOLE, valid_by_decoding(text, sizeof text));
        }
    }
}

static void repair_replaces_each_longest_broken_start(void **state)
{
    (void)state;
    weft_buffer out = {0};
    weft_utf8_append_repaired(&out, WEFT_TEXT("é\xf0\x9f\x98|\xed\xa0\x80|\xc0\xaf|€\xe2\x82"));
    assert_text(weft_buffer_slice(&out), "é�|���|��|€�");
    weft_buffer_free(&out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_decoding_wherever_the_bytes_fall),
        cmocka_unit_test(repair_replaces_each_longest_broken_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
