/*
 * Strings and numbers, to and from Lua. The messages name no argument's position, which would be
 * that of a call inside the binding.
 */
#include "core.h"

static void expect(lua_State *L, int index, bool holds, const char *what)
{
    if (!holds)
        luaL_error(L, "expected %s, got %s", what,
                   lua_type(L, index) == LUA_TNUMBER ? lua_tostring(L, index)
                                                     : luaL_typename(L, index));
}

weft_slice check_slice(lua_State *L, int index)
{
    weft_slice slice;
    slice.data = lua_tolstring(L, index, &slice.length);
    expect(L, index, slice.data, "a string");
    return slice;
}

weft_slice optional_slice(lua_State *L, int index)
{
    return lua_toboolean(L, index) ? check_slice(L, index) : (weft_slice){0};
}

uint64_t check_count(lua_State *L, int index, uint64_t max)
{
    lua_Number count = lua_tonumber(L, index);
    bool fits = lua_isnumber(L, index) && count >= 0 && count < 0x1p63 && (uint64_t)count <= max;
    expect(L, index, fits && count == (lua_Number)(uint64_t)count, "a whole number in range");
    return (uint64_t)count;
}

/* Rounds up, since 0 would mean no timeout at all. */
uint32_t check_duration(lua_State *L, int index)
{
    lua_Number milliseconds = lua_tonumber(L, index) * 1000;
    expect(L, index, lua_isnumber(L, index) && milliseconds >= 0 && milliseconds <= UINT32_MAX,
           "seconds, from 0 to 49 days");
    uint32_t whole = (uint32_t)milliseconds;
    return whole + (whole < milliseconds);
}

int64_t optional_length(lua_State *L, int index)
{
    return lua_isnoneornil(L, index) ? -1 : (int64_t)check_count(L, index, INT64_MAX);
}

bool check_flag(lua_State *L, int index)
{
    expect(L, index, lua_isboolean(L, index), "a boolean");
    return lua_toboolean(L, index);
}

void push_slice(lua_State *L, weft_slice slice)
{
    if (slice.data)
        lua_pushlstring(L, slice.data, slice.length);
    else
        lua_pushnil(L);
}

void push_slices(lua_State *L, const weft_slice *slices, size_t count)
{
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        push_slice(L, slices[i]);
        lua_rawseti(L, -2, (int)i + 1);
    }
}

void set_slice(lua_State *L, const char *key, weft_slice value)
{
    push_slice(L, value);
    lua_setfield(L, -2, key);
}

void set_text(lua_State *L, const char *key, const char *value)
{
    set_slice(L, key, weft_str(value));
}

void set_integer(lua_State *L, const char *key, int64_t value)
{
    lua_pushinteger(L, (lua_Integer)value);
    lua_setfield(L, -2, key);
}

void set_flag(lua_State *L, const char *key, bool value)
{
    lua_pushboolean(L, value);
    lua_setfield(L, -2, key);
}

/* weft's -1, for what did not happen, leaves the field nil. */
void set_seconds(lua_State *L, const char *key, int64_t ticks, double per_second)
{
    if (ticks != -1) {
        lua_pushnumber(L, (lua_Number)ticks / per_second);
        lua_setfield(L, -2, key);
    }
}

/* A number will not do: nothing would keep its text alive. */
static weft_slice pop_slice(lua_State *L)
{
    expect(L, -1, lua_type(L, -1) != LUA_TNUMBER, "a string");
    weft_slice slice = optional_slice(L, -1);
    lua_pop(L, 1);
    return slice;
}

weft_slice get_slice(lua_State *L, int index, const char *key)
{
    expect(L, index, lua_istable(L, index), "a table");
    lua_pushstring(L, key);
    lua_rawget(L, index);
    return pop_slice(L);
}

weft_slice get_item(lua_State *L, int index, size_t position)
{
    expect(L, index, lua_istable(L, index), "a table");
    lua_rawgeti(L, index, (int)position);
    return pop_slice(L);
}
