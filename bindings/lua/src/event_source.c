#include "core.h"

/* What a stream keeps of its input, even once it is closed. */
#define USUAL_BUFFERS ((size_t)64 << 10)

/* Takes a client, a request, whether to reconnect, the idle timeout and the largest event. */
static int events_new(lua_State *L)
{
    lua_settop(L, 5);
    weigh(L, USUAL_BUFFERS);
    weft_event_source **source = OUT(event_source);
    weft_status status = weft_event_source_new(CHECK(client, 1), CHECK(request, 2), source);
    if (status == WEFT_OK && !lua_isnil(L, 3))
        status = weft_event_source_set_reconnect(*source, check_flag(L, 3));
    if (status == WEFT_OK && !lua_isnil(L, 4))
        status = weft_event_source_set_idle_timeout(*source, check_duration(L, 4));
    if (status == WEFT_OK && !lua_isnil(L, 5))
        status = weft_event_source_set_max_event_bytes(*source, check_count(L, 5, UINT64_MAX));
    return made(L, status, NULL);
}

/* A 204 opens a stream that has no events. */
static int events_open(lua_State *L)
{
    weft_event_source *source = CHECK(event_source, 1);
    weft_status status = weft_event_source_try_open(source, WAKE);
    if (status == WEFT_OK || status == WEFT_END)
        return done(L, WEFT_OK, NULL);
    return unready(L, status, weft_event_source_error(source));
}

static int events_receive(lua_State *L)
{
    weft_event_source *source = CHECK(event_source, 1);
    weft_server_event event;
    weft_status status = weft_event_source_try_receive(source, WAKE, &event);
    if (status != WEFT_OK)
        return unready(L, status, weft_event_source_error(source));
    lua_createtable(L, 0, 4);
    set_slice(L, "type", event.type);
    set_slice(L, "data", event.data);
    set_slice(L, "id", event.id);
    set_seconds(L, "retry", weft_event_source_retry(source), 1e3);
    return 1;
}

static int events_response(lua_State *L)
{
    PUSH_RETAINED(response, weft_event_source_response(CHECK(event_source, 1)));
    return 1;
}

static int events_cancel(lua_State *L)
{
    weft_event_source_cancel(CHECK(event_source, 1));
    return 0;
}

const luaL_Reg event_source_functions[] = {
    FUNCTION(events_new),      FUNCTION(events_open),   FUNCTION(events_receive),
    FUNCTION(events_response), FUNCTION(events_cancel), {0},
};
