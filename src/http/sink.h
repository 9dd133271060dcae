/* Making pushed bodies. The client layer supplies the loop. Neither needs the lock. */
#ifndef WEFT_HTTP_SINK_H
#define WEFT_HTTP_SINK_H

#include "call/hook.h"
#include "http/body.h"

weft_status weft_sink_body_new(weft_loop *loop, weft_slice media_type, int64_t length,
                               weft_body **body, weft_sink **out);

/* Takes `producer`, which is NULL for want of memory. */
weft_status weft_producer_body_new(weft_loop *loop, weft_slice media_type, int64_t length,
                                   weft_hook *producer, weft_body **body);

#endif
