/* The builder's setters for calls, interceptors and credentials. */
#include "client/client.h"
#include "http/syntax/basic.h"

#define SETTER(name, type, field)                                                                  \
    void weft_client_builder_set_##name(weft_client_builder *builder, type value)                  \
    {                                                                                              \
        if (builder)                                                                               \
            builder->client.config.field = value;                                                  \
    }

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
SETTER(call_timeout, uint32_t, timeouts.call)
SETTER(connect_timeout, uint32_t, timeouts.connect)
SETTER(read_timeout, uint32_t, timeouts.read)
SETTER(write_timeout, uint32_t, timeouts.write)
SETTER(follow_redirects, bool, policy.follow_redirects)
SETTER(follow_insecure_redirects, bool, follow_insecure_redirects)
SETTER(max_follow_ups, uint32_t, max_follow_ups)
SETTER(retry_on_failure, bool, policy.retry_on_failure)
SETTER(max_response_bytes, uint64_t, max_response_bytes)
SETTER(ping_interval, uint32_t, ping_interval)
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

void weft_client_builder_set_protocols(weft_client_builder *builder, weft_protocol_choice protocols)
{
    if (protocols < WEFT_PROTOCOLS_NEGOTIATE || protocols > WEFT_PROTOCOLS_HTTP_2_PRIOR_KNOWLEDGE)
        weft_client_builder_fail(
            builder,
            weft_error_format(WEFT_ERR_INVALID, "%d names no choice of protocols", protocols));
    else if (builder)
        builder->client.config.protocols = protocols;
}

void weft_client_builder_set_user_agent(weft_client_builder *builder, weft_slice agent)
{
    if (!builder)
        return;
    agent = weft_slice_trim(agent);
    if (!weft_slice_is_field_value(agent)) {
        weft_client_builder_fail(
            builder, weft_error_format(WEFT_ERR_INVALID,
                                       "the user agent has a line break or another control byte"));
        return;
    }
    char *copy = weft_slice_duplicate(agent);
    if (!copy) {
        weft_client_builder_fail(builder, weft_error_nomem());
        return;
    }
    free((char *)builder->client.config.user_agent.data);
    builder->client.config.user_agent = (weft_slice){copy, agent.length};
}

/* Takes the buffer and `error`. */
static void add_credentials(weft_client_builder *builder, weft_slice origin,
                            weft_buffer *authorization, weft_error *error)
{
    weft_url *url = NULL;
    weft_credentials *credentials = NULL;
    if (builder && !error && weft_url_parse(origin, NULL, &url, &error) == WEFT_OK) {
        credentials = authorization->failed
                          ? NULL
                          : malloc(sizeof *credentials + weft_buffer_length(authorization) + 1);
        error = credentials ? NULL : weft_error_nomem();
    }
    if (credentials) {
        *credentials = (weft_credentials){1, builder->client.config.credentials, url};
        credentials->authorization =
            weft_slice_copy_to((char *)(credentials + 1), weft_buffer_slice(authorization));
        builder->client.config.credentials = credentials;
    } else {
        weft_url_release(url);
    }
    weft_client_builder_fail(builder, error);
    weft_buffer_free(authorization);
}

void weft_client_builder_add_basic_credentials(weft_client_builder *builder, weft_slice origin,
                                               weft_slice username, weft_slice password)
{
    weft_buffer authorization = {0};
    add_credentials(builder, origin, &authorization,
                    weft_basic_write_checked(&authorization, username, password));
}

void weft_client_builder_add_bearer_token(weft_client_builder *builder, weft_slice origin,
                                          weft_slice token)
{
    weft_buffer authorization = {0};
    token = weft_slice_trim(token);
    weft_buffer_append(&authorization, WEFT_TEXT("Bearer "));
    weft_buffer_append(&authorization, token);
    bool valid = token.length > 0 && weft_slice_is_field_value(token);
    add_credentials(
        builder, origin, &authorization,
        valid ? NULL
              : weft_error_format(
                    WEFT_ERR_INVALID,
                    "the bearer token is empty, or has a line break or another control byte"));
}

static void add_interceptor(weft_client_builder *builder, weft_place place, weft_hook *hook)
{
    if (hook)
        weft_client_builder_put_stage(builder, place, &weft_interceptor_stage, hook);
}

void weft_client_builder_add_interceptor(weft_client_builder *builder,
                                         weft_interceptor_fn *interceptor, void *user,
                                         weft_destroy_fn *destroy)
{
    add_interceptor(builder, WEFT_PLACE_APPLICATION,
                    weft_client_builder_hook(builder, (weft_hook_fn *)interceptor, user, destroy));
}

void weft_client_builder_add_network_interceptor(weft_client_builder *builder,
                                                 weft_interceptor_fn *interceptor, void *user,
                                                 weft_destroy_fn *destroy)
{
    add_interceptor(builder, WEFT_PLACE_NETWORK,
                    weft_client_builder_hook(builder, (weft_hook_fn *)interceptor, user, destroy));
}

void weft_client_builder_add_queue_interceptor(weft_client_builder *builder, weft_queue *queue,
                                               uint64_t tag)
{
    add_interceptor(builder, WEFT_PLACE_APPLICATION,
                    weft_client_builder_queue_hook(builder, queue, tag));
}

void weft_client_builder_add_queue_network_interceptor(weft_client_builder *builder,
                                                       weft_queue *queue, uint64_t tag)
{
    add_interceptor(builder, WEFT_PLACE_NETWORK,
                    weft_client_builder_queue_hook(builder, queue, tag));
}

static void set_authenticator(weft_client_builder *builder, weft_hook *hook)
{
    if (builder) {
        weft_hook_release(builder->client.config.authenticator);
        builder->client.config.authenticator = hook;
    }
}

void weft_client_builder_set_authenticator(weft_client_builder *builder,
                                           weft_prompt_fn *authenticator, void *user,
                                           weft_destroy_fn *destroy)
{
    set_authenticator(
        builder, weft_client_builder_hook(builder, (weft_hook_fn *)authenticator, user, destroy));
}

void weft_client_builder_set_queue_authenticator(weft_client_builder *builder, weft_queue *queue,
                                                 uint64_t tag)
{
    set_authenticator(builder, weft_client_builder_queue_hook(builder, queue, tag));
}

void weft_client_builder_add_listener(weft_client_builder *builder, weft_listener_fn *listener,
                                      void *user, weft_destroy_fn *destroy)
{
    weft_client_builder_put_listener(
        builder, weft_client_builder_hook(builder, (weft_hook_fn *)listener, user, destroy));
}

void weft_client_builder_add_queue_listener(weft_client_builder *builder, weft_queue *queue,
                                            uint64_t tag)
{
    weft_client_builder_put_listener(builder, weft_client_builder_queue_hook(builder, queue, tag));
}
