/* The variables of -w. */
#ifndef CLI_VARIABLES_H
#define CLI_VARIABLES_H

#include "cli/transfer.h"

/* Adds the variable's value for a transfer that has ended, well or badly. */
typedef void variable_fn(text *to, const transfer *job);

/* NULL if there is no such variable. */
variable_fn *variable_named(weft_slice name);

#endif
