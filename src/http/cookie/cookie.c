#include "http/cookie/cookie.h"

bool weft_cookie_domain_matches(weft_slice name, weft_slice domain)
{
    if (name.length > domain.length) {
        weft_slice front = weft_slice_take(&name, name.length - domain.length);
        if (front.data[front.length - 1] != '.')
            return false;
    }
    return weft_slice_equal(name, domain);
}

bool weft_cookie_path_matches(weft_slice request_path, weft_slice cookie_path)
{
    return weft_slice_starts_with(request_path, cookie_path) &&
           (request_path.length == cookie_path.length ||
            cookie_path.data[cookie_path.length - 1] == '/' ||
            request_path.data[cookie_path.length] == '/');
}

static bool holds(weft_slice text, char byte)
{
    return text.length > 0 && memchr(text.data, byte, text.length);
}

/* It must read the same after a trip through a Cookie header. */
static bool is_pair_text(weft_slice text)
{
    return weft_slice_is_field_value(text) && !holds(text, ';') &&
           weft_slice_trim(text).length == text.length;
}

/* A tab in the name or path would forge the later columns of the cookie file. */
static const char *check_text(const weft_cookie *cookie)
{
    weft_slice name = cookie->name;
    weft_slice path = cookie->path;
    if (name.length + cookie->value.length == 0)
        return "the name and the value are both empty";
    if (name.length + cookie->value.length > WEFT_COOKIE_MAX_PAIR)
        return "the name and the value are longer than 4096 bytes together";
    if (!is_pair_text(name) || holds(name, '=') || holds(name, '\t'))
        return "the name has a control character, \";\", \"=\" or a space at one end";
    if (!is_pair_text(cookie->value))
        return "the value has a control character, \";\" or a space at one end";
    if (path.length > WEFT_COOKIE_MAX_PATH)
        return "the path is longer than 4096 bytes";
    if (path.data[0] != '/')
        return "the path does not start with \"/\"";
    if (!weft_slice_is_field_value(path) || holds(path, '\t'))
        return "the path has a control character";
    return NULL;
}

static bool is_public_suffix(const psl_ctx_t *suffixes, weft_slice domain)
{
    char text[WEFT_COOKIE_MAX_DOMAIN + 1];
    while (domain.length > 0 && domain.data[domain.length - 1] == '.')
        domain.length--; /* libpsl would not know "co.uk.". */
    return psl_is_public_suffix(suffixes, weft_slice_copy_to(text, domain).data);
}

const char *weft_cookie_draft_adopt(weft_cookie_draft *draft, const psl_ctx_t *suffixes,
                                    const weft_cookie *cookie)
{
    weft_cookie *made = &draft->cookie;
    weft_host_kind kind;
    *made = *cookie;
    made->reserved = 0;
    if (made->path.length == 0)
        made->path = WEFT_TEXT("/");
    if (weft_host_parse_bare(&draft->domain, made->domain, &kind) || draft->domain.failed)
        return "the domain is not a host";
    made->domain = weft_buffer_slice(&draft->domain);
    if (kind == WEFT_HOST_IPV6)
        made->domain = (weft_slice){made->domain.data + 1, made->domain.length - 2};
    if (made->domain.length > WEFT_COOKIE_MAX_DOMAIN)
        return "the domain is longer than 255 bytes";
    if (made->domain.data[0] == '.')
        return "the domain starts with a dot";
    if (made->flags & WEFT_COOKIE_SUBDOMAINS &&
        (kind != WEFT_HOST_NAME || is_public_suffix(suffixes, made->domain)))
        made->flags &= ~(uint32_t)WEFT_COOKIE_SUBDOMAINS;
    return check_text(made);
}

size_t weft_cookie_text_size(const weft_cookie *cookie)
{
    return cookie->name.length + cookie->value.length + cookie->domain.length +
           cookie->path.length + 4;
}

weft_cookie weft_cookie_copy(const weft_cookie *cookie, char *text)
{
    weft_cookie copy = *cookie;
    weft_slice *parts[] = {&copy.name, &copy.value, &copy.domain, &copy.path};
    for (size_t i = 0; i < WEFT_COUNT(parts); i++) {
        *parts[i] = weft_slice_copy_to(text, *parts[i]);
        text += parts[i]->length + 1;
    }
    return copy;
}
