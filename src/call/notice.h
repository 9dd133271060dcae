/* Telling a call's listeners: in order, one notice at a time, and outside the lock. */
#ifndef WEFT_CALL_NOTICE_H
#define WEFT_CALL_NOTICE_H

#include "call/trace.h"

/* Without memory the notice is lost, and the call goes on. */
void weft_notice_publish(weft_trace *trace, weft_notice_kind kind, int64_t time,
                         const weft_detail *detail);

#endif
