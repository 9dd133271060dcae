/* HTTP/2 frames, written by hand so that a test can send what no library would. */
#include <arpa/inet.h>

#include "support/server_internal.h"

static void append_u32(weft_buffer *buffer, uint32_t value)
{
    value = htonl(value);
    weft_buffer_append(buffer, (weft_slice){(const char *)&value, sizeof value});
}

static void append_frame(weft_buffer *buffer, test_frame f)
{
    append_u32(buffer, (uint32_t)f.payload.length << 8 | f.type);
    weft_buffer_append_byte(buffer, (char)f.flags);
    append_u32(buffer, f.stream);
    weft_buffer_append(buffer, f.payload);
}

weft_slice frame_bytes(test_frame f)
{
    weft_buffer bytes = {0};
    append_frame(&bytes, f);
    return scratch_keep(&bytes);
}

void wire_queue_frame(test_wire *w, test_frame f)
{
    weft_buffer bytes = {0};
    append_frame(&bytes, f);
    wire_queue(w, weft_buffer_slice(&bytes));
    weft_buffer_free(&bytes);
}

test_frame frame_rst_stream(uint32_t stream, uint32_t code)
{
    weft_buffer payload = {0};
    append_u32(&payload, code);
    return (test_frame){NGHTTP2_RST_STREAM, 0, stream, scratch_keep(&payload)};
}

test_frame frame_goaway(uint32_t last_stream, uint32_t code, const char *debug_data)
{
    weft_buffer payload = {0};
    append_u32(&payload, last_stream);
    append_u32(&payload, code);
    weft_buffer_append(&payload, weft_str(debug_data));
    return (test_frame){NGHTTP2_GOAWAY, 0, 0, scratch_keep(&payload)};
}

test_frame frame_setting(uint16_t setting, uint32_t value)
{
    weft_buffer payload = {0};
    weft_buffer_append_byte(&payload, (char)(setting >> 8));
    weft_buffer_append_byte(&payload, (char)setting);
    append_u32(&payload, value);
    return (test_frame){NGHTTP2_SETTINGS, 0, 0, scratch_keep(&payload)};
}

/* RFC 7541 sections 5.1 and 5.2, without Huffman coding. */
static void append_string(weft_buffer *block, weft_slice text, bool lower)
{
    weft_buffer_append_byte(block, (char)WEFT_MIN(text.length, 127));
    if (text.length >= 127) {
        size_t rest = text.length - 127;
        for (; rest >= 128; rest /= 128)
            weft_buffer_append_byte(block, (char)(rest % 128 + 128));
        weft_buffer_append_byte(block, (char)rest);
    }
    for (size_t i = 0; i < text.length; i++)
        weft_buffer_append_byte(block, (char)(lower ? weft_to_lower(text.data[i]) : text.data[i]));
}

test_frame frame_headers(uint32_t stream, uint8_t flags, const char *lines)
{
    weft_buffer block = {0};
    for (weft_slice rest = weft_str(lines), name, value; next_field(&rest, &name, &value);) {
        weft_buffer_append_byte(&block, 0); /* A literal that leaves the table alone. */
        append_string(&block, name, true);
        append_string(&block, value, false);
    }
    return (test_frame){NGHTTP2_HEADERS, flags | NGHTTP2_FLAG_END_HEADERS, stream,
                        scratch_keep(&block)};
}
