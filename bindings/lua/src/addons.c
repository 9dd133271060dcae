/* Logging, HAR and the mock. */
#define _POSIX_C_SOURCE 200809L
#include "core.h"

#include <lualib.h>
#include <stdio.h>

/* Takes a level, an open Lua file, whether to show secrets, and a list of names to hide. */
static int logger_new(lua_State *L)
{
    static const char *const levels[] = {"none", "basic", "headers", "body", NULL};
    weft_log_level level = luaL_checkoption(L, 1, "basic", levels);
    FILE **file = luaL_checkudata(L, 2, LUA_FILEHANDLE);
    luaL_checktype(L, 4, LUA_TTABLE);
    weft_logger **logger = OUT(logger);
    weft_status status = weft_logger_new_fd(level, fileno(*file), logger);
    if (status == WEFT_OK)
        weft_logger_set_show_secrets(*logger, lua_toboolean(L, 3));
    for (size_t i = 1; status == WEFT_OK && i <= lua_rawlen(L, 4); i++)
        status = weft_logger_hide(*logger, get_item(L, 4, i));
    return made(L, status, NULL);
}

/* Takes the two limits, and then the same as a logger. */
static int har_new(lua_State *L)
{
    uint64_t max = check_count(L, 1, UINT64_MAX), max_body = check_count(L, 2, UINT64_MAX);
    luaL_checktype(L, 4, LUA_TTABLE);
    weft_har **har = OUT(har);
    weft_status status = weft_har_new(max, max_body, har);
    if (status == WEFT_OK)
        weft_har_set_show_secrets(*har, lua_toboolean(L, 3));
    for (size_t i = 1; status == WEFT_OK && i <= lua_rawlen(L, 4); i++)
        status = weft_har_hide(*har, get_item(L, 4, i));
    return made(L, status, NULL);
}

static int har_export(lua_State *L)
{
    weft_har *har = CHECK(har, 1);
    weft_source **source = OUT(source);
    weft_slice json;
    weft_status status = weft_har_export(har, source);
    if (status == WEFT_OK)
        status = weft_source_read_all(*source, UINT64_MAX, &json);
    if (status == WEFT_OK)
        push_slice(L, json);
    return made(L, status, NULL);
}

static int mock_new(lua_State *L)
{
    return made(L, weft_mock_new(OUT(mock)), NULL);
}

static int mock_respond(lua_State *L)
{
    return done(L, weft_mock_add_response(CHECK(mock, 1), CHECK(response, 2), check_duration(L, 3)),
                NULL);
}

static int mock_fail(lua_State *L)
{
    static const char *const verdicts[] = {"not_sent", "refused", "maybe_processed", NULL};
    weft_delivery delivery = luaL_checkoption(L, 3, "not_sent", verdicts);
    return done(L,
                weft_mock_add_failure(CHECK(mock, 1), check_error_kind(L, 2), delivery,
                                      check_duration(L, 4)),
                NULL);
}

static int mock_take_request(lua_State *L)
{
    weft_mock *mock = CHECK(mock, 1);
    weft_status status = weft_mock_take_request(mock, OUT(request));
    return status == WEFT_OK ? 1 : unready(L, status, NULL);
}

const luaL_Reg addon_functions[] = {
    FUNCTION(logger_new),   FUNCTION(har_new),   FUNCTION(har_export),        FUNCTION(mock_new),
    FUNCTION(mock_respond), FUNCTION(mock_fail), FUNCTION(mock_take_request), {0},
};
