/*
 * The inside of a dial. It works through the proxies in turn (dial.c), finds the addresses of each
 * (resolve.c), races them (race.c), and puts a tunnel and TLS on the winner (layers.c, tunnel.c).
 * Each step calls the next as its last act, since the dial may be freed by then.
 */
#ifndef WEFT_CONNECTION_DIAL_STATE_H
#define WEFT_CONNECTION_DIAL_STATE_H

#include "connection/dial/dial.h"
#include "connection/dial/proxy.h"
#include "connection/dial/settings.h"

enum {
    WEFT_MAX_PROXIES = 16,
    WEFT_MAX_TARGETS = 4,
    WEFT_FAILURE_SLOTS = 512
};

struct weft_dialer {
    weft_loop *loop;
    weft_dns dns;
    weft_buffer tls_scratch, proxy_tls_scratch;
    /* A newcomer takes its slot from an older failure, which at worst is tried early again. */
    struct weft_failure {
        uint64_t key;
        int64_t until;
    } failures[WEFT_FAILURE_SLOTS];
};

/* What decides whether other hosts may use a direct TLS connection. In its route's arena. */
typedef struct weft_sharing {
    weft_endpoint endpoint;
    weft_loop *loop; /* For the date. Valid while the connection is open. */
} weft_sharing;

/* One address of the origin or proxy, and the attempt on it. */
typedef struct weft_candidate {
    weft_dial *dial;
    weft_endpoint endpoint; /* All zeroes for a Unix socket. */
    bool tried;
    weft_transport *transport; /* The top layer so far, while the attempt lasts. */
    weft_timer timeout;
} weft_candidate;

typedef enum weft_layer {
    WEFT_LAYER_SOCKET,
    WEFT_LAYER_PROXY_TLS,
    WEFT_LAYER_TUNNEL,
    WEFT_LAYER_TLS
} weft_layer;

struct weft_dial {
    weft_dialer *dialer;
    weft_loop *loop;
    weft_dial_plan plan;
    const weft_dial_listener *listener;
    void *context;
    weft_arena arena;
    weft_task begin;
    weft_phase phase;
    weft_prompt *prompt;
    weft_error *error; /* The most telling so far. */

    weft_proxy *proxy; /* The current one, followed by those that are left. */
    size_t proxies_left;

    /* For public addresses only: the checked addresses that a proxy is asked for, not the name. */
    weft_endpoint targets[WEFT_MAX_TARGETS];
    size_t target_count, target;

    weft_dns_wait lookup;
    weft_timer lookup_timeout;

    weft_candidate *candidates;
    size_t candidate_count;
    weft_timer stagger;

    weft_candidate *winner;
    weft_layer layer; /* The one that is being set up. */
    weft_route *route;
    struct weft_tunnel *tunnel;

    /* These last for one proxy, over as many connections as its authentication takes. */
    weft_request *authorized;
    uint32_t authentication_rounds;
    bool proxy_answered; /* So a failure is this origin's, and no reason for others to avoid it. */
};

/* dialer.c */
uint64_t weft_dialer_key(const weft_dialer *dialer, weft_slice name);
bool weft_dialer_failed_lately(const weft_dialer *dialer, uint64_t key);
void weft_dialer_remember(weft_dialer *dialer, uint64_t key, bool failed);

static inline uint64_t weft_dialer_endpoint_key(const weft_dialer *dialer, const weft_endpoint *at)
{
    return weft_dialer_key(dialer, (weft_slice){(const char *)at, weft_endpoint_size(at)});
}

/* dial.c. The functions that are given an error take it. */
void weft_dial_report(weft_dial *dial, weft_notice_kind kind, weft_phase phase, int64_t value,
                      weft_slice text);
/* Reports the failure of an attempt. False, having ended the dial, if no other could do better. */
bool weft_dial_note_error(weft_dial *dial, weft_error *error);
void weft_dial_next_proxy(weft_dial *dial);
void weft_dial_fail(weft_dial *dial, weft_error *error);
void weft_dial_succeed(weft_dial *dial);
void weft_dial_free(weft_dial *dial);

/* resolve.c */
void weft_dial_resolve(weft_dial *dial);
void weft_dial_stop_resolving(weft_dial *dial);
void weft_dial_forget_addresses(weft_dial *dial);

/* race.c */
void weft_race_start(weft_dial *dial, const weft_endpoint *endpoints, size_t count);
void weft_race_winner_failed(weft_dial *dial, weft_error *error);
void weft_race_reconnect(weft_dial *dial);
void weft_race_restart_timeout(weft_candidate *candidate);
bool weft_race_has_untried(const weft_dial *dial);
void weft_race_stop(weft_dial *dial);

/* layers.c */
void weft_layers_start(weft_dial *dial);
void weft_layers_continue(weft_dial *dial);
void weft_layers_stop(weft_dial *dial);

/* tunnel.c */
void weft_tunnel_start(weft_dial *dial);
void weft_tunnel_stop(weft_dial *dial);

#endif
