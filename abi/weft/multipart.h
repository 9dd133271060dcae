/* Multipart bodies. */
#ifndef WEFT_MULTIPART_H
#define WEFT_MULTIPART_H

#include "types.h"

WEFT_BEGIN_DECLS

WEFT_END_DECLS

#endif
