/* A client's life, and the builder's mechanics. */
#include "client/client.h"

#include "client/dispatcher.h"
#include "http/sink.h"

static const weft_config defaults = {
    .admission = &weft_dispatcher_admission,
    .timeouts = {.connect = 10 * 1000, .read = 60 * 1000, .write = 60 * 1000},
    .policy = {.follow_redirects = true, .retry_on_failure = true},
    .max_follow_ups = 20,
};

static void release_stage(const weft_stage *stage)
{
    if (stage->ops && stage->state)
        stage->ops->release(stage->state);
}

static void release_credentials(weft_credentials *credentials)
{
    while (credentials && weft_refs_drop(&credentials->refs)) {
        weft_credentials *next = credentials->next;
        weft_url_release(credentials->origin);
        free(credentials);
        credentials = next;
    }
}

static void destroy(weft_job *job)
{
    weft_client *client = WEFT_OWNER(job, weft_client, destruction);
    weft_config *config = &client->config;
    for (uint16_t i = 0; i < config->stage_count; i++)
        release_stage(&config->stages[i]);
    for (size_t i = 0; i < config->listeners.count; i++)
        weft_hook_release(config->listeners.items[i]);
    weft_hook_release(config->authenticator);
    release_credentials(config->credentials);
    if (config->network)
        weft_network_release(config->network);
    weft_engine_release(client->engine);
    free(config->stages);
    free(config->listeners.items);
    free((char *)config->user_agent.data);
    free(client);
}

weft_client *weft_client_retain(weft_client *client)
{
    if (client)
        weft_refs_add(&client->refs);
    return client;
}

void weft_client_release(weft_client *client)
{
    if (client && weft_refs_drop(&client->refs))
        weft_defer(&client->destruction);
}

void weft_client_builder_fail(weft_client_builder *builder, weft_error *error)
{
    if (builder)
        weft_error_keep_first(&builder->error, error);
    else
        weft_error_release(error);
}

static bool holds_many(weft_place place)
{
    return place == WEFT_PLACE_APPLICATION || place == WEFT_PLACE_NETWORK;
}

void weft_client_builder_put_stage(weft_client_builder *builder, weft_place place,
                                   const weft_stage_ops *ops, void *state)
{
    weft_stage stage = {ops, state, place};
    weft_config *config = builder ? &builder->client.config : NULL;
    weft_stage *stages = config && config->stage_count < WEFT_MAX_STAGES
                             ? realloc(config->stages, (config->stage_count + 1) * sizeof stage)
                             : NULL;
    if (!stages) {
        weft_client_builder_fail(
            builder, config && config->stage_count >= WEFT_MAX_STAGES
                         ? weft_error_format(WEFT_ERR_LIMIT, "the chain has more than %d stages",
                                             WEFT_MAX_STAGES)
                         : weft_error_nomem());
        release_stage(&stage);
        return;
    }
    config->stages = stages;
    size_t at = 0;
    while (at < config->stage_count && stages[at].place <= place)
        at++;
    if (at > 0 && stages[at - 1].place == place && !holds_many(place)) {
        release_stage(&stages[--at]);
        memmove(&stages[at], &stages[at + 1], (--config->stage_count - at) * sizeof stage);
    }
    if (ops) {
        memmove(&stages[at + 1], &stages[at], (config->stage_count++ - at) * sizeof stage);
        stages[at] = stage;
    }
}

void weft_client_builder_put_listener(weft_client_builder *builder, weft_hook *hook)
{
    if (!hook)
        return;
    weft_hooks *listeners = &builder->client.config.listeners;
    weft_hook **items = realloc(listeners->items, (listeners->count + 1) * sizeof(weft_hook *));
    if (items) {
        listeners->items = items;
        items[listeners->count++] = hook;
    } else {
        weft_client_builder_fail(builder, weft_error_nomem());
        weft_hook_release(hook);
    }
}

weft_network *weft_client_builder_network(weft_client_builder *builder)
{
    if (!builder)
        return NULL;
    weft_network **network = &builder->client.config.network;
    if (!builder->owns_network) {
        weft_network *own = *network ? weft_network_copy(*network) : weft_network_new();
        if (!own) {
            weft_client_builder_fail(builder, weft_error_nomem());
            return NULL;
        }
        if (*network)
            weft_network_release(*network);
        *network = own;
        builder->owns_network = true;
    }
    return *network;
}

weft_hook *weft_client_builder_hook(weft_client_builder *builder, weft_hook_fn *function,
                                    void *user, weft_destroy_fn *destroy_user)
{
    if (!builder || !function) {
        weft_user_data_discard(user, destroy_user);
        return NULL;
    }
    weft_hook *hook = weft_hook_new(function, user, destroy_user);
    if (!hook)
        weft_client_builder_fail(builder, weft_error_nomem());
    return hook;
}

weft_hook *weft_client_builder_queue_hook(weft_client_builder *builder, weft_queue *queue,
                                          uint64_t tag)
{
    if (!builder)
        return NULL;
    if (!queue || queue->loop != builder->client.config.loop) {
        weft_client_builder_fail(
            builder, weft_error_format(
                         WEFT_ERR_INVALID,
                         "a hook on a queue needs a builder that derives from the queue's client"));
        return NULL;
    }
    weft_hook *hook = weft_hook_new_queue(queue, tag);
    if (!hook)
        weft_client_builder_fail(builder, weft_error_nomem());
    return hook;
}

static void start_from_defaults(weft_client_builder *builder)
{
    builder->client.config = defaults;
    weft_client_builder_set_user_agent(builder, WEFT_TEXT("weft/" PACKAGE_VERSION));
    weft_client_builder_put_stage(builder, WEFT_PLACE_FOLLOW_UP, &weft_follow_up_stage, NULL);
    weft_client_builder_put_stage(builder, WEFT_PLACE_BRIDGE, &weft_bridge_stage, NULL);
    weft_client_builder_put_stage(builder, WEFT_PLACE_CONNECT, &weft_connect_stage, NULL);
    weft_client_builder_put_stage(builder, WEFT_PLACE_CALL_SERVER, &weft_call_server_stage, NULL);
    weft_client_builder_network(builder);
}

static void start_from_parent(weft_client_builder *builder, weft_client *parent)
{
    const weft_config *from = &parent->config;
    weft_config *config = &builder->client.config;
    builder->client.engine = weft_engine_retain(parent->engine);
    *config = *from;
    config->stages = NULL;
    config->stage_count = 0;
    config->listeners = (weft_hooks){0};
    config->user_agent = WEFT_ABSENT;
    weft_network_retain(config->network);
    weft_hook_retain(config->authenticator);
    if (config->credentials)
        weft_refs_add(&config->credentials->refs);
    weft_client_builder_set_user_agent(builder, from->user_agent);
    for (uint16_t i = 0; i < from->stage_count; i++) {
        const weft_stage *stage = &from->stages[i];
        if (stage->state)
            stage->ops->retain(stage->state);
        weft_client_builder_put_stage(builder, stage->place, stage->ops, stage->state);
    }
    for (size_t i = 0; i < from->listeners.count; i++)
        weft_client_builder_put_listener(builder, weft_hook_retain(from->listeners.items[i]));
    if (!*config->loop->same_process)
        weft_client_builder_fail(builder, weft_error_from_status(WEFT_ERR_FORKED));
}

weft_client_builder *weft_client_builder_new(weft_client *parent)
{
    weft_client_builder *builder = malloc(sizeof *builder);
    if (!builder)
        return NULL;
    *builder = (weft_client_builder){.client = {.refs = 1, .destruction.run = destroy}};
    if (parent)
        start_from_parent(builder, parent);
    else
        start_from_defaults(builder);
    return builder;
}

void weft_client_builder_release(weft_client_builder *builder)
{
    if (builder) {
        weft_error_release(builder->error);
        weft_client_release(&builder->client);
    }
}

weft_status weft_client_builder_build(weft_client_builder *builder, weft_client **out,
                                      weft_error **error)
{
    *out = NULL;
    if (!builder)
        return weft_error_report(error, weft_error_nomem());
    weft_client *client = &builder->client;
    weft_error *failure = builder->error;
    if (!failure && builder->owns_network)
        failure = weft_network_seal(client->config.network);
    if (!failure && !client->engine)
        weft_engine_new(&client->engine, &failure);
    if (failure) {
        weft_client_release(client);
        return weft_error_report(error, failure);
    }
    client->config.loop = client->engine->loop;
    client->config.pool = client->engine->pool;
    *out = client;
    return weft_error_none(error);
}

weft_status weft_client_new(weft_client **client)
{
    return weft_client_builder_build(weft_client_builder_new(NULL), client, NULL);
}

/* ---- What is made from a client */

weft_pool *weft_client_pool(const weft_client *client)
{
    return client->engine->pool;
}

weft_status weft_client_preconnect(weft_client *client, weft_url *url)
{
    const weft_config *config = &client->config;
    if (!url)
        return WEFT_ERR_INVALID;
    if (!weft_loop_enter(config->loop))
        return WEFT_ERR_FORKED;
    weft_address address = weft_config_address(config, url);
    weft_status status = weft_pool_preconnect(config->pool, &address);
    weft_loop_unlock(config->loop);
    return status;
}

weft_status weft_queue_new(weft_client *client, weft_queue **queue)
{
    return weft_queue_create(client->config.loop, queue);
}

weft_status weft_body_new_pipe(weft_client *client, weft_slice media_type, int64_t length,
                               weft_body **body, weft_sink **sink)
{
    return weft_sink_body_new(client->config.loop, media_type, length, body, sink);
}

weft_status weft_body_new_producer(weft_client *client, weft_slice media_type, int64_t length,
                                   weft_producer_fn *producer, void *user,
                                   weft_destroy_fn *destroy_user, weft_body **body)
{
    weft_hook *hook = weft_hook_new((weft_hook_fn *)producer, user, destroy_user);
    return weft_producer_body_new(client->config.loop, media_type, length, hook, body);
}
