/* Undoing content codings (RFC 9110 section 8.4) as the reader reads. */
#ifndef WEFT_HTTP_CODING_DECODER_H
#define WEFT_HTTP_CODING_DECODER_H

#include "http/source.h"

#define WEFT_ACCEPT_ENCODING "gzip, deflate, br, zstd"

enum {
    WEFT_MAX_CODINGS = 4
};

/*
 * Wraps `*source` in a decoder for each coding that `fields` name in Content-Encoding. It is cheap,
 * and runs under the lock: a decoder's state is made at its first pull. A body of no bytes at all
 * decodes to none. Gives WEFT_OK if it wrapped; WEFT_END, changing nothing, if there is no coding
 * or an unknown one; WEFT_ERR_LIMIT for too many; or WEFT_ERR_NOMEM. `*source` is always the
 * caller's.
 */
weft_status weft_decoder_wrap(const weft_fields *fields, weft_source **source);

#endif
