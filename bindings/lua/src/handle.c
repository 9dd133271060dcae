/* One kind of userdata for all of weft's handles. weft lets them be released in any order. */
#include "core.h"

/* Less than this is in step with what Lua itself allocates for a call. */
#define LIGHTEST ((size_t)2 << 10)

/* LuaJIT refuses a userdata of 2 GiB, and may have no more than 1 GiB in all. */
#define HEAVIEST ((size_t)256 << 20)

#define AS_NAME(name) #name,
static const char *const type_names[] = {HANDLE_TYPES(AS_NAME)};

handle *push_handle(lua_State *L, handle_type type)
{
    handle *self = lua_newuserdata(L, sizeof *self);
    *self = (handle){NULL, type};
    lua_pushvalue(L, HANDLE_METATABLE);
    lua_setmetatable(L, -2);
    return self;
}

/*
 * The collector paces itself by what Lua allocates, so this allocates as much, and never touches
 * it. LUA_GCSTEP would mean something else in each version, and would run a collector that was
 * stopped.
 */
void weigh(lua_State *L, size_t size)
{
    if (size < LIGHTEST)
        return;
    lua_newuserdata(L, size < HEAVIEST ? size : HEAVIEST);
    lua_pop(L, 1);
}

handle *to_handle(lua_State *L, int index)
{
    handle *self = lua_touserdata(L, index);
    if (!self || !lua_getmetatable(L, index) || !lua_rawequal(L, -1, HANDLE_METATABLE))
        luaL_error(L, "expected one of weft's objects");
    lua_pop(L, 1);
    return self;
}

void *check_handle(lua_State *L, int index, handle_type type)
{
    handle *self = to_handle(L, index);
    if (self->type != type)
        luaL_error(L, "expected a %s, got a %s", type_names[type], type_names[self->type]);
    if (!self->pointer)
        luaL_error(L, "attempt to use a %s that is finished", type_names[type]);
    return self->pointer;
}

void *take_handle(handle *self, handle_type type)
{
    void *pointer = self->pointer;
    *self = (handle){NULL, type};
    return pointer;
}

#define AS_RELEASE(name)                                                                           \
    case TYPE_##name:                                                                              \
        weft_##name##_release(pointer);                                                            \
        break;

void release_handle(handle *self)
{
    void *pointer = take_handle(self, self->type);
    switch (self->type) {
        HANDLE_TYPES(AS_RELEASE)
    }
}

static int release(lua_State *L)
{
    release_handle(to_handle(L, 1));
    return 0;
}

static int add_weight(lua_State *L)
{
    weigh(L, (size_t)check_count(L, 1, SIZE_MAX));
    return 0;
}

const luaL_Reg handle_functions[] = {FUNCTION(release), FUNCTION(add_weight), {0}};
