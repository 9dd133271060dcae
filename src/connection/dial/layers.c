/* Making a connected socket ready for HTTP: TLS with the proxy, a tunnel, TLS with the origin. */
#include <stdio.h>

#include "connection/dial/state.h"
#include "http/syntax/basic.h"
#include "net/socket.h"

/*
 * An HTTP proxy forwards cleartext HTTP/1 itself. It would look the name up again, though, so an
 * untrusted URL gets a tunnel to the address that was checked.
 */
static bool is_forwarded(const weft_dial *dial)
{
    return (dial->proxy->kind == WEFT_PROXY_HTTP || dial->proxy->kind == WEFT_PROXY_HTTPS) &&
           !dial->plan.url->secure && !dial->plan.upgrades && !dial->plan.network->public_only &&
           dial->plan.protocols != WEFT_PROTOCOLS_HTTP_2_PRIOR_KNOWLEDGE;
}

/* False without memory, as are the three below. */
static bool record(weft_route *route, weft_slice *fact, weft_slice text)
{
    *fact = weft_arena_copy(&route->arena, text);
    return fact->data != NULL;
}

static bool record_addresses(const weft_dial *dial, weft_route *route)
{
    const weft_candidate *winner = dial->winner;
    weft_endpoint local;
    weft_slice path = weft_network_get(dial->plan.network, WEFT_SETTING_UNIX_SOCKET);
    if (path.data)
        return record(route, &route->remote_address, path);
    route->failure_key = weft_dialer_endpoint_key(dial->dialer, &winner->endpoint);
    return record(route, &route->remote_address,
                  weft_str(weft_endpoint_show(&winner->endpoint).text)) &&
           (!weft_socket_local_endpoint(winner->transport, &local) ||
            record(route, &route->local_address, weft_str(weft_endpoint_show(&local).text)));
}

static bool record_proxy(const weft_dial *dial, weft_route *route)
{
    if (dial->proxy->kind == WEFT_PROXY_NONE)
        return true;
    route->forwarded = is_forwarded(dial);
    weft_buffer basic = {0};
    if (route->forwarded && dial->proxy->username.data) {
        weft_basic_write(&basic, dial->proxy->username, dial->proxy->password);
        basic.failed |= !record(route, &route->proxy_authorization, weft_buffer_slice(&basic));
    }
    bool recorded = !basic.failed && record(route, &route->proxy, dial->proxy->name);
    weft_buffer_free(&basic);
    return recorded;
}

static bool record_sharing(const weft_dial *dial, weft_route *route)
{
    const weft_endpoint *endpoint = &dial->winner->endpoint;
    if (dial->proxy->kind != WEFT_PROXY_NONE || !dial->plan.url->secure ||
        endpoint->any.sa_family == AF_UNSPEC)
        return true;
    weft_sharing *sharing = weft_arena_alloc(&route->arena, sizeof *sharing);
    if (sharing)
        *sharing = (weft_sharing){*endpoint, dial->loop};
    route->sharing = sharing;
    return sharing != NULL;
}

static void on_handshake(void *owner)
{
    weft_dial *dial = owner;
    weft_handshake handshake;
    weft_protocol protocol;
    weft_error *error = weft_tls_outcome(dial->winner->transport, &handshake, &protocol);
    if (error) {
        weft_race_winner_failed(dial, error);
        return;
    }
    if (dial->layer == WEFT_LAYER_TLS) {
        dial->route->protocol = protocol;
        dial->route->handshake = handshake;
        weft_peer_retain(handshake.peer);
        char text[96];
        snprintf(text, sizeof text, "TLSv1.%d %s", handshake.version % 10, handshake.cipher);
        weft_dial_report(dial, WEFT_NOTICE_SECURE_CONNECT_END, WEFT_PHASE_TLS, 0, weft_str(text));
    }
    weft_layers_continue(dial);
}

static void start_tls(weft_dial *dial, const weft_tls_plan *plan)
{
    weft_candidate *winner = dial->winner;
    winner->transport = weft_tls_connect(dial->loop, winner->transport, plan);
    if (!winner->transport) {
        weft_dial_fail(dial, weft_error_nomem());
        return;
    }
    winner->transport->on_ready = on_handshake;
    winner->transport->owner = dial;
}

static void start_proxy_tls(weft_dial *dial)
{
    weft_dial_report(dial, 0, WEFT_PHASE_PROXY, 0, WEFT_ABSENT);
    start_tls(dial, &(weft_tls_plan){.context = dial->plan.network->proxy_tls,
                                     .host = dial->proxy->host,
                                     .port = dial->proxy->port,
                                     .scratch = &dial->dialer->proxy_tls_scratch});
}

static void start_origin_tls(weft_dial *dial)
{
    const weft_dial_plan *plan = &dial->plan;
    weft_dial_report(dial, WEFT_NOTICE_SECURE_CONNECT_START, WEFT_PHASE_TLS, 0, WEFT_ABSENT);
    weft_buffer pins = {0};
    if (weft_network_find_pins(plan->network, plan->url->host, &pins))
        start_tls(dial, &(weft_tls_plan){.context = plan->network->tls,
                                         .host = plan->url->host,
                                         .port = plan->url->port,
                                         .pins = weft_buffer_slice(&pins),
                                         .offer_http_2 = plan->protocols != WEFT_PROTOCOLS_HTTP_1_1,
                                         .scratch = &dial->dialer->tls_scratch});
    else
        weft_dial_fail(dial, weft_error_nomem());
    weft_buffer_free(&pins);
}

void weft_layers_continue(weft_dial *dial)
{
    weft_proxy_kind proxy = dial->proxy->kind;
    if (dial->layer < WEFT_LAYER_PROXY_TLS && proxy == WEFT_PROXY_HTTPS) {
        dial->layer = WEFT_LAYER_PROXY_TLS;
        start_proxy_tls(dial);
    } else if (dial->layer < WEFT_LAYER_TUNNEL && proxy != WEFT_PROXY_NONE && !is_forwarded(dial)) {
        dial->layer = WEFT_LAYER_TUNNEL;
        weft_tunnel_start(dial);
    } else if (dial->layer < WEFT_LAYER_TLS && dial->plan.url->secure) {
        dial->layer = WEFT_LAYER_TLS;
        start_origin_tls(dial);
    } else {
        if (!dial->plan.url->secure &&
            dial->plan.protocols == WEFT_PROTOCOLS_HTTP_2_PRIOR_KNOWLEDGE)
            dial->route->protocol = WEFT_HTTP_2;
        weft_dial_succeed(dial);
    }
}

void weft_layers_start(weft_dial *dial)
{
    weft_route *route = dial->route = weft_route_new();
    dial->layer = WEFT_LAYER_SOCKET;
    if (route && record_addresses(dial, route) && record_proxy(dial, route) &&
        record_sharing(dial, route))
        weft_layers_continue(dial);
    else
        weft_dial_fail(dial, weft_error_nomem());
}

void weft_layers_stop(weft_dial *dial)
{
    weft_tunnel_stop(dial);
    weft_route_release(dial->route);
    dial->route = NULL;
}
