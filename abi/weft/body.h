/* The content of a request or of a response that an interceptor makes. See also weft/sink.h. */
#ifndef WEFT_BODY_H
#define WEFT_BODY_H

#include "types.h"

WEFT_BEGIN_DECLS

/**
 * A body holding a copy of `bytes`. Here and in every body, `media_type` becomes Content-Type
 * unless it is absent or empty. Errors: WEFT_ERR_INVALID for a control byte in `media_type`.
 */
WEFT_API weft_status weft_body_new_bytes(weft_slice media_type, weft_slice bytes, weft_body **body);

/** The same without the copy: `bytes` must stay unchanged until `destroy` runs. */
WEFT_API weft_status weft_body_new_borrowed(weft_slice media_type, weft_slice bytes, void *user,
                                            weft_destroy_fn *destroy, weft_body **body);

/**
 * A one-shot body that streams what is left of `source`, which you must no longer read. `length` is
 * -1 if unknown. Errors: WEFT_ERR_INVALID if `source` is NULL.
 */
WEFT_API weft_status weft_body_new_source(weft_slice media_type, int64_t length,
                                          weft_source *source, weft_body **body);

WEFT_API weft_body *weft_body_retain(weft_body *body);
WEFT_API void weft_body_release(weft_body *body);

/** Absent if there is none. */
WEFT_API weft_slice weft_body_media_type(const weft_body *body);

/** -1 if unknown. */
WEFT_API int64_t weft_body_length(const weft_body *body);

/** True if the body can be read only once, so that reading it leaves nothing to send. */
WEFT_API bool weft_body_one_shot(const weft_body *body);

/**
 * Opens the body for reading from its start, as an interceptor that signs or rewrites it does.
 * Errors: WEFT_ERR_BODY for a one-shot body that was read from; WEFT_ERR_FILE.
 */
WEFT_API weft_status weft_body_open(weft_body *body, weft_source **source, weft_error **error);

WEFT_END_DECLS

#endif
