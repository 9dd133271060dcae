/* Trust, client certificates and pins. */
#ifndef WEFT_TLS_H
#define WEFT_TLS_H

#include "types.h"

WEFT_BEGIN_DECLS

WEFT_END_DECLS

#endif
