/* The built-in cookie jar. */
#ifndef WEFT_COOKIE_JAR_H
#define WEFT_COOKIE_JAR_H

#include "types.h"

WEFT_BEGIN_DECLS

WEFT_END_DECLS

#endif
