#include "http1/parser/chunked.h"

enum {
    MAX_SIZE_LINE = 4096
};

typedef enum chunk_state {
    SIZE_START,
    SIZE,
    AFTER_SIZE,
    EXTENSION,
    SIZE_LF,
    DATA,
    DATA_CR,
    DATA_LF,
    DONE
} chunk_state;

/* Each of these takes one byte of framing, and gives NULL or what is wrong with it. */

static const char *end_size_line(weft_chunked *chunked, char c)
{
    if (c != '\n')
        return "a chunk's size line holds a bare CR";
    chunked->state = chunked->remaining > 0 ? DATA : DONE;
    return NULL;
}

static const char *follow_size(weft_chunked *chunked, char c)
{
    if (c == '\n')
        return end_size_line(chunked, c);
    if (c == '\r')
        chunked->state = SIZE_LF;
    else if (chunked->state == EXTENSION)
        return c == '\0' ? "a chunk extension holds a NUL" : NULL;
    else if (c == ';')
        chunked->state = EXTENSION;
    else if (weft_is_blank(c))
        chunked->state = AFTER_SIZE;
    else
        return "a chunk's size is not a hexadecimal number";
    return NULL;
}

static const char *add_digit(weft_chunked *chunked, char c)
{
    int digit = weft_hex_value(c);
    if (digit < 0)
        return chunked->state == SIZE ? follow_size(chunked, c)
                                      : "a chunk does not start with its size";
    if (chunked->remaining > INT64_MAX / 16)
        return "a chunk's size does not fit in 63 bits";
    chunked->remaining = chunked->remaining * 16 + (uint64_t)digit;
    chunked->state = SIZE;
    return NULL;
}

static const char *end_data(weft_chunked *chunked, char c)
{
    if (c == '\n')
        *chunked = (weft_chunked){0};
    else if (c == '\r' && chunked->state == DATA_CR)
        chunked->state = DATA_LF;
    else
        return "a chunk does not end where its size says";
    return NULL;
}

static const char *take_framing(weft_chunked *chunked, char c)
{
    switch ((chunk_state)chunked->state) {
    case SIZE_START:
    case SIZE:
        return add_digit(chunked, c);
    case AFTER_SIZE:
    case EXTENSION:
        return follow_size(chunked, c);
    case SIZE_LF:
        return end_size_line(chunked, c);
    case DATA_CR:
    case DATA_LF:
        return end_data(chunked, c);
    case DATA:
    case DONE:
        break;
    }
    return NULL;
}

weft_status weft_chunked_step(weft_chunked *chunked, weft_slice *in, weft_slice *data,
                              weft_error **error)
{
    *data = WEFT_ABSENT;
    while (chunked->state != DONE) {
        if (in->length == 0)
            return WEFT_AGAIN;
        if (chunked->state == DATA) {
            *data = weft_slice_take(in, (size_t)WEFT_MIN(chunked->remaining, in->length));
            chunked->remaining -= data->length;
            if (chunked->remaining == 0)
                chunked->state = DATA_CR;
            return WEFT_OK;
        }
        if (chunked->state < DATA && ++chunked->line_length > MAX_SIZE_LINE)
            return weft_error_report(
                error,
                weft_error_format(WEFT_ERR_LIMIT, "a chunk's size line is longer than %d bytes",
                                  MAX_SIZE_LINE));
        const char *problem = take_framing(chunked, weft_slice_take(in, 1).data[0]);
        if (problem)
            return weft_error_report(error, weft_error_format(WEFT_ERR_PROTOCOL, "%s", problem));
    }
    return WEFT_END;
}
