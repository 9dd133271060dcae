/* Recording calls as HAR. */
#ifndef WEFT_HAR_H
#define WEFT_HAR_H

#include "types.h"

WEFT_BEGIN_DECLS

WEFT_END_DECLS

#endif
