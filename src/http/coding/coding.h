/* One interface over the decompression libraries. */
#ifndef WEFT_HTTP_CODING_CODING_H
#define WEFT_HTTP_CODING_CODING_H

#include "http/source.h"

/* What one step works on. Both lengths fit in 32 bits. */
typedef struct weft_coding_io {
    weft_slice in;
    char *out;
    size_t room;
    const char *problem; /* Static text that explains WEFT_ERR_DECODING. */
} weft_coding_io;

typedef struct weft_coding {
    const char *name;
    bool concatenates; /* Another stream may follow the end of one. */
    bool padded;       /* So may zeroes. */

    /* Prepares `*state`, at first NULL, for the stream that begins at `io->in`, never empty. */
    weft_status (*start)(void **state, weft_coding_io *io);

    /*
     * Decodes until the input or the room runs out (WEFT_OK) or the stream ends (WEFT_END).
     * Errors, here and above: WEFT_ERR_DECODING, WEFT_ERR_NOMEM.
     */
    weft_status (*step)(void *state, weft_coding_io *io);

    void (*destroy)(void *state);
} weft_coding;

extern const weft_coding weft_coding_gzip_zlib, weft_coding_deflate, weft_coding_brotli,
    weft_coding_zstd;
#ifdef HAVE_ISAL
extern const weft_coding weft_coding_gzip_isal;
#endif

/* Records a step from what the library says is left. */
static inline void weft_coding_advance(weft_coding_io *io, size_t in_left, size_t room_left)
{
    weft_slice_take(&io->in, io->in.length - in_left);
    io->out += io->room - room_left;
    io->room = room_left;
}

static inline weft_status weft_coding_corrupt(weft_coding_io *io, const char *problem)
{
    io->problem = problem;
    return WEFT_ERR_DECODING;
}

/* Takes the reference to `upstream`, unless it gives NULL for want of memory. */
weft_source *weft_decoder_new(const weft_coding *coding, weft_source *upstream);

#endif
