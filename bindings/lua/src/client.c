/* Clients, with their dispatcher and pool. */
#include "core.h"

static int client_builder(lua_State *L)
{
    weft_client *parent = OPTIONAL(client, 1);
    weft_client_builder **builder = OUT(client_builder);
    *builder = weft_client_builder_new(parent);
    return made(L, *builder ? WEFT_OK : WEFT_ERR_NOMEM, NULL);
}

static int client_build(lua_State *L)
{
    weft_client_builder *builder = CHECK(client_builder, 1);
    weft_client **client = OUT(client);
    take_handle(to_handle(L, 1), TYPE_client_builder);
    weft_error *error;
    weft_status status = weft_client_builder_build(builder, client, &error);
    return made(L, status, error);
}

static int client_set_limit(lua_State *L)
{
    enum {
        CALLS,
        CALLS_PER_HOST,
        QUEUED,
        IDLE,
        CONNECTIONS_PER_HOST,
        KEEP_ALIVE,
        MAX_AGE
    };
    static const char *const names[] = {"max_calls",
                                        "max_calls_per_host",
                                        "max_queued_calls",
                                        "max_idle_connections",
                                        "max_connections_per_host",
                                        "keep_alive",
                                        "max_age",
                                        NULL};
    weft_dispatcher *dispatcher = weft_client_dispatcher(CHECK(client, 1));
    weft_pool *pool = weft_client_pool(CHECK(client, 1));
    int limit = luaL_checkoption(L, 2, NULL, names);
    uint32_t value =
        limit >= KEEP_ALIVE ? check_duration(L, 3) : (uint32_t)check_count(L, 3, UINT32_MAX);
    switch (limit) {
    case CALLS:
        return done(L, weft_dispatcher_set_max_calls(dispatcher, value), NULL);
    case CALLS_PER_HOST:
        return done(L, weft_dispatcher_set_max_calls_per_host(dispatcher, value), NULL);
    case QUEUED:
        return done(L, weft_dispatcher_set_max_queued_calls(dispatcher, value), NULL);
    case IDLE:
        weft_pool_set_max_idle_connections(pool, value);
        break;
    case CONNECTIONS_PER_HOST:
        weft_pool_set_max_connections_per_host(pool, value);
        break;
    case KEEP_ALIVE:
        weft_pool_set_keep_alive(pool, value);
        break;
    case MAX_AGE:
        weft_pool_set_max_age(pool, value);
        break;
    }
    return done(L, WEFT_OK, NULL);
}

static int client_stats(lua_State *L)
{
    weft_client *client = CHECK(client, 1);
    lua_newtable(L);
    set_integer(L, "queued_calls", weft_dispatcher_queued_calls(weft_client_dispatcher(client)));
    set_integer(L, "running_calls", weft_dispatcher_running_calls(weft_client_dispatcher(client)));
    set_integer(L, "connections", weft_pool_connections(weft_client_pool(client)));
    set_integer(L, "idle_connections", weft_pool_idle_connections(weft_client_pool(client)));
    return 1;
}

static int client_cancel_all(lua_State *L)
{
    weft_dispatcher_cancel_all(weft_client_dispatcher(CHECK(client, 1)));
    return 0;
}

static int client_evict_connections(lua_State *L)
{
    weft_pool_evict_all(weft_client_pool(CHECK(client, 1)));
    return 0;
}

static int client_preconnect(lua_State *L)
{
    return done(L, weft_client_preconnect(CHECK(client, 1), CHECK(url, 2)), NULL);
}

const luaL_Reg client_functions[] = {
    FUNCTION(client_builder),    FUNCTION(client_build),
    FUNCTION(client_set_limit),  FUNCTION(client_stats),
    FUNCTION(client_cancel_all), FUNCTION(client_evict_connections),
    FUNCTION(client_preconnect), {0},
};
