#include "connection/dial/challenge.h"

static weft_request *new_connect_request(const weft_dial *dial)
{
    const weft_url *url = dial->plan.url;
    weft_buffer origin = {0};
    weft_buffer_append(&origin, url->secure ? WEFT_TEXT("https://") : WEFT_TEXT("http://"));
    weft_buffer_append(&origin, url->authority);

    weft_request_builder *builder = origin.failed ? NULL : weft_request_builder_new(NULL);
    weft_request_builder_set_url(builder, weft_buffer_slice(&origin));
    weft_request_builder_set_method(builder, WEFT_TEXT("CONNECT"));
    weft_request *request = NULL;
    weft_request_builder_build(builder, &request, NULL);
    weft_buffer_free(&origin);
    return request;
}

/* The dial's own route is still changing, so the hook gets one that says which proxy asks. */
static weft_route *new_route_to_proxy(const weft_route *model)
{
    weft_route *route = weft_route_new();
    if (!route)
        return NULL;
    route->proxy = weft_arena_copy(&route->arena, model->proxy);
    route->remote_address = weft_arena_copy(&route->arena, model->remote_address);
    if (route->proxy.data && route->remote_address.data)
        return route;
    weft_route_release(route);
    return NULL;
}

static bool copy_reply(weft_response *response, const weft_connect_reply *reply)
{
    response->protocol = reply->line.protocol;
    response->reason = weft_arena_copy(&response->fields.arena, reply->line.reason);
    bool copied = response->reason.data != NULL;
    for (uint32_t i = 0; copied && i < reply->fields.count; i++)
        copied = weft_fields_add(&response->fields, reply->fields.items[i].name,
                                 reply->fields.items[i].value);
    return copied;
}

weft_response *weft_tunnel_challenge(const weft_dial *dial, const weft_connect_reply *reply)
{
    weft_response *response = weft_response_new();
    if (!response)
        return NULL;
    response->status = 407;
    response->request =
        dial->authorized ? weft_request_retain(dial->authorized) : new_connect_request(dial);
    response->route = new_route_to_proxy(dial->route);
    bool filled = reply ? copy_reply(response, reply)
                        : weft_fields_add(&response->fields, WEFT_TEXT("Proxy-Authenticate"),
                                          WEFT_TEXT("Preemptive"));
    if (filled && response->request && response->route)
        return response;
    weft_response_release(response);
    return NULL;
}
