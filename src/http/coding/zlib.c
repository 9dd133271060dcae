/* The deflate coding, and gzip where ISA-L is missing. */
#include "http/coding/coding.h"

#define ZLIB_CONST
#include <zlib.h>

static weft_status start_stream(void **state, int window_bits)
{
    if (*state)
        return inflateReset(*state) == Z_OK ? WEFT_OK : WEFT_ERR_NOMEM;
    z_stream *stream = malloc(sizeof *stream);
    if (!stream)
        return WEFT_ERR_NOMEM;
    *stream = (z_stream){0};
    if (inflateInit2(stream, window_bits) != Z_OK) {
        free(stream);
        return WEFT_ERR_NOMEM;
    }
    *state = stream;
    return WEFT_OK;
}

static weft_status start_gzip(void **state, weft_coding_io *io)
{
    (void)io;
    return start_stream(state, 16 + MAX_WBITS);
}

/*
 * Some servers leave out the zlib wrapper (RFC 9110 section 8.4.1.2). Its first byte, read as raw
 * deflate, would be a stored block with a padding bit set, which encoders do not write.
 */
static weft_status start_deflate(void **state, weft_coding_io *io)
{
    bool wrapped = (io->in.data[0] & 0x0f) == Z_DEFLATED;
    return start_stream(state, wrapped ? MAX_WBITS : -MAX_WBITS);
}

static weft_status step(void *state, weft_coding_io *io)
{
    z_stream *stream = state;
    stream->next_in = (const Bytef *)io->in.data;
    stream->avail_in = (uInt)io->in.length;
    stream->next_out = (Bytef *)io->out;
    stream->avail_out = (uInt)io->room;
    int result = inflate(stream, Z_SYNC_FLUSH);
    weft_coding_advance(io, stream->avail_in, stream->avail_out);
    switch (result) {
    case Z_OK:
    case Z_BUF_ERROR: /* Only says that there was nothing to do. */
        return WEFT_OK;
    case Z_STREAM_END:
        return WEFT_END;
    case Z_MEM_ERROR:
        return WEFT_ERR_NOMEM;
    default:
        return weft_coding_corrupt(io, stream->msg ? stream->msg : zError(result));
    }
}

static void destroy(void *state)
{
    inflateEnd(state);
    free(state);
}

const weft_coding weft_coding_gzip_zlib = {.name = "gzip",
                                           .concatenates = true,
                                           .padded = true,
                                           .start = start_gzip,
                                           .step = step,
                                           .destroy = destroy};

const weft_coding weft_coding_deflate = {
    .name = "deflate", .start = start_deflate, .step = step, .destroy = destroy};
