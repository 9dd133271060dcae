/* From the flags to the client's settings. */
#ifndef CLI_SETTINGS_H
#define CLI_SETTINGS_H

#include "cli/options.h"

/* Applies the flags to `builder`, and builds it. Dies if a setting will not do. */
weft_client *settings_build(const options *given, weft_client_builder *builder);

#endif
