/* Server-sent events. */
#ifndef WEFT_EVENT_SOURCE_H
#define WEFT_EVENT_SOURCE_H

#include "types.h"

WEFT_BEGIN_DECLS

WEFT_END_DECLS

#endif
