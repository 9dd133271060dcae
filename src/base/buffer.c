#include "base/buffer.h"

#include <limits.h>
#include <openssl/evp.h>
#include <stdarg.h>
#include <stdio.h>

bool weft_buffer_grow(weft_buffer *buffer, size_t count)
{
    size_t length = weft_buffer_length(buffer);
    /* Sliding only over a gap at least as large as the content keeps the copying linear. */
    if (buffer->start > 0 && buffer->start >= length) {
        memmove(buffer->memory, buffer->memory + buffer->start, length);
        buffer->start = 0;
        buffer->end = length;
        if (buffer->capacity - length > count)
            return true;
    }
    size_t capacity = WEFT_MAX(buffer->end + count + 1, buffer->capacity * 2);
    char *memory = count < SIZE_MAX / 4 ? realloc(buffer->memory, capacity) : NULL;
    if (!memory) {
        buffer->failed = true;
        return false;
    }
    buffer->memory = memory;
    buffer->capacity = capacity;
    return true;
}

bool weft_buffer_printf(weft_buffer *buffer, const char *format, ...)
{
    va_list arguments;
    size_t wanted = 64;
    for (;;) {
        char *room = weft_buffer_reserve(buffer, wanted);
        if (!room)
            return false;
        size_t available = buffer->capacity - buffer->end;
        va_start(arguments, format);
        int length = vsnprintf(room, available, format, arguments);
        va_end(arguments);
        if (length < 0) {
            buffer->failed = true;
            return false;
        }
        wanted = (size_t)length;
        if (wanted < available) {
            weft_buffer_commit(buffer, wanted);
            return true;
        }
    }
}

bool weft_buffer_append_base64(weft_buffer *buffer, weft_slice bytes)
{
    enum {
        BLOCK = 3 * (INT_MAX / 8)
    };
    while (bytes.length > 0) {
        weft_slice block = weft_slice_take(&bytes, BLOCK);
        char *room = weft_buffer_reserve(buffer, (block.length + 2) / 3 * 4);
        if (!room)
            return false;
        int length = EVP_EncodeBlock((unsigned char *)room, (const unsigned char *)block.data,
                                     (int)block.length);
        weft_buffer_commit(buffer, (size_t)length);
    }
    return !buffer->failed;
}
