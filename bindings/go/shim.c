#include "shim.h"

#include <stdlib.h>
#include <string.h>

#define TEXT(literal) ((weft_slice){literal, sizeof(literal) - 1})
#define ABSENT ((weft_slice){0})
#define ID_KEY TEXT("weftgo.id")

static weft_slice take_item(weft_slice *packed)
{
    uint32_t length;
    memcpy(&length, packed->data, sizeof length);
    weft_slice item =
        length == WEFTGO_ABSENT ? ABSENT : (weft_slice){packed->data + sizeof length, length};
    packed->data += sizeof length + item.length;
    packed->length -= sizeof length + item.length;
    return item;
}

static size_t count_items(weft_slice packed)
{
    size_t count = 0;
    for (; packed.length > 0; count++)
        take_item(&packed);
    return count;
}

static weft_header take_header(weft_slice *packed)
{
    weft_header header = {.name = take_item(packed)};
    header.value = take_item(packed);
    return header;
}

weft_request_builder *weftgo_request_builder(weft_request *base, weft_slice packed, uint32_t flags)
{
    weft_request_builder *builder = weft_request_builder_new(base);
    weft_request_builder_set_method(builder, take_item(&packed));
    weft_request_builder_set_url(builder, take_item(&packed));
    weft_request_builder_set_flags(builder, flags);

    weft_slice content = take_item(&packed);
    weft_body *body = NULL;
    if (content.data && weft_body_new_bytes(ABSENT, content, &body) != WEFT_OK) {
        weft_request_builder_release(builder);
        return NULL;
    }
    weft_request_builder_set_body(builder, body);
    weft_body_release(body);

    weft_request_builder_clear_headers(builder);
    while (packed.length > 0) {
        weft_header header = take_header(&packed);
        if (header.value.data)
            weft_request_builder_add_headers(builder, &header, 1);
        else
            weft_request_builder_suppress_header(builder, header.name);
    }
    return builder;
}

weftgo_started weftgo_start(weft_client *client, weft_slice packed, uint32_t flags,
                            weft_queue *queue, uint64_t tag)
{
    weftgo_started started = {0};
    weft_request *request;
    started.status = weft_request_builder_build(weftgo_request_builder(NULL, packed, flags),
                                                &request, &started.error);
    if (started.status == WEFT_OK)
        started.status = weft_call_new(client, request, &started.call);
    weft_request_release(request);
    if (started.status == WEFT_OK)
        started.status = weft_call_submit(started.call, queue, tag);
    if (started.status != WEFT_OK) {
        weft_call_release(started.call);
        started.call = NULL;
    }
    return started;
}

void weftgo_replace_headers(weft_response_builder *builder, weft_slice packed)
{
    weft_response_builder_clear_headers(builder);
    while (packed.length > 0) {
        weft_header header = take_header(&packed);
        weft_response_builder_add_headers(builder, &header, 1);
    }
}

weft_status weftgo_finish_sink(weft_sink *sink, weft_slice packed_trailers)
{
    size_t count = count_items(packed_trailers) / 2;
    weft_header *trailers = calloc(count + 1, sizeof *trailers);
    if (!trailers)
        return WEFT_ERR_NOMEM;
    for (size_t i = 0; i < count; i++)
        trailers[i] = take_header(&packed_trailers);
    weft_status status = weft_sink_finish(sink, trailers, count);
    free(trailers);
    return status;
}

weft_status weftgo_answer(weft_prompt *prompt, weft_slice packed)
{
    size_t count = count_items(packed);
    weft_slice *items = calloc(count + 1, sizeof *items);
    if (!items)
        return WEFT_ERR_NOMEM;
    for (size_t i = 0; i < count; i++)
        items[i] = take_item(&packed);
    weft_status status = weft_prompt_answer(prompt, items, count);
    free(items);
    return status;
}

void weftgo_set_id(weft_request_builder *builder, uintptr_t id)
{
    weft_request_builder_set_tag(builder, ID_KEY, (void *)id, NULL);
}

uintptr_t weftgo_id(const weft_request *request)
{
    return request ? (uintptr_t)weft_request_tag(request, ID_KEY) : 0;
}

static bool is_encoded(const weft_response *response)
{
    return weft_response_header(response, TEXT("Content-Encoding")).data != NULL;
}

weftgo_head weftgo_describe(weft_response *response)
{
    weftgo_head head = {
        .reason = weft_response_reason(response),
        .source = weft_response_body(response),
        .status = weft_response_status(response),
        .protocol = weft_response_protocol(response),
        .followed_up = weft_response_prior(response) != NULL,
    };
    head.headers = weft_response_headers(response, &head.header_count);
    head.length = weft_source_length(head.source);

    weft_route *route = weft_response_route(response);
    if (route && weft_route_tls_version(route) != WEFT_TLS_NONE) {
        head.secure_route = route;
        head.connection_id = weft_route_connection_id(route);
    }
    weft_response *original = weft_response_cached(response);
    if (weft_response_network(response) && weft_response_cache_status(response) <= WEFT_CACHE_MISS)
        original = weft_response_network(response);
    head.decoded = head.length < 0 && original && is_encoded(original) && !is_encoded(response);
    return head;
}

weftgo_piece weftgo_read(weft_source *source, weft_queue *queue, uint64_t tag)
{
    weftgo_piece piece;
    size_t trailer_count;
    piece.status = weft_source_try_read(source, queue, tag, &piece.bytes);
    piece.last = weft_source_exhausted(source);
    weft_source_trailers(source, &trailer_count);
    piece.has_trailers = trailer_count > 0;
    return piece;
}

int32_t weftgo_poll(weft_queue *queue, weftgo_event *events, uint32_t capacity, int64_t timeout)
{
    weft_event polled[capacity];
    int32_t count = weft_queue_poll(queue, polled, capacity, timeout);
    for (int32_t i = 0; i < count; i++) {
        weftgo_event *each = &events[i];
        *each = (weftgo_event){.event = polled[i], .first.status = WEFT_AGAIN};
        if (each->event.kind != WEFT_EVENT_RESPONSE)
            continue;
        each->head = weftgo_describe(each->event.handle);
        /* A decoder's length is unknown, so no decompression happens here. Nobody has the tag 0. */
        if (each->head.length >= 0 && each->head.length <= WEFTGO_SMALL_BODY)
            each->first = weftgo_read(each->head.source, queue, 0);
    }
    return count;
}

void weftgo_release(weft_call *call, weft_response *response)
{
    weft_response_release(response);
    weft_call_release(call);
}
