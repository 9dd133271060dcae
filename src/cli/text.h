/* Slices and growing text. Running out of memory here ends the command. */
#ifndef CLI_TEXT_H
#define CLI_TEXT_H

#include <weft.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* The arguments for "%.*s". */
#define SLICE_ARGUMENTS(slice) (int)(slice).length, (slice).data

/* All zeroes is empty. Once anything was added, a NUL follows the content. */
typedef struct text {
    char *data;
    size_t length, capacity;
} text;

/* Makes room in `items` for `needed` of them. */
void *grow(void *items, size_t *capacity, size_t needed, size_t item_size);

void text_add(text *to, weft_slice bytes);
__attribute__((format(printf, 2, 3))) void text_printf(text *to, const char *format, ...);

/* Writes as \xNN whatever a terminal could obey: all that the locale does not call printable. */
void text_add_escaped(text *to, weft_slice bytes);

/* Adds all of a file, or of standard input for "-". Dies if it cannot be read. */
void text_add_file(text *to, const char *path);

/* The same without CR, LF and NUL, as curl reads the files of -d and -w. */
void text_add_joined_lines(text *to, const char *path);

weft_slice text_slice(const text *of);
void text_free(text *of);

/* Takes what precedes `separator` off `rest`. Without a separator it takes all: `rest` is absent.
 */
weft_slice slice_split(weft_slice *rest, char separator);

/* Takes `prefix`, in any letter case, off the front if it is there. */
bool slice_skip(weft_slice *rest, const char *prefix);

/* Compares in any letter case. */
bool slice_is(weft_slice slice, const char *word);

/* Without white space at either end. */
weft_slice slice_trim(weft_slice slice);

/* Takes the next line that is not blank off a text file, without a BOM or white space around it. */
bool slice_next_line(weft_slice *rest, weft_slice *line);

/* What follows the last "/". */
weft_slice slice_base_name(weft_slice path);

#endif
