#include "core.h"

static int websocket_url(lua_State *L)
{
    weft_slice text = check_slice(L, 1);
    weft_error *error;
    weft_status status = weft_websocket_parse_url(text, OUT(url), &error);
    return made(L, status, error);
}

/* Takes a client, a request, the largest message and whether to compress. */
static int websocket_new(lua_State *L)
{
    lua_settop(L, 4);
    weft_websocket **socket = OUT(websocket);
    weft_error *error;
    weft_status status = weft_websocket_new(CHECK(client, 1), CHECK(request, 2), socket, &error);
    if (status == WEFT_OK && !lua_isnil(L, 3))
        status = weft_websocket_set_max_message_bytes(*socket, check_count(L, 3, UINT64_MAX));
    if (status == WEFT_OK && !lua_isnil(L, 4))
        status = weft_websocket_set_compression(*socket, check_flag(L, 4));
    return made(L, status, error);
}

static int outcome(lua_State *L, weft_websocket *socket, weft_status status)
{
    return status == WEFT_OK ? done(L, status, NULL)
                             : unready(L, status, weft_websocket_error(socket));
}

static int websocket_open(lua_State *L)
{
    weft_websocket *socket = CHECK(websocket, 1);
    return outcome(L, socket, weft_websocket_try_open(socket, WAKE));
}

static int websocket_receive(lua_State *L)
{
    weft_websocket *socket = CHECK(websocket, 1);
    weft_message_kind kind;
    weft_slice message;
    weft_status status = weft_websocket_try_receive(socket, WAKE, &kind, &message);
    if (status != WEFT_OK)
        return outcome(L, socket, status);
    lua_pushlstring(L, message.data, message.length);
    lua_pushstring(L, kind == WEFT_MESSAGE_TEXT ? "text" : "binary");
    return 2;
}

static int websocket_send(lua_State *L)
{
    static const char *const kinds[] = {"text", "binary", NULL};
    weft_websocket *socket = CHECK(websocket, 1);
    weft_message_kind kind = WEFT_MESSAGE_TEXT + luaL_checkoption(L, 5, "text", kinds);
    return outcome(L, socket, weft_websocket_try_send(socket, kind, check_slice(L, 4), WAKE));
}

static int websocket_close(lua_State *L)
{
    weft_websocket *socket = CHECK(websocket, 1);
    int32_t code = (int32_t)check_count(L, 4, INT32_MAX);
    return outcome(L, socket, weft_websocket_try_close(socket, code, check_slice(L, 5), WAKE));
}

static int websocket_close_code(lua_State *L)
{
    weft_slice reason;
    int32_t code = weft_websocket_close_code(CHECK(websocket, 1), &reason);
    if (code == 0)
        return unready(L, WEFT_END, NULL);
    lua_pushinteger(L, code);
    push_slice(L, reason);
    return 2;
}

static int websocket_response(lua_State *L)
{
    PUSH_RETAINED(response, weft_websocket_response(CHECK(websocket, 1)));
    return 1;
}

static int websocket_cancel(lua_State *L)
{
    weft_websocket_cancel(CHECK(websocket, 1));
    return 0;
}

const luaL_Reg websocket_functions[] = {
    FUNCTION(websocket_url),        FUNCTION(websocket_new),
    FUNCTION(websocket_open),       FUNCTION(websocket_receive),
    FUNCTION(websocket_send),       FUNCTION(websocket_close),
    FUNCTION(websocket_close_code), FUNCTION(websocket_response),
    FUNCTION(websocket_cancel),     {0},
};
