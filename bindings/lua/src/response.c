#include "core.h"

static void add_header(void *builder, const weft_header *header)
{
    weft_response_builder_add_headers(builder, header, 1);
}

static void remove_header(void *builder, weft_slice name, bool for_good)
{
    (void)for_good;
    weft_response_builder_set_header(builder, name, (weft_slice){0});
}

/* Takes base, status, reason, headers and body, any of them nil. */
static int response_new(lua_State *L)
{
    static const header_editor editor = {add_header, remove_header};
    lua_settop(L, 5);
    weft_response *base = OPTIONAL(response, 1);
    handle *result = push_handle(L, TYPE_response_builder);
    weft_response_builder *builder = result->pointer = weft_response_builder_new(base);
    if (!lua_isnil(L, 2))
        weft_response_builder_set_status(builder, (int32_t)check_count(L, 2, INT32_MAX),
                                         optional_slice(L, 3));
    if (!lua_isnil(L, 5))
        weft_response_builder_set_body(builder, CHECK(body, 5));
    edit_headers(L, 4, &editor, builder, true);
    take_handle(result, TYPE_response);
    weft_error *error;
    weft_status status =
        weft_response_builder_build(builder, (weft_response **)&result->pointer, &error);
    return made(L, status, error);
}

static int response_status(lua_State *L)
{
    lua_pushinteger(L, weft_response_status(CHECK(response, 1)));
    return 1;
}

const char *protocol_name(weft_protocol protocol)
{
    return protocol == WEFT_HTTP_2 ? "h2" : protocol == WEFT_HTTP_1_0 ? "http/1.0" : "http/1.1";
}

static int response_protocol(lua_State *L)
{
    lua_pushstring(L, protocol_name(weft_response_protocol(CHECK(response, 1))));
    return 1;
}

static int response_header(lua_State *L)
{
    push_slice(L, weft_response_header(CHECK(response, 1), check_slice(L, 2)));
    return 1;
}

static int response_headers(lua_State *L)
{
    size_t count;
    const weft_header *headers = weft_response_headers(CHECK(response, 1), &count);
    push_header_list(L, headers, count);
    return 1;
}

static int response_details(lua_State *L)
{
    weft_response *response = CHECK(response, 1);
    lua_newtable(L);
    set_slice(L, "reason", weft_response_reason(response));
    set_text(L, "cache_status", weft_cache_status_name(weft_response_cache_status(response)));
    set_text(L, "cache_reason", weft_response_cache_reason(response));
    set_seconds(L, "sent_at", weft_response_sent_at(response), 1e3);
    set_seconds(L, "received_at", weft_response_received_at(response), 1e3);
    set_seconds(L, "retry_after", weft_response_retry_after(response), 1e3);
    return 1;
}

#define LINK(type, name)                                                                           \
    static int response_##name(lua_State *L)                                                       \
    {                                                                                              \
        PUSH_RETAINED(type, weft_response_##name(CHECK(response, 1)));                             \
        return 1;                                                                                  \
    }

LINK(request, request)
LINK(request, network_request)
LINK(response, prior)
LINK(response, network)
LINK(response, cached)

static void push_certificates(lua_State *L, const weft_route *route)
{
    const weft_certificate *certificate;
    lua_newtable(L);
    for (uint32_t i = 0; (certificate = weft_route_certificate(route, i)); i++) {
        lua_newtable(L);
        set_slice(L, "der", certificate->der);
        set_slice(L, "subject", certificate->subject);
        set_slice(L, "issuer", certificate->issuer);
        set_slice(L, "pin", certificate->pin);
        set_seconds(L, "not_before", certificate->not_before, 1e3);
        set_seconds(L, "not_after", certificate->not_after, 1e3);
        lua_rawseti(L, -2, (int)i + 1);
    }
}

void push_route(lua_State *L, const weft_route *route)
{
    if (!route) {
        lua_pushnil(L);
        return;
    }
    lua_newtable(L);
    set_integer(L, "connection_id", (int64_t)weft_route_connection_id(route));
    set_text(L, "protocol", protocol_name(weft_route_protocol(route)));
    set_slice(L, "remote_address", weft_route_remote_address(route));
    set_slice(L, "local_address", weft_route_local_address(route));
    set_slice(L, "proxy", weft_route_proxy(route));
    if (weft_route_tls_version(route) != WEFT_TLS_NONE) {
        set_text(L, "tls_version", weft_route_tls_version(route) == WEFT_TLS_1_2 ? "1.2" : "1.3");
        set_slice(L, "tls_cipher", weft_route_tls_cipher(route));
        set_flag(L, "tls_resumed", weft_route_tls_resumed(route));
        push_certificates(L, route);
        lua_setfield(L, -2, "certificates");
    }
}

static int response_route(lua_State *L)
{
    push_route(L, weft_response_route(CHECK(response, 1)));
    return 1;
}

static int challenges_parse(lua_State *L)
{
    weft_response *response = CHECK(response, 1);
    return made(L, weft_challenges_parse(response, OUT(challenges)), NULL);
}

/* Gives the scheme and token at an index from 0, and a parameter if one is named. */
static int challenges_get(lua_State *L)
{
    weft_challenges *challenges = CHECK(challenges, 1);
    size_t index = (size_t)check_count(L, 2, SIZE_MAX);
    weft_slice name = optional_slice(L, 3);
    push_slice(L, weft_challenges_scheme(challenges, index));
    push_slice(L, weft_challenges_token(challenges, index));
    push_slice(L, name.data ? weft_challenges_parameter(challenges, index, name) : name);
    return 3;
}

/* Gives the essence, and a parameter if one is named. */
static int media_type(lua_State *L)
{
    weft_slice text = check_slice(L, 1), name = optional_slice(L, 2);
    weft_media_type **parsed = OUT(media_type);
    weft_error *error;
    weft_status status = weft_media_type_parse(text, parsed, &error);
    if (status < 0)
        return failure(L, status, error);
    push_slice(L, weft_media_type_essence(*parsed));
    push_slice(L, name.data ? weft_media_type_parameter(*parsed, name) : name);
    return 2;
}

const luaL_Reg response_functions[] = {
    FUNCTION(response_new),      FUNCTION(response_status),
    FUNCTION(response_protocol), FUNCTION(response_header),
    FUNCTION(response_headers),  FUNCTION(response_details),
    FUNCTION(response_request),  FUNCTION(response_network_request),
    FUNCTION(response_prior),    FUNCTION(response_network),
    FUNCTION(response_cached),   FUNCTION(response_route),
    FUNCTION(challenges_parse),  FUNCTION(challenges_get),
    FUNCTION(media_type),        {0},
};
