#include "connection/dial/settings.h"

void weft_network_append(weft_network *network, weft_setting which, weft_slice bytes)
{
    weft_buffer_append(&network->settings[which], bytes);
    weft_buffer_text(&network->settings[which]);
}

void weft_network_set(weft_network *network, weft_setting which, weft_slice value)
{
    weft_buffer_free(&network->settings[which]);
    if (value.data)
        weft_network_append(network, which, value);
}

static bool is_complete(const weft_network *network)
{
    for (weft_setting i = 0; i < WEFT_SETTING_COUNT; i++)
        if (network->settings[i].failed)
            return false;
    return network->tls && network->proxy_tls;
}

static weft_network *if_complete(weft_network *network)
{
    if (is_complete(network))
        return network;
    weft_network_release(network);
    return NULL;
}

static void read_environment(weft_network *network)
{
    /* There is no HTTP_PROXY: under CGI, a request's Proxy header would set it. */
    static const struct {
        weft_setting setting;
        const char *names[5];
    } variables[] = {
        {WEFT_SETTING_ENV_HTTP_PROXY, {"http_proxy", "all_proxy", "ALL_PROXY"}},
        {WEFT_SETTING_ENV_HTTPS_PROXY, {"https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"}},
        {WEFT_SETTING_ENV_NO_PROXY, {"no_proxy", "NO_PROXY"}},
    };
    for (size_t i = 0; i < WEFT_COUNT(variables); i++) {
        weft_slice value = WEFT_ABSENT;
        for (const char *const *name = variables[i].names; *name && value.length == 0; name++)
            value = weft_str(secure_getenv(*name));
        if (value.length > 0)
            weft_network_set(network, variables[i].setting, value);
    }
}

weft_network *weft_network_new(void)
{
    weft_network *network = malloc(sizeof *network);
    if (!network)
        return NULL;
    *network = (weft_network){.refs = 1, .family = AF_UNSPEC, .tls = weft_tls_context_new(NULL)};
    if (network->tls)
        network->proxy_tls = weft_tls_context_retain(network->tls);
    read_environment(network);
    return if_complete(network);
}

weft_network *weft_network_copy(const weft_network *network)
{
    weft_network *copy = malloc(sizeof *copy);
    if (!copy)
        return NULL;
    *copy = (weft_network){
        .refs = 1,
        .family = network->family,
        .sequential = network->sequential,
        .forbid_cleartext = network->forbid_cleartext,
        .public_only = network->public_only,
        .resolver = weft_resolver_retain(network->resolver),
        .tls = weft_tls_context_retain(network->tls),
        .proxy_tls = weft_tls_context_retain(network->proxy_tls),
    };
    if (network->proxy_selector)
        copy->proxy_selector = weft_hook_retain(network->proxy_selector);
    if (network->proxy_authenticator)
        copy->proxy_authenticator = weft_hook_retain(network->proxy_authenticator);
    for (weft_setting i = 0; i < WEFT_SETTING_COUNT; i++)
        weft_network_set(copy, i, weft_network_get(network, i));
    return if_complete(copy);
}

weft_network *weft_network_retain(weft_network *network)
{
    if (network)
        weft_refs_add(&network->refs);
    return network;
}

void weft_network_release(weft_network *network)
{
    if (!network || !weft_refs_drop(&network->refs))
        return;
    for (weft_setting i = 0; i < WEFT_SETTING_COUNT; i++)
        weft_buffer_free(&network->settings[i]);
    weft_resolver_release(network->resolver);
    weft_hook_release(network->proxy_selector);
    weft_hook_release(network->proxy_authenticator);
    weft_tls_context_release(network->tls);
    weft_tls_context_release(network->proxy_tls);
    free(network);
}

static uint64_t add_to_realm(uint64_t realm, uint64_t position, weft_slice setting)
{
    return setting.data ? weft_hash(setting, realm + (position << 32)) : realm;
}

static void compute_realms(weft_network *network)
{
    static const weft_setting settings[] = {WEFT_SETTING_UNIX_SOCKET, WEFT_SETTING_OVERRIDES,
                                            WEFT_SETTING_ALLOWED};
    static const weft_tls_text texts[] = {WEFT_TLS_CA_FILE, WEFT_TLS_CA_DIRECTORY, WEFT_TLS_CA_PEM,
                                          WEFT_TLS_CERTIFICATE};
    const weft_tls_settings *tls = &network->tls->settings;
    const weft_slice on = WEFT_TEXT("on"), off = WEFT_ABSENT;
    uint64_t position = 1, realm = add_to_realm(0, position, network->public_only ? on : off);
    for (size_t i = 0; i < WEFT_COUNT(settings); i++)
        realm = add_to_realm(realm, ++position, weft_network_get(network, settings[i]));
    network->realms[false] = add_to_realm(realm, ++position, network->forbid_cleartext ? on : off);

    for (size_t i = 0; i < WEFT_COUNT(texts); i++)
        realm = add_to_realm(realm, ++position, weft_str(tls->texts[texts[i]]));
    realm = add_to_realm(realm, ++position, weft_network_get(network, WEFT_SETTING_PINS));
    realm = add_to_realm(realm, ++position, tls->keep_system_cas ? on : off);
    network->realms[true] = add_to_realm(realm, ++position, tls->skip_verify ? on : off);
}

weft_slice weft_network_realm(const weft_network *network, bool secure)
{
    const uint64_t *realm = &network->realms[secure];
    return (weft_slice){(const char *)realm, *realm ? sizeof *realm : 0};
}

static weft_error *bind_resolver(weft_network *network)
{
    weft_resolver *resolver = network->resolver;
    if (!resolver || !resolver->ops->bind)
        return NULL;
    weft_network_set_resolver(network, resolver->ops->bind(resolver, network));
    return network->resolver ? NULL : weft_error_nomem();
}

weft_error *weft_network_seal(weft_network *network)
{
    if (!is_complete(network))
        return weft_error_nomem();
    if (network->public_only && weft_network_get(network, WEFT_SETTING_UNIX_SOCKET).data)
        return weft_error_format(WEFT_ERR_INVALID,
                                 "a client for public addresses only cannot use a Unix socket");
    compute_realms(network);
    weft_error *error = weft_tls_context_check(network->tls);
    if (!error)
        error = weft_tls_context_check(network->proxy_tls);
    return error ? error : bind_resolver(network);
}

bool weft_network_equal(const weft_network *a, const weft_network *b)
{
    if (a == b)
        return true;
    for (weft_setting i = 0; i < WEFT_SETTING_COUNT; i++) {
        weft_slice ours = weft_network_get(a, i), theirs = weft_network_get(b, i);
        if (!ours.data != !theirs.data || !weft_slice_equal(ours, theirs))
            return false;
    }
    /* Contexts with the same paths may have read different files, so only the same one will do. */
    return a->family == b->family && a->sequential == b->sequential &&
           a->forbid_cleartext == b->forbid_cleartext && a->public_only == b->public_only &&
           a->resolver == b->resolver && a->proxy_selector == b->proxy_selector &&
           a->proxy_authenticator == b->proxy_authenticator && a->tls == b->tls &&
           a->proxy_tls == b->proxy_tls;
}

weft_hook *weft_network_proxy_authenticator(const weft_network *network)
{
    return network->proxy_authenticator;
}

void weft_network_set_resolver(weft_network *network, weft_resolver *resolver)
{
    weft_resolver_release(network->resolver);
    network->resolver = resolver;
}
