/* Reading and writing frames (RFC 6455 section 5). No I/O. */
#ifndef WEFT_WEBSOCKET_FRAME_H
#define WEFT_WEBSOCKET_FRAME_H

#include "base/buffer.h"

typedef enum weft_opcode {
    WEFT_OPCODE_CONTINUATION = 0,
    WEFT_OPCODE_TEXT = WEFT_MESSAGE_TEXT,
    WEFT_OPCODE_BINARY = WEFT_MESSAGE_BINARY,
    WEFT_OPCODE_CLOSE = 8,
    WEFT_OPCODE_PING = 9,
    WEFT_OPCODE_PONG = 10
} weft_opcode;

enum {
    WEFT_FRAME_FINAL = 0x80,
    WEFT_FRAME_COMPRESSED = 0x40,
    WEFT_MAX_FRAME_HEAD = 14,
    WEFT_MAX_CONTROL_PAYLOAD = 125,

    WEFT_CLOSE_PROTOCOL_ERROR = 1002,
    WEFT_CLOSE_INVALID_DATA = 1007,
    WEFT_CLOSE_TOO_BIG = 1009,
    WEFT_CLOSE_BAD_EXTENSION = 1010,
    WEFT_CLOSE_INTERNAL_ERROR = 1011
};

/* Why the socket must fail: what to tell the user, and what to tell the server. All are static. */
typedef struct weft_violation {
    weft_status kind;
    uint16_t close_code;
    const char *text;
} weft_violation;

extern const weft_violation weft_violation_too_big, weft_violation_nomem;

/* A whole control frame, or some of a message. */
typedef struct weft_fragment {
    weft_opcode opcode; /* Never WEFT_OPCODE_CONTINUATION. */
    bool compressed, last;
    weft_slice bytes;
} weft_fragment;

static inline bool weft_opcode_is_control(weft_opcode opcode)
{
    return opcode >= WEFT_OPCODE_CLOSE;
}

/* Set the first two; zero the rest. */
typedef struct weft_frame_reader {
    uint64_t max_message_bytes;
    bool may_compress;

    const weft_violation *violation;
    weft_opcode message_opcode; /* WEFT_OPCODE_CONTINUATION between messages. */
    bool message_compressed;
    uint64_t message_length;
    bool in_payload;
    uint64_t remaining;
    uint8_t first_byte, head_length, control_length;
    uint8_t head[WEFT_MAX_FRAME_HEAD];
    char control[WEFT_MAX_CONTROL_PAYLOAD];
} weft_frame_reader;

/*
 * Takes a fragment off `input`. It borrows from `input` or the reader. False if all the input is
 * used up, or if `reader->violation` is set.
 */
bool weft_frame_read(weft_frame_reader *reader, weft_slice *input, weft_fragment *fragment);

/* RFC 6455 section 7.4, and the codes that IANA has added. */
bool weft_close_code_valid(int32_t code);

/* Splits a close frame's payload. Gives NULL or the violation. */
const weft_violation *weft_frame_parse_close(weft_slice payload, int32_t *code, weft_slice *reason);

/* Masking keys from OpenSSL's generator, fetched in bulk. All zeroes is fresh. */
typedef struct weft_masks {
    uint32_t count;
    uint32_t keys[512];
} weft_masks;

/* False if there is no randomness to be had. */
bool weft_masks_next(weft_masks *masks, uint32_t *key);

/* Appends a whole masked frame. `first_byte` is the opcode and WEFT_FRAME_ bits. */
bool weft_frame_write(weft_buffer *out, uint8_t first_byte, weft_slice payload, uint32_t key);

#endif
