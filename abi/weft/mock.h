/* A test double for the network. */
#ifndef WEFT_MOCK_H
#define WEFT_MOCK_H

#include "types.h"

WEFT_BEGIN_DECLS

WEFT_END_DECLS

#endif
