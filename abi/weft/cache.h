/* The response cache. */
#ifndef WEFT_CACHE_H
#define WEFT_CACHE_H

#include "types.h"

WEFT_BEGIN_DECLS

WEFT_END_DECLS

#endif
