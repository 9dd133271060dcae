/* Between whole messages and frames. No I/O. */
#ifndef WEFT_WEBSOCKET_MESSAGE_H
#define WEFT_WEBSOCKET_MESSAGE_H

#include "base/utf8.h"
#include "websocket/deflate.h"

enum {
    WEFT_MIN_DEFLATED_LENGTH = 1024
};

/* All zeroes is fresh. */
typedef struct weft_message_reader {
    weft_buffer content; /* Whole after a last fragment, until the next fragment. */
    bool unfinished;
    weft_utf8_state utf8;
    weft_inflater inflater;
} weft_message_reader;

/* Adds a fragment of a text or binary message. Gives NULL or the violation. */
const weft_violation *weft_message_add(weft_message_reader *reader, const weft_fragment *fragment,
                                       uint64_t limit);
void weft_message_reader_free(weft_message_reader *reader);

static inline bool weft_message_is_deflated(weft_deflate_terms terms, weft_slice message)
{
    return message.length >= WEFT_MIN_DEFLATED_LENGTH && weft_deflate_usable(terms);
}

/* Appends `message` as one frame, masked with `key`. False without memory. */
bool weft_message_write(weft_deflater *deflater, weft_deflate_terms terms, weft_opcode opcode,
                        weft_slice message, uint32_t key, weft_buffer *out);

#endif
