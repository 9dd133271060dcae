/* Media types. */
#ifndef WEFT_MEDIA_TYPE_H
#define WEFT_MEDIA_TYPE_H

#include "types.h"

WEFT_BEGIN_DECLS

WEFT_END_DECLS

#endif
