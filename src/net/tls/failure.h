/* Turning OpenSSL's error queue into a weft_error. */
#ifndef WEFT_NET_TLS_FAILURE_H
#define WEFT_NET_TLS_FAILURE_H

#include "base/error.h"

/* Adds ": " and OpenSSL's reason, with its code as the cause. Empties this thread's queue. */
weft_error *weft_tls_failure(weft_status kind, const char *format, ...) WEFT_PRINTF(2, 3);

#endif
