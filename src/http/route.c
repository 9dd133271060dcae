#include "http/route.h"

weft_peer *weft_peer_retain(weft_peer *peer)
{
    if (peer)
        weft_refs_add(&peer->refs);
    return peer;
}

void weft_peer_release(weft_peer *peer)
{
    if (peer && weft_refs_drop(&peer->refs))
        peer->destroy(peer);
}

weft_route *weft_route_new(void)
{
    const size_t usual_text = 128;
    weft_route *route = malloc(sizeof *route + usual_text);
    if (!route)
        return NULL;
    *route = (weft_route){.refs = 1, .protocol = WEFT_HTTP_1_1};
    weft_arena_init(&route->arena, route + 1, usual_text);
    return route;
}

weft_route *weft_route_retain(weft_route *route)
{
    if (route)
        weft_refs_add(&route->refs);
    return route;
}

void weft_route_release(weft_route *route)
{
    if (!route || !weft_refs_drop(&route->refs))
        return;
    weft_peer_release(route->handshake.peer);
    weft_arena_free(&route->arena);
    free(route);
}

uint64_t weft_route_connection_id(const weft_route *route)
{
    return route->connection_id;
}

weft_protocol weft_route_protocol(const weft_route *route)
{
    return route->protocol;
}

weft_slice weft_route_remote_address(const weft_route *route)
{
    return route->remote_address;
}

weft_slice weft_route_local_address(const weft_route *route)
{
    return route->local_address;
}

weft_slice weft_route_proxy(const weft_route *route)
{
    return route->proxy;
}

weft_tls_version weft_route_tls_version(const weft_route *route)
{
    return route->handshake.version;
}

weft_slice weft_route_tls_cipher(const weft_route *route)
{
    return weft_str(route->handshake.cipher);
}

bool weft_route_tls_resumed(const weft_route *route)
{
    return route->handshake.resumed;
}

const weft_certificate *weft_route_certificate(const weft_route *route, uint32_t index)
{
    const weft_peer *peer = route->handshake.peer;
    return peer && index < peer->count ? &peer->certificates[index] : NULL;
}
