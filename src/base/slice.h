/* Reading text through slices. Letter case is ASCII's, whatever the locale. */
#ifndef WEFT_BASE_SLICE_H
#define WEFT_BASE_SLICE_H

#include "base/base.h"

/* The initialiser and the value of a string literal's slice. */
#define WEFT_SLICE_OF(literal)                                                                     \
    {                                                                                              \
        "" literal, sizeof(literal) - 1                                                            \
    }
#define WEFT_TEXT(literal) ((weft_slice)WEFT_SLICE_OF(literal))
#define WEFT_ABSENT ((weft_slice){NULL, 0})

/* The arguments for "%.*s", cut to a length that suits a message. */
#define WEFT_SHOW(slice) (int)WEFT_MIN((slice).length, 256), (slice).data ? (slice).data : ""

static inline bool weft_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool weft_is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline char weft_to_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

/* -1 if `c` is no hexadecimal digit. */
static inline int weft_hex_value(char c)
{
    if (weft_is_digit(c))
        return c - '0';
    c = weft_to_lower(c);
    return c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

static inline bool weft_slice_equal(weft_slice a, weft_slice b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

bool weft_slice_equal_nocase(weft_slice a, weft_slice b);

static inline bool weft_slice_starts_with(weft_slice text, weft_slice prefix)
{
    return text.length >= prefix.length &&
           weft_slice_equal((weft_slice){text.data, prefix.length}, prefix);
}

static inline bool weft_slice_starts_with_nocase(weft_slice text, weft_slice prefix)
{
    return text.length >= prefix.length &&
           weft_slice_equal_nocase((weft_slice){text.data, prefix.length}, prefix);
}

/* Takes up to `count` bytes off the front of `text`. */
static inline weft_slice weft_slice_take(weft_slice *text, size_t count)
{
    weft_slice front = {text->data, WEFT_MIN(count, text->length)};
    if (WEFT_LIKELY(front.length > 0)) {
        text->data += front.length;
        text->length -= front.length;
    }
    return front;
}

/* Takes the text before `delimiter`, and the delimiter. Without one it takes all: false. */
bool weft_slice_cut(weft_slice *text, char delimiter, weft_slice *front);

/* Without leading and trailing spaces and tabs. */
static inline weft_slice weft_slice_trim(weft_slice text)
{
    while (text.length > 0 && weft_is_blank(text.data[0]))
        weft_slice_take(&text, 1);
    while (text.length > 0 && weft_is_blank(text.data[text.length - 1]))
        text.length--;
    return text;
}

/* Takes the next non-empty, trimmed item of a comma-separated list. Quoted commas do not split. */
bool weft_slice_next_item(weft_slice *list, weft_slice *item);

/* Parses 1*DIGIT. WEFT_ERR_INVALID for other text; WEFT_ERR_LIMIT, with `max` as the value, above
 * it. */
weft_status weft_slice_to_decimal(weft_slice text, uint64_t max, uint64_t *value);

/* RFC 9110 section 5.6.2. */
bool weft_is_token_char(char c);
bool weft_slice_is_token(weft_slice text);

/* True if `text` has no control byte but tab (RFC 9110 section 5.5). */
bool weft_slice_is_field_value(weft_slice text);

/* Copies `text` and a NUL to `to`, and gives the copy. */
static inline weft_slice weft_slice_copy_to(char *to, weft_slice text)
{
    if (text.length > 0)
        memcpy(to, text.data, text.length);
    to[text.length] = '\0';
    return (weft_slice){to, text.length};
}

/* A NUL-terminated copy to free(), or NULL without memory. */
char *weft_slice_duplicate(weft_slice text);

#endif
