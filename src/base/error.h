/*
 * Making errors. No function here fails: without memory it gives a static WEFT_ERR_NOMEM error.
 * An error may be changed only by its sole owner, through these functions.
 */
#ifndef WEFT_BASE_ERROR_H
#define WEFT_BASE_ERROR_H

#include "base/slice.h"

struct weft_error {
    weft_refs refs; /* 0 in the static ones. */
    weft_status kind;
    weft_phase phase;
    weft_delivery delivery;
    weft_cause cause;
    bool recoverable; /* Another connection or stream may well succeed. */
    bool crowded_out; /* A refusal by a server that took other requests on the same connection. */
    int64_t cause_code;
    const char *message;
};

/* A sentence in lower case without a full stop. Control bytes in it are escaped. */
WEFT_RARE weft_error *weft_error_format(weft_status kind, const char *format, ...)
    WEFT_PRINTF(2, 3);

/* The same with ": " and the system's text for `code` added, and that code as the cause. */
WEFT_RARE weft_error *weft_error_errno(weft_status kind, int code, const char *format, ...)
    WEFT_PRINTF(3, 4);

/* Both are static. */
WEFT_RARE weft_error *weft_error_nomem(void);
WEFT_RARE weft_error *weft_error_forked(void);

/* For a status that came without an error of its own. */
WEFT_RARE weft_error *weft_error_from_status(weft_status kind);

/* Each of these takes the caller's reference and gives one back, to a copy if the error is shared.
 */
weft_error *weft_error_with_cause(weft_error *error, weft_cause cause, int64_t code);
weft_error *weft_error_with_phase(weft_error *error, weft_phase phase);
weft_error *weft_error_with_delivery(weft_error *error, weft_delivery delivery);
weft_error *weft_error_with_recoverable(weft_error *error, bool recoverable);
weft_error *weft_error_with_crowded_out(weft_error *error);

/* Whether a failure of this kind comes of the network, and so may pass. */
bool weft_status_is_outage(weft_status kind);

/* Gives `error` to a `weft_error **` parameter, which may be NULL, and returns its kind. */
weft_status weft_error_report(weft_error **out, weft_error *error);

/* Clears such a parameter, and returns WEFT_OK. */
static inline weft_status weft_error_none(weft_error **out)
{
    if (out)
        *out = NULL;
    return WEFT_OK;
}

/* Stores `error`, which may be NULL, unless `*first` holds one already. */
static inline void weft_error_keep_first(weft_error **first, weft_error *error)
{
    if (*first)
        weft_error_release(error);
    else
        *first = error;
}

#endif
