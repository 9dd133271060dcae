/* The inside of a network, for the dial that reads it and the options that set it. */
#ifndef WEFT_CONNECTION_DIAL_SETTINGS_H
#define WEFT_CONNECTION_DIAL_SETTINGS_H

#include "connection/dial/network.h"
#include "net/dns.h"
#include "net/tls/peer.h"
#include "net/tls/tls.h"

/* The settings that are runs of bytes, so that they can be copied and compared alike. */
typedef enum weft_setting {
    WEFT_SETTING_INTERFACE,
    WEFT_SETTING_UNIX_SOCKET,
    WEFT_SETTING_PROXY,
    WEFT_SETTING_NO_PROXY,
    WEFT_SETTING_PROXY_USERNAME,
    WEFT_SETTING_PROXY_PASSWORD,
    WEFT_SETTING_ENV_HTTP_PROXY,
    WEFT_SETTING_ENV_HTTPS_PROXY,
    WEFT_SETTING_ENV_NO_PROXY,
    WEFT_SETTING_OVERRIDES, /* Lines of "host port addresses". */
    WEFT_SETTING_PINS,      /* Lines of "pattern pin". */
    WEFT_SETTING_ALLOWED,   /* A run of weft_block. */
    WEFT_SETTING_COUNT
} weft_setting;

struct weft_network {
    weft_refs refs;
    weft_buffer settings[WEFT_SETTING_COUNT];
    int family;
    bool sequential, forbid_cleartext, public_only;
    weft_resolver *resolver;
    weft_hook *proxy_selector, *proxy_authenticator;
    weft_tls_context *tls, *proxy_tls;
    uint64_t realms[2]; /* For http and https. */
};

/* Followed by a NUL, or absent. */
static inline weft_slice weft_network_get(const weft_network *network, weft_setting which)
{
    const weft_buffer *setting = &network->settings[which];
    return setting->memory ? weft_buffer_slice(setting) : WEFT_ABSENT;
}

/* Without memory these mark the setting, and weft_network_seal() reports it. */
void weft_network_set(weft_network *network, weft_setting which, weft_slice value);
void weft_network_append(weft_network *network, weft_setting which, weft_slice bytes);
void weft_network_add_override(weft_network *network, weft_slice host, uint16_t port,
                               weft_slice addresses);
void weft_network_add_pin(weft_network *network, weft_slice wildcard, weft_slice host,
                          const weft_pin *pin);

/* Adds the addresses of a list with commas. False if it has none, or holds anything else. */
bool weft_addresses_parse(weft_slice list, weft_addresses *addresses);

/* False if `host` has no override at `port`. */
bool weft_network_find_override(const weft_network *network, weft_slice host, uint16_t port,
                                weft_addresses *addresses);

/* Appends the weft_pin of every pattern that matches `host`. False without memory. */
bool weft_network_find_pins(const weft_network *network, weft_slice host, weft_buffer *pins);

/* Why an untrusted URL may not lead to `endpoint`, such as "loopback", or NULL if it may. */
const char *weft_network_objection(const weft_network *network, const weft_endpoint *endpoint);

#endif
