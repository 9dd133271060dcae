#include "core.h"

/* Takes a client and a request's parts. One handle is in turn the builder, request and call. */
static int call_new(lua_State *L)
{
    weft_client *client = CHECK(client, 1);
    weft_error *error;
    weft_status status = build_request(L, 2, &error);
    if (status == WEFT_OK) {
        handle *result = lua_touserdata(L, -1);
        weft_request *request = take_handle(result, TYPE_call);
        status = weft_call_new(client, request, (weft_call **)&result->pointer);
        weft_request_release(request);
    }
    return made(L, status, error);
}

static int call_set(lua_State *L)
{
    static const char *const names[] = {"call_timeout",
                                        "connect_timeout",
                                        "read_timeout",
                                        "write_timeout",
                                        "follow_redirects",
                                        "retry_on_failure",
                                        NULL};
    static weft_status (*const timeouts[])(weft_call *, uint32_t) = {
        weft_call_set_call_timeout, weft_call_set_connect_timeout, weft_call_set_read_timeout,
        weft_call_set_write_timeout};
    static weft_status (*const flags[])(weft_call *, bool) = {weft_call_set_follow_redirects,
                                                              weft_call_set_retry_on_failure};
    const int first_flag = sizeof timeouts / sizeof *timeouts;
    weft_call *call = CHECK(call, 1);
    int setting = luaL_checkoption(L, 2, NULL, names);
    return done(L,
                setting < first_flag ? timeouts[setting](call, check_duration(L, 3))
                                     : flags[setting - first_flag](call, check_flag(L, 3)),
                NULL);
}

static int call_submit(lua_State *L)
{
    weft_call *call = CHECK(call, 1);
    /* This is refused only where it makes no difference: see weft_chain_proceed(). */
    if (lua_toboolean(L, 4))
        weft_call_set_start_at_once(call, true);
    return done(L, weft_call_submit(call, WAKE), NULL);
}

static int call_cancel(lua_State *L)
{
    weft_call_cancel(CHECK(call, 1));
    return 0;
}

static int call_canceled(lua_State *L)
{
    lua_pushboolean(L, weft_call_canceled(CHECK(call, 1)));
    return 1;
}

static int call_progress(lua_State *L)
{
    uint64_t sent, received;
    weft_call_progress(CHECK(call, 1), &sent, &received);
    lua_pushinteger(L, (lua_Integer)sent);
    lua_pushinteger(L, (lua_Integer)received);
    return 2;
}

static void push_attempt(lua_State *L, const weft_attempt *attempt)
{
    static const char *const reasons[] = {"first",          "retry",  "redirect",
                                          "authentication", "repeat", "interceptor"};
    static const char *const acquisitions[] = {NULL, "pooled", "waited", "dialed"};
    lua_newtable(L);
    set_slice(L, "url", weft_url_text(attempt->url));
    if (attempt->reason <= WEFT_ATTEMPT_INTERCEPTOR)
        set_text(L, "reason", reasons[attempt->reason]);
    if (attempt->acquisition <= WEFT_ACQUIRED_DIALED)
        set_text(L, "acquisition", acquisitions[attempt->acquisition]);
    if (attempt->connection_id)
        set_integer(L, "connection_id", (int64_t)attempt->connection_id);
    if (attempt->status)
        set_integer(L, "status", attempt->status);
    if (attempt->failure)
        set_text(L, "failure", weft_status_name(attempt->failure));
#define SET_TIME(name) set_seconds(L, #name, attempt->name, 1e9)
    SET_TIME(start);
    SET_TIME(dns_start);
    SET_TIME(dns_end);
    SET_TIME(connect_start);
    SET_TIME(tls_start);
    SET_TIME(tls_end);
    SET_TIME(connect_end);
    SET_TIME(request_start);
    SET_TIME(request_end);
    SET_TIME(response_start);
    SET_TIME(response_end);
}

static int call_attempts(lua_State *L)
{
    weft_call *call = CHECK(call, 1);
    weft_attempt attempt;
    lua_newtable(L);
    for (uint32_t i = 0; weft_call_attempt(call, i, &attempt, sizeof attempt) == WEFT_OK; i++) {
        push_attempt(L, &attempt);
        lua_rawseti(L, -2, (int)i + 1);
    }
    return 1;
}

const luaL_Reg call_functions[] = {
    FUNCTION(call_new),      FUNCTION(call_set),
    FUNCTION(call_submit),   FUNCTION(call_cancel),
    FUNCTION(call_canceled), FUNCTION(call_progress),
    FUNCTION(call_attempts), {0},
};
