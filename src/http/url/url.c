#include "http/url/url.h"

weft_url *weft_url_retain(weft_url *url)
{
    if (url)
        weft_refs_add(&url->refs);
    return url;
}

void weft_url_release(weft_url *url)
{
    if (!url || !weft_refs_drop(&url->refs))
        return;
    free(atomic_load_explicit(&url->decoded, memory_order_acquire));
    free(url);
}

weft_slice weft_url_text(const weft_url *url)
{
    return url->text;
}

weft_slice weft_url_scheme(const weft_url *url)
{
    return url->secure ? WEFT_TEXT("https") : WEFT_TEXT("http");
}

weft_slice weft_url_username(const weft_url *url)
{
    return url->username;
}

weft_slice weft_url_password(const weft_url *url)
{
    return url->password;
}

weft_slice weft_url_host(const weft_url *url)
{
    return url->host;
}

uint16_t weft_url_port(const weft_url *url)
{
    return url->port;
}

weft_slice weft_url_path(const weft_url *url)
{
    return url->path;
}

weft_slice weft_url_query(const weft_url *url)
{
    return url->query;
}

weft_slice weft_url_fragment(const weft_url *url)
{
    return url->fragment;
}

bool weft_url_write_absolute(weft_buffer *out, const weft_url *url)
{
    weft_buffer_append(out, url->secure ? WEFT_TEXT("https://") : WEFT_TEXT("http://"));
    weft_buffer_append(out, url->authority);
    return weft_buffer_append(out, url->target);
}
