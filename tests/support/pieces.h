/* Feeding bytes in pieces of a chosen size, as a network might. */
#ifndef WEFT_TESTS_PIECES_H
#define WEFT_TESTS_PIECES_H

#include "http/source.h"

/* A `step` that does not split. */
#define WHOLE SIZE_MAX

/*
 * A source that lends `bytes` in pieces of `step`, each in memory of its own so that ASan sees any
 * use past its end or its time. A reader that can wait gets WEFT_AGAIN before every piece. After
 * the last comes `ending`: WEFT_END, a kind of error, or WEFT_AGAIN for ever.
 */
weft_source *source_in_pieces(weft_slice bytes, size_t step, weft_status ending);

/* For pulling from such sources without blocking. They never arm it. */
extern weft_wait impatient;

/* Appends all of `source` to `out`, trying again after each WEFT_AGAIN, and gives how it ended. */
weft_status drain_source(weft_source *source, weft_buffer *out);

#endif
