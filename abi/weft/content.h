/* Files, forms and compression as bodies. */
#ifndef WEFT_CONTENT_H
#define WEFT_CONTENT_H

#include "types.h"

WEFT_BEGIN_DECLS

WEFT_END_DECLS

#endif
