/* HTTP/1.1 replies, to whole calls: interceptors, follow-ups, codings, cookies and the cache. */
#include "canned_server.h"

#define ORIGIN "http://site.test"

static void guard_secret(weft_chain *chain, void *user)
{
    (void)user;
    weft_request *request = weft_chain_request(chain);
    if (weft_request_header(request, WEFT_TEXT("X-Secret")).data)
        FUZZ_CHECK(
            weft_slice_equal(weft_url_host(weft_request_url(request)), WEFT_TEXT("site.test")));
    weft_chain_forward(chain, request);
}

static void get(weft_buffer *out, weft_client *client)
{
    /* Whether a connection could be used again would depend on the split. */
    weft_request_builder *builder = request_builder("GET", ORIGIN, "Connection: close", NULL);
    weft_header secret = {
        .name = WEFT_TEXT("X-Secret"), .value = WEFT_TEXT("1"), .flags = WEFT_HEADER_SENSITIVE};
    weft_request_builder_add_headers(builder, &secret, 1);
    weft_call *call = call_build(client, builder);
    weft_response *response;
    weft_status status = weft_call_execute(call, &response);
    FUZZ_CHECK(status == WEFT_OK ? response != NULL
                                 : weft_error_kind(weft_call_error(call)) == status);
    transcribe(out, response);
    weft_call_release(call);
}

/* The cache may still be storing or revalidating, and there is no keeper to see that through. */
static void await_last_call(weft_client *client)
{
    weft_queue *queue;
    FUZZ_CHECK(weft_queue_new(client, &queue) == WEFT_OK);
    for (int64_t give_up_at = monotonic_ms() + PATIENCE_MS; client->refs > 1;)
        FUZZ_CHECK(weft_queue_poll(queue, &(weft_event){0}, 1, 0) == 0 &&
                   monotonic_ms() < give_up_at);
    weft_queue_release(queue);
}

static void run(weft_buffer *out, weft_slice script, size_t step)
{
    static weft_cookie_jar *jar;
    FUZZ_CHECK(jar || weft_cookie_jar_new(&jar, NULL) == WEFT_OK);
    weft_cookie_jar_clear(jar);
    weft_cache *cache;
    FUZZ_CHECK(weft_cache_open(WEFT_ABSENT, WEFT_MIB, 0, &cache, NULL) == WEFT_OK);
    weft_client_builder *builder = weft_client_builder_new(NULL);
    weft_client_builder_set_cookie_jar(builder, jar);
    weft_client_builder_set_cache(builder, cache);
    weft_client_builder_add_network_interceptor(builder, guard_secret, NULL, NULL);
    weft_client *client = canned_client(builder, script, step);
    get(out, client);

    /* This one meets the cache, which may have had a redirect's body only if it came at once. */
    weft_buffer second = {0};
    get(&second, client);
    weft_buffer_free(&second);
    await_last_call(client);
    weft_client_release(client);
    weft_cache_release(cache);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    check_any_split((weft_slice){(const char *)data, size}, run);
    return 0;
}
