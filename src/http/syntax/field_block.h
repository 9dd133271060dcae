/* Header lines up to a blank one (RFC 9112 section 5), split at any byte. */
#ifndef WEFT_HTTP_SYNTAX_FIELD_BLOCK_H
#define WEFT_HTTP_SYNTAX_FIELD_BLOCK_H

#include "base/buffer.h"
#include "http/fields.h"

/* All zeroes is ready for a block. It is ready for another after each WEFT_OK. */
typedef struct weft_field_block {
    weft_buffer pending; /* A block that has arrived in part. */
} weft_field_block;

/*
 * Takes bytes off `in` and `*budget` up to the blank line, and only then adds the fields. With a
 * `start_line`, the first line goes there instead, trimmed and NUL-terminated; the caller has seen
 * that it is not blank. `what` names the fields in messages.
 * Returns WEFT_OK; WEFT_AGAIN, having taken all of `in`; or WEFT_ERR_PROTOCOL, WEFT_ERR_LIMIT or
 * WEFT_ERR_NOMEM with `*error`.
 */
weft_status weft_field_block_parse(weft_field_block *block, weft_slice *in, size_t *budget,
                                   const char *what, weft_slice *start_line, weft_fields *fields,
                                   weft_error **error);

static inline void weft_field_block_free(weft_field_block *block)
{
    weft_buffer_free(&block->pending);
}

#endif
