#include "core.h"

static uint64_t limit(lua_State *L, int index, uint64_t otherwise)
{
    return lua_isnoneornil(L, index) ? otherwise : check_count(L, index, UINT64_MAX);
}

static int cache_open(lua_State *L)
{
    weft_slice directory = optional_slice(L, 1);
    uint64_t memory = limit(L, 2, WEFT_CACHE_DEFAULT_MEMORY_BYTES);
    uint64_t disk = limit(L, 3, WEFT_CACHE_DEFAULT_DISK_BYTES);
    weft_error *error;
    weft_status status = weft_cache_open(directory, memory, disk, OUT(cache), &error);
    return made(L, status, error);
}

static int cache_flush(lua_State *L)
{
    weft_error *error;
    weft_status status = weft_cache_flush(CHECK(cache, 1), &error);
    return done(L, status, error);
}

static int cache_remove(lua_State *L)
{
    weft_error *error;
    weft_status status = weft_cache_remove(CHECK(cache, 1), check_slice(L, 2), &error);
    return done(L, status, error);
}

static int cache_clear(lua_State *L)
{
    weft_error *error;
    weft_status status = weft_cache_evict_all(CHECK(cache, 1), &error);
    return done(L, status, error);
}

static int cache_urls(lua_State *L)
{
    weft_cache *cache = CHECK(cache, 1);
    weft_cache_listing **listing = OUT(cache_listing);
    weft_error *error;
    weft_status status = weft_cache_list(cache, listing, &error);
    if (status == WEFT_OK) {
        size_t count;
        const weft_slice *urls = weft_cache_listing_urls(*listing, &count);
        push_slices(L, urls, count);
    }
    return made(L, status, error);
}

static int cache_stats(lua_State *L)
{
    static const char *const names[] = {"requests",         "network_requests", "hits",
                                        "writes_committed", "writes_abandoned", "disk_faults",
                                        "memory_bytes",     "disk_bytes"};
    weft_cache *cache = CHECK(cache, 1);
    lua_newtable(L);
    for (weft_cache_statistic i = WEFT_CACHE_REQUESTS; i <= WEFT_CACHE_DISK_BYTES; i++)
        set_integer(L, names[i], (int64_t)weft_cache_count(cache, i));
    return 1;
}

const luaL_Reg cache_functions[] = {
    FUNCTION(cache_open),
    FUNCTION(cache_flush),
    FUNCTION(cache_remove),
    FUNCTION(cache_clear),
    FUNCTION(cache_urls),
    FUNCTION(cache_stats),
    {0},
};
