/*
 * What handshakes with an origin leave for the next: sessions to resume, each beside the chain that
 * was verified for it, and the latest verdict on its certificates. Has its own lock.
 */
#ifndef WEFT_NET_TLS_SESSIONS_H
#define WEFT_NET_TLS_SESSIONS_H

#include <openssl/ssl.h>
#include <pthread.h>

#include "base/list.h"
#include "base/map.h"
#include "net/tls/peer.h"

typedef struct weft_session {
    SSL_SESSION *ticket;
    weft_peer *peer;
} weft_session;

typedef struct weft_sessions {
    pthread_mutex_t mutex;
    weft_map origins;
    weft_list by_age;
} weft_sessions;

void weft_sessions_init(weft_sessions *sessions);
void weft_sessions_free(weft_sessions *sessions);

/* Takes `session`. Without memory it is dropped. */
void weft_sessions_put(weft_sessions *sessions, weft_slice host, uint16_t port,
                       weft_session session);

/* Removes the newest, since a ticket is for one use (RFC 8446 appendix C.4). Else all zeroes. */
weft_session weft_sessions_take(weft_sessions *sessions, weft_slice host, uint16_t port);

/* Retains `peer`, which is what the certificates with `fingerprint` came to. */
void weft_sessions_put_verdict(weft_sessions *sessions, weft_slice host, uint16_t port,
                               const weft_fingerprint *fingerprint, weft_peer *peer);

/* That peer, to release, or NULL if the origin showed other certificates last time. */
weft_peer *weft_sessions_find_verdict(weft_sessions *sessions, weft_slice host, uint16_t port,
                                      const weft_fingerprint *fingerprint);

void weft_session_free(weft_session session);

#endif
