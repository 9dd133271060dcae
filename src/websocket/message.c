#include "websocket/message.h"

static const weft_violation invalid_text = {WEFT_ERR_PROTOCOL, WEFT_CLOSE_INVALID_DATA,
                                            "the server sent a text message that is not UTF-8"};

WEFT_HOT_INLINE const weft_violation *
weft_message_add(weft_message_reader *reader, const weft_fragment *fragment, uint64_t limit)
{
    weft_buffer *content = &reader->content;
    if (WEFT_LIKELY(!reader->unfinished)) {
        weft_buffer_recycle(content);
        reader->utf8 = WEFT_UTF8_WHOLE;
    }
    reader->unfinished = !fragment->last;

    size_t checked = weft_buffer_length(content);
    const weft_violation *violation = NULL;
    if (WEFT_UNLIKELY(fragment->compressed))
        violation = weft_inflate(&reader->inflater, fragment, content, limit);
    else if (!weft_buffer_append(content, fragment->bytes))
        violation = &weft_violation_nomem;
    if (violation || fragment->opcode != WEFT_OPCODE_TEXT)
        return violation;

    weft_slice fresh = weft_buffer_slice(content);
    weft_slice_take(&fresh, checked);
    reader->utf8 = weft_utf8_advance(reader->utf8, fresh);
    bool valid =
        fragment->last ? reader->utf8 == WEFT_UTF8_WHOLE : reader->utf8 != WEFT_UTF8_INVALID;
    return valid ? NULL : &invalid_text;
}

void weft_message_reader_free(weft_message_reader *reader)
{
    weft_buffer_free(&reader->content);
    weft_inflater_free(&reader->inflater);
}

bool weft_message_write(weft_deflater *deflater, weft_deflate_terms terms, weft_opcode opcode,
                        weft_slice message, uint32_t key, weft_buffer *out)
{
    uint8_t first_byte = WEFT_FRAME_FINAL | opcode;
    if (!weft_message_is_deflated(terms, message))
        return weft_frame_write(out, first_byte, message, key);

    weft_slice payload;
    bool written = weft_deflate(deflater, terms, message, &payload) &&
                   weft_frame_write(out, first_byte | WEFT_FRAME_COMPRESSED, payload, key);
    /* Later messages must not refer to one that the server never gets. */
    if (!written || terms.client_no_context_takeover)
        weft_deflater_forget(deflater);
    return written;
}
