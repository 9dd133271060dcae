#include "cli/text.h"

#include "cli/console.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

void *grow(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    if (needed <= *capacity)
        return items;
    *capacity = needed + needed / 2 + 16;
    void *larger = reallocarray(items, *capacity, item_size);
    if (!larger)
        die_without_memory();
    return larger;
}

static char *reserve(text *to, size_t count)
{
    to->data = grow(to->data, &to->capacity, to->length + count + 1, 1);
    return to->data + to->length;
}

void text_add(text *to, weft_slice bytes)
{
    char *room = reserve(to, bytes.length);
    if (bytes.length > 0)
        memcpy(room, bytes.data, bytes.length);
    room[bytes.length] = '\0';
    to->length += bytes.length;
}

void text_printf(text *to, const char *format, ...)
{
    char *formatted;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&formatted, format, arguments);
    va_end(arguments);
    if (length < 0)
        die_without_memory();
    text_add(to, (weft_slice){formatted, (size_t)length});
    free(formatted);
}

void text_add_escaped(text *to, weft_slice bytes)
{
    for (size_t at = 0; at < bytes.length;) {
        mbstate_t state = {0};
        wchar_t character = 0;
        size_t size = mbrtowc(&character, bytes.data + at, bytes.length - at, &state);
        if (size <= bytes.length - at && iswprint((wint_t)character)) {
            text_add(to, (weft_slice){bytes.data + at, size});
            at += size;
        } else {
            text_printf(to, "\\x%02x", (unsigned char)bytes.data[at++]);
        }
    }
}

void text_add_file(text *to, const char *path)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rbe");
    while (file && !feof(file) && !ferror(file))
        to->length += fread(reserve(to, BUFSIZ), 1, BUFSIZ, file);
    if (!file || ferror(file))
        die(EXIT_READ, "cannot read %s: %s", path, strerror(errno));
    *reserve(to, 0) = '\0';
    if (file != stdin)
        fclose(file);
}

void text_add_joined_lines(text *to, const char *path)
{
    size_t kept = to->length;
    text_add_file(to, path);
    for (size_t i = kept; i < to->length; i++) {
        if (to->data[i] != '\r' && to->data[i] != '\n' && to->data[i] != '\0')
            to->data[kept++] = to->data[i];
    }
    to->length = kept;
    to->data[kept] = '\0';
}

weft_slice text_slice(const text *of)
{
    return (weft_slice){of->data ? of->data : "", of->length};
}

void text_free(text *of)
{
    free(of->data);
    *of = (text){0};
}

weft_slice slice_split(weft_slice *rest, char separator)
{
    weft_slice first = *rest;
    const char *found = first.data ? memchr(first.data, separator, first.length) : NULL;
    if (!found) {
        *rest = (weft_slice){0};
        return first;
    }
    first.length = (size_t)(found - first.data);
    *rest = (weft_slice){found + 1, rest->length - first.length - 1};
    return first;
}

bool slice_skip(weft_slice *rest, const char *prefix)
{
    size_t length = strlen(prefix);
    if (!rest->data || rest->length < length || strncasecmp(rest->data, prefix, length) != 0)
        return false;
    *rest = (weft_slice){rest->data + length, rest->length - length};
    return true;
}

bool slice_is(weft_slice slice, const char *word)
{
    return slice_skip(&slice, word) && slice.length == 0;
}

weft_slice slice_trim(weft_slice slice)
{
    while (slice.length > 0 && isspace((unsigned char)slice.data[0]))
        slice = (weft_slice){slice.data + 1, slice.length - 1};
    while (slice.length > 0 && isspace((unsigned char)slice.data[slice.length - 1]))
        slice.length--;
    return slice;
}

bool slice_next_line(weft_slice *rest, weft_slice *line)
{
    slice_skip(rest, "\xef\xbb\xbf");
    while (rest->data) {
        *line = slice_trim(slice_split(rest, '\n'));
        if (line->length > 0)
            return true;
    }
    return false;
}

weft_slice slice_base_name(weft_slice path)
{
    weft_slice name = path;
    while (path.data)
        name = slice_split(&path, '/');
    return name;
}
