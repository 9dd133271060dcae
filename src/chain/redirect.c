#include "chain/redirect.h"

#include "http/syntax/basic.h"

#define VALIDATORS                                                                                 \
    (WEFT_BIT(IF_MATCH) | WEFT_BIT(IF_NONE_MATCH) | WEFT_BIT(IF_MODIFIED_SINCE) |                  \
     WEFT_BIT(IF_UNMODIFIED_SINCE) | WEFT_BIT(IF_RANGE))

static bool belongs_to_origin(const weft_header *header, const void *unused)
{
    (void)unused;
    return weft_header_is_secret(header) || weft_header_in(header, WEFT_BIT(HOST) | VALIDATORS);
}

static bool describes_body(const weft_header *header, const void *unused)
{
    (void)unused;
    return weft_header_in(header, WEFT_BIT(TRANSFER_ENCODING) | WEFT_BIT(EXPECT)) ||
           weft_slice_starts_with_nocase(header->name, WEFT_TEXT("content-")) ||
           weft_slice_equal_nocase(header->name, WEFT_TEXT("digest")) ||
           weft_slice_equal_nocase(header->name, WEFT_TEXT("repr-digest")) ||
           weft_slice_equal_nocase(header->name, WEFT_TEXT("trailer"));
}

static bool becomes_get(int32_t status, const weft_request *request)
{
    if (status == 303)
        return !weft_request_is(request, WEFT_TEXT("HEAD"));
    return status <= 302 && weft_request_is(request, WEFT_TEXT("POST"));
}

/* The target keeps the request's fragment unless it has its own (RFC 9110 section 10.2.2). */
static weft_status resolve(weft_slice location, const weft_url *base, weft_url **url)
{
    weft_status status = weft_url_parse(location, base, url, NULL);
    if (status == WEFT_OK && !(*url)->fragment.data && base->fragment.data) {
        weft_url *bare = *url;
        status = weft_url_parse((weft_slice){base->fragment.data - 1, base->fragment.length + 1},
                                bare, url, NULL);
        weft_url_release(bare);
    }
    return status == WEFT_OK || status == WEFT_ERR_NOMEM ? status : WEFT_END;
}

/* Credentials from user-info are for the whole origin, also where Location is absolute. */
static bool keep_user_info(weft_request *next, const weft_url *from)
{
    bool settled = weft_url_has_user_info(next->url) ||
                   (next->fields.present | next->suppressed) & WEFT_BIT(AUTHORIZATION);
    return settled || !weft_url_has_user_info(from) ||
           weft_basic_add_user_info(&next->fields, from);
}

weft_status weft_redirect_request(const weft_response *response, weft_request *request,
                                  bool insecure, weft_request **out)
{
    weft_slice location = weft_fields_get(&response->fields, WEFT_FIELD_LOCATION);
    weft_url *url;
    weft_status status = location.data ? resolve(location, request->url, &url) : WEFT_END;
    if (status != WEFT_OK)
        return status;
    if (request->url->secure && !url->secure && !insecure) {
        weft_url_release(url);
        return WEFT_END;
    }
    weft_request *next = weft_request_derive(request, 0, 0);
    if (!next) {
        weft_url_release(url);
        return WEFT_ERR_NOMEM;
    }
    weft_url_release(next->url);
    next->url = url;
    /* The substitute named what the old URL would answer, and nothing else. */
    weft_url_release(next->cache_url);
    next->cache_url = NULL;

    if (becomes_get(response->status, request)) {
        next->method = WEFT_TEXT("GET");
        next->flags &= ~(uint32_t)WEFT_REQUEST_DUPLEX;
        /* An upgrade's body belongs to the next protocol, not to the request. */
        if (!(next->flags & WEFT_REQUEST_UPGRADE)) {
            weft_body_release(next->body);
            next->body = NULL;
        }
        weft_fields_remove_if(&next->fields, describes_body, NULL);
    }
    if (!weft_url_same_origin(url, request->url)) {
        weft_fields_remove_if(&next->fields, belongs_to_origin, NULL);
    } else if (!keep_user_info(next, request->url)) {
        weft_request_release(next);
        return WEFT_ERR_NOMEM;
    }
    *out = next;
    return WEFT_OK;
}
