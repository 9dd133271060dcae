#include "http/response.h"

#include <inttypes.h>
#include <stdio.h>

#include "http/syntax/date.h"

/* An ordinary head fits, in a block small enough for malloc's per-thread cache. */
enum {
    BLOCK_SIZE = 1024,
    USUAL_FIELDS = 10
};

/* A builder is its response before anyone else has seen it. */
struct weft_response_builder {
    weft_response response;
    weft_error *error;
};

static weft_response *create(size_t field_count, size_t space)
{
    weft_response_builder *builder = malloc(sizeof *builder + space);
    if (!builder)
        return NULL;
    *builder = (weft_response_builder){
        .response = {
            .refs = 1, .status = 200, .protocol = WEFT_HTTP_1_1, .reason = WEFT_SLICE_OF("")}};
    weft_arena_init(&builder->response.fields.arena, builder + 1, space);
    weft_fields_reserve(&builder->response.fields, field_count);
    return &builder->response;
}

weft_response *weft_response_new(void)
{
    return create(USUAL_FIELDS, BLOCK_SIZE - sizeof(weft_response_builder));
}

static void copy_status(weft_response *to, const weft_response *from)
{
    to->status = from->status;
    to->protocol = from->protocol;
    to->sent_at = from->sent_at;
    to->received_at = from->received_at;
    to->cache_status = from->cache_status;
    to->cache_reason = from->cache_reason;
    to->request = weft_request_retain(from->request);
    to->network_request = weft_request_retain(from->network_request);
    to->route = from->route ? weft_route_retain(from->route) : NULL;
}

weft_response *weft_response_derive(weft_response *base, uint64_t except)
{
    /* With room for one more field and a short value, such as the cache's Age. */
    size_t field_count = base->fields.count + 1;
    weft_response *response = create(field_count, field_count * sizeof(weft_header) + 32);
    if (!response)
        return NULL;
    copy_status(response, base);
    weft_fields_share_all(&response->fields, &base->fields, except);
    response->reason = base->reason;
    response->base = weft_response_retain(base);
    response->prior = weft_response_retain(base->prior);
    response->network = weft_response_retain(weft_response_network(base));
    response->cached = weft_response_retain(base->cached);
    return response;
}

weft_response *weft_response_snapshot(const weft_response *response)
{
    weft_response *copy = weft_response_new();
    if (!copy)
        return NULL;
    copy_status(copy, response);
    copy->from_network = response->from_network;
    copy->reason = weft_arena_copy(&copy->fields.arena, response->reason);
    bool copied = copy->reason.data != NULL;
    for (uint32_t i = 0; copied && i < response->fields.count; i++)
        copied = weft_fields_add(&copy->fields, response->fields.items[i].name,
                                 response->fields.items[i].value);
    if (copied)
        return copy;
    weft_response_release(copy);
    return NULL;
}

void weft_response_set_request(weft_response *response, weft_request *request)
{
    weft_request *old = response->request;
    if (old == request)
        return;
    response->request = weft_request_retain(request);
    weft_request_release(old);
}

weft_response *weft_response_retain(weft_response *response)
{
    if (response)
        weft_refs_add(&response->refs);
    return response;
}

void weft_response_release(weft_response *response)
{
    /* The follow-up limit is the user's to raise, so priors go in a loop and not down the stack. */
    while (response && weft_refs_drop(&response->refs)) {
        weft_response *prior = response->prior;
        weft_source_release(weft_response_body(response));
        weft_request_release(response->request);
        weft_request_release(response->network_request);
        weft_response_release(response->network);
        weft_response_release(response->cached);
        weft_response_release(response->base);
        weft_route_release(response->route);
        weft_fields_free(&response->fields);
        free(response);
        response = prior;
    }
}

int32_t weft_response_status(const weft_response *response)
{
    return response->status;
}

weft_protocol weft_response_protocol(const weft_response *response)
{
    return response->protocol;
}

weft_slice weft_response_reason(const weft_response *response)
{
    return response->reason;
}

const weft_header *weft_response_headers(const weft_response *response, size_t *count)
{
    *count = response->fields.count;
    return response->fields.items;
}

weft_slice weft_response_header(const weft_response *response, weft_slice name)
{
    return weft_fields_get_named(&response->fields, name);
}

weft_source *weft_response_body(const weft_response *response)
{
    return atomic_load_explicit(&response->body, memory_order_acquire);
}

weft_request *weft_response_request(const weft_response *response)
{
    return response->request;
}

weft_request *weft_response_network_request(const weft_response *response)
{
    return response->network_request;
}

weft_response *weft_response_prior(const weft_response *response)
{
    return response->prior;
}

weft_response *weft_response_network(weft_response *response)
{
    return response->from_network ? response : response->network;
}

weft_response *weft_response_cached(const weft_response *response)
{
    return response->cached;
}

weft_route *weft_response_route(const weft_response *response)
{
    return response->route;
}

int64_t weft_response_sent_at(const weft_response *response)
{
    return response->sent_at;
}

int64_t weft_response_received_at(const weft_response *response)
{
    return response->received_at;
}

int64_t weft_response_retry_after(const weft_response *response)
{
    weft_slice value = weft_fields_get(&response->fields, WEFT_FIELD_RETRY_AFTER);
    uint64_t seconds;
    if (weft_slice_to_decimal(value, INT32_MAX, &seconds) != WEFT_ERR_INVALID)
        return (int64_t)seconds * 1000;
    int64_t until, date;
    if (!value.data || !weft_date_parse(value, &until))
        return -1;
    /* By the server's own clock where it gave one. */
    weft_slice sent = weft_fields_get(&response->fields, WEFT_FIELD_DATE);
    int64_t now = sent.data && weft_date_parse(sent, &date) ? date * 1000 : response->received_at;
    return WEFT_MAX(until * 1000 - now, 0);
}

weft_response_builder *weft_response_builder_new(weft_response *base)
{
    weft_response *response = base ? weft_response_derive(base, 0) : weft_response_new();
    if (!response)
        return NULL;
    weft_response_give_body(response, base ? weft_response_take_body(base)
                                           : weft_source_new_memory(WEFT_TEXT(""), NULL, NULL));
    weft_response_builder *builder = WEFT_OWNER(response, weft_response_builder, response);
    if (!base && !weft_response_body(response))
        builder->error = weft_error_nomem();
    return builder;
}

void weft_response_builder_release(weft_response_builder *builder)
{
    if (builder) {
        weft_error_release(builder->error);
        weft_response_release(&builder->response);
    }
}

void weft_response_builder_set_status(weft_response_builder *builder, int32_t status,
                                      weft_slice reason)
{
    if (!builder)
        return;
    weft_response *response = &builder->response;
    response->status = status;
    response->reason = weft_arena_copy(&response->fields.arena, reason);
    if (status < 100 || status > 999 || !weft_slice_is_field_value(reason))
        weft_error_keep_first(&builder->error,
                              weft_error_format(WEFT_ERR_INVALID, "\"%d %.*s\" is not a status",
                                                status, WEFT_SHOW(reason)));
    else if (!response->reason.data)
        weft_error_keep_first(&builder->error, weft_error_nomem());
}

void weft_response_builder_add_headers(weft_response_builder *builder, const weft_header *headers,
                                       size_t count)
{
    if (builder)
        weft_error_keep_first(&builder->error,
                              weft_fields_add_checked(&builder->response.fields, headers, count));
}

void weft_response_builder_set_header(weft_response_builder *builder, weft_slice name,
                                      weft_slice value)
{
    if (builder)
        weft_error_keep_first(&builder->error,
                              weft_fields_set_checked(&builder->response.fields, name, value));
}

void weft_response_builder_clear_headers(weft_response_builder *builder)
{
    if (builder) {
        builder->response.fields.count = 0;
        builder->response.fields.present = 0;
    }
}

void weft_response_builder_set_body(weft_response_builder *builder, weft_body *body)
{
    if (!builder)
        return;
    if (!body) {
        weft_error_keep_first(
            &builder->error,
            weft_error_format(WEFT_ERR_INVALID, "a response needs a body, which may be empty"));
        return;
    }
    weft_source *source = NULL;
    weft_error *error = body->ops->open(body, &source);
    weft_error_keep_first(&builder->error, error);
    if (error)
        return;
    weft_source_release(weft_response_take_body(&builder->response));
    weft_response_give_body(&builder->response, source);

    char digits[24];
    (void)snprintf(digits, sizeof digits, "%" PRId64, body->length);
    weft_response_builder_set_header(builder, WEFT_TEXT("Content-Length"),
                                     body->length >= 0 ? weft_str(digits) : WEFT_ABSENT);
    if (body->media_type.data)
        weft_response_builder_set_header(builder, WEFT_TEXT("Content-Type"), body->media_type);
}

weft_status weft_response_builder_build(weft_response_builder *builder, weft_response **response,
                                        weft_error **error)
{
    *response = NULL;
    if (!builder)
        return weft_error_report(error, weft_error_nomem());
    weft_error *failure = builder->error;
    if (failure) {
        weft_response_release(&builder->response);
        return weft_error_report(error, failure);
    }
    *response = &builder->response;
    return weft_error_none(error);
}
