#include "core.h"

static const luaL_Reg *const groups[] = {
    addon_functions,     body_functions,     cache_functions,  call_functions,
    client_functions,    cookie_functions,   error_functions,  event_source_functions,
    handle_functions,    hook_functions,     option_functions, queue_functions,
    request_functions,   response_functions, source_functions, url_functions,
    websocket_functions,
};

WEFT_API int luaopen_weft_core(lua_State *L)
{
    enum {
        HANDLES = 1,
        ERRORS,
        MODULE
    };
    lua_settop(L, 0);
    lua_newtable(L);
    lua_newtable(L);
    lua_newtable(L);
    for (size_t i = 0; i < sizeof groups / sizeof groups[0]; i++) {
        for (const luaL_Reg *entry = groups[i]; entry->name; entry++) {
            lua_pushvalue(L, HANDLES);
            lua_pushvalue(L, ERRORS);
            lua_pushcclosure(L, entry->func, 2);
            lua_setfield(L, MODULE, entry->name);
        }
    }
    lua_getfield(L, MODULE, "release");
    lua_setfield(L, HANDLES, "__gc");
    lua_pushvalue(L, ERRORS);
    lua_setfield(L, MODULE, "Error");
    set_text(L, "version", weft_version());
    return 1;
}
