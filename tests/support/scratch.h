/* Text and files that last until the test program ends, so that tests need not clean up. */
#ifndef WEFT_TESTS_SCRATCH_H
#define WEFT_TESTS_SCRATCH_H

#include "base/buffer.h"
#include "support/test.h"

/* Ends the program if the test's own equipment fails. Unlike an assertion, any thread may use it.
 */
#define REQUIRE(condition) ((condition) ? (void)0 : give_up(#condition, __FILE__, __LINE__))
_Noreturn void give_up(const char *condition, const char *file, int line);

/* Zeroed memory. This and the next four work on any thread. */
void *scratch_alloc(size_t size);
const char *scratch_printf(const char *format, ...) WEFT_PRINTF(1, 2);

/* A copy followed by a NUL. The absent slice gives NULL. */
const char *scratch_copy(weft_slice bytes);

/* The same for a buffer, which it frees. */
weft_slice scratch_keep(weft_buffer *buffer);

/* `length` letters with no short period, the same on every call: a body that shows misordering. */
weft_slice scratch_pattern(size_t length);

/* The path of a new, empty folder. */
const char *scratch_folder(void);

/* Writes a file and gives its path. A NULL `folder` means a new one. */
const char *scratch_file(const char *folder, const char *name, weft_slice content);

#endif
