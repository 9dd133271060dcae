/* The request headers that the flags ask for. */
#ifndef CLI_HEADERS_H
#define CLI_HEADERS_H

#include "cli/options.h"

/* Adds the command's own headers, and then lets -H replace, remove and add to them. */
void headers_apply(const options *given, weft_request_builder *builder);

#endif
