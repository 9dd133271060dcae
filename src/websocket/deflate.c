#include "websocket/deflate.h"

#define ZLIB_CONST
#include <zlib.h>

/* The end of the empty block that flushes a message, which the sender leaves off. */
#define TAIL WEFT_TEXT("\x00\x00\xff\xff")

enum {
    MIN_WINDOW_BITS = 8,
    MEMORY_LEVEL = 8,
    MIN_OUTPUT_STEP = 4096,
    MAX_STEP = 1 << 30,     /* zlib counts in 32 bits. */
    AT_BLOCK_BOUNDARY = 128 /* In `data_type` after inflate(). */
};

static const weft_violation corrupt = {WEFT_ERR_DECODING, WEFT_CLOSE_INVALID_DATA,
                                       "the server sent a corrupt compressed message"};

/* 0 if invalid. */
static uint8_t window_bits(weft_slice value)
{
    if (value.length >= 2 && value.data[0] == '"' && value.data[value.length - 1] == '"')
        value = (weft_slice){value.data + 1, value.length - 2};
    uint64_t bits = 0;
    bool valid = weft_slice_to_decimal(value, MAX_WBITS, &bits) == WEFT_OK &&
                 bits >= MIN_WINDOW_BITS && value.data[0] != '0';
    return valid ? (uint8_t)bits : 0;
}

bool weft_deflate_accept(weft_deflate_terms *terms, weft_slice extension)
{
    weft_slice name;
    bool more = weft_slice_cut(&extension, ';', &name);
    if (terms->accepted ||
        !weft_slice_equal_nocase(weft_slice_trim(name), WEFT_TEXT("permessage-deflate")))
        return false;
    terms->accepted = true;

    /* Inflating with the largest window suits whatever the server does with its own. */
    bool client_window = false, server_window = false, server_no_context_takeover = false;
    while (more) {
        weft_slice value;
        more = weft_slice_cut(&extension, ';', &value);
        bool has_value = weft_slice_cut(&value, '=', &name);
        name = weft_slice_trim(name);
        bool *seen = NULL;
        if (weft_slice_equal_nocase(name, WEFT_TEXT("server_max_window_bits")))
            seen = window_bits(weft_slice_trim(value)) ? &server_window : NULL;
        else if (weft_slice_equal_nocase(name, WEFT_TEXT("server_no_context_takeover")))
            seen = has_value ? NULL : &server_no_context_takeover;
        else if (weft_slice_equal_nocase(name, WEFT_TEXT("client_no_context_takeover")))
            seen = has_value ? NULL : &terms->client_no_context_takeover;
        if (weft_slice_equal_nocase(name, WEFT_TEXT("client_max_window_bits"))) {
            terms->client_window_bits = window_bits(weft_slice_trim(value));
            seen = terms->client_window_bits ? &client_window : NULL;
        }
        if (!seen || *seen)
            return false;
        *seen = true;
    }
    return true;
}

/* One call of deflate() or inflate() that flushes what it can. It writes at most `room` bytes. */
static int run(z_stream *stream, int (*code)(z_stream *, int), weft_slice *input, weft_buffer *out,
               size_t room)
{
    room = WEFT_MIN(room, MAX_STEP);
    stream->next_out = (Bytef *)weft_buffer_reserve(out, room);
    if (!stream->next_out)
        return Z_MEM_ERROR;
    size_t offered = WEFT_MIN(input->length, MAX_STEP);
    stream->next_in = (const Bytef *)input->data;
    stream->avail_in = (uInt)offered;
    stream->avail_out = (uInt)room;
    int result = code(stream, Z_SYNC_FLUSH);
    weft_slice_take(input, offered - stream->avail_in);
    weft_buffer_commit(out, room - stream->avail_out);
    return result == Z_BUF_ERROR ? Z_OK : result;
}

static z_stream *new_stream(bool deflating, int bits)
{
    z_stream *stream = calloc(1, sizeof *stream);
    if (!stream)
        return NULL;
    int result = deflating ? deflateInit2(stream, Z_BEST_SPEED, Z_DEFLATED, -bits, MEMORY_LEVEL,
                                          Z_DEFAULT_STRATEGY)
                           : inflateInit2(stream, -bits);
    if (result == Z_OK)
        return stream;
    free(stream);
    return NULL;
}

bool weft_deflate(weft_deflater *deflater, weft_deflate_terms terms, weft_slice message,
                  weft_slice *payload)
{
    if (!deflater->stream)
        deflater->stream =
            new_stream(true, terms.client_window_bits ? terms.client_window_bits : MAX_WBITS);
    if (!deflater->stream)
        return false;
    weft_buffer *out = &deflater->output;
    weft_buffer_recycle(out);
    do {
        size_t room = message.length / 2 + MIN_OUTPUT_STEP;
        if (run(deflater->stream, deflate, &message, out, room) != Z_OK)
            return false;
    } while (message.length > 0 || deflater->stream->avail_out == 0);
    *payload = weft_buffer_slice(out);
    /* zlib writes nothing for a second flush in a row (RFC 7692 section 7.2.3.6). */
    *payload = payload->length == 0 ? WEFT_TEXT("\x00")
                                    : weft_slice_take(payload, payload->length - TAIL.length);
    return true;
}

void weft_deflater_forget(weft_deflater *deflater)
{
    if (deflater->stream)
        deflateReset(deflater->stream);
}

void weft_deflater_free(weft_deflater *deflater)
{
    if (deflater->stream)
        deflateEnd(deflater->stream);
    free(deflater->stream);
    weft_buffer_free(&deflater->output);
}

static const weft_violation *inflate_bytes(weft_inflater *inflater, weft_slice input,
                                           weft_buffer *out, uint64_t limit)
{
    for (bool pending = input.length > 0; pending;) {
        size_t length = weft_buffer_length(out);
        size_t wanted = WEFT_MAX(length, input.length) + MIN_OUTPUT_STEP;
        size_t room = (size_t)WEFT_MIN(wanted, limit - length) + 1;
        int result = run(inflater->stream, inflate, &input, out, room);
        if (weft_buffer_length(out) > limit)
            return &weft_violation_too_big;
        if (result != Z_OK && result != Z_STREAM_END)
            return result == Z_MEM_ERROR ? &weft_violation_nomem : &corrupt;
        inflater->needs_tail = result == Z_OK;
        /* Blocks may follow a final one, and refer to it (RFC 7692 section 7.2.3.4). */
        if (result == Z_STREAM_END)
            inflateResetKeep(inflater->stream);
        pending = input.length > 0 || (result == Z_OK && inflater->stream->avail_out == 0);
    }
    return NULL;
}

const weft_violation *weft_inflate(weft_inflater *inflater, const weft_fragment *fragment,
                                   weft_buffer *out, uint64_t limit)
{
    if (!inflater->stream)
        inflater->stream = new_stream(false, MAX_WBITS);
    if (!inflater->stream)
        return &weft_violation_nomem;
    const weft_violation *violation = inflate_bytes(inflater, fragment->bytes, out, limit);
    if (violation || !fragment->last || !inflater->needs_tail)
        return violation;

    violation = inflate_bytes(inflater, TAIL, out, limit);
    if (!violation && inflater->needs_tail && !(inflater->stream->data_type & AT_BLOCK_BOUNDARY))
        violation = &corrupt;
    inflater->needs_tail = false;
    return violation;
}

void weft_inflater_free(weft_inflater *inflater)
{
    if (inflater->stream)
        inflateEnd(inflater->stream);
    free(inflater->stream);
}
