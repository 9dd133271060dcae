/* A body made of other bodies with text between them. */
#ifndef WEFT_HTTP_BODY_MULTIPART_BODY_H
#define WEFT_HTTP_BODY_MULTIPART_BODY_H

#include "http/body.h"

/* A body, and the place in the text where it belongs. */
typedef struct weft_insert {
    size_t offset;
    weft_body *body; /* Owned. */
} weft_insert;

/* All zeroes is empty. */
typedef struct weft_layout {
    weft_buffer text;
    weft_buffer inserts; /* An array of weft_insert, by offset. */
} weft_layout;

static inline const weft_insert *weft_layout_inserts(const weft_layout *layout, size_t *count)
{
    *count = weft_buffer_length(&layout->inserts) / sizeof(weft_insert);
    return (const void *)layout->inserts.memory;
}

/* Retains `body` at the end of the text so far. Without memory, the text is marked as failed. */
void weft_layout_insert(weft_layout *layout, weft_body *body);

void weft_layout_free(weft_layout *layout);

/* Takes the contents of `layout`, whose text does not end in an insert, if it succeeds. */
weft_status weft_multipart_body_new(weft_slice media_type, weft_layout *layout, weft_body **body);

#endif
