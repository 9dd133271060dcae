/* What a client shares with those derived from it. */
#ifndef WEFT_CLIENT_ENGINE_H
#define WEFT_CLIENT_ENGINE_H

#include "chain/call.h"

typedef struct weft_engine {
    weft_refs refs;
    weft_loop *loop;
    weft_pool *pool;
    weft_dispatcher *dispatcher;
} weft_engine;

/* None of these may be called with a lock held. */
weft_status weft_engine_new(weft_engine **out, weft_error **error);
weft_engine *weft_engine_retain(weft_engine *engine);
void weft_engine_release(weft_engine *engine);

#endif
