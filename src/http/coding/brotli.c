/* The br coding (RFC 7932). */
#include "http/coding/coding.h"

#include <brotli/decode.h>

static weft_status start(void **state, weft_coding_io *io)
{
    (void)io;
    *state = BrotliDecoderCreateInstance(NULL, NULL, NULL);
    return *state ? WEFT_OK : WEFT_ERR_NOMEM;
}

static weft_status step(void *state, weft_coding_io *io)
{
    const uint8_t *in = (const uint8_t *)io->in.data;
    uint8_t *out = (uint8_t *)io->out;
    size_t in_left = io->in.length, room_left = io->room;
    BrotliDecoderResult result =
        BrotliDecoderDecompressStream(state, &in_left, &in, &room_left, &out, NULL);
    weft_coding_advance(io, in_left, room_left);
    if (result != BROTLI_DECODER_RESULT_ERROR)
        return result == BROTLI_DECODER_RESULT_SUCCESS ? WEFT_END : WEFT_OK;
    BrotliDecoderErrorCode code = BrotliDecoderGetErrorCode(state);
    if (code <= BROTLI_DECODER_ERROR_ALLOC_CONTEXT_MODES &&
        code >= BROTLI_DECODER_ERROR_ALLOC_BLOCK_TYPE_TREES)
        return WEFT_ERR_NOMEM;
    return weft_coding_corrupt(io, BrotliDecoderErrorString(code));
}

static void destroy(void *state)
{
    BrotliDecoderDestroyInstance(state);
}

const weft_coding weft_coding_brotli = {
    .name = "br", .start = start, .step = step, .destroy = destroy};
