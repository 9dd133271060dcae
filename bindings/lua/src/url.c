#include "core.h"

static int url_parse(lua_State *L)
{
    weft_slice text = check_slice(L, 1);
    weft_url *base = OPTIONAL(url, 2);
    weft_error *error;
    weft_status status = weft_url_parse(text, base, OUT(url), &error);
    return made(L, status, error);
}

static int url_parts(lua_State *L)
{
    weft_url *url = CHECK(url, 1);
    const weft_slice *segments;
    const weft_url_parameter *parameters;
    size_t segment_count, parameter_count;
    if (weft_url_segments(url, &segments, &segment_count) != WEFT_OK ||
        weft_url_parameters(url, &parameters, &parameter_count) != WEFT_OK)
        return luaL_error(L, "not enough memory");
    lua_newtable(L);
#define SET_PART(name) set_slice(L, #name, weft_url_##name(url))
    SET_PART(text);
    SET_PART(scheme);
    SET_PART(username);
    SET_PART(password);
    SET_PART(host);
    SET_PART(path);
    SET_PART(query);
    SET_PART(fragment);
    set_integer(L, "port", weft_url_port(url));
    push_slices(L, segments, segment_count);
    lua_setfield(L, -2, "segments");
    lua_newtable(L);
    for (size_t i = 0; i < parameter_count; i++) {
        push_slices(L, (weft_slice[]){parameters[i].name, parameters[i].value}, 2);
        lua_rawseti(L, -2, (int)i + 1);
    }
    lua_setfield(L, -2, "parameters");
    return 1;
}

static void apply_edit(lua_State *L, weft_url_builder *builder)
{
    enum {
        SCHEME,
        USER_INFO,
        HOST,
        PORT,
        SEGMENT,
        ADD,
        REMOVE,
        FRAGMENT
    };
    static const char *const names[] = {"scheme", "user_info", "host",     "port", "segment",
                                        "add",    "remove",    "fragment", NULL};
    switch (luaL_checkoption(L, 2, NULL, names)) {
    case SCHEME:
        weft_url_builder_set_scheme(builder, check_slice(L, 3));
        break;
    case USER_INFO:
        weft_url_builder_set_user_info(builder, check_slice(L, 3), check_slice(L, 4));
        break;
    case HOST:
        weft_url_builder_set_host(builder, check_slice(L, 3));
        break;
    case PORT:
        weft_url_builder_set_port(
            builder, lua_toboolean(L, 3) ? (int32_t)check_count(L, 3, UINT16_MAX) : -1);
        break;
    case SEGMENT:
        weft_url_builder_add_segment(builder, check_slice(L, 3));
        break;
    case ADD:
        weft_url_builder_add_parameter(builder, check_slice(L, 3), optional_slice(L, 4));
        break;
    case REMOVE:
        weft_url_builder_remove_parameter(builder, check_slice(L, 3));
        break;
    case FRAGMENT:
        weft_url_builder_set_fragment(builder, optional_slice(L, 3));
        break;
    }
}

static int url_builder(lua_State *L)
{
    weft_url *base = CHECK(url, 1);
    weft_url_builder **builder = OUT(url_builder);
    *builder = weft_url_builder_new(base);
    return *builder ? 1 : luaL_error(L, "not enough memory");
}

static int url_edit(lua_State *L)
{
    apply_edit(L, CHECK(url_builder, 1));
    return 0;
}

static int url_build(lua_State *L)
{
    weft_url_builder *builder = CHECK(url_builder, 1);
    weft_url **url = OUT(url);
    take_handle(to_handle(L, 1), TYPE_url_builder);
    weft_error *error;
    weft_status status = weft_url_builder_build(builder, url, &error);
    return made(L, status, error);
}

const luaL_Reg url_functions[] = {
    FUNCTION(url_parse), FUNCTION(url_parts), FUNCTION(url_builder),
    FUNCTION(url_edit),  FUNCTION(url_build), {0},
};
