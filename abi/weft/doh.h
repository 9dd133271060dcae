/* DNS over HTTPS. */
#ifndef WEFT_DOH_H
#define WEFT_DOH_H

#include "types.h"

WEFT_BEGIN_DECLS

WEFT_END_DECLS

#endif
