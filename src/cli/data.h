/* The body that -d and its relatives make. */
#ifndef CLI_DATA_H
#define CLI_DATA_H

#include "cli/options.h"

/* The body has no media type. Dies if a file cannot be read. */
weft_body *data_body_new(const item_list *data);

bool data_is_json(const item_list *data);

#endif
