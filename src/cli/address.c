#include "cli/address.h"

#include "cli/text.h"

#include <ctype.h>
#include <string.h>

/* Absent unless ":/" follows it, so that "localhost:8080" has none. */
static weft_slice scheme_of(weft_slice url)
{
    weft_slice rest = slice_trim(url);
    weft_slice scheme = slice_split(&rest, ':');
    for (size_t i = 0; i < scheme.length; i++) {
        if (!isalnum((unsigned char)scheme.data[i]) && !strchr("+-.", scheme.data[i]))
            return (weft_slice){0};
    }
    return scheme.length > 0 && slice_skip(&rest, "/") ? scheme : (weft_slice){0};
}

weft_url *address_resolve(weft_slice location, const weft_url *base, outcome *result)
{
    weft_url *url;
    weft_error *error;
    weft_status status = weft_url_parse(location, base, &url, &error);
    if (status == WEFT_OK)
        return url;
    weft_slice scheme = scheme_of(location);
    if (scheme.data && !slice_is(scheme, "http") && !slice_is(scheme, "https"))
        outcome_fail(result, EXIT_SCHEME, "the scheme \"%.*s\" is not supported",
                     SLICE_ARGUMENTS(scheme));
    else
        outcome_fail_with(result, status, error);
    weft_error_release(error);
    return NULL;
}

bool address_is_websocket(const char *typed)
{
    weft_slice scheme = scheme_of(weft_str(typed));
    return slice_is(scheme, "ws") || slice_is(scheme, "wss");
}

static weft_url *parse_websocket(weft_slice typed, outcome *result)
{
    weft_url *url;
    weft_error *error;
    weft_status status = weft_websocket_parse_url(typed, &url, &error);
    if (status != WEFT_OK)
        outcome_fail_with(result, status, error);
    weft_error_release(error);
    return url;
}

weft_url *address_parse(const char *typed, outcome *result)
{
    weft_slice given = weft_str(typed);
    if (address_is_websocket(typed))
        return parse_websocket(given, result);
    if (scheme_of(given).data)
        return address_resolve(given, NULL, result);
    /* "http:///tmp/file" would look up a host called tmp. */
    if (typed[0] == '/' || typed[0] == '.') {
        outcome_fail(result, EXIT_URL, "\"%s\" is a path, not a URL", typed);
        return NULL;
    }
    text whole = {0};
    text_add(&whole, weft_str("http://"));
    text_add(&whole, slice_trim(given));
    weft_url *url = address_resolve(text_slice(&whole), NULL, result);
    text_free(&whole);
    return url;
}

weft_url *address_without_login(weft_url *url, outcome *result)
{
    if (weft_url_username(url).length == 0 && weft_url_password(url).length == 0)
        return url;
    weft_url_builder *builder = weft_url_builder_new(url);
    weft_url_release(url);
    weft_url_builder_set_user_info(builder, weft_str(""), weft_str(""));
    weft_status status = weft_url_builder_build(builder, &url, NULL);
    if (status != WEFT_OK)
        outcome_fail_with(result, status, NULL);
    return url;
}

static bool same(weft_slice one, weft_slice other)
{
    return one.length == other.length && memcmp(one.data, other.data, one.length) == 0;
}

bool address_same_origin(const weft_url *one, const weft_url *other)
{
    return weft_url_port(one) == weft_url_port(other) &&
           same(weft_url_host(one), weft_url_host(other)) &&
           same(weft_url_scheme(one), weft_url_scheme(other));
}
