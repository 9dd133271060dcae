/* --waterfall: a chart of where each attempt's time went, and which connection it used. */
#ifndef CLI_WATERFALL_H
#define CLI_WATERFALL_H

#include "cli/transfer.h"

/* All zeroes is empty. */
typedef struct waterfall {
    struct waterfall_row *rows;
    size_t count, capacity;
    struct waterfall_wait {
        const weft_call *call; /* Of a transfer that is still running. */
        int64_t since;
    } * waits;
    size_t wait_count, wait_capacity;
} waterfall;

/* For the notice that a call will try again, so that its wait is drawn as a gap. */
void waterfall_note_wait(waterfall *chart, const weft_notice *notice);

/* For a transfer that has just ended. */
void waterfall_add(waterfall *chart, const transfer *job);

/* Draws it on standard error, if it has rows, and frees it. */
void waterfall_finish(waterfall *chart);

#endif
