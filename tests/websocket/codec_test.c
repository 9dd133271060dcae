#include "support/test.h"

#include "websocket/message.h"

enum {
    LIMIT = 20
};

/* The samples with "Hello" are from RFC 6455 section 5.7 and RFC 7692 section 7.2.3. */
static const struct stream_case {
    const char *name;
    weft_slice input;
    const char *read; /* Each message as "opcode:content|", then any close code that is due. */
    bool may_compress;
} streams[] = {
#define ROW(name, input, ...)                                                                      \
    {                                                                                              \
        name, WEFT_SLICE_OF(input), __VA_ARGS__                                                    \
    }
    ROW("text", "\x81\x05Hello", "1:Hello|"),
    ROW("empty messages", "\x81\x00\x02\x00\x00\x00\x80\x00", "1:|2:|"),
    ROW("a ping between fragments", "\x01\x03Hel\x89\x01!\x80\x02lo", "9:!|1:Hello|"),
    ROW("16-bit length", "\x82\x7e\x00\x02hi", "2:hi|"),
    ROW("64-bit length", "\x82\x7f\x00\x00\x00\x00\x00\x00\x00\x02hi", "2:hi|"),
    ROW("a character across fragments", "\x01\x01\xe2\x80\x02\x82\xac", "1:€|"),
    ROW("binary is not checked", "\x82\x01\xff", "2:\xff|"),
    ROW("the limit itself", "\x01\x0axxxxxxxxxx\x80\x0axxxxxxxxxx", "1:xxxxxxxxxxxxxxxxxxxx|"),
    ROW("past the limit, known from a head", "\x01\x0axxxxxxxxxx\x80\x0b", "1009"),
    ROW("masked", "\x81\x01x\x81\x85", "1:x|1002"),
    ROW("second reserved bit", "\xa1\x00", "1002", true),
    ROW("third reserved bit", "\x91\x00", "1002", true),
    ROW("unknown data opcode", "\x83\x00", "1002"),
    ROW("unknown control opcode", "\x8b\x00", "1002"),
    ROW("fragmented ping", "\x09\x00", "1002"),
    ROW("long ping", "\x89\x7e\x00\x7e", "1002"),
    ROW("stray continuation", "\x80\x00", "1002"),
    ROW("message inside a message", "\x01\x00\x81\x00", "1002"),
    ROW("negative length", "\x82\x7f\x80\x00\x00\x00\x00\x00\x00\x00", "1002"),
    ROW("bad text fails before its frame ends", "\x81\x09x\xed\xa0", "1007"),
    ROW("text that ends inside a character", "\x81\x02\xe2\x82", "1007"),
    ROW("compression without agreement", "\xc1\x07\xf2\x48\xcd\xc9\xc9\x07\x00", "1002"),
    ROW("shared window", "\xc1\x07\xf2\x48\xcd\xc9\xc9\x07\x00\xc1\x05\xf2\x00\x11\x00\x00",
        "1:Hello|1:Hello|", true),
    ROW("compressed fragments", "\x41\x03\xf2\x48\xcd\x80\x04\xc9\xc9\x07\x00", "1:Hello|", true),
    ROW("stored block", "\xc1\x0b\x00\x05\x00\xfa\xffHello\x00", "1:Hello|", true),
    ROW("window outlives a final block",
        "\xc1\x08\xf3\x48\xcd\xc9\xc9\x07\x00\x00\xc1\x05\xf2\x00\x11\x00\x00", "1:Hello|1:Hello|",
        true),
    ROW("final block without padding", "\xc1\x07\xf3\x48\xcd\xc9\xc9\x07\x00\xc1\x01\x00",
        "1:Hello|1:|", true),
    ROW("two blocks", "\xc1\x0d\xf2\x48\x05\x00\x00\x00\xff\xff\xca\xc9\xc9\x07\x00", "1:Hello|",
        true),
    ROW("corrupt block", "\xc2\x01\x07", "1007", true),
    ROW("unfinished block", "\xc2\x06\x00\x09\x00\xf6\xffx", "1007", true),
    ROW("past the limit once inflated", "\xc2\x06\xaa\xa8\x20\x1e\x00\x00", "1009", true),
    ROW("compressed continuation", "\x41\x00\xc0\x00", "1002", true),
    ROW("compressed ping", "\xc9\x00", "1002", true),
#undef ROW
};

static void read_in_steps(const struct stream_case *row, size_t step)
{
    weft_frame_reader frames = {.max_message_bytes = LIMIT, .may_compress = row->may_compress};
    weft_message_reader messages = {0};
    weft_buffer read = {0};
    for (weft_slice rest = row->input; rest.length > 0 && !frames.violation;) {
        weft_slice input = weft_slice_take(&rest, step);
        for (weft_fragment fragment; weft_frame_read(&frames, &input, &fragment);) {
            weft_slice content = fragment.bytes;
            if (!weft_opcode_is_control(fragment.opcode)) {
                frames.violation = weft_message_add(&messages, &fragment, LIMIT);
                content = weft_buffer_slice(&messages.content);
            }
            if (fragment.last && !frames.violation)
                weft_buffer_printf(&read, "%d:%.*s|", fragment.opcode, WEFT_SHOW(content));
        }
    }
    if (frames.violation)
        weft_buffer_printf(&read, "%d", frames.violation->close_code);
    assert_text(weft_buffer_slice(&read), row->read);
    weft_buffer_free(&read);
    weft_message_reader_free(&messages);
}

static void check_stream(void **state)
{
    const struct stream_case *row = *state;
    for (size_t step = 1; step <= row->input.length; step++)
        read_in_steps(row, step);
}

static const struct extension_case {
    const char *name;
    bool valid, forgets;
} extensions[] = {
    {"permessage-deflate", true},
    {"Permessage-Deflate ; client_no_context_takeover;server_no_context_takeover", true, true},
    {"permessage-deflate; server_max_window_bits=8", true},
    {"permessage-deflate; server_max_window_bits = \"15\"", true},
    {"permessage-deflate; server_max_window_bits=7"},
    {"permessage-deflate; server_max_window_bits=16"},
    {"permessage-deflate; server_max_window_bits=09"},
    {"permessage-deflate; server_max_window_bits"},
    {"permessage-deflate; client_max_window_bits=9", true},
    {"permessage-deflate; client_max_window_bits"},
    {"permessage-deflate; server_no_context_takeover=1"},
    {"permessage-deflate; server_no_context_takeover; server_no_context_takeover"},
    {"permessage-deflate; other"},
    {"x-webkit-deflate-frame"},
};

static void check_extension(void **state)
{
    const struct extension_case *row = *state;
    weft_deflate_terms terms = {0};
    assert_int_equal(weft_deflate_accept(&terms, weft_str(row->name)), row->valid);
    assert_int_equal(terms.client_no_context_takeover, row->forgets);
    assert_false(weft_deflate_accept(&terms, weft_str(row->name)));
}

static void frames_have_the_shortest_length_and_are_masked(void **state)
{
    (void)state;
    static const struct {
        size_t length;
        weft_slice head;
    } sizes[] = {
        {0, WEFT_SLICE_OF("\x82\x80")},
        {125, WEFT_SLICE_OF("\x82\xfd")},
        {126, WEFT_SLICE_OF("\x82\xfe\x00\x7e")},
        {65535, WEFT_SLICE_OF("\x82\xfe\xff\xff")},
        {65536, WEFT_SLICE_OF("\x82\xff\x00\x00\x00\x00\x00\x01\x00\x00")},
    };
    static char payload[65536];
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof payload; i++)
        payload[i] = (char)random_next(&seed);
    for (size_t i = 0; i < WEFT_COUNT(sizes); i++) {
        weft_buffer out = {0};
        weft_frame_write(&out, 0x82, (weft_slice){payload, sizes[i].length}, 0x01020408);
        weft_slice frame = weft_buffer_slice(&out);
        assert_true(weft_slice_equal(weft_slice_take(&frame, sizes[i].head.length), sizes[i].head));
        const char *key = weft_slice_take(&frame, 4).data;
        assert_int_equal(key[0] | key[1] | key[2] | key[3], 0xf);
        assert_int_equal(frame.length, sizes[i].length);
        for (size_t at = 0; at < frame.length; at++)
            assert_int_equal(frame.data[at] ^ key[at % 4], payload[at]);
        weft_buffer_free(&out);
    }
}

static void close_frames_are_checked(void **state)
{
    (void)state;
    int32_t code;
    weft_slice reason;
    assert_null(weft_frame_parse_close(WEFT_TEXT(""), &code, &reason));
    assert_int_equal(code, WEFT_CLOSE_NO_CODE);
    assert_null(weft_frame_parse_close(WEFT_TEXT("\x13\x87so long"), &code, &reason));
    assert_int_equal(code, 4999);
    assert_text(reason, "so long");
    static const char *const bad[] = {"\x03",     "\x03\xe7", "\x03\xec", "\x03\xee",
                                      "\x03\xf7", "\x0b\xb7", "\x13\x88"};
    for (size_t i = 0; i < WEFT_COUNT(bad); i++)
        assert_int_equal(weft_frame_parse_close(weft_str(bad[i]), &code, &reason)->close_code,
                         1002);
    assert_int_equal(weft_frame_parse_close(WEFT_TEXT("\x03\xe8\xff"), &code, &reason)->close_code,
                     1007);
}

int main(void)
{
    struct CMUnitTest stream_tests[WEFT_COUNT(streams)], extension_tests[WEFT_COUNT(extensions)];
    TABLE_TESTS(stream_tests, streams, check_stream);
    TABLE_TESTS(extension_tests, extensions, check_extension);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_have_the_shortest_length_and_are_masked),
        cmocka_unit_test(close_frames_are_checked),
    };
    return cmocka_run_group_tests(stream_tests, NULL, NULL) +
           cmocka_run_group_tests(extension_tests, NULL, NULL) +
           cmocka_run_group_tests(tests, NULL, NULL);
}
