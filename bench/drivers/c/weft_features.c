#include "weft_features.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum {
    TEXT_MAX = BENCH_URL_MAX + 32,
    COOKIES_PER_HOST = 30,
    UPLOAD_BYTES = 1 << 16
};

typedef struct {
    const char *name;
    void (*configure)(weft_client_builder *builder);
    void (*shape)(weft_request_builder *builder, uint64_t index);
    void *(*beside)(void *unused); /* Runs on a thread of its own throughout. */
} feature;

static const bench_options *options;
static const feature *chosen;
static weft_client *client;
static weft_queue *queue;
static weft_url *origin;
static weft_header *headers;

static void require(weft_status status)
{
    if (status < 0)
        bench_fail("%s: %s", chosen->name, weft_status_name(status));
}

static void make_headers(weft_client_builder *builder)
{
    (void)builder;
    headers = bench_calloc(options->size, sizeof *headers);
    for (uint64_t i = 0; i < options->size; i++) {
        char *name = bench_calloc(TEXT_MAX, 1);
        snprintf(name, TEXT_MAX, "X-Field-%d", (int)i);
        headers[i] = (weft_header){.name = weft_str(name), .value = weft_str(BENCH_ACCEPT)};
    }
}

static void add_headers(weft_request_builder *builder, uint64_t index)
{
    (void)index;
    weft_request_builder_add_headers(builder, headers, options->size);
}

/* The first host's cookies go with every call. The others only fill the jar. */
static void add_cookies(weft_client_builder *builder)
{
    weft_cookie_jar *jar;
    require(weft_cookie_jar_new(&jar, NULL));
    for (int i = 0; i < (int)options->size; i++) {
        char text[TEXT_MAX];
        weft_url *url;
        snprintf(text, sizeof text, "https://site%d.test/", i / COOKIES_PER_HOST);
        require(
            weft_url_parse(weft_str(i < COOKIES_PER_HOST ? options->url : text), NULL, &url, NULL));
        snprintf(text, sizeof text, "name%d=0123456789abcdef; Path=/", i);
        require(weft_cookie_jar_receive(jar, url, weft_str(text), NULL));
        weft_url_release(url);
    }
    weft_client_builder_set_cookie_jar(builder, jar);
    weft_cookie_jar_release(jar);
}

static void intercept(weft_chain *chain, void *unused)
{
    (void)unused;
    weft_call *call;
    weft_response *response;
    require(weft_chain_proceed(chain, weft_chain_request(chain), &call));
    require(weft_call_execute(call, &response));
    require(weft_chain_finish(chain, response));
    weft_response_release(response);
    weft_call_release(call);
}

static void add_interceptors(weft_client_builder *builder)
{
    for (uint64_t i = 0; i < options->size; i++)
        weft_client_builder_add_interceptor(builder, intercept, NULL, NULL);
}

static void add_queue_interceptors(weft_client_builder *builder)
{
    for (uint64_t i = 0; i < options->size; i++)
        weft_client_builder_add_queue_interceptor(builder, queue, 0);
}

static void ignore_notice(weft_notice *notice, void *unused)
{
    (void)notice, (void)unused;
}

static void add_listener(weft_client_builder *builder)
{
    weft_client_builder_add_listener(builder, ignore_notice, NULL, NULL);
}

static void add_queue_listener(weft_client_builder *builder)
{
    weft_client_builder_add_queue_listener(builder, queue, 0);
}

static void resolve_to_origin(weft_prompt *prompt, void *unused)
{
    (void)unused;
    weft_slice address = weft_url_host(origin);
    require(weft_prompt_answer(prompt, &address, 1));
}

/* The certificate names none of the hosts. */
static void allow_any_host(weft_client_builder *builder)
{
    weft_client_builder_set_resolver(builder, resolve_to_origin, NULL, NULL);
    weft_client_builder_set_insecure_skip_verify(builder, true);
    weft_pool_set_max_idle_connections(weft_client_pool(client),
                                       (uint32_t)(options->size * options->limit));
}

static void choose_host(weft_request_builder *builder, uint64_t index)
{
    char url[TEXT_MAX];
    snprintf(url, sizeof url, "https://site%d.test:%d%s", (int)(index % options->size),
             weft_url_port(origin), weft_url_path(origin).data);
    weft_request_builder_set_url(builder, weft_str(url));
}

/* With more paths than fit, every call stores an entry and evicts one. */
static void add_full_cache(weft_client_builder *builder)
{
    weft_cache *cache;
    uint64_t bytes = options->size * options->expect;
    require(weft_cache_open(weft_str(options->cache), bytes / 4, bytes, &cache, NULL));
    weft_client_builder_set_cache(builder, cache);
    weft_cache_release(cache);
}

static void produce(weft_sink *sink, void *unused)
{
    static const char zeroes[UPLOAD_BYTES];
    (void)unused;
    for (uint64_t sent = 0; sent < UPLOAD_BYTES; sent += options->size)
        require(weft_sink_write(sink, (weft_slice){zeroes, options->size}));
    require(weft_sink_finish(sink, NULL, 0));
}

static void upload_in_pieces(weft_request_builder *builder, uint64_t index)
{
    (void)index;
    weft_body *body;
    require(
        weft_body_new_producer(client, weft_str(BENCH_BODY_TYPE), -1, produce, NULL, NULL, &body));
    weft_request_builder_set_method(builder, weft_str("POST"));
    weft_request_builder_set_body(builder, body);
    weft_body_release(body);
}

static _Noreturn void get_forever(weft_client *with, const char *connection)
{
    weft_request *request;
    weft_request_builder *builder = weft_request_builder_new(NULL);
    weft_request_builder_set_url(builder, weft_str(options->beside));
    weft_request_builder_set_header(builder, weft_str("Connection"), weft_str(connection));
    require(weft_request_builder_build(builder, &request, NULL));
    for (;;) {
        weft_call *call;
        weft_response *response;
        weft_slice piece;
        require(weft_call_new(with, request, &call));
        require(weft_call_execute(call, &response));
        while (weft_source_read(weft_response_body(response), &piece) == WEFT_OK)
            continue;
        weft_response_release(response);
        weft_call_release(call);
    }
}

static void *download_forever(void *unused)
{
    (void)unused;
    get_forever(client, NULL);
}

/* The control: what is left of the delay is the kernel's scheduling, and not weft's. */
static void *download_apart_forever(void *unused)
{
    (void)unused;
    weft_client *unrelated;
    weft_client_builder *builder = weft_client_builder_new(NULL);
    weft_client_builder_set_ca_file(builder, weft_str(options->ca));
    require(weft_client_builder_build(builder, &unrelated, NULL));
    get_forever(unrelated, NULL);
}

static void *shake_hands_forever(void *unused)
{
    (void)unused;
    weft_client *fresh;
    weft_client_builder *builder = weft_client_builder_new(client);
    weft_client_builder_set_protocols(builder, WEFT_PROTOCOLS_HTTP_1_1);
    weft_client_builder_set_tls_resumption(builder, false);
    require(weft_client_builder_build(builder, &fresh, NULL));
    get_forever(fresh, "close");
}

static const feature features[] = {
    {"headers", make_headers, add_headers, NULL},
    {"cookies", add_cookies, NULL, NULL},
    {"interceptors", add_interceptors, NULL, NULL},
    {"queue-interceptors", add_queue_interceptors, NULL, NULL},
    {"listener", add_listener, NULL, NULL},
    {"queue-listener", add_queue_listener, NULL, NULL},
    {"hosts", allow_any_host, choose_host, NULL},
    {"full-cache", add_full_cache, NULL, NULL},
    {"pieces", NULL, upload_in_pieces, NULL},
    {"beside-download", NULL, NULL, download_forever},
    {"beside-download-apart", NULL, NULL, download_apart_forever},
    {"beside-handshakes", NULL, NULL, shake_hands_forever},
};

weft_client *features_derive(const bench_options *given, weft_client *base, weft_queue *hooks)
{
    options = given;
    client = base;
    queue = hooks;
    if (!options->feature)
        return base;
    for (size_t i = 0; i < sizeof features / sizeof *features; i++)
        if (strcmp(features[i].name, options->feature) == 0)
            chosen = &features[i];
    if (!chosen)
        bench_fail("there is no feature %s", options->feature);
    require(weft_url_parse(weft_str(options->url), NULL, &origin, NULL));
    weft_client_builder *builder = weft_client_builder_new(base);
    if (chosen->configure)
        chosen->configure(builder);
    require(weft_client_builder_build(builder, &client, NULL));
    weft_client_release(base);
    pthread_t thread;
    if (chosen->beside && pthread_create(&thread, NULL, chosen->beside, NULL) != 0)
        bench_fail("cannot start a thread");
    return client;
}

void features_shape_request(weft_request_builder *builder, const bench_call *call)
{
    if (chosen && chosen->shape)
        chosen->shape(builder, call->index);
}

bool features_take_event(weft_event *event)
{
    if (event->kind == WEFT_EVENT_INTERCEPT)
        require(weft_chain_forward(event->handle, weft_chain_request(event->handle)));
    else if (event->kind != WEFT_EVENT_NOTICE)
        return false;
    weft_event_release(event);
    return true;
}
