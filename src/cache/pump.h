/*
 * Reads a recorder when its caller does not: ahead of the caller, so that nobody who follows the
 * fetch depends on that caller, and for a moment after the caller has closed the body.
 */
#ifndef WEFT_CACHE_PUMP_H
#define WEFT_CACHE_PUMP_H

#include "cache/recorder.h"

/*
 * Takes `recorder`, and gives the caller's source. Up to `ahead` bytes are read under the loop's
 * lock, which must be held, so the recorder must keep that many in memory. Without memory it gives
 * the recorder itself.
 */
weft_source *weft_pump_new(weft_source *recorder, weft_loop *loop, size_t ahead);

/* The same for a body that has no caller, which is read to its end. */
void weft_pump_drain(weft_source *recorder, weft_loop *loop, size_t ahead);

#endif
