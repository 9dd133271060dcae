/*
 * A growing run of bytes, filled at the back and drained at the front. All zeroes is empty.
 *
 * A failed allocation is remembered in `failed` and later appends do nothing, so a writer may
 * append many times and check once. There is always room for a NUL after the content.
 */
#ifndef WEFT_BASE_BUFFER_H
#define WEFT_BASE_BUFFER_H

#include "base/slice.h"

typedef struct weft_buffer {
    char *memory;
    size_t start, end, capacity;
    bool failed;
} weft_buffer;

bool weft_buffer_grow(weft_buffer *buffer, size_t count);

static inline size_t weft_buffer_length(const weft_buffer *buffer)
{
    return buffer->end - buffer->start;
}

static inline weft_slice weft_buffer_slice(const weft_buffer *buffer)
{
    return WEFT_LIKELY(buffer->memory)
               ? (weft_slice){buffer->memory + buffer->start, buffer->end - buffer->start}
               : WEFT_TEXT("");
}

/* Room for `count` more bytes, or NULL. weft_buffer_commit() then says how many were written. */
static inline char *weft_buffer_reserve(weft_buffer *buffer, size_t count)
{
    if (WEFT_UNLIKELY(buffer->failed) || (WEFT_UNLIKELY(buffer->capacity - buffer->end <= count) &&
                                          !weft_buffer_grow(buffer, count)))
        return NULL;
    return buffer->memory + buffer->end;
}

static inline void weft_buffer_commit(weft_buffer *buffer, size_t count)
{
    buffer->end += count;
}

static inline bool weft_buffer_append(weft_buffer *buffer, weft_slice bytes)
{
    char *room = weft_buffer_reserve(buffer, bytes.length);
    if (WEFT_LIKELY(room && bytes.length > 0)) {
        memcpy(room, bytes.data, bytes.length);
        buffer->end += bytes.length;
    }
    return room != NULL;
}

static inline bool weft_buffer_append_byte(weft_buffer *buffer, char byte)
{
    return weft_buffer_append(buffer, (weft_slice){&byte, 1});
}

bool weft_buffer_printf(weft_buffer *buffer, const char *format, ...) WEFT_PRINTF(2, 3);
bool weft_buffer_append_base64(weft_buffer *buffer, weft_slice bytes);

/* The content, followed by a NUL. */
static inline weft_slice weft_buffer_text(weft_buffer *buffer)
{
    if (WEFT_LIKELY(buffer->memory))
        buffer->memory[buffer->end] = '\0';
    return weft_buffer_slice(buffer);
}

/* Drops up to `count` bytes from the front. They stay in place until the next append. */
static inline void weft_buffer_consume(weft_buffer *buffer, size_t count)
{
    buffer->start += WEFT_MIN(count, weft_buffer_length(buffer));
    if (WEFT_LIKELY(buffer->start == buffer->end))
        buffer->start = buffer->end = 0;
}

/* Empties the buffer and keeps its memory. */
static inline void weft_buffer_clear(weft_buffer *buffer)
{
    buffer->start = buffer->end = 0;
    buffer->failed = false;
}

static inline void weft_buffer_free(weft_buffer *buffer)
{
    if (buffer->memory)
        free(buffer->memory);
    *buffer = (weft_buffer){0};
}

/* Empties a buffer for reuse. Much memory stays only while the contents keep needing it. */
static inline void weft_buffer_recycle(weft_buffer *buffer)
{
    if (WEFT_UNLIKELY(buffer->capacity > 256 * WEFT_KIB) && buffer->end < buffer->capacity / 8)
        weft_buffer_free(buffer);
    weft_buffer_clear(buffer);
}

#endif
