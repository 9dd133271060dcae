/* The client's builder. Each setter takes the builder and then its values. */
#include "core.h"

#include <string.h>

#define BUILDER CHECK(client_builder, 1)

/* An option with one value has the setter of its name. */
#define SETTER(shape, option)                                                                      \
    {                                                                                              \
#option, .shape = weft_client_builder_set_##option                                         \
    }
#define ADDER(shape, option)                                                                       \
    {                                                                                              \
#option, .shape = weft_client_builder_add_##option                                         \
    }

static const struct option {
    const char *name;
    void (*text)(weft_client_builder *, weft_slice);
    void (*flag)(weft_client_builder *, bool);
    void (*duration)(weft_client_builder *, uint32_t);
    void (*count)(weft_client_builder *, uint32_t);
    void (*size)(weft_client_builder *, uint64_t);
    void (*pair)(weft_client_builder *, weft_slice, weft_slice);
    void (*triple)(weft_client_builder *, weft_slice, weft_slice, weft_slice);
    void (*hook)(weft_client_builder *, weft_queue *, uint64_t);
} options[] = {
    SETTER(text, ca_directory),
    SETTER(text, ca_file),
    SETTER(text, ca_pem),
    SETTER(text, interface),
    SETTER(text, key_log_file),
    SETTER(text, no_proxy),
    SETTER(text, proxy),
    SETTER(text, proxy_ca_file),
    SETTER(text, unix_socket),
    SETTER(text, user_agent),
    ADDER(text, allowed_addresses),
    SETTER(flag, allow_cleartext),
    SETTER(flag, fast_fallback),
    SETTER(flag, follow_insecure_redirects),
    SETTER(flag, follow_redirects),
    SETTER(flag, insecure_skip_verify),
    SETTER(flag, keep_system_cas),
    SETTER(flag, public_only),
    SETTER(flag, retry_on_failure),
    SETTER(flag, tls_resumption),
    SETTER(duration, call_timeout),
    SETTER(duration, connect_timeout),
    SETTER(duration, ping_interval),
    SETTER(duration, read_timeout),
    SETTER(duration, write_timeout),
    SETTER(count, max_follow_ups),
    SETTER(size, max_response_bytes),
    SETTER(pair, proxy_credentials),
    SETTER(pair, tls_ciphers),
    ADDER(pair, bearer_token),
    ADDER(pair, pin),
    ADDER(pair, pin_file),
    SETTER(triple, client_certificate_file),
    SETTER(triple, client_certificate_pem),
    ADDER(triple, basic_credentials),
    SETTER(hook, queue_authenticator),
    SETTER(hook, queue_cookie_hook),
    SETTER(hook, queue_proxy_authenticator),
    SETTER(hook, queue_proxy_selector),
    SETTER(hook, queue_resolver),
    ADDER(hook, queue_interceptor),
    ADDER(hook, queue_listener),
    ADDER(hook, queue_network_interceptor),
};

static const struct option *check_option(lua_State *L, int index)
{
    const char *name = luaL_checkstring(L, index);
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        if (strcmp(name, options[i].name) == 0)
            return &options[i];
    }
    luaL_error(L, "there is no such option");
    return NULL;
}

static int set_option(lua_State *L)
{
    const struct option *option = check_option(L, 2);
    if (option->text)
        option->text(BUILDER, optional_slice(L, 3));
    else if (option->flag)
        option->flag(BUILDER, check_flag(L, 3));
    else if (option->duration)
        option->duration(BUILDER, check_duration(L, 3));
    else if (option->count)
        option->count(BUILDER, (uint32_t)check_count(L, 3, UINT32_MAX));
    else if (option->size)
        option->size(BUILDER, check_count(L, 3, UINT64_MAX));
    else if (option->pair)
        option->pair(BUILDER, optional_slice(L, 3), optional_slice(L, 4));
    else if (option->triple)
        option->triple(BUILDER, optional_slice(L, 3), optional_slice(L, 4), optional_slice(L, 5));
    else
        option->hook(BUILDER, check_queue(L, 3), check_tag(L, 4));
    return 0;
}

static int set_protocols(lua_State *L)
{
    static const char *const names[] = {"negotiate", "http/1.1", "h2_prior_knowledge", NULL};
    weft_client_builder_set_protocols(BUILDER, luaL_checkoption(L, 2, NULL, names));
    return 0;
}

static int set_ip_version(lua_State *L)
{
    weft_client_builder_set_ip_version(BUILDER, (weft_ip_version)check_count(L, 2, INT32_MAX));
    return 0;
}

static int set_tls_versions(lua_State *L)
{
    static const char *const names[] = {"1.2", "1.3", NULL};
    weft_client_builder_set_tls_versions(BUILDER,
                                         WEFT_TLS_1_2 + luaL_checkoption(L, 2, "1.2", names),
                                         WEFT_TLS_1_2 + luaL_checkoption(L, 3, "1.3", names));
    return 0;
}

static int add_dns_override(lua_State *L)
{
    weft_client_builder_add_dns_override(
        BUILDER, check_slice(L, 2), (uint16_t)check_count(L, 3, UINT16_MAX), check_slice(L, 4));
    return 0;
}

static int set_doh(lua_State *L)
{
    uint32_t flags = (lua_toboolean(L, 4) ? WEFT_DOH_POST : 0) |
                     (lua_toboolean(L, 5) ? WEFT_DOH_PRIVATE_NAMES : 0);
    weft_client_builder_set_doh(BUILDER, optional_slice(L, 2), optional_slice(L, 3), flags);
    return 0;
}

static int set_backoff(lua_State *L)
{
    weft_client_builder_set_backoff(BUILDER, (uint32_t)check_count(L, 2, UINT32_MAX),
                                    check_duration(L, 3), check_duration(L, 4),
                                    (uint32_t)check_count(L, 5, UINT32_MAX));
    return 0;
}

#define SET_HANDLE(name)                                                                           \
    static int set_##name(lua_State *L)                                                            \
    {                                                                                              \
        weft_client_builder_set_##name(BUILDER, OPTIONAL(name, 2));                                \
        return 0;                                                                                  \
    }

SET_HANDLE(cache)
SET_HANDLE(cookie_jar)
SET_HANDLE(har)
SET_HANDLE(mock)

static int add_logger(lua_State *L)
{
    if (lua_toboolean(L, 3))
        weft_client_builder_add_network_logger(BUILDER, CHECK(logger, 2));
    else
        weft_client_builder_add_logger(BUILDER, CHECK(logger, 2));
    return 0;
}

const luaL_Reg option_functions[] = {
    FUNCTION(set_option),
    FUNCTION(set_protocols),
    FUNCTION(set_ip_version),
    FUNCTION(set_tls_versions),
    FUNCTION(add_dns_override),
    FUNCTION(set_doh),
    FUNCTION(set_backoff),
    FUNCTION(set_cache),
    FUNCTION(set_cookie_jar),
    FUNCTION(set_har),
    FUNCTION(set_mock),
    FUNCTION(add_logger),
    {0},
};
