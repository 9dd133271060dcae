/*
 * Frames read alike however they are split, no message passes the limit or holds bad text, and any
 * input survives being sent, compressed or not, and read back.
 */
#include <assert.h>

#include "websocket/message.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum {
    LIMIT = 1 << 16
};

/* Logs each control frame and message. False if the stream broke a rule. */
static bool read_stream(weft_slice stream, size_t step, uint64_t limit, weft_buffer *log)
{
    weft_frame_reader frames = {.max_message_bytes = limit, .may_compress = true};
    weft_message_reader messages = {0};
    while (stream.length > 0 && !frames.violation) {
        weft_slice input = weft_slice_take(&stream, step);
        for (weft_fragment fragment; weft_frame_read(&frames, &input, &fragment);) {
            weft_slice content = fragment.bytes;
            int32_t code;
            if (fragment.opcode == WEFT_OPCODE_CLOSE)
                frames.violation = weft_frame_parse_close(content, &code, &content);
            if (!weft_opcode_is_control(fragment.opcode)) {
                frames.violation = weft_message_add(&messages, &fragment, limit);
                content = weft_buffer_slice(&messages.content);
            }
            if (!fragment.last || frames.violation)
                continue;
            assert(content.length <= limit);
            assert(fragment.opcode != WEFT_OPCODE_TEXT || weft_utf8_valid(content));
            weft_buffer_append_byte(log, (char)fragment.opcode);
            weft_buffer_append(log, content);
        }
    }
    weft_message_reader_free(&messages);
    return !frames.violation;
}

/* Appends a client's frame as a server would have sent it. */
static void unmask(weft_slice frame, weft_buffer *out)
{
    char length = (char)(frame.data[1] & 0x7f);
    weft_buffer_append(out, (weft_slice){(char[]){frame.data[0], length}, 2});
    weft_slice_take(&frame, 2);
    weft_buffer_append(out, weft_slice_take(&frame, length == 127 ? 8 : length == 126 ? 2 : 0));
    const char *key = weft_slice_take(&frame, 4).data;
    for (size_t i = 0; i < frame.length; i++)
        weft_buffer_append_byte(out, (char)(frame.data[i] ^ key[i % 4]));
}

static void check_round_trip(weft_slice message, weft_deflate_terms terms)
{
    weft_deflater deflater = {0};
    weft_buffer frame = {0}, stream = {0}, sent = {0}, read = {0};
    for (int i = 0; i < 2; i++) {
        weft_buffer_clear(&frame);
        bool written =
            weft_message_write(&deflater, terms, WEFT_OPCODE_BINARY, message, 0x9e3779b9, &frame);
        assert(written);
        unmask(weft_buffer_slice(&frame), &stream);
        weft_buffer_append_byte(&sent, WEFT_OPCODE_BINARY);
        weft_buffer_append(&sent, message);
    }
    bool valid = read_stream(weft_buffer_slice(&stream), SIZE_MAX, message.length, &read);
    assert(valid && weft_slice_equal(weft_buffer_slice(&sent), weft_buffer_slice(&read)));
    weft_deflater_free(&deflater);
    weft_buffer_free(&frame);
    weft_buffer_free(&stream);
    weft_buffer_free(&sent);
    weft_buffer_free(&read);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    weft_slice input = {(const char *)data, size};
    weft_buffer whole = {0}, split = {0};
    bool whole_valid = read_stream(input, SIZE_MAX, LIMIT, &whole);
    bool split_valid = read_stream(input, 1 + size % 7, LIMIT, &split);
    assert(whole_valid == split_valid);
    assert(weft_slice_equal(weft_buffer_slice(&whole), weft_buffer_slice(&split)));
    weft_buffer_free(&whole);
    weft_buffer_free(&split);

    weft_deflate_terms terms = {0};
    weft_deflate_accept(&terms, input);
    check_round_trip(input, (weft_deflate_terms){size & 1, size & 2});
    return 0;
}
