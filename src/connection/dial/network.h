/*
 * Every setting that shapes a socket: resolver, proxies, TLS, interface, address policy.
 *
 * Calls share a connection only if their networks are equal. A network is changed only while a
 * client builder is its sole owner.
 */
#ifndef WEFT_CONNECTION_DIAL_NETWORK_H
#define WEFT_CONNECTION_DIAL_NETWORK_H

#include "call/hook.h"
#include "net/resolver.h"

typedef struct weft_network weft_network;

/* These need no lock, and give NULL without memory. The default reads the environment's proxies. */
weft_network *weft_network_new(void);
weft_network *weft_network_copy(const weft_network *network);
weft_network *weft_network_retain(weft_network *network);

/* An engine's lock may be held. */
void weft_network_release(weft_network *network);

/* Completes a new or changed network as its client is built. Gives NULL or the error. */
weft_error *weft_network_seal(weft_network *network);

bool weft_network_equal(const weft_network *a, const weft_network *b);

/*
 * Once sealed, a hash of the settings that decide which server a URL leads to, what that server has
 * to prove, and who the client is to it. The same in every process, and empty for the defaults.
 */
weft_slice weft_network_realm(const weft_network *network, bool secure);

/* What answers a proxy's 407, or NULL. */
weft_hook *weft_network_proxy_authenticator(const weft_network *network);

/* Takes `resolver`, in place of any other. NULL restores the system's. */
void weft_network_set_resolver(weft_network *network, weft_resolver *resolver);

#endif
