#include "core.h"

/* In the order of the WEFT_COOKIE_ bits. */
static const char *const flag_names[] = {
    "subdomains",    "secure",         "http_only", "same_site_strict",
    "same_site_lax", "same_site_none", NULL};

static weft_cookie check_cookie(lua_State *L, int index)
{
    weft_cookie cookie = {.name = get_slice(L, index, "name"),
                          .value = get_slice(L, index, "value"),
                          .domain = get_slice(L, index, "domain"),
                          .path = get_slice(L, index, "path")};
    lua_getfield(L, index, "expires_at");
    lua_Number expires_at = lua_tonumber(L, -1) * 1e3 + 0.5;
    if (!(lua_isnil(L, -1) || lua_isnumber(L, -1)) || !(expires_at > 0 && expires_at < 0x1p63))
        luaL_error(L, "expires_at must be seconds since 1970");
    cookie.expires_at = (int64_t)expires_at;
    lua_pop(L, 1);
    for (unsigned bit = 0; flag_names[bit]; bit++) {
        lua_getfield(L, index, flag_names[bit]);
        cookie.flags |= (uint32_t)lua_toboolean(L, -1) << bit;
        lua_pop(L, 1);
    }
    return cookie;
}

static void push_cookie(lua_State *L, const weft_cookie *cookie)
{
    lua_newtable(L);
    set_slice(L, "name", cookie->name);
    set_slice(L, "value", cookie->value);
    set_slice(L, "domain", cookie->domain);
    set_slice(L, "path", cookie->path);
    if (cookie->expires_at)
        set_seconds(L, "expires_at", cookie->expires_at, 1e3);
    for (unsigned bit = 0; flag_names[bit]; bit++)
        set_flag(L, flag_names[bit], cookie->flags >> bit & 1);
}

static int jar_new(lua_State *L)
{
    weft_error *error;
    weft_status status = weft_cookie_jar_new(OUT(cookie_jar), &error);
    return made(L, status, error);
}

static int jar_receive(lua_State *L)
{
    weft_error *error;
    weft_status status =
        weft_cookie_jar_receive(CHECK(cookie_jar, 1), CHECK(url, 2), check_slice(L, 3), &error);
    return done(L, status, error);
}

/* Sets a cookie or, after true, removes it. */
static int jar_change(lua_State *L)
{
    weft_cookie cookie = check_cookie(L, 2);
    weft_error *error;
    weft_status status = (lua_toboolean(L, 3) ? weft_cookie_jar_remove : weft_cookie_jar_set)(
        CHECK(cookie_jar, 1), &cookie, &error);
    return done(L, status, error);
}

/* Loads a file or, after true, saves it. */
static int jar_file(lua_State *L)
{
    weft_error *error;
    weft_status status = (lua_toboolean(L, 3) ? weft_cookie_jar_save : weft_cookie_jar_load)(
        CHECK(cookie_jar, 1), check_slice(L, 2), &error);
    return done(L, status, error);
}

static int jar_clear(lua_State *L)
{
    weft_cookie_jar_clear(CHECK(cookie_jar, 1));
    return 0;
}

static int jar_list(lua_State *L)
{
    weft_cookie_jar *jar = CHECK(cookie_jar, 1);
    weft_url *url = OPTIONAL(url, 2);
    weft_cookie_list **list = OUT(cookie_list);
    weft_status status = weft_cookie_jar_list(jar, url, list);
    if (status < 0)
        return failure(L, status, NULL);
    size_t count;
    const weft_cookie *cookies = weft_cookie_list_items(*list, &count);
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        push_cookie(L, &cookies[i]);
        lua_rawseti(L, -2, (int)i + 1);
    }
    return 1;
}

const luaL_Reg cookie_functions[] = {
    FUNCTION(jar_new),
    FUNCTION(jar_receive),
    FUNCTION(jar_change),
    FUNCTION(jar_file),
    FUNCTION(jar_clear),
    FUNCTION(jar_list),
    {0},
};
