/* -w: facts about each finished transfer, in the user's format. */
#ifndef CLI_WRITE_OUT_H
#define CLI_WRITE_OUT_H

#include "cli/transfer.h"

/* The format is parsed once, since it may be printed for thousands of transfers. */
typedef struct write_out {
    text source;
    struct write_out_piece *pieces;
    size_t count, capacity;
    text printed;
} write_out;

/* `argument` is the format, "@FILE", or NULL to print nothing. Warns of unknown variables. */
void write_out_parse(write_out *format, const char *argument);
void write_out_print(write_out *format, const transfer *job);
void write_out_free(write_out *format);

#endif
