/* The syntax of the files that -K reads. */
#ifndef CLI_CONFIG_FILE_H
#define CLI_CONFIG_FILE_H

#include <weft.h>

typedef struct config_line {
    char *flag;  /* With its dashes, if it was written with them. */
    char *value; /* NULL if there is none. */
} config_line;

/*
 * Takes the next flag off `rest`, which must be writable and followed by a NUL: the line's strings
 * are made in place. Dies on a bad line. False at the end.
 */
bool config_next(const char *path, weft_slice *rest, config_line *line);

#endif
