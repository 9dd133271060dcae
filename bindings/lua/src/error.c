/* Errors as tables, and statuses as Lua's results. */
#include "core.h"

#include <string.h>

static const char *cause_name(weft_cause cause)
{
    static const char *const names[] = {
        [WEFT_CAUSE_ERRNO] = "errno", [WEFT_CAUSE_RESOLVER] = "resolver",
        [WEFT_CAUSE_TLS] = "tls",     [WEFT_CAUSE_X509] = "x509",
        [WEFT_CAUSE_HTTP2] = "http2", [WEFT_CAUSE_HTTP_STATUS] = "http_status",
    };
    return (size_t)cause < sizeof names / sizeof *names ? names[cause] : NULL;
}

void push_error(lua_State *L, weft_error *owned)
{
    *OUT(error) = owned;
    lua_createtable(L, 0, 7);
    lua_insert(L, -2);
    lua_setfield(L, -2, "_handle");
    set_text(L, "kind", weft_status_name(weft_error_kind(owned)));
    set_text(L, "message", weft_error_message(owned));
    set_text(L, "phase", weft_phase_name(weft_error_phase(owned)));
    set_text(L, "delivery", weft_delivery_name(weft_error_delivery(owned)));
    if (weft_error_cause(owned) != WEFT_CAUSE_NONE) {
        set_text(L, "cause", cause_name(weft_error_cause(owned)));
        set_integer(L, "code", weft_error_cause_code(owned));
    }
    lua_pushvalue(L, ERROR_METATABLE);
    lua_setmetatable(L, -2);
}

/* For the functions that give a status alone. */
static const char *describe(weft_status status)
{
    switch (status) {
    case WEFT_ERR_INVALID:
        return "an argument is not valid";
    case WEFT_ERR_STATE:
        return "it is closed, finished or already started";
    case WEFT_ERR_CANCELED:
        return "the call has ended or was canceled";
    case WEFT_ERR_BODY:
        return "the body does not have its declared length";
    case WEFT_ERR_QUEUE_FULL:
        return "too many calls are waiting for the dispatcher";
    case WEFT_ERR_FORKED:
        return "the client belongs to the parent process";
    default:
        return weft_status_name(status);
    }
}

int failure(lua_State *L, weft_status status, weft_error *owned)
{
    if (!owned && weft_error_new(status, weft_str(describe(status)), &owned) != WEFT_OK)
        return luaL_error(L, "not enough memory");
    push_error(L, owned);
    lua_pushnil(L);
    lua_insert(L, -2);
    return 2;
}

int made(lua_State *L, weft_status status, weft_error *owned)
{
    return status < 0 ? failure(L, status, owned) : 1;
}

int done(lua_State *L, weft_status status, weft_error *owned)
{
    lua_pushboolean(L, true);
    return made(L, status, owned);
}

int unready(lua_State *L, weft_status status, weft_error *lent)
{
    if (status < 0) {
        bool explains = lent && weft_error_kind(lent) == status;
        return failure(L, status, explains ? weft_error_retain(lent) : NULL);
    }
    if (status == WEFT_AGAIN)
        lua_pushboolean(L, false);
    else
        lua_pushnil(L);
    return 1;
}

weft_status check_error_kind(lua_State *L, int index)
{
    const char *name = luaL_checkstring(L, index);
    for (weft_status kind = WEFT_ERR_NOMEM; kind >= WEFT_ERR_FORKED; kind--) {
        if (strcmp(name, weft_status_name(kind)) == 0)
            return kind;
    }
    return luaL_error(L, "'%s' is no kind of error", name);
}

static int new_error(lua_State *L)
{
    weft_error *error;
    if (weft_error_new(check_error_kind(L, 1), check_slice(L, 2), &error) != WEFT_OK)
        return luaL_error(L, "not enough memory");
    push_error(L, error);
    return 1;
}

const luaL_Reg error_functions[] = {FUNCTION(new_error), {0}};
