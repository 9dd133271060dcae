/* Finding the addresses to try: looking them up, sifting them and putting them in order. */
#include "connection/dial/state.h"

/* Whose name is in question. The rule for untrusted URLs binds the origin, and not a proxy. */
typedef struct subject {
    weft_slice host;
    uint16_t port;
    bool is_origin;
} subject;

static subject subject_of(const weft_dial *dial)
{
    bool needs_targets = dial->plan.network->public_only && dial->target_count == 0;
    if (dial->proxy->kind == WEFT_PROXY_NONE || needs_targets)
        return (subject){dial->plan.url->host, dial->plan.url->port, true};
    return (subject){dial->proxy->host, dial->proxy->port, false};
}

static weft_dns_query query_of(const weft_dial *dial)
{
    const weft_network *network = dial->plan.network;
    return (weft_dns_query){subject_of(dial).host, network->family, network->resolver};
}

static void fail_proxy(weft_dial *dial, weft_error *error)
{
    /* Through any other proxy the origin would have the same addresses. */
    if (subject_of(dial).is_origin && dial->plan.network->public_only)
        weft_dial_fail(dial, error);
    else if (weft_dial_note_error(dial, error))
        weft_dial_next_proxy(dial);
}

/* Gives NULL if any are left, and otherwise the reason. */
static weft_error *sift(const weft_dial *dial, const weft_addresses *found, weft_addresses *kept)
{
    const weft_network *network = dial->plan.network;
    subject who = subject_of(dial);
    const char *refusal = NULL;
    weft_endpoint refused;
    for (size_t i = 0; i < found->count; i++) {
        weft_endpoint endpoint = found->items[i];
        weft_endpoint_set_port(&endpoint, who.port);
        if (network->family != AF_UNSPEC && endpoint.any.sa_family != network->family)
            continue;
        const char *objection = who.is_origin ? weft_network_objection(network, &endpoint) : NULL;
        if (objection) {
            refusal = objection;
            refused = endpoint;
        } else {
            kept->items[kept->count++] = endpoint;
        }
    }
    if (kept->count > 0)
        return NULL;
    if (refusal)
        return weft_error_with_phase(
            weft_error_format(WEFT_ERR_FORBIDDEN,
                              "%.*s is at the %s address %s, and only public ones are allowed",
                              WEFT_SHOW(who.host), refusal, weft_endpoint_show(&refused).text),
            WEFT_PHASE_CONNECT);
    return weft_error_format(WEFT_ERR_DNS, "%.*s has no IPv%c address", WEFT_SHOW(who.host),
                             network->family == AF_INET ? '4' : '6');
}

/* IPv6 and IPv4 take turns (RFC 8305 section 4). Those that failed lately go last. */
static void put_in_order(const weft_dial *dial, weft_addresses *addresses)
{
    size_t ranks[WEFT_COUNT(addresses->items)], seen[2] = {0};
    for (size_t i = 0; i < addresses->count; i++) {
        weft_endpoint endpoint = addresses->items[i];
        bool v4 = endpoint.any.sa_family == AF_INET;
        size_t rank = dial->plan.network->sequential ? i : 2 * seen[v4]++ + v4;
        if (weft_dialer_failed_lately(dial->dialer,
                                      weft_dialer_endpoint_key(dial->dialer, &endpoint)))
            rank += WEFT_COUNT(ranks);
        size_t place = i;
        for (; place > 0 && ranks[place - 1] > rank; place--) {
            ranks[place] = ranks[place - 1];
            addresses->items[place] = addresses->items[place - 1];
        }
        ranks[place] = rank;
        addresses->items[place] = endpoint;
    }
}

static bool pool_can_share(const weft_dial *dial, const weft_addresses *addresses)
{
    if (dial->proxy->kind != WEFT_PROXY_NONE || !dial->plan.url->secure)
        return false;
    for (size_t i = 0; i < addresses->count; i++)
        if (dial->listener->on_address(dial->context, &addresses->items[i].any,
                                       weft_endpoint_size(&addresses->items[i])))
            return true;
    return false;
}

static void use_addresses(weft_dial *dial, const weft_addresses *found)
{
    weft_addresses addresses = {0};
    dial->phase = WEFT_PHASE_DNS;
    weft_error *error = sift(dial, found, &addresses);
    if (error) {
        fail_proxy(dial, error);
        return;
    }
    put_in_order(dial, &addresses);
    if (subject_of(dial).is_origin && dial->proxy->kind != WEFT_PROXY_NONE) {
        dial->target_count = WEFT_MIN(addresses.count, WEFT_MAX_TARGETS);
        memcpy(dial->targets, addresses.items, dial->target_count * sizeof(weft_endpoint));
        weft_dial_resolve(dial);
    } else if (pool_can_share(dial, &addresses)) {
        weft_dial_free(dial);
    } else {
        weft_race_start(dial, addresses.items, addresses.count);
    }
}

static void end_lookup(weft_dial *dial, size_t count)
{
    weft_dial_stop_resolving(dial);
    weft_dial_report(dial, WEFT_NOTICE_DNS_END, WEFT_PHASE_DNS, (int64_t)count, WEFT_ABSENT);
}

static void on_resolved(weft_dns_wait *wait, const weft_addresses *addresses, weft_error *error)
{
    weft_dial *dial = WEFT_OWNER(wait, weft_dial, lookup);
    end_lookup(dial, error ? 0 : addresses->count);
    if (error)
        fail_proxy(dial, weft_error_retain(error));
    else
        use_addresses(dial, addresses);
}

static void on_lookup_timeout(weft_timer *timer)
{
    weft_dial *dial = WEFT_OWNER(timer, weft_dial, lookup_timeout);
    end_lookup(dial, 0);
    fail_proxy(dial,
               weft_error_format(WEFT_ERR_TIMEOUT, "resolving %.*s timed out after %u ms",
                                 WEFT_SHOW(subject_of(dial).host), dial->plan.connect_timeout));
}

void weft_dial_resolve(weft_dial *dial)
{
    const weft_network *network = dial->plan.network;
    weft_addresses known = {0};
    if (weft_network_get(network, WEFT_SETTING_UNIX_SOCKET).data) {
        weft_race_start(dial, known.items, 1);
        return;
    }
    subject who = subject_of(dial);
    bool overridden = weft_network_find_override(network, who.host, who.port, &known);
    if (!overridden && weft_addresses_parse(who.host, &known)) {
        use_addresses(dial, &known);
        return;
    }

    weft_dial_report(dial, WEFT_NOTICE_DNS_START, WEFT_PHASE_DNS, 0, who.host);
    if (overridden) {
        on_resolved(&dial->lookup, &known, NULL);
        return;
    }
    dial->lookup.on_resolved = on_resolved;
    dial->lookup_timeout.fire = on_lookup_timeout;
    weft_timer_set(dial->loop, &dial->lookup_timeout,
                   weft_loop_deadline(dial->loop, dial->plan.connect_timeout));
    weft_dns_query query = query_of(dial);
    weft_dns_resolve(&dial->dialer->dns, &query, dial->listener->sponsor(dial->context),
                     &dial->lookup);
}

void weft_dial_stop_resolving(weft_dial *dial)
{
    weft_dns_abandon(&dial->lookup);
    weft_timer_stop(dial->loop, &dial->lookup_timeout);
}

void weft_dial_forget_addresses(weft_dial *dial)
{
    weft_dns_query query = query_of(dial);
    weft_dns_forget(&dial->dialer->dns, &query);
}
