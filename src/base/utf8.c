#include "base/utf8.h"

/*
 * A state is a bit offset into a row of `moves`, where six bits give the next state. The row
 * depends on the byte alone, so only one shift per byte waits for the byte before it.
 */
enum {
    WHOLE = WEFT_UTF8_WHOLE,
    NEED_1 = 12,
    NEED_2 = 18,
    NEED_3 = 24,
    AFTER_E0 = 30, /* These four narrow the next byte: no overlong form, surrogate or excess. */
    AFTER_ED = 36,
    AFTER_F0 = 42,
    AFTER_F4 = 48,
    STATE_BITS = 63
};

#define MOVE(from, to) ((uint64_t)(to) << (from))
#define CONTINUES (MOVE(NEED_1, WHOLE) | MOVE(NEED_2, NEED_1) | MOVE(NEED_3, NEED_2))

static const uint64_t moves[256] = {
    [0x00 ... 0x7f] = MOVE(WHOLE, WHOLE),
    [0x80 ... 0x8f] = CONTINUES | MOVE(AFTER_ED, NEED_1) | MOVE(AFTER_F4, NEED_2),
    [0x90 ... 0x9f] = CONTINUES | MOVE(AFTER_ED, NEED_1) | MOVE(AFTER_F0, NEED_2),
    [0xa0 ... 0xbf] = CONTINUES | MOVE(AFTER_E0, NEED_1) | MOVE(AFTER_F0, NEED_2),
    [0xc2 ... 0xdf] = MOVE(WHOLE, NEED_1),
    [0xe0] = MOVE(WHOLE, AFTER_E0),
    [0xe1 ... 0xec] = MOVE(WHOLE, NEED_2),
    [0xed] = MOVE(WHOLE, AFTER_ED),
    [0xee ... 0xef] = MOVE(WHOLE, NEED_2),
    [0xf0] = MOVE(WHOLE, AFTER_F0),
    [0xf1 ... 0xf3] = MOVE(WHOLE, NEED_3),
    [0xf4] = MOVE(WHOLE, AFTER_F4),
};

static uint64_t step(uint64_t state, char byte)
{
    return moves[(uint8_t)byte] >> (state & STATE_BITS);
}

enum {
    BLOCK = 32
};

static bool block_is_ascii(const char *block)
{
    uint64_t words[BLOCK / 8];
    memcpy(words, block, BLOCK);
    return ((words[0] | words[1] | words[2] | words[3]) & UINT64_C(0x8080808080808080)) == 0;
}

weft_utf8_state weft_utf8_advance(weft_utf8_state state, weft_slice bytes)
{
    uint64_t now = state;
    size_t at = 0;
    for (; bytes.length - at >= BLOCK; at += BLOCK) {
        if ((now & STATE_BITS) == WHOLE && block_is_ascii(bytes.data + at))
            continue;
#pragma GCC unroll 8
        for (size_t i = 0; i < BLOCK; i++)
            now = step(now, bytes.data[at + i]);
    }
    for (; at < bytes.length; at++)
        now = step(now, bytes.data[at]);
    return (weft_utf8_state)(now & STATE_BITS);
}

/* Takes one character, or the longest start of one, or else one byte. True for a character. */
static bool take_sequence(weft_slice *text, weft_slice *sequence)
{
    uint64_t state = WHOLE;
    size_t length = 0;
    do {
        state = step(state, text->data[length]) & STATE_BITS;
    } while (state != WEFT_UTF8_INVALID && ++length < text->length && state != WHOLE);
    *sequence = weft_slice_take(text, WEFT_MAX(length, 1));
    return state == WHOLE;
}

bool weft_utf8_append_repaired(weft_buffer *out, weft_slice text)
{
    if (weft_utf8_valid(text))
        return weft_buffer_append(out, text);
    while (text.length > 0) {
        weft_slice sequence;
        bool whole = take_sequence(&text, &sequence);
        weft_buffer_append(out, whole ? sequence : WEFT_TEXT("\xef\xbf\xbd"));
    }
    return !out->failed;
}
