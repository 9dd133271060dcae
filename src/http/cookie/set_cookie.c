/* Reading Set-Cookie, and what its sender may ask for (RFC 6265bis sections 5.6 and 5.7). */
#include "http/cookie/cookie.h"
#include "http/syntax/date.h"
#include "http/url/idn.h"

#define MAX_AGE_SECONDS ((int64_t)400 * 24 * 60 * 60)
#define SAME_SITE_FLAGS                                                                            \
    (WEFT_COOKIE_SAME_SITE_STRICT | WEFT_COOKIE_SAME_SITE_LAX | WEFT_COOKIE_SAME_SITE_NONE)

/* The last usable value of each. Times are as in `expires_at`. */
typedef struct attributes {
    int64_t expires, max_age;
    weft_slice domain, path;
    uint32_t flags;
} attributes;

static void read_expires(attributes *read, weft_slice value, int64_t now)
{
    int64_t seconds;
    if (weft_cookie_date_parse(value, &seconds))
        read->expires = seconds > 0 ? WEFT_MIN(seconds * 1000, now + MAX_AGE_SECONDS * 1000)
                                    : WEFT_COOKIE_EXPIRED;
}

static void read_max_age(attributes *read, weft_slice value, int64_t now)
{
    uint64_t seconds;
    bool negative = weft_slice_starts_with(value, WEFT_TEXT("-"));
    weft_slice_take(&value, negative);
    if (weft_slice_to_decimal(value, MAX_AGE_SECONDS, &seconds) != WEFT_ERR_INVALID)
        read->max_age =
            negative || seconds == 0 ? WEFT_COOKIE_EXPIRED : now + (int64_t)seconds * 1000;
}

static uint32_t same_site_flag(weft_slice value)
{
    if (weft_slice_equal_nocase(value, WEFT_TEXT("strict")))
        return WEFT_COOKIE_SAME_SITE_STRICT;
    if (weft_slice_equal_nocase(value, WEFT_TEXT("lax")))
        return WEFT_COOKIE_SAME_SITE_LAX;
    return weft_slice_equal_nocase(value, WEFT_TEXT("none")) ? WEFT_COOKIE_SAME_SITE_NONE : 0;
}

static void read_attribute(attributes *read, weft_slice value, int64_t now)
{
    weft_slice name;
    weft_slice_cut(&value, '=', &name);
    name = weft_slice_trim(name);
    value = weft_slice_trim(value);
    if (value.length > WEFT_COOKIE_MAX_ATTRIBUTE)
        return;
    if (weft_slice_equal_nocase(name, WEFT_TEXT("expires")))
        read_expires(read, value, now);
    else if (weft_slice_equal_nocase(name, WEFT_TEXT("max-age")))
        read_max_age(read, value, now);
    else if (weft_slice_equal_nocase(name, WEFT_TEXT("domain")))
        read->domain = value;
    else if (weft_slice_equal_nocase(name, WEFT_TEXT("path")))
        read->path = weft_slice_starts_with(value, WEFT_TEXT("/")) ? value : WEFT_ABSENT;
    else if (weft_slice_equal_nocase(name, WEFT_TEXT("secure")))
        read->flags |= WEFT_COOKIE_SECURE;
    else if (weft_slice_equal_nocase(name, WEFT_TEXT("httponly")))
        read->flags |= WEFT_COOKIE_HTTP_ONLY;
    else if (weft_slice_equal_nocase(name, WEFT_TEXT("samesite")))
        read->flags = (read->flags & ~(uint32_t)SAME_SITE_FLAGS) | same_site_flag(value);
}

static weft_slice directory_of(weft_slice path)
{
    const char *slash = memrchr(path.data, '/', path.length);
    return (weft_slice){path.data, WEFT_MAX((size_t)(slash - path.data), 1)};
}

static const char *check_domain(const weft_cookie *cookie, weft_slice written, const weft_url *url)
{
    if (!weft_is_ascii(written))
        return "the Domain is not ASCII";
    /* A public suffix or an address has lost this bit by now. */
    bool allowed = cookie->flags & WEFT_COOKIE_SUBDOMAINS
                       ? weft_cookie_domain_matches(url->host, cookie->domain)
                       : weft_slice_equal(url->host, cookie->domain);
    return allowed ? NULL : "the Domain is neither the host nor a private domain above it";
}

static const char *check_security(const weft_cookie *cookie, const attributes *read,
                                  const weft_url *url)
{
    bool secure = cookie->flags & WEFT_COOKIE_SECURE;
    if (secure && !url->secure)
        return "it is Secure and the URL is not https";
    if (!secure && cookie->flags & WEFT_COOKIE_SAME_SITE_NONE)
        return "SameSite=None needs Secure";

    /* A server takes the start of a nameless cookie's value for its name. */
    bool named = cookie->name.length > 0;
    weft_slice start = named ? cookie->name : cookie->value;
    if (weft_slice_starts_with_nocase(start, WEFT_TEXT("__Secure-")) && !(named && secure))
        return "the __Secure- prefix needs a name and Secure";
    if (weft_slice_starts_with_nocase(start, WEFT_TEXT("__Host-")) &&
        !(named && secure && read->path.length == 1 && !(cookie->flags & WEFT_COOKIE_SUBDOMAINS)))
        return "the __Host- prefix needs a name, Secure, Path=/ and no Domain";
    return NULL;
}

const char *weft_cookie_draft_parse(weft_cookie_draft *draft, const psl_ctx_t *suffixes,
                                    weft_slice text, const weft_url *url, int64_t now)
{
    if (!weft_slice_is_field_value(text))
        return "it has a control character";
    weft_slice value;
    weft_slice name;
    weft_slice_cut(&text, ';', &value);
    if (!weft_slice_cut(&value, '=', &name)) {
        value = name;
        name = WEFT_ABSENT;
    }
    attributes read = {0};
    while (text.length > 0) {
        weft_slice attribute;
        weft_slice_cut(&text, ';', &attribute);
        read_attribute(&read, attribute, now);
    }
    weft_slice_take(&read.domain, weft_slice_starts_with(read.domain, WEFT_TEXT(".")));

    weft_cookie asked = {
        .name = weft_slice_trim(name),
        .value = weft_slice_trim(value),
        .domain = read.domain.length > 0 ? read.domain : url->host,
        .path = read.path.data ? read.path : directory_of(url->path),
        .expires_at = read.max_age != 0 ? read.max_age : read.expires,
        .flags = read.flags | (read.domain.length > 0 ? WEFT_COOKIE_SUBDOMAINS : 0),
    };
    const char *problem = weft_cookie_draft_adopt(draft, suffixes, &asked);
    if (!problem)
        problem = check_domain(&draft->cookie, read.domain, url);
    return problem ? problem : check_security(&draft->cookie, &read, url);
}
