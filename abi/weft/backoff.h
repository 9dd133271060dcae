/* Retry with backoff. */
#ifndef WEFT_BACKOFF_H
#define WEFT_BACKOFF_H

#include "types.h"

WEFT_BEGIN_DECLS

WEFT_END_DECLS

#endif
