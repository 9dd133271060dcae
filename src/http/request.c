#include "http/request.h"

#include "base/user_data.h"

enum {
    PUBLIC_FLAGS = WEFT_REQUEST_IDEMPOTENT | WEFT_REQUEST_DUPLEX | WEFT_REQUEST_ALWAYS_DECODE |
                   WEFT_REQUEST_ANY_BODY | WEFT_REQUEST_UPGRADE | WEFT_REQUEST_KEEP_COOKIES,
    BUILDER_SPACE = 320, /* A few ordinary headers need no second allocation. */
    BUILDER_FIELDS = 2
};

/* A list that copies of a request extend at the front. */
struct weft_tag {
    weft_refs refs;
    weft_tag *next;
    weft_user_data *data;
    weft_slice key;
    char text[];
};

static void release_tags(weft_tag *tag)
{
    while (tag && weft_refs_drop(&tag->refs)) {
        weft_tag *next = tag->next;
        weft_user_data_release(tag->data);
        free(tag);
        tag = next;
    }
}

/* Allocates a builder, since a request is one whose error is forgotten. */
static weft_request_builder *create(weft_request *base, uint64_t except, size_t extra, size_t space)
{
    size_t field_count = base ? base->fields.count + extra : 0;
    space += field_count * sizeof(weft_header) + (base ? 8 : 0);
    weft_request_builder *builder = malloc(sizeof *builder + space);
    if (!builder)
        return NULL;
    *builder = (weft_request_builder){.request = {.refs = 1, .method = WEFT_SLICE_OF("GET")}};
    weft_request *request = &builder->request;
    weft_arena_init(&request->fields.arena, builder + 1, space);
    if (!base)
        return builder;
    request->base = weft_request_retain(base);
    request->flags = base->flags;
    request->url = weft_url_retain(base->url);
    request->body = weft_body_retain(base->body);
    request->method = base->method;
    request->suppressed = base->suppressed;
    request->cache_partition = base->cache_partition;
    request->cache_url = base->cache_url ? weft_url_retain(base->cache_url) : NULL;
    if ((request->tags = base->tags))
        weft_refs_add(&request->tags->refs);
    /* The space is sized for this, so it cannot fail. */
    weft_fields_reserve(&request->fields, field_count);
    weft_fields_share_all(&request->fields, &base->fields, except);
    return builder;
}

weft_request *weft_request_derive_roomy(weft_request *base, uint64_t except, size_t extra,
                                        size_t text)
{
    weft_request_builder *builder = create(base, except, extra, text);
    return builder ? &builder->request : NULL;
}

weft_request *weft_request_retain(weft_request *request)
{
    if (request)
        weft_refs_add(&request->refs);
    return request;
}

void weft_request_release(weft_request *request)
{
    while (request && weft_refs_drop(&request->refs)) {
        weft_request *base = request->base;
        weft_url_release(request->url);
        weft_url_release(request->cache_url);
        weft_body_release(request->body);
        release_tags(request->tags);
        weft_fields_free(&request->fields);
        free(request);
        request = base;
    }
}

weft_slice weft_request_method(const weft_request *request)
{
    return request->method;
}

weft_url *weft_request_url(const weft_request *request)
{
    return request->url;
}

uint32_t weft_request_flags(const weft_request *request)
{
    return request->flags & PUBLIC_FLAGS;
}

weft_body *weft_request_body(const weft_request *request)
{
    return request->body;
}

const weft_header *weft_request_headers(const weft_request *request, size_t *count)
{
    *count = request->fields.count;
    return request->fields.items;
}

weft_slice weft_request_header(const weft_request *request, weft_slice name)
{
    return weft_fields_get_named(&request->fields, name);
}

void *weft_request_tag(const weft_request *request, weft_slice key)
{
    for (const weft_tag *tag = request->tags; tag; tag = tag->next)
        if (weft_slice_equal(tag->key, key))
            return tag->data->pointer;
    return NULL;
}

#define IS(name) weft_request_is(request, WEFT_TEXT(name))

bool weft_request_is_safe(const weft_request *request)
{
    return IS("GET") || IS("HEAD") || IS("OPTIONS") || IS("TRACE") || IS("QUERY") || IS("PROPFIND");
}

bool weft_request_is_idempotent(const weft_request *request)
{
    return request->flags & WEFT_REQUEST_IDEMPOTENT || weft_request_is_safe(request) || IS("PUT") ||
           IS("DELETE");
}

static weft_error *check(const weft_request *request)
{
    if (!request->url)
        return weft_error_format(WEFT_ERR_URL, "the request has no URL");
    if (request->flags & (WEFT_REQUEST_ANY_BODY | WEFT_REQUEST_UPGRADE))
        return NULL;
    if (IS("GET") || IS("HEAD"))
        return request->body
                   ? weft_error_format(WEFT_ERR_INVALID, "a %s request cannot have a body",
                                       request->method.data)
                   : NULL;
    if (!request->body &&
        (IS("POST") || IS("PUT") || IS("PATCH") || IS("PROPPATCH") || IS("QUERY") || IS("REPORT")))
        return weft_error_format(WEFT_ERR_INVALID, "a %s request needs a body, which may be empty",
                                 request->method.data);
    return NULL;
}

weft_request_builder *weft_request_builder_new(weft_request *base)
{
    return create(base, 0, BUILDER_FIELDS, base ? BUILDER_SPACE / 4 : BUILDER_SPACE);
}

void weft_request_builder_release(weft_request_builder *builder)
{
    if (builder) {
        weft_error_release(builder->error);
        weft_request_release(&builder->request);
    }
}

void weft_request_builder_set_url(weft_request_builder *builder, weft_slice url)
{
    if (!builder)
        return;
    weft_error *error;
    weft_url *parsed;
    weft_url_parse(url, NULL, &parsed, &error);
    weft_url_release(builder->request.url);
    builder->request.url = parsed;
    weft_error_keep_first(&builder->error, error);
}

void weft_request_builder_set_parsed_url(weft_request_builder *builder, weft_url *url)
{
    if (!builder)
        return;
    weft_url *old = builder->request.url;
    builder->request.url = weft_url_retain(url);
    weft_url_release(old);
}

void weft_request_builder_set_method(weft_request_builder *builder, weft_slice method)
{
    if (!builder)
        return;
    if (!weft_slice_is_token(method)) {
        weft_error_keep_first(&builder->error,
                              weft_error_format(WEFT_ERR_INVALID,
                                                "the method \"%.*s\" is not a token",
                                                WEFT_SHOW(method)));
        return;
    }
    builder->request.method = weft_arena_copy(&builder->request.fields.arena, method);
    if (!builder->request.method.data)
        weft_error_keep_first(&builder->error, weft_error_nomem());
}

void weft_request_builder_set_body(weft_request_builder *builder, weft_body *body)
{
    if (!builder)
        return;
    weft_body *old = builder->request.body;
    builder->request.body = weft_body_retain(body);
    weft_body_release(old);
}

void weft_request_builder_set_flags(weft_request_builder *builder, uint32_t flags)
{
    if (!builder)
        return;
    if (flags & ~(uint32_t)PUBLIC_FLAGS)
        weft_error_keep_first(
            &builder->error,
            weft_error_format(WEFT_ERR_INVALID, "unknown request flags %#x", flags));
    else
        builder->request.flags = (builder->request.flags & ~(uint32_t)PUBLIC_FLAGS) | flags;
}

void weft_request_builder_add_headers(weft_request_builder *builder, const weft_header *headers,
                                      size_t count)
{
    if (builder)
        weft_error_keep_first(&builder->error,
                              weft_fields_add_checked(&builder->request.fields, headers, count));
}

void weft_request_builder_set_header(weft_request_builder *builder, weft_slice name,
                                     weft_slice value)
{
    if (builder)
        weft_error_keep_first(&builder->error,
                              weft_fields_set_checked(&builder->request.fields, name, value));
}

void weft_request_builder_clear_headers(weft_request_builder *builder)
{
    if (builder) {
        builder->request.fields.count = 0;
        builder->request.fields.present = 0;
    }
}

void weft_request_builder_suppress_header(weft_request_builder *builder, weft_slice name)
{
    weft_request_builder_set_header(builder, name, WEFT_ABSENT);
    if (builder && weft_slice_is_token(name))
        builder->request.suppressed |= (uint64_t)1 << weft_field_identify(name);
}

void weft_request_builder_set_tag(weft_request_builder *builder, weft_slice key, void *user,
                                  weft_destroy_fn *destroy)
{
    weft_user_data *data = weft_user_data_new(user, destroy);
    weft_tag *tag = builder && data ? malloc(sizeof *tag + key.length + 1) : NULL;
    if (!tag) {
        weft_user_data_release(data);
        if (builder)
            weft_error_keep_first(&builder->error, weft_error_nomem());
        return;
    }
    *tag = (weft_tag){1, builder->request.tags, data};
    tag->key = weft_slice_copy_to(tag->text, key);
    builder->request.tags = tag;
}

weft_status weft_request_builder_build(weft_request_builder *builder, weft_request **request,
                                       weft_error **error)
{
    *request = NULL;
    if (!builder)
        return weft_error_report(error, weft_error_nomem());
    weft_error *failure = builder->error ? builder->error : check(&builder->request);
    if (failure) {
        weft_request_release(&builder->request);
        return weft_error_report(error, failure);
    }
    *request = &builder->request;
    return weft_error_none(error);
}

weft_status weft_request_new_get(weft_slice url, weft_request **request, weft_error **error)
{
    weft_request_builder *builder = create(NULL, 0, 0, 0);
    weft_request_builder_set_url(builder, url);
    return weft_request_builder_build(builder, request, error);
}
