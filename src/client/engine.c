#include "client/engine.h"

#include "client/dispatcher.h"

weft_status weft_engine_new(weft_engine **out, weft_error **error)
{
    *out = NULL;
    weft_loop *loop;
    weft_status status = weft_loop_new(&loop, error);
    if (status != WEFT_OK)
        return status;
    weft_engine *engine = malloc(sizeof *engine);
    if (!engine) {
        weft_loop_release(loop);
        return weft_error_report(error, weft_error_nomem());
    }
    *engine = (weft_engine){.refs = 1, .loop = loop, .dispatcher = weft_dispatcher_new(loop)};
    if (engine->dispatcher)
        engine->pool = weft_pool_new(
            loop, (weft_pool_listener){weft_dispatcher_on_multiplexed, engine->dispatcher});
    if (!engine->pool) {
        weft_engine_release(engine);
        return weft_error_report(error, weft_error_nomem());
    }
    *out = engine;
    return WEFT_OK;
}

weft_engine *weft_engine_retain(weft_engine *engine)
{
    weft_refs_add(&engine->refs);
    return engine;
}

void weft_engine_release(weft_engine *engine)
{
    /* In the child of a fork the sockets and the poller are the parent's too, and stay untouched.
     */
    if (!engine || !weft_refs_drop(&engine->refs) || !weft_loop_enter(engine->loop))
        return;
    weft_pool_free(engine->pool);
    weft_dispatcher_free(engine->dispatcher);
    weft_loop_close(engine->loop);
    weft_loop_unlock(engine->loop);
    weft_loop_release(engine->loop);
    free(engine);
}
