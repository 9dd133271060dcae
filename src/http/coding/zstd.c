/* The zstd coding (RFC 8878). */
#include "http/coding/coding.h"

#include <zstd.h>
#include <zstd_errors.h>

enum {
    MAX_WINDOW_LOG = 23 /* 8 MiB (RFC 9659). */
};

static weft_status start(void **state, weft_coding_io *io)
{
    /* libzstd may also read the formats from before the RFC, and sets no limit on their windows. */
    unsigned first = (unsigned char)io->in.data[0];
    if (first != (ZSTD_MAGICNUMBER & 0xff) && (first & 0xf0) != (ZSTD_MAGIC_SKIPPABLE_START & 0xf0))
        return weft_coding_corrupt(io, "not the start of a frame");
    if (*state)
        return WEFT_OK;
    *state = ZSTD_createDCtx();
    if (!*state)
        return WEFT_ERR_NOMEM;
    ZSTD_DCtx_setParameter(*state, ZSTD_d_windowLogMax, MAX_WINDOW_LOG);
    return WEFT_OK;
}

static weft_status step(void *state, weft_coding_io *io)
{
    ZSTD_inBuffer in = {io->in.data, io->in.length, 0};
    ZSTD_outBuffer out = {io->out, io->room, 0};
    size_t result = ZSTD_decompressStream(state, &out, &in);
    weft_coding_advance(io, in.size - in.pos, out.size - out.pos);
    switch (ZSTD_getErrorCode(result)) {
    case ZSTD_error_no_error:
        return result == 0 ? WEFT_END : WEFT_OK;
    case ZSTD_error_memory_allocation:
        return WEFT_ERR_NOMEM;
    case ZSTD_error_frameParameter_windowTooLarge:
        return weft_coding_corrupt(io, "its window is larger than the 8 MiB that HTTP allows");
    default:
        return weft_coding_corrupt(io, ZSTD_getErrorName(result));
    }
}

static void destroy(void *state)
{
    ZSTD_freeDCtx(state);
}

const weft_coding weft_coding_zstd = {
    .name = "zstd", .concatenates = true, .start = start, .step = step, .destroy = destroy};
