/* Authentication challenges. */
#ifndef WEFT_CHALLENGE_H
#define WEFT_CHALLENGE_H

#include "types.h"

WEFT_BEGIN_DECLS

WEFT_END_DECLS

#endif
