#include "core.h"

#include <stdlib.h>
#include <string.h>

static void add_header(void *builder, const weft_header *header)
{
    weft_request_builder_add_headers(builder, header, 1);
}

static void remove_header(void *builder, weft_slice name, bool for_good)
{
    if (for_good)
        weft_request_builder_suppress_header(builder, name);
    else
        weft_request_builder_set_header(builder, name, (weft_slice){0});
}

static const header_editor editor = {add_header, remove_header};

static uint32_t edit_flag(lua_State *L, int index, const char *key, uint32_t flags, uint32_t bit)
{
    lua_getfield(L, index, key);
    if (!lua_isnil(L, -1))
        flags = check_flag(L, -1) ? flags | bit : flags & ~bit;
    lua_pop(L, 1);
    return flags;
}

/* A tag is a copy of a string, since weft may drop it on any thread. */
static void set_tag(lua_State *L, weft_request_builder *builder, weft_slice key, weft_slice value)
{
    weft_slice *copy = malloc(sizeof *copy + value.length);
    if (!copy) {
        luaL_error(L, "not enough memory");
        return;
    }
    *copy = (weft_slice){memcpy(copy + 1, value.data, value.length), value.length};
    weft_request_builder_set_tag(builder, key, copy, free);
}

/* The options that few requests have. */
static void set_extras(lua_State *L, int index, weft_request_builder *builder, uint32_t flags)
{
    weft_slice partition = get_slice(L, index, "cache_partition");
    if (partition.data)
        weft_request_builder_set_cache_partition(builder, partition);
    weft_slice url = get_slice(L, index, "cache_url");
    if (url.data)
        weft_request_builder_set_cache_url(builder, url);

    flags = edit_flag(L, index, "idempotent", flags, WEFT_REQUEST_IDEMPOTENT);
    flags = edit_flag(L, index, "duplex", flags, WEFT_REQUEST_DUPLEX);
    flags = edit_flag(L, index, "always_decode", flags, WEFT_REQUEST_ALWAYS_DECODE);
    flags = edit_flag(L, index, "any_body", flags, WEFT_REQUEST_ANY_BODY);
    flags = edit_flag(L, index, "upgrade", flags, WEFT_REQUEST_UPGRADE);
    flags = edit_flag(L, index, "keep_cookies", flags, WEFT_REQUEST_KEEP_COOKIES);
    weft_request_builder_set_flags(builder, flags);

    static const char *const credentials[][2] = {{"basic_auth", "Authorization"},
                                                 {"proxy_basic_auth", "Proxy-Authorization"}};
    for (size_t i = 0; i < 2; i++) {
        lua_getfield(L, index, credentials[i][0]);
        if (!lua_isnil(L, -1))
            weft_request_builder_set_basic_credentials(builder, weft_str(credentials[i][1]),
                                                       get_item(L, -1, 1), get_item(L, -1, 2));
        lua_pop(L, 1);
    }

    lua_getfield(L, index, "tags");
    if (!lua_isnil(L, -1)) {
        if (!lua_istable(L, -1))
            luaL_error(L, "tags must be a table of strings");
        for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 2)) {
            lua_pushvalue(L, -2);
            set_tag(L, builder, check_slice(L, -1), check_slice(L, -2));
        }
    }
    lua_pop(L, 1);
}

/* Takes base, method, url, headers, body and extras, any of them nil. A false body removes it. */
weft_status build_request(lua_State *L, int first, weft_error **error)
{
    const int method = first + 1, url = first + 2, headers = first + 3, body = first + 4,
              extras = first + 5;
    lua_settop(L, extras);
    weft_request *base = OPTIONAL(request, first);
    handle *result = push_handle(L, TYPE_request_builder);
    weft_request_builder *builder = result->pointer = weft_request_builder_new(base);

    if (!lua_isnil(L, method))
        weft_request_builder_set_method(builder, check_slice(L, method));
    if (lua_type(L, url) == LUA_TUSERDATA)
        weft_request_builder_set_parsed_url(builder, CHECK(url, url));
    else if (!lua_isnil(L, url))
        weft_request_builder_set_url(builder, check_slice(L, url));
    edit_headers(L, headers, &editor, builder, base != NULL);
    if (!lua_isnil(L, body))
        weft_request_builder_set_body(builder, lua_toboolean(L, body) ? CHECK(body, body) : NULL);
    if (!lua_isnil(L, extras))
        set_extras(L, extras, builder, base ? weft_request_flags(base) : 0);

    take_handle(result, TYPE_request);
    return weft_request_builder_build(builder, (weft_request **)&result->pointer, error);
}

/*
 * Takes options, and a table that puts each known one in a group from 1 to 4. Gives whether all are
 * known, and whether groups 2, 3 and 4 occur. As a loop in Lua this keeps LuaJIT from compiling
 * the caller.
 */
static int sort_options(lua_State *L)
{
    unsigned seen = 0;
    luaL_checktype(L, 2, LUA_TTABLE);
    if (!lua_istable(L, 1))
        return 0;
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 2)) {
        lua_pushvalue(L, -2);
        lua_rawget(L, 2);
        seen |= 1u << (lua_tointeger(L, -1) & 7);
    }
    lua_pushboolean(L, !(seen & 1));
    for (unsigned group = 2; group <= 4; group++)
        lua_pushboolean(L, seen & 1u << group);
    return 4;
}

static int request_new(lua_State *L)
{
    weft_error *error;
    weft_status status = build_request(L, 1, &error);
    return made(L, status, error);
}

static int request_gzipped(lua_State *L)
{
    weft_request *request = CHECK(request, 1);
    return made(L, weft_request_new_gzipped(request, OUT(request)), NULL);
}

static int request_line(lua_State *L)
{
    weft_request *request = CHECK(request, 1);
    push_slice(L, weft_request_method(request));
    push_slice(L, weft_url_text(weft_request_url(request)));
    return 2;
}

static int request_header(lua_State *L)
{
    push_slice(L, weft_request_header(CHECK(request, 1), check_slice(L, 2)));
    return 1;
}

static int request_headers(lua_State *L)
{
    size_t count;
    const weft_header *headers = weft_request_headers(CHECK(request, 1), &count);
    push_header_list(L, headers, count);
    return 1;
}

static int request_tag(lua_State *L)
{
    const weft_slice *value = weft_request_tag(CHECK(request, 1), check_slice(L, 2));
    push_slice(L, value ? *value : (weft_slice){0});
    return 1;
}

static int request_body(lua_State *L)
{
    PUSH_RETAINED(body, weft_request_body(CHECK(request, 1)));
    return 1;
}

const luaL_Reg request_functions[] = {
    FUNCTION(sort_options), FUNCTION(request_new),    FUNCTION(request_gzipped),
    FUNCTION(request_line), FUNCTION(request_header), FUNCTION(request_headers),
    FUNCTION(request_tag),  FUNCTION(request_body),   {0},
};
