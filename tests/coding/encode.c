#include "coding/encode.h"

#include "support/scratch.h"

#include <brotli/encode.h>
#include <zstd.h>
#define ZLIB_CONST
#include <zlib.h>

/* Each of these gives the room that is left. */

static size_t encode_zlib(int bits, weft_slice content, bool finished, uint8_t *out, size_t room)
{
    z_stream stream = {.next_in = (const Bytef *)content.data,
                       .avail_in = (uInt)content.length,
                       .next_out = out,
                       .avail_out = (uInt)room};
    REQUIRE(deflateInit2(&stream, 6, Z_DEFLATED, bits, 8, Z_DEFAULT_STRATEGY) == Z_OK);
    REQUIRE(deflate(&stream, finished ? Z_FINISH : Z_SYNC_FLUSH) >= Z_OK);
    deflateEnd(&stream);
    return stream.avail_out;
}

static size_t encode_brotli(weft_slice content, bool finished, uint8_t *out, size_t room)
{
    const uint8_t *in = (const uint8_t *)content.data;
    BrotliEncoderState *state = BrotliEncoderCreateInstance(NULL, NULL, NULL);
    BrotliEncoderSetParameter(state, BROTLI_PARAM_QUALITY, 2);
    REQUIRE(BrotliEncoderCompressStream(state,
                                        finished ? BROTLI_OPERATION_FINISH : BROTLI_OPERATION_FLUSH,
                                        &content.length, &in, &room, &out, NULL));
    BrotliEncoderDestroyInstance(state);
    return room;
}

static size_t encode_zstd(weft_slice content, bool finished, uint8_t *out, size_t room)
{
    ZSTD_inBuffer input = {content.data, content.length, 0};
    ZSTD_outBuffer output = {out, room, 0};
    ZSTD_CCtx *state = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(state, ZSTD_c_checksumFlag, 1);
    REQUIRE(ZSTD_compressStream2(state, &output, &input, finished ? ZSTD_e_end : ZSTD_e_flush) ==
            0);
    ZSTD_freeCCtx(state);
    return room - output.pos;
}

void encode(weft_buffer *out, encoding kind, weft_slice content, bool finished)
{
    static const int window_bits[] = {[GZIP] = 31, [ZLIB] = 15, [RAW_DEFLATE] = -15};
    size_t room = content.length + content.length / 8 + 256;
    uint8_t *start = (uint8_t *)weft_buffer_reserve(out, room);
    REQUIRE(start);
    size_t left = kind == BROTLI ? encode_brotli(content, finished, start, room)
                  : kind == ZSTD ? encode_zstd(content, finished, start, room)
                                 : encode_zlib(window_bits[kind], content, finished, start, room);
    REQUIRE(left > 0);
    weft_buffer_commit(out, room - left);
}
