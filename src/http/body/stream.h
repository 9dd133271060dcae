/* Pipes, sockets and devices as one-shot bodies. */
#ifndef WEFT_HTTP_BODY_STREAM_H
#define WEFT_HTTP_BODY_STREAM_H

#include "base/error.h"

/* Takes `fd` if it succeeds. `name` is for messages. */
weft_status weft_stream_body_new(weft_slice media_type, int fd, const char *name, weft_body **body);

static inline weft_error *weft_unreadable(const char *name, int code)
{
    return weft_error_errno(WEFT_ERR_FILE, code, "cannot read %s", name);
}

#endif
