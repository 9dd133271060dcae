/* Makes weft's allocations fail, in a program that is linked with $(failing_allocator_flags). */
#ifndef WEFT_TESTS_ENGINE_ALLOCATOR_H
#define WEFT_TESTS_ENGINE_ALLOCATOR_H

#include "base/base.h"

extern _Atomic int64_t countdown;      /* Allocations until the first that fails. */
extern _Atomic bool stays_out;         /* Whether those after it fail too. */
extern _Thread_local bool in_scenario; /* Counts this thread's, as those of weft's own threads. */

#endif
