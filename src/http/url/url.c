#include "http/url/url.h"

weft_url *weft_url_retain(weft_url *url)
{
    if (url)
        weft_refs_add(&url->refs);
    return url;
}

void weft_url_release(weft_url *url)
{
    if (url && weft_refs_drop(&url->refs))
        free(url);
}

weft_slice weft_url_text(const weft_url *url)
{
    return url->text;
}

bool weft_url_write_absolute(weft_buffer *out, const weft_url *url)
{
    weft_buffer_append(out, url->secure ? WEFT_TEXT("https://") : WEFT_TEXT("http://"));
    weft_buffer_append(out, url->authority);
    return weft_buffer_append(out, url->target);
}
