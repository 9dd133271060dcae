/* What is known of a server's certificates, and the checks on them. None of this needs a lock. */
#ifndef WEFT_NET_TLS_PEER_H
#define WEFT_NET_TLS_PEER_H

#include <openssl/x509.h>

#include "base/error.h"
#include "http/route.h"
#include "net/host.h"

enum {
    WEFT_PIN_LENGTH = sizeof "sha256/" - 1 + 44
};

typedef struct weft_pin {
    char text[WEFT_PIN_LENGTH + 1];
} weft_pin;

bool weft_pin_parse(weft_slice text, weft_pin *pin);
weft_error *weft_pin_from_file(const char *path, weft_pin *pin);

typedef struct weft_fingerprint {
    unsigned char digest[32];
} weft_fingerprint;

/* Of all the certificates that the server sent, in their order. False without memory. */
bool weft_peer_fingerprint(X509_STORE_CTX *store, weft_fingerprint *fingerprint);

/*
 * Checks the chain in `store` and the name `host`, unless `verify` is false, and describes the
 * result. Gives NULL or the error. May read the trust store's files.
 */
weft_error *weft_peer_verify(X509_STORE_CTX *store, weft_slice host, bool verify, weft_peer **peer);

/* Whether the server's own certificate is for `host`. */
bool weft_peer_covers(const weft_peer *peer, weft_slice host);

/* `pins` is a run of weft_pin. An empty one passes. */
bool weft_peer_passes_pins(const weft_peer *peer, weft_slice pins);
weft_error *weft_peer_pin_error(const weft_peer *peer, weft_slice host);

/* Whether a certificate that was verified has run out since. `now` is in ms since 1970. */
bool weft_peer_expired(const weft_peer *peer, int64_t now);

#endif
