/* Name resolution, proxies and sockets. */
#ifndef WEFT_NETWORK_H
#define WEFT_NETWORK_H

#include "types.h"

WEFT_BEGIN_DECLS

WEFT_END_DECLS

#endif
