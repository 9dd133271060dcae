#include "websocket/frame.h"

#include <endian.h>
#include <openssl/err.h>
#include <openssl/rand.h>

#include "base/utf8.h"

enum {
    RESERVED_BITS = 0x30,
    OPCODE_BITS = 0x0f,
    MASKED = 0x80,
    LENGTH_BITS = 0x7f,
    LENGTH_IN_2_BYTES = 126,
    LENGTH_IN_8_BYTES = 127
};

#define MALFORMED(name, text)                                                                      \
    static const weft_violation name = {WEFT_ERR_PROTOCOL, WEFT_CLOSE_PROTOCOL_ERROR,              \
                                        "the server sent " text}

MALFORMED(masked_frame, "a masked frame");
MALFORMED(reserved_bit, "a frame with a reserved bit set");
MALFORMED(unknown_opcode, "a frame with an unknown opcode");
MALFORMED(fragmented_control, "a fragmented control frame");
MALFORMED(long_control, "a control frame of more than 125 bytes");
MALFORMED(stray_continuation, "a continuation frame outside a message");
MALFORMED(nested_message, "a new message before the last one ended");
MALFORMED(impossible_length, "a frame length with its top bit set");
MALFORMED(bad_close_code, "a close frame with an invalid code");

static const weft_violation bad_close_reason = {WEFT_ERR_PROTOCOL, WEFT_CLOSE_INVALID_DATA,
                                                "the server's reason for closing is not UTF-8"};
const weft_violation weft_violation_too_big = {
    WEFT_ERR_LIMIT, WEFT_CLOSE_TOO_BIG, "the server sent a message larger than the socket's limit"};
const weft_violation weft_violation_nomem = {WEFT_ERR_NOMEM, WEFT_CLOSE_INTERNAL_ERROR,
                                             "out of memory"};

/* The two bytes, and those that follow a 7-bit length in place of it. */
static size_t head_size(uint8_t second_byte)
{
    uint8_t length = second_byte & LENGTH_BITS;
    return 2 + 2 * (length == LENGTH_IN_2_BYTES) + 8 * (length == LENGTH_IN_8_BYTES);
}

static uint16_t read_16(const uint8_t *bytes)
{
    return (uint16_t)(bytes[0] << 8 | bytes[1]);
}

static uint64_t payload_length(const uint8_t *head)
{
    uint64_t length = head[1] & LENGTH_BITS;
    if (WEFT_LIKELY(length != LENGTH_IN_8_BYTES))
        return length == LENGTH_IN_2_BYTES ? read_16(head + 2) : length;
    memcpy(&length, head + 2, sizeof length);
    return be64toh(length);
}

static bool is_whole_head(const uint8_t *bytes, size_t length)
{
    return WEFT_LIKELY(length >= 2) && length >= head_size(bytes[1]);
}

/* Takes a frame's head off `input`, and gives it once it is whole. Only a split one is copied. */
static const uint8_t *take_head(weft_frame_reader *reader, weft_slice *input)
{
    const uint8_t *bytes = (const uint8_t *)input->data;
    if (WEFT_LIKELY(reader->head_length == 0 && is_whole_head(bytes, input->length))) {
        weft_slice_take(input, head_size(bytes[1]));
        return bytes;
    }
    while (input->length > 0) {
        reader->head[reader->head_length++] = (uint8_t)weft_slice_take(input, 1).data[0];
        if (is_whole_head(reader->head, reader->head_length))
            return reader->head;
    }
    return NULL;
}

static const weft_violation *begin_control(const weft_frame_reader *reader)
{
    if (reader->first_byte & WEFT_FRAME_COMPRESSED)
        return &reserved_bit;
    if (!(reader->first_byte & WEFT_FRAME_FINAL))
        return &fragmented_control;
    return reader->remaining > WEFT_MAX_CONTROL_PAYLOAD ? &long_control : NULL;
}

static const weft_violation *begin_data(weft_frame_reader *reader, weft_opcode opcode)
{
    bool continues = opcode == WEFT_OPCODE_CONTINUATION;
    bool compressed = reader->first_byte & WEFT_FRAME_COMPRESSED;
    if (WEFT_UNLIKELY(compressed) && (continues || !reader->may_compress))
        return &reserved_bit;
    if (WEFT_UNLIKELY(continues == (reader->message_opcode == WEFT_OPCODE_CONTINUATION)))
        return continues ? &stray_continuation : &nested_message;
    if (WEFT_LIKELY(!continues)) {
        reader->message_opcode = opcode;
        reader->message_compressed = compressed;
        reader->message_length = 0;
    }
    /* Only inflating tells the size of a compressed message. */
    if (WEFT_UNLIKELY(reader->message_compressed))
        return NULL;
    if (WEFT_UNLIKELY(reader->remaining > reader->max_message_bytes - reader->message_length))
        return &weft_violation_too_big;
    reader->message_length += reader->remaining;
    return NULL;
}

static const weft_violation *begin_frame(weft_frame_reader *reader, const uint8_t *head)
{
    reader->first_byte = head[0];
    reader->remaining = payload_length(head);
    reader->in_payload = true;
    reader->head_length = reader->control_length = 0;
    if (WEFT_UNLIKELY(head[1] & MASKED))
        return &masked_frame;
    if (WEFT_UNLIKELY(head[0] & RESERVED_BITS))
        return &reserved_bit;
    if (WEFT_UNLIKELY(reader->remaining > INT64_MAX))
        return &impossible_length;

    weft_opcode opcode = head[0] & OPCODE_BITS;
    if (WEFT_LIKELY(opcode <= WEFT_OPCODE_BINARY))
        return begin_data(reader, opcode);
    if (opcode >= WEFT_OPCODE_CLOSE && opcode <= WEFT_OPCODE_PONG)
        return begin_control(reader);
    return &unknown_opcode;
}

static bool read_payload(weft_frame_reader *reader, weft_slice *input, weft_fragment *fragment)
{
    weft_slice bytes = weft_slice_take(input, (size_t)WEFT_MIN(reader->remaining, input->length));
    reader->remaining -= bytes.length;
    reader->in_payload = reader->remaining > 0;

    weft_opcode opcode = reader->first_byte & OPCODE_BITS;
    if (WEFT_UNLIKELY(weft_opcode_is_control(opcode))) {
        if (bytes.length > 0)
            memcpy(reader->control + reader->control_length, bytes.data, bytes.length);
        reader->control_length += (uint8_t)bytes.length;
        *fragment = (weft_fragment){opcode, false, true, {reader->control, reader->control_length}};
        return !reader->in_payload;
    }
    bool last = WEFT_LIKELY(!reader->in_payload) && reader->first_byte & WEFT_FRAME_FINAL;
    *fragment = (weft_fragment){reader->message_opcode, reader->message_compressed, last, bytes};
    if (WEFT_LIKELY(last))
        reader->message_opcode = WEFT_OPCODE_CONTINUATION;
    return last || bytes.length > 0;
}

WEFT_HOT_INLINE bool weft_frame_read(weft_frame_reader *reader, weft_slice *input,
                                     weft_fragment *fragment)
{
    while (input->length > 0 && !reader->violation) {
        if (WEFT_LIKELY(!reader->in_payload)) {
            const uint8_t *head = take_head(reader, input);
            if (!head)
                return false;
            reader->violation = begin_frame(reader, head);
        }
        if (WEFT_LIKELY(!reader->violation && read_payload(reader, input, fragment)))
            return true;
    }
    return false;
}

bool weft_close_code_valid(int32_t code)
{
    return (code >= 1000 && code <= 1003) || (code >= 1007 && code <= 1014) ||
           (code >= 3000 && code <= 4999);
}

const weft_violation *weft_frame_parse_close(weft_slice payload, int32_t *code, weft_slice *reason)
{
    weft_slice number = weft_slice_take(&payload, 2);
    /* Half a code is no valid one. */
    *code = number.length == 2   ? read_16((const uint8_t *)number.data)
            : number.length == 1 ? 0
                                 : WEFT_CLOSE_NO_CODE;
    *reason = payload;
    if (number.length > 0 && !weft_close_code_valid(*code))
        return &bad_close_code;
    return weft_utf8_valid(payload) ? NULL : &bad_close_reason;
}

bool weft_masks_next(weft_masks *masks, uint32_t *key)
{
    if (WEFT_UNLIKELY(masks->count == 0)) {
        if (RAND_bytes((unsigned char *)masks->keys, sizeof masks->keys) != 1) {
            ERR_clear_error();
            return false;
        }
        masks->count = WEFT_COUNT(masks->keys);
    }
    *key = masks->keys[--masks->count];
    return true;
}

static void copy_masked(uint8_t *to, weft_slice from, uint32_t key)
{
    typedef uint32_t lanes __attribute__((vector_size(16)));
    size_t at = 0;
#pragma GCC unroll 4
    for (; from.length - at >= sizeof(lanes); at += sizeof(lanes)) {
        lanes block;
        memcpy(&block, from.data + at, sizeof block);
        block ^= key;
        memcpy(to + at, &block, sizeof block);
    }
    for (const uint8_t *key_bytes = (const uint8_t *)&key; at < from.length; at++)
        to[at] = (uint8_t)from.data[at] ^ key_bytes[at % sizeof key];
}

WEFT_HOT_INLINE bool weft_frame_write(weft_buffer *out, uint8_t first_byte, weft_slice payload,
                                      uint32_t key)
{
    uint8_t *frame = (uint8_t *)weft_buffer_reserve(out, WEFT_MAX_FRAME_HEAD + payload.length);
    if (!frame)
        return false;
    frame[0] = first_byte;
    if (WEFT_UNLIKELY(payload.length > UINT16_MAX)) {
        frame[1] = MASKED | LENGTH_IN_8_BYTES;
        memcpy(frame + 2, &(uint64_t){htobe64(payload.length)}, sizeof(uint64_t));
    } else {
        /* The key overwrites the two bytes if the length needs none. */
        frame[1] = MASKED | (uint8_t)WEFT_MIN(payload.length, LENGTH_IN_2_BYTES);
        memcpy(frame + 2, &(uint16_t){htobe16((uint16_t)payload.length)}, sizeof(uint16_t));
    }
    size_t at = head_size(frame[1]);
    memcpy(frame + at, &key, sizeof key);
    at += sizeof key;
    copy_masked(frame + at, payload, key);
    weft_buffer_commit(out, at + payload.length);
    return true;
}
