/* WebSockets. */
#ifndef WEFT_WEBSOCKET_H
#define WEFT_WEBSOCKET_H

#include "types.h"

WEFT_BEGIN_DECLS

WEFT_END_DECLS

#endif
