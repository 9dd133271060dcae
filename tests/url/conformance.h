/* Public conformance data from the folder that WEFT_CONFORMANCE_DIR names, read through jq. */
#ifndef WEFT_TESTS_CONFORMANCE_H
#define WEFT_TESTS_CONFORMANCE_H

#include "support/scratch.h"

/* Gives false, after printing why, for a case that fails. A JSON null is the absent slice. */
typedef bool conformance_fn(const weft_slice *fields, size_t count);

/*
 * `filter` makes an array of strings from each case in `file`. Fails the test unless `expected`
 * cases ran and passed, and skips it without the folder.
 */
void run_conformance(const char *file, const char *filter, size_t expected, conformance_fn *check);

/* Compares as assert_text() does, but only prints a difference. */
bool agrees(weft_slice name, weft_slice actual, weft_slice expected);

#endif
