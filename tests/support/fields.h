/* Header fields as tests write them: lines of "Name: value". */
#ifndef WEFT_TESTS_FIELDS_H
#define WEFT_TESTS_FIELDS_H

#include "base/slice.h"

bool next_field(weft_slice *lines, weft_slice *name, weft_slice *value);

/* The value of the first field called `name`, in any letter case, or absent. */
weft_slice find_field(const char *lines, const char *name);

#endif
