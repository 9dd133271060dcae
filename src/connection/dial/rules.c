/* A network's rules for particular hosts and addresses: overrides, pins and the allow-list. */
#include "connection/dial/settings.h"

bool weft_addresses_parse(weft_slice list, weft_addresses *addresses)
{
    weft_slice item;
    weft_endpoint endpoint;
    while (weft_slice_next_item(&list, &item)) {
        if (!weft_endpoint_parse(item, &endpoint))
            return false;
        weft_addresses_add(addresses, &endpoint);
    }
    return addresses->count > 0;
}

void weft_network_add_override(weft_network *network, weft_slice host, uint16_t port,
                               weft_slice addresses)
{
    host = weft_host_without_dot(host);
    weft_buffer_printf(&network->settings[WEFT_SETTING_OVERRIDES], "%.*s %u ", (int)host.length,
                       host.data, port);
    weft_network_append(network, WEFT_SETTING_OVERRIDES, addresses);
    weft_network_append(network, WEFT_SETTING_OVERRIDES, WEFT_TEXT("\n"));
}

bool weft_network_find_override(const weft_network *network, weft_slice host, uint16_t port,
                                weft_addresses *addresses)
{
    weft_slice lines = weft_network_get(network, WEFT_SETTING_OVERRIDES), best = WEFT_ABSENT;
    weft_slice line, name, number;
    int best_rank = 0;
    while (lines.length > 0) {
        weft_slice_cut(&lines, '\n', &line);
        weft_slice_cut(&line, ' ', &name);
        weft_slice_cut(&line, ' ', &number);
        uint64_t its_port = 0;
        weft_slice_to_decimal(number, UINT16_MAX, &its_port);
        bool named = weft_slice_equal(name, weft_host_without_dot(host));
        bool matches = (named || weft_slice_equal(name, WEFT_TEXT("*"))) &&
                       (its_port == port || its_port == 0);
        int rank = 2 * named + (its_port != 0);
        if (matches && rank >= best_rank) {
            best = line;
            best_rank = rank;
        }
    }
    return best.data && weft_addresses_parse(best, addresses);
}

void weft_network_add_pin(weft_network *network, weft_slice wildcard, weft_slice host,
                          const weft_pin *pin)
{
    weft_network_append(network, WEFT_SETTING_PINS, wildcard);
    weft_network_append(network, WEFT_SETTING_PINS, weft_host_without_dot(host));
    weft_network_append(network, WEFT_SETTING_PINS, WEFT_TEXT(" "));
    weft_network_append(network, WEFT_SETTING_PINS, weft_str(pin->text));
    weft_network_append(network, WEFT_SETTING_PINS, WEFT_TEXT("\n"));
}

static bool pattern_matches(weft_slice pattern, weft_slice host)
{
    weft_slice label;
    if (weft_slice_equal(pattern, WEFT_TEXT("**")))
        return true;
    if (weft_slice_starts_with(pattern, WEFT_TEXT("**."))) {
        weft_slice_take(&pattern, 3);
        return weft_host_within(host, pattern);
    }
    if (weft_slice_starts_with(pattern, WEFT_TEXT("*."))) {
        weft_slice_take(&pattern, 2);
        weft_slice_cut(&host, '.', &label);
    }
    return weft_slice_equal(host, pattern);
}

bool weft_network_find_pins(const weft_network *network, weft_slice host, weft_buffer *pins)
{
    weft_slice lines = weft_network_get(network, WEFT_SETTING_PINS), line, pattern;
    while (lines.length > 0) {
        weft_slice_cut(&lines, '\n', &line);
        weft_slice_cut(&line, ' ', &pattern);
        if (pattern_matches(pattern, weft_host_without_dot(host))) {
            weft_buffer_append(pins, line);
            weft_buffer_append_byte(pins, '\0');
        }
    }
    return !pins->failed;
}

const char *weft_network_objection(const weft_network *network, const weft_endpoint *endpoint)
{
    if (!network->public_only)
        return NULL;
    weft_slice allowed = weft_network_get(network, WEFT_SETTING_ALLOWED);
    while (allowed.length > 0) {
        weft_block block;
        memcpy(&block, weft_slice_take(&allowed, sizeof block).data, sizeof block);
        if (weft_block_contains(&block, endpoint))
            return NULL;
    }
    return weft_endpoint_special_use(endpoint);
}
