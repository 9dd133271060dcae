/* Fails each allocation of a cache's life in turn. Every answer is right, or a clean error. */
#include "engine/allocator.h"
#include "support/fixture.h"

static weft_slice large;

static void answer(test_exchange *exchange, void *user)
{
    (void)user;
    const test_request *request = exchange_request(exchange);
    bool unchanged = recorded_header(request, "If-None-Match").data;
    exchange_reply(
        exchange,
        (test_reply){
            .status = unchanged ? 304 : 200,
            .headers = "Cache-Control: max-age=10, stale-while-revalidate=99\nETag: \"a\"\nVary: A",
            .body = unchanged                                ? NULL
                    : strcmp(request->target, "/large") == 0 ? large.data
                                                             : "small"});
}

static const struct step {
    const char *method, *target;
    weft_header header;
    int64_t after;
} steps[] = {
    {"GET", "/#part", {WEFT_SLICE_OF("A"), WEFT_SLICE_OF("1")}},
    {"GET", "/", {WEFT_SLICE_OF("A"), WEFT_SLICE_OF("1")}},
    {"GET", "/large", {WEFT_SLICE_OF("Authorization"), WEFT_SLICE_OF("1")}},
    {"GET", "/large", {WEFT_SLICE_OF("Authorization"), WEFT_SLICE_OF("1")}, 200000},
    {"GET", "/", {WEFT_SLICE_OF("A"), WEFT_SLICE_OF("1")}},
    {"GET", "/", {WEFT_SLICE_OF("A"), WEFT_SLICE_OF("1")}, 20000},
    {"DELETE", "/", {WEFT_SLICE_OF("A"), WEFT_SLICE_OF("1")}},
};

/* The second is what a thread that could not be started gives. */
static void check(weft_status status)
{
    REQUIRE(status == WEFT_OK || status == WEFT_ERR_NOMEM || status == WEFT_ERR_SYSTEM);
}

static void run_step(weft_client *client, const struct step *step, const char *url)
{
    weft_request_builder *builder = weft_request_builder_new(NULL);
    weft_request_builder_set_url(builder, weft_str(url));
    weft_request_builder_set_method(builder, weft_str(step->method));
    weft_request_builder_add_headers(builder, &step->header, 1);
    weft_request *request;
    weft_call *call = NULL;
    weft_response *response = NULL;
    weft_slice body;
    weft_status status;
    advance_clock(client, step->after);
    if ((status = weft_request_builder_build(builder, &request, NULL)) == WEFT_OK &&
        (status = weft_call_new(client, request, &call)) == WEFT_OK &&
        (status = weft_call_execute(call, &response)) == WEFT_OK &&
        (status = weft_source_read_all(weft_response_body(response), WEFT_MIB, &body)) == WEFT_OK)
        REQUIRE(weft_slice_equal(body,
                                 strcmp(step->target, "/large") == 0 ? large : WEFT_TEXT("small")));
    check(status);
    weft_response_release(response);
    weft_call_release(call);
    weft_request_release(request);
}

static void run_trial(const char *folder, uint64_t memory_bytes, const char **urls)
{
    weft_cache *cache;
    weft_client *client;
    weft_cache_listing *listing;
    check(weft_cache_open(weft_str(folder), memory_bytes, WEFT_MIB, &cache, NULL));
    if (!cache)
        return;
    weft_client_builder *builder = weft_client_builder_new(NULL);
    weft_client_builder_set_cache(builder, cache);
    check(weft_client_builder_build(builder, &client, NULL));
    for (size_t i = 0; client && i < WEFT_COUNT(steps); i++)
        run_step(client, &steps[i], urls[i]);
    check(weft_cache_list(cache, &listing, NULL));
    weft_cache_listing_release(listing);
    weft_client_release(client);
    weft_cache_release(cache);
}

static const struct tiers {
    const char *name;
    bool on_disk;
    uint64_t memory_bytes;
} tiers[] = {{"memory", false, WEFT_MIB}, {"disk", true, 0}};

static void each_failure_is_clean(void **state)
{
    fixture *f = *state;
    const struct tiers *row = f->row;
    const char *urls[WEFT_COUNT(steps)];
    fixture_serve(f, (server_options){.otherwise.handler = answer});
    for (size_t i = 0; i < WEFT_COUNT(steps); i++)
        urls[i] = server_url(f->server, steps[i].target);
    for (int64_t spared = 0;; spared++) {
        const char *folder = row->on_disk ? scratch_folder() : NULL;
        countdown = spared;
        in_scenario = true;
        run_trial(folder, row->memory_bytes, urls);
        in_scenario = false;
        if (atomic_exchange(&countdown, INT64_MAX) >= 0) {
            assert_true(spared > 50);
            return;
        }
    }
}

int main(void)
{
    large = scratch_pattern(300000);
    return RUN_ROWS(tiers, each_failure_is_clean, .http2 = false);
}
