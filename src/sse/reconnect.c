#include "sse/reconnect.h"

#include <unistd.h>

enum {
    DEFAULT_DELAY_MS = 3000,
    MIN_BACKOFF_MS = 100, /* So that doubling gets somewhere from a `retry` of 0. */
    MAX_BACKOFF_MS = 30000,
    MAX_DOUBLINGS = 16
};

int64_t weft_sse_reconnect_delay(int64_t retry, uint32_t failures)
{
    int64_t delay = retry < 0 ? DEFAULT_DELAY_MS : retry;
    if (failures > 0 && delay < MAX_BACKOFF_MS) {
        delay = WEFT_MAX(delay, MIN_BACKOFF_MS) << WEFT_MIN(failures, MAX_DOUBLINGS);
        delay = WEFT_MIN(delay, MAX_BACKOFF_MS);
    }
    /* Clients that lost the same server should not all come back at once. */
    uint16_t chance;
    return getentropy(&chance, sizeof chance) == 0 ? delay + delay * chance / UINT16_MAX / 4
                                                   : delay;
}
