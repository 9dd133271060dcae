/* What hooks are given: chains, prompts and notices. */
#include "core.h"

/* Gives the request, the application's call and the route. */
static int chain_details(lua_State *L)
{
    weft_chain *chain = CHECK(chain, 1);
    PUSH_RETAINED(request, weft_chain_request(chain));
    PUSH_RETAINED(call, weft_chain_call(chain));
    push_route(L, weft_chain_route(chain));
    return 3;
}

static int chain_proceed(lua_State *L)
{
    weft_chain *chain = CHECK(chain, 1);
    weft_request *request = CHECK(request, 2);
    return made(L, weft_chain_proceed(chain, request, OUT(call)), NULL);
}

static int chain_finish(lua_State *L)
{
    return done(L, weft_chain_finish(CHECK(chain, 1), CHECK(response, 2)), NULL);
}

static int chain_fail(lua_State *L)
{
    return done(L, weft_chain_fail(CHECK(chain, 1), CHECK(error, 2)), NULL);
}

/* Gives the URL, the items, the response, and whether the items are cookies to save. */
static int prompt_details(lua_State *L)
{
    weft_prompt *prompt = CHECK(prompt, 1);
    weft_url *url = weft_prompt_url(prompt);
    size_t count;
    const weft_slice *items = weft_prompt_items(prompt, &count);
    push_slice(L, url ? weft_url_text(url) : (weft_slice){0});
    push_slices(L, items, count);
    PUSH_RETAINED(response, weft_prompt_response(prompt));
    lua_pushboolean(L, weft_prompt_kind_of(prompt) == WEFT_PROMPT_SAVE_COOKIES);
    return 4;
}

/* Takes a request, or a list of strings. */
static int prompt_answer(lua_State *L)
{
    weft_prompt *prompt = CHECK(prompt, 1);
    if (!lua_istable(L, 2))
        return done(L, weft_prompt_answer_request(prompt, CHECK(request, 2)), NULL);
    size_t count = lua_rawlen(L, 2);
    weft_slice *items = lua_newuserdata(L, count * sizeof *items);
    for (size_t i = 0; i < count; i++)
        items[i] = get_item(L, 2, i + 1);
    return done(L, weft_prompt_answer(prompt, items, count), NULL);
}

static int prompt_fail(lua_State *L)
{
    return done(L, weft_prompt_fail(CHECK(prompt, 1), CHECK(error, 2)), NULL);
}

/* Gives a table, then the call, request and response. */
static int notice_details(lua_State *L)
{
    weft_notice *notice = CHECK(notice, 1);
    lua_newtable(L);
    set_text(L, "kind", weft_notice_name(weft_notice_kind_of(notice)));
    set_seconds(L, "time", weft_notice_time(notice), 1e9);
    set_integer(L, "value", weft_notice_value(notice));
    set_slice(L, "text", weft_notice_text(notice));
    lua_pushlightuserdata(L, weft_notice_call(notice));
    lua_setfield(L, -2, "call_id");
    PUSH_RETAINED(call, weft_notice_call(notice));
    PUSH_RETAINED(request, weft_notice_request(notice));
    PUSH_RETAINED(response, weft_notice_response(notice));
    return 4;
}

const luaL_Reg hook_functions[] = {
    FUNCTION(chain_details), FUNCTION(chain_proceed),  FUNCTION(chain_finish),
    FUNCTION(chain_fail),    FUNCTION(prompt_details), FUNCTION(prompt_answer),
    FUNCTION(prompt_fail),   FUNCTION(notice_details), {0},
};
