/* Where bodies go: standard output, which all transfers share, or a file. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "cli/exit_code.h"
#include "cli/options.h"

typedef struct output {
    const char *path; /* NULL for standard output. */
    text remote_name;
    int fd;              /* -1 until the file is opened. */
    bool guard_terminal; /* Refuse a body that starts with binary data. */
} output;

/* `choice` is the URL's -o or -O, or NULL. No file is touched until output_open(). */
bool output_choose(output *to, const item *choice, const weft_url *url, outcome *result);
bool output_open(output *to, outcome *result);
bool output_write(output *to, weft_slice bytes, outcome *result);
bool output_write_body(output *to, weft_slice bytes, outcome *result);

/* Also takes an output that is all zeroes. */
void output_close(output *to, outcome *result);

/*
 * Standard output gathers small writes until stdout_flush(), which must precede any wait. Its first
 * failure is final, and ends the run: stdout_check() gives it, and no transfer does.
 */
void stdout_write(weft_slice bytes);
void stdout_flush(void);
bool stdout_check(outcome *result);

/* True once it has written to a terminal. */
bool stdout_used_terminal(void);

#endif
