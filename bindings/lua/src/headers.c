/* Header tables, to and from Lua. */
#include "core.h"

/* Reads { name, value, sensitive = true } from the top. */
static weft_header to_header(lua_State *L)
{
    weft_header header = {.name = get_item(L, -1, 1), .value = get_item(L, -1, 2)};
    if (!header.name.data || !header.value.data)
        luaL_error(L, "a header in a list must be { name, value }");
    lua_pushliteral(L, "sensitive");
    lua_rawget(L, -2);
    header.flags = lua_toboolean(L, -1) ? WEFT_HEADER_SENSITIVE : 0;
    lua_pop(L, 1);
    return header;
}

static void add_value(lua_State *L, weft_slice name, const header_editor *editor, void *builder)
{
    weft_header header = {.name = name};
    header.value.data = lua_tolstring(L, -1, &header.value.length);
    if (!header.value.data)
        luaL_error(L, "the header '%s' must be a string, not a %s", name.data,
                   luaL_typename(L, -1));
    editor->add(builder, &header);
}

/* The value on top is a string, a list of them, or false. */
static void edit_named(lua_State *L, weft_slice name, const header_editor *editor, void *builder,
                       bool replace)
{
    bool unwanted = !lua_toboolean(L, -1);
    if (replace || unwanted)
        editor->remove(builder, name, unwanted);
    if (lua_istable(L, -1)) {
        for (size_t i = 1, count = lua_rawlen(L, -1); i <= count; i++) {
            lua_rawgeti(L, -1, (int)i);
            add_value(L, name, editor, builder);
            lua_pop(L, 1);
        }
    } else if (!unwanted) {
        add_value(L, name, editor, builder);
    }
}

/* Named entries replace what the builder had. Listed ones follow them, in order. */
void edit_headers(lua_State *L, int index, const header_editor *editor, void *builder, bool replace)
{
    if (lua_isnoneornil(L, index))
        return;
    if (!lua_istable(L, index))
        luaL_error(L, "headers must be a table, not a %s", luaL_typename(L, index));
    size_t listed = 0;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        if (lua_type(L, -2) == LUA_TSTRING)
            edit_named(L, check_slice(L, -2), editor, builder, replace);
        else
            listed++;
    }
    for (size_t i = 1; i <= listed; i++) {
        lua_rawgeti(L, index, (int)i);
        weft_header header = to_header(L);
        editor->add(builder, &header);
        lua_pop(L, 1);
    }
}

/* Pushes the array's memory. */
weft_header *check_header_list(lua_State *L, int index, size_t *count)
{
    luaL_checktype(L, index, LUA_TTABLE);
    *count = lua_rawlen(L, index);
    weft_header *headers = lua_newuserdata(L, *count * sizeof *headers);
    for (size_t i = 0; i < *count; i++) {
        lua_rawgeti(L, index, (int)i + 1);
        headers[i] = to_header(L);
        lua_pop(L, 1);
    }
    return headers;
}

void push_header_list(lua_State *L, const weft_header *headers, size_t count)
{
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        push_slices(L, (weft_slice[]){headers[i].name, headers[i].value}, 2);
        if (headers[i].flags & WEFT_HEADER_SENSITIVE)
            set_flag(L, "sensitive", true);
        lua_rawseti(L, -2, (int)i + 1);
    }
}

/* Roughly what weft keeps for them. */
size_t headers_weight(const weft_header *headers, size_t count)
{
    size_t weight = count * sizeof *headers;
    for (size_t i = 0; i < count; i++)
        weight += headers[i].name.length + headers[i].value.length;
    return weight;
}
