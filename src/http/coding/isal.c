/* The gzip coding through ISA-L, which inflates at over twice zlib's speed. */
#include "http/coding/coding.h"

#include <isa-l/igzip_lib.h>

typedef struct gzip_member {
    bool in_header;
    struct isal_gzip_header header;
    struct inflate_state inflater;
} gzip_member;

static weft_status start(void **state, weft_coding_io *io)
{
    (void)io;
    /* Not zeroed: most of its 87 KB is never touched for a small body. */
    if (!*state)
        *state = malloc(sizeof(gzip_member));
    gzip_member *member = *state;
    if (!member)
        return WEFT_ERR_NOMEM;
    member->in_header = true;
    member->header = (struct isal_gzip_header){0};
    isal_inflate_init(&member->inflater);
    member->inflater.crc_flag = ISAL_GZIP_NO_HDR_VER;
    return WEFT_OK;
}

/* In zlib's words, so that a message does not depend on the build. */
static const char *describe(int result)
{
    switch (result) {
    case ISAL_INVALID_WRAPPER:
        return "incorrect header check";
    case ISAL_UNSUPPORTED_METHOD:
        return "unknown compression method";
    case ISAL_INCORRECT_CHECKSUM:
        return "incorrect data check";
    case ISAL_INVALID_LOOKBACK:
        return "invalid distance too far back";
    case ISAL_INVALID_SYMBOL:
        return "invalid code";
    default:
        return "invalid block";
    }
}

/* Apart from isal_inflate(), which forgets a header's running CRC between calls. */
static int read_header(gzip_member *member)
{
    enum {
        RESERVED_FLAGS = 0xe0 /* Must be refused (RFC 1952 section 2.3.1.2). */
    };
    int result = isal_read_gzip_header(&member->inflater, &member->header);
    if (result != ISAL_DECOMP_OK)
        return result;
    member->in_header = false;
    return member->header.flags & RESERVED_FLAGS ? ISAL_INVALID_WRAPPER : ISAL_DECOMP_OK;
}

static weft_status step(void *state, weft_coding_io *io)
{
    gzip_member *member = state;
    struct inflate_state *inflater = &member->inflater;
    inflater->next_in = (uint8_t *)io->in.data;
    inflater->avail_in = (uint32_t)io->in.length;
    inflater->next_out = (uint8_t *)io->out;
    inflater->avail_out = (uint32_t)io->room;
    int result = member->in_header ? read_header(member) : ISAL_DECOMP_OK;
    if (result == ISAL_DECOMP_OK)
        result = isal_inflate(inflater);
    /* After an error, avail_out may count a match that was never copied, and wrap below zero. */
    if (result < 0)
        return weft_coding_corrupt(io, describe(result));
    weft_coding_advance(io, inflater->avail_in, inflater->avail_out);
    return inflater->block_state == ISAL_BLOCK_FINISH ? WEFT_END : WEFT_OK;
}

const weft_coding weft_coding_gzip_isal = {.name = "gzip",
                                           .concatenates = true,
                                           .padded = true,
                                           .start = start,
                                           .step = step,
                                           .destroy = free};
