/* How a client reaches servers: names, sockets, proxies, and which addresses are allowed. */
#ifndef WEFT_NETWORK_H
#define WEFT_NETWORK_H

#include "prompt.h"

WEFT_BEGIN_DECLS

/**
 * Sends `host` at `port` to `addresses`, IP addresses with commas between them, without a lookup.
 * Host "*" and port 0 match any, and lose to an exact match. Adding a pair again replaces it.
 */
WEFT_API void weft_client_builder_add_dns_override(weft_client_builder *builder, weft_slice host,
                                                   uint16_t port, weft_slice addresses);

/** Answers WEFT_PROMPT_RESOLVE. weft does not cache its answers. NULL restores the system's. */
WEFT_API void weft_client_builder_set_resolver(weft_client_builder *builder,
                                               weft_prompt_fn *resolver, void *user,
                                               weft_destroy_fn *destroy);

typedef int32_t weft_ip_version;
enum {
    WEFT_IP_ANY = 0,
    WEFT_IP_V4 = 4,
    WEFT_IP_V6 = 6
};

/** Default: WEFT_IP_ANY. */
WEFT_API void weft_client_builder_set_ip_version(weft_client_builder *builder,
                                                 weft_ip_version version);

/**
 * Whether a host's addresses race, IPv6 and IPv4 in turn and 250 ms apart. Otherwise they are tried
 * one at a time, in the resolver's order. Default: true.
 */
WEFT_API void weft_client_builder_set_fast_fallback(weft_client_builder *builder, bool race);

/** Connects from this interface, such as "eth0", or this local IP address. Absent: any. */
WEFT_API void weft_client_builder_set_interface(weft_client_builder *builder, weft_slice name);

/**
 * Makes every connection to this Unix socket, with no lookup or proxy. A leading NUL byte names an
 * abstract socket. Absent: TCP.
 */
WEFT_API void weft_client_builder_set_unix_socket(weft_client_builder *builder, weft_slice path);

/**
 * Uses the proxy "[scheme://][user:password@]host[:port]" in place of any that the environment
 * names. The scheme is http, https, socks5 or socks5h. Empty or "direct" means no proxy.
 * Absent, the default: http_proxy, https_proxy and all_proxy decide, as they do for curl.
 */
WEFT_API void weft_client_builder_set_proxy(weft_client_builder *builder, weft_slice proxy);

/**
 * Hosts to reach without that proxy: domains, IP addresses and CIDR blocks with commas between
 * them, or "*" for all. Absent, the default: the environment's no_proxy.
 */
WEFT_API void weft_client_builder_set_no_proxy(weft_client_builder *builder, weft_slice hosts);

/** For proxies whose URL has no credentials: Basic, or SOCKS5's own. An absent name: none. */
WEFT_API void weft_client_builder_set_proxy_credentials(weft_client_builder *builder,
                                                        weft_slice username, weft_slice password);

/**
 * Answers WEFT_PROMPT_SELECT_PROXY for each new connection, in place of the environment and
 * no_proxy. A proxy from weft_client_builder_set_proxy() wins over it. NULL removes it.
 */
WEFT_API void weft_client_builder_set_proxy_selector(weft_client_builder *builder,
                                                     weft_prompt_fn *selector, void *user,
                                                     weft_destroy_fn *destroy);

/**
 * Answers an HTTP proxy's 407. Before a CONNECT without credentials it is also given a made-up 407
 * whose challenge is "Preemptive", which it may decline. NULL removes it.
 */
WEFT_API void weft_client_builder_set_proxy_authenticator(weft_client_builder *builder,
                                                          weft_prompt_fn *authenticator, void *user,
                                                          weft_destroy_fn *destroy);

/* The three hooks above, as WEFT_EVENT_PROMPT on a queue. */
WEFT_API void weft_client_builder_set_queue_resolver(weft_client_builder *builder,
                                                     weft_queue *queue, uint64_t tag);
WEFT_API void weft_client_builder_set_queue_proxy_selector(weft_client_builder *builder,
                                                           weft_queue *queue, uint64_t tag);
WEFT_API void weft_client_builder_set_queue_proxy_authenticator(weft_client_builder *builder,
                                                                weft_queue *queue, uint64_t tag);

/** If false, http URLs fail with WEFT_ERR_FORBIDDEN, after a redirect too. Default: true. */
WEFT_API void weft_client_builder_set_allow_cleartext(weft_client_builder *builder, bool allow);

/**
 * For URLs that you do not trust. Loopback, private, link-local and other special addresses fail
 * with WEFT_ERR_FORBIDDEN, judged by the address that each hop would dial. Behind a proxy, weft
 * resolves the host itself and asks for a tunnel to an address that passed.
 * Switching it on also sets a call timeout of 30 s and a limit of 32 MiB on a response, unless they
 * are set. Their own setters change them afterwards. Default: false.
 */
WEFT_API void weft_client_builder_set_public_only(weft_client_builder *builder, bool public_only);

/** Exempts an IP address or CIDR block, such as "10.1.0.0/16", from that rule. */
WEFT_API void weft_client_builder_add_allowed_addresses(weft_client_builder *builder,
                                                        weft_slice block);

WEFT_END_DECLS

#endif
