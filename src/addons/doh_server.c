#include "addons/doh_server.h"

#define MEDIA_TYPE "application/dns-message"

enum {
    MAX_ANSWERS = 1000,
    MIN_TTL = 10,
    MAX_TTL = 300
};

typedef struct answer {
    weft_map_node node;
    weft_link link;
    int64_t expires_at;
    weft_slice host; /* After the addresses. */
    size_t count;
    weft_endpoint addresses[];
} answer;

static void forget(weft_doh_server *server, answer *old)
{
    weft_map_remove(&server->answers, &old->node);
    weft_link_remove(&old->link);
    free(old);
}

static void forget_oldest(weft_doh_server *server)
{
    forget(server, WEFT_OWNER(weft_list_pop(&server->by_age), answer, link));
}

static answer *find(weft_doh_server *server, weft_slice host)
{
    weft_map_node *node = weft_map_find(&server->answers, weft_hash(host, (uintptr_t)server));
    while (node && !weft_slice_equal(WEFT_OWNER(node, answer, node)->host, host))
        node = weft_map_find_next(node);
    return node ? WEFT_OWNER(node, answer, node) : NULL;
}

void weft_doh_server_remember(weft_doh_server *server, weft_slice host,
                              const weft_addresses *addresses, uint32_t ttl)
{
    size_t size = addresses->count * sizeof(weft_endpoint);
    answer *old = find(server, host), *added = malloc(sizeof *added + size + host.length + 1);
    if (old)
        forget(server, old);
    if (!added)
        return;
    if (server->answers.count == MAX_ANSWERS)
        forget_oldest(server);
    ttl = addresses->count == 0 ? MIN_TTL : WEFT_MIN(WEFT_MAX(ttl, MIN_TTL), MAX_TTL);
    *added = (answer){.expires_at = weft_loop_now(server->client.config.loop) + ttl * WEFT_SECOND,
                      .count = addresses->count};
    memcpy(added->addresses, addresses->items, size);
    added->host = weft_slice_copy_to((char *)added->addresses + size, host);
    weft_map_insert(&server->answers, &added->node, weft_hash(host, (uintptr_t)server));
    weft_list_append(&server->by_age, &added->link);
}

bool weft_doh_server_recall(weft_doh_server *server, weft_slice host, weft_addresses *addresses)
{
    const answer *known = find(server, host);
    if (!known || known->expires_at <= weft_loop_now(server->client.config.loop))
        return false;
    addresses->count = known->count;
    memcpy(addresses->items, known->addresses, known->count * sizeof(weft_endpoint));
    return true;
}

static void destroy(weft_job *job)
{
    weft_doh_server *server = WEFT_OWNER(job, weft_doh_server, client.destruction);
    weft_config *config = &server->client.config;
    if (config->loop) {
        /* In the child of a fork the sockets are the parent's too, and stay untouched. */
        if (!weft_loop_enter(config->loop))
            return;
        weft_pool_free(config->pool);
        weft_loop_unlock(config->loop);
        weft_loop_release(config->loop);
    }
    while (!weft_list_empty(&server->by_age))
        forget_oldest(server);
    weft_map_free(&server->answers);
    weft_network_release(config->network);
    free(server);
}

static void have_no_slot(weft_call *root, bool at_once)
{
    (void)root;
    (void)at_once;
}

static void tell_nobody(weft_call *root)
{
    (void)root;
}

weft_doh_server *weft_doh_server_new(weft_network *network)
{
    static const weft_admission unlimited = {have_no_slot, NULL, tell_nobody, tell_nobody};
    weft_doh_server *server = malloc(sizeof *server);
    if (!server) {
        weft_network_release(network);
        return NULL;
    }
    *server = (weft_doh_server){
        .client = {.refs = 1, .destruction.run = destroy},
        .stages = {{&weft_follow_up_stage, NULL, WEFT_PLACE_FOLLOW_UP},
                   {&weft_bridge_stage, NULL, WEFT_PLACE_BRIDGE},
                   {&weft_connect_stage, NULL, WEFT_PLACE_CONNECT},
                   {&weft_call_server_stage, NULL, WEFT_PLACE_CALL_SERVER}},
    };
    /* The dial that asks has a timeout. These find a connection that has silently died. */
    server->client.config =
        (weft_config){.admission = &unlimited,
                      .stages = server->stages,
                      .stage_count = WEFT_COUNT(server->stages),
                      .network = network,
                      .timeouts = {.connect = 10000, .read = 5000, .write = 5000},
                      .policy.retry_on_failure = true,
                      .max_follow_ups = 1};
    weft_list_init(&server->by_age);
    return server;
}

static void ignore_multiplexing(void *context, weft_slice host, bool gained)
{
    (void)context;
    (void)host;
    (void)gained;
}

bool weft_doh_server_join(weft_doh_server *server, weft_loop *loop)
{
    weft_config *config = &server->client.config;
    if (!config->pool &&
        (config->pool = weft_pool_new(loop, (weft_pool_listener){ignore_multiplexing, NULL})))
        config->loop = weft_loop_retain(loop);
    return config->pool != NULL;
}

/* With the query in base64url, unpadded (RFC 8484 section 4.1). NULL without memory. */
static weft_url *url_with_query(const weft_url *base, weft_slice query)
{
    weft_buffer encoded = {0};
    weft_url *url = NULL;
    if (weft_buffer_append_base64(&encoded, query)) {
        while (encoded.memory[encoded.end - 1] == '=')
            encoded.end--;
        for (char *c = encoded.memory; c < encoded.memory + encoded.end; c++)
            *c = (char)(*c == '+' ? '-' : *c == '/' ? '_' : *c);
        weft_url_builder *builder = weft_url_builder_new(base);
        weft_url_builder_add_parameter(builder, WEFT_TEXT("dns"), weft_buffer_slice(&encoded));
        weft_url_builder_build(builder, &url, NULL);
    }
    weft_buffer_free(&encoded);
    return url;
}

weft_call *weft_doh_server_call(weft_doh_server *server, weft_url *url, uint32_t flags,
                                weft_slice query)
{
    weft_body *body = NULL;
    if (!(flags & WEFT_DOH_POST))
        url = url_with_query(url, query);
    else if (weft_body_new_bytes(WEFT_TEXT(MEDIA_TYPE), query, &body) == WEFT_OK)
        weft_url_retain(url);
    else
        url = NULL;
    if (!url)
        return NULL;
    weft_request_builder *builder = weft_request_builder_new(NULL);
    weft_request_builder_set_parsed_url(builder, url);
    weft_request_builder_set_method(builder, body ? WEFT_TEXT("POST") : WEFT_TEXT("GET"));
    weft_request_builder_set_body(builder, body);
    weft_request_builder_set_flags(builder, WEFT_REQUEST_IDEMPOTENT);
    weft_request_builder_set_header(builder, WEFT_TEXT("Accept"), WEFT_TEXT(MEDIA_TYPE));
    weft_request_builder_suppress_header(builder, WEFT_TEXT("Accept-Encoding"));
    weft_request *request;
    weft_call *call = weft_request_builder_build(builder, &request, NULL) == WEFT_OK
                          ? weft_call_create(&server->client, &server->client.config, request)
                          : NULL;
    weft_request_release(request);
    weft_body_release(body);
    weft_url_release(url);
    return call;
}
