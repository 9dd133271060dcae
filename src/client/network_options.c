/* The client's options for names, sockets, proxies and allowed addresses. */
#include "client/network_options.h"

#include <net/if.h>
#include <sys/un.h>

#include "connection/dial/proxy.h"

#define UNTRUSTED_CALL_TIMEOUT 30000
#define UNTRUSTED_RESPONSE_BYTES (32 * WEFT_MIB)

static void reject(weft_client_builder *builder, weft_slice text, const char *expected)
{
    weft_client_builder_fail(builder, weft_error_format(WEFT_ERR_INVALID, "\"%.*s\" is not %s",
                                                        WEFT_SHOW(text), expected));
}

bool weft_client_builder_check_text(weft_client_builder *builder, weft_slice text, const char *what)
{
    if (!text.data || !memchr(text.data, '\0', text.length))
        return true;
    weft_client_builder_fail(builder,
                             weft_error_format(WEFT_ERR_INVALID, "%s has a NUL byte", what));
    return false;
}

weft_url *weft_client_builder_parse_host(weft_client_builder *builder, weft_slice host)
{
    weft_endpoint address;
    bool bare_v6 = weft_endpoint_parse(host, &address) && host.data[0] != '[' &&
                   address.any.sa_family == AF_INET6;
    weft_buffer text = {0};
    weft_buffer_append(&text, bare_v6 ? WEFT_TEXT("http://[") : WEFT_TEXT("http://"));
    weft_buffer_append(&text, host);
    /* With this on the end, a host that brings its own port, path or user gives itself away. */
    weft_buffer_append(&text, bare_v6 ? WEFT_TEXT("]:1") : WEFT_TEXT(":1"));
    weft_url *url = NULL;
    weft_status status =
        text.failed ? WEFT_ERR_NOMEM : weft_url_parse(weft_buffer_slice(&text), NULL, &url, NULL);
    weft_buffer_free(&text);
    if (status == WEFT_OK && url->port == 1 && url->target.length == 1 && !url->fragment.data &&
        !memchr(host.data, '@', host.length) && !memchr(url->host.data, '*', url->host.length))
        return url;

    weft_url_release(url);
    if (status == WEFT_ERR_NOMEM)
        weft_client_builder_fail(builder, weft_error_nomem());
    else
        reject(builder, host, "a host name or IP address");
    return NULL;
}

static void set(weft_client_builder *builder, weft_setting which, weft_slice value)
{
    weft_network *network = weft_client_builder_network(builder);
    if (network)
        weft_network_set(network, which, value);
}

void weft_client_builder_add_dns_override(weft_client_builder *builder, weft_slice host,
                                          uint16_t port, weft_slice addresses)
{
    weft_network *network = weft_client_builder_network(builder);
    if (!network)
        return;
    if (!weft_addresses_parse(addresses, &(weft_addresses){0})) {
        reject(builder, addresses, "a list of IP addresses");
    } else if (weft_slice_equal(host, WEFT_TEXT("*"))) {
        weft_network_add_override(network, host, port, addresses);
    } else {
        weft_url *url = weft_client_builder_parse_host(builder, host);
        if (url)
            weft_network_add_override(network, url->host, port, addresses);
        weft_url_release(url);
    }
}

/* Takes `hook`, as do the two below. */
static void put_resolver(weft_client_builder *builder, weft_hook *hook)
{
    weft_resolver *resolver = hook ? weft_resolver_from_hook(hook) : NULL;
    if (hook && !resolver)
        weft_client_builder_fail(builder, weft_error_nomem());
    weft_network *network = weft_client_builder_network(builder);
    if (network)
        weft_network_set_resolver(network, resolver);
    else
        weft_resolver_release(resolver);
}

static void put_proxy_selector(weft_client_builder *builder, weft_hook *hook)
{
    weft_network *network = weft_client_builder_network(builder);
    weft_hook_release(network ? network->proxy_selector : hook);
    if (network)
        network->proxy_selector = hook;
}

static void put_proxy_authenticator(weft_client_builder *builder, weft_hook *hook)
{
    weft_network *network = weft_client_builder_network(builder);
    weft_hook_release(network ? network->proxy_authenticator : hook);
    if (network)
        network->proxy_authenticator = hook;
}

void weft_client_builder_set_resolver(weft_client_builder *builder, weft_prompt_fn *resolver,
                                      void *user, weft_destroy_fn *destroy)
{
    put_resolver(builder,
                 weft_client_builder_hook(builder, (weft_hook_fn *)resolver, user, destroy));
}

void weft_client_builder_set_proxy_selector(weft_client_builder *builder, weft_prompt_fn *selector,
                                            void *user, weft_destroy_fn *destroy)
{
    put_proxy_selector(builder,
                       weft_client_builder_hook(builder, (weft_hook_fn *)selector, user, destroy));
}

void weft_client_builder_set_proxy_authenticator(weft_client_builder *builder,
                                                 weft_prompt_fn *authenticator, void *user,
                                                 weft_destroy_fn *destroy)
{
    put_proxy_authenticator(
        builder, weft_client_builder_hook(builder, (weft_hook_fn *)authenticator, user, destroy));
}

void weft_client_builder_set_queue_resolver(weft_client_builder *builder, weft_queue *queue,
                                            uint64_t tag)
{
    put_resolver(builder, weft_client_builder_queue_hook(builder, queue, tag));
}

void weft_client_builder_set_queue_proxy_selector(weft_client_builder *builder, weft_queue *queue,
                                                  uint64_t tag)
{
    put_proxy_selector(builder, weft_client_builder_queue_hook(builder, queue, tag));
}

void weft_client_builder_set_queue_proxy_authenticator(weft_client_builder *builder,
                                                       weft_queue *queue, uint64_t tag)
{
    put_proxy_authenticator(builder, weft_client_builder_queue_hook(builder, queue, tag));
}

void weft_client_builder_set_ip_version(weft_client_builder *builder, weft_ip_version version)
{
    weft_network *network = weft_client_builder_network(builder);
    if (version != WEFT_IP_ANY && version != WEFT_IP_V4 && version != WEFT_IP_V6)
        weft_client_builder_fail(
            builder, weft_error_format(WEFT_ERR_INVALID, "%d is not an IP version", version));
    else if (network)
        network->family = version == WEFT_IP_V4   ? AF_INET
                          : version == WEFT_IP_V6 ? AF_INET6
                                                  : AF_UNSPEC;
}

void weft_client_builder_set_fast_fallback(weft_client_builder *builder, bool race)
{
    weft_network *network = weft_client_builder_network(builder);
    if (network)
        network->sequential = !race;
}

void weft_client_builder_set_interface(weft_client_builder *builder, weft_slice name)
{
    weft_endpoint address;
    bool fits = name.length > 0 && name.length < IFNAMSIZ;
    if (name.data && !fits && !weft_endpoint_parse(name, &address))
        reject(builder, name, "an interface's name or an IP address");
    else if (weft_client_builder_check_text(builder, name, "the interface's name"))
        set(builder, WEFT_SETTING_INTERFACE, name);
}

void weft_client_builder_set_unix_socket(weft_client_builder *builder, weft_slice path)
{
    if (path.data && (path.length == 0 || path.length >= sizeof((struct sockaddr_un){0}).sun_path))
        reject(builder, path, "a Unix socket's path, which has 1 to 107 bytes");
    else if (!path.data || path.data[0] == '\0' ||
             weft_client_builder_check_text(builder, path, "the Unix socket's path"))
        set(builder, WEFT_SETTING_UNIX_SOCKET, path);
}

void weft_client_builder_set_proxy(weft_client_builder *builder, weft_slice proxy)
{
    weft_arena arena = {0};
    weft_client_builder_fail(builder, weft_proxy_parse(proxy, &arena, &(weft_proxy){0}));
    weft_arena_free(&arena);
    set(builder, WEFT_SETTING_PROXY, proxy);
}

void weft_client_builder_set_no_proxy(weft_client_builder *builder, weft_slice hosts)
{
    set(builder, WEFT_SETTING_NO_PROXY, hosts);
}

void weft_client_builder_set_proxy_credentials(weft_client_builder *builder, weft_slice username,
                                               weft_slice password)
{
    set(builder, WEFT_SETTING_PROXY_USERNAME, username);
    set(builder, WEFT_SETTING_PROXY_PASSWORD, password);
}

void weft_client_builder_set_allow_cleartext(weft_client_builder *builder, bool allow)
{
    weft_network *network = weft_client_builder_network(builder);
    if (network)
        network->forbid_cleartext = !allow;
}

void weft_client_builder_set_public_only(weft_client_builder *builder, bool public_only)
{
    weft_network *network = weft_client_builder_network(builder);
    if (!network)
        return;
    network->public_only = public_only;
    weft_config *config = &builder->client.config;
    if (public_only && config->timeouts.call == 0)
        config->timeouts.call = UNTRUSTED_CALL_TIMEOUT;
    if (public_only && config->max_response_bytes == 0)
        config->max_response_bytes = UNTRUSTED_RESPONSE_BYTES;
}

void weft_client_builder_add_allowed_addresses(weft_client_builder *builder, weft_slice block)
{
    weft_network *network = weft_client_builder_network(builder);
    weft_block parsed;
    if (!weft_block_parse(block, &parsed))
        reject(builder, block, "an IP address or CIDR block");
    else if (network)
        weft_network_append(network, WEFT_SETTING_ALLOWED,
                            (weft_slice){(const char *)&parsed, sizeof parsed});
}
