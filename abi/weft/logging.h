/* The logging interceptor. */
#ifndef WEFT_LOGGING_H
#define WEFT_LOGGING_H

#include "types.h"

WEFT_BEGIN_DECLS

WEFT_END_DECLS

#endif
