/* What an engine's dials share, and what the pool may ask about their results. */
#include "connection/dial/state.h"

#define FAILURE_MEMORY (60 * WEFT_SECOND)

weft_dialer *weft_dialer_new(weft_loop *loop)
{
    weft_dialer *dialer = calloc(1, sizeof *dialer);
    if (dialer) {
        dialer->loop = loop;
        weft_dns_init(&dialer->dns, loop);
    }
    return dialer;
}

void weft_dialer_free(weft_dialer *dialer)
{
    if (!dialer)
        return;
    weft_dns_free(&dialer->dns);
    weft_buffer_free(&dialer->tls_scratch);
    weft_buffer_free(&dialer->proxy_tls_scratch);
    free(dialer);
}

uint64_t weft_dialer_key(const weft_dialer *dialer, weft_slice name)
{
    return weft_hash(name, (uintptr_t)dialer);
}

/* A key may sit in any of a few slots, so that two addresses of one host don't evict each other. */
static size_t slot_for(const weft_dialer *dialer, uint64_t key)
{
    const size_t ways = 4;
    size_t first = key % (WEFT_FAILURE_SLOTS / ways) * ways, oldest = first;
    for (size_t slot = first; slot < first + ways; slot++) {
        if (dialer->failures[slot].key == key)
            return slot;
        if (dialer->failures[slot].until < dialer->failures[oldest].until)
            oldest = slot;
    }
    return oldest;
}

bool weft_dialer_failed_lately(const weft_dialer *dialer, uint64_t key)
{
    const struct weft_failure *failure = &dialer->failures[slot_for(dialer, key)];
    return failure->key == key && weft_loop_now(dialer->loop) < failure->until;
}

void weft_dialer_remember(weft_dialer *dialer, uint64_t key, bool failed)
{
    struct weft_failure *failure = &dialer->failures[slot_for(dialer, key)];
    if (failed)
        *failure = (struct weft_failure){key, weft_loop_now(dialer->loop) + FAILURE_MEMORY};
    else if (failure->key == key)
        *failure = (struct weft_failure){0};
}

void weft_dialer_note_failure(weft_dialer *dialer, const weft_route *route)
{
    weft_dialer_remember(dialer, route->failure_key, true);
    if (route->forwarded)
        weft_dialer_remember(dialer, weft_dialer_key(dialer, route->proxy), true);
}

const struct sockaddr *weft_dialed_peer(const weft_route *route, socklen_t *length)
{
    if (!route->sharing)
        return NULL;
    *length = weft_endpoint_size(&route->sharing->endpoint);
    return &route->sharing->endpoint.any;
}

bool weft_dialed_covers(const weft_route *route, const weft_network *network, const weft_url *url)
{
    const weft_peer *peer = route->handshake.peer;
    if (!route->sharing || !peer->verified || !weft_peer_covers(peer, url->host) ||
        weft_peer_expired(peer, weft_loop_wall_time(route->sharing->loop)))
        return false;
    weft_buffer pins = {0};
    bool passes = weft_network_find_pins(network, url->host, &pins) &&
                  weft_peer_passes_pins(peer, weft_buffer_slice(&pins));
    weft_buffer_free(&pins);
    return passes;
}
