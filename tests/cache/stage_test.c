/* The cache among the other stages, and with calls that overlap. */
#include "cache/cache.h"
#include "cache/fetch.h"
#include "cache/harness.h"
#include "coding/encode.h"

#define await_count(cache, statistic, count)                                                       \
    await_that(weft_cache_count(cache, statistic) >= (count))
#define HELLO WEFT_TEXT("hello")
#define STALE_AT_ONCE "Cache-Control: max-age=10, stale-while-revalidate=600\nETag: \"a\""

static weft_cache *in_memory(fixture *f)
{
    return fixture_cache(f, NULL, PLENTY, 0);
}

static weft_response *respond(fixture *f, const char *target)
{
    weft_call *call = fixture_call(f, target);
    weft_response *response;
    assert_ok(weft_call_execute(call, &response));
    weft_call_release(call);
    return response;
}

static size_t count_followers(weft_cache *cache)
{
    size_t count = 0;
    const weft_map *resources = &cache->memory.resources;
    weft_cache_lock(cache);
    for (weft_map_node *node = NULL; (node = weft_map_after(resources, node));)
        WEFT_EACH (link, &WEFT_OWNER(node, weft_resource, node)->fetches)
            WEFT_EACH (follower, &WEFT_OWNER(link, weft_fetch, link)->followers)
                count++;
    weft_cache_unlock(cache);
    return count;
}

/* Starts a call that stops at the server's first gate, and one that follows it. */
static void lead_and_follow(fixture *f, weft_cache *cache, pending_call *calls[2])
{
    calls[0] = pending_execute(fixture_call(f, "/"));
    server_await(f->server, SERVER_HELD, 1);
    calls[1] = pending_execute(fixture_call(f, "/"));
    await_that(count_followers(cache) == 1);
}

static void links_its_responses(void **state)
{
    fixture *f = *state;
    in_memory(f);
    server_add(f->server, (test_reply){.headers = "ETag: \"a\"", .body = "hello"});
    server_add(f->server, (test_reply){.status = 304, .headers = FRESH});
    fixture_get(f, "/");

    weft_response *validated = respond(f, "/");
    assert_int_equal(weft_response_status(weft_response_network(validated)), 304);
    assert_null(weft_response_body(weft_response_network(validated)));
    assert_text(
        weft_request_header(weft_response_network_request(validated), weft_str("If-None-Match")),
        "\"a\"");
    assert_text(weft_request_header(weft_response_request(validated), weft_str("If-None-Match")),
                NULL);
    assert_non_null(weft_response_route(validated));
    weft_response_release(validated);

    weft_response *hit = respond(f, "/#part");
    weft_response *cached = weft_response_cached(hit);
    assert_null(weft_response_network(hit));
    assert_null(weft_response_network_request(hit));
    assert_null(weft_response_body(cached));
    assert_text(weft_url_text(weft_request_url(weft_response_request(cached))),
                server_url(f->server, "/"));
    fixture_set(f, set_cache, NULL);
    assert_answer(outcome_of_response(hit), 200, "hello");
    weft_response_release(hit);
    assert_string_equal(cached_get(f, "/").status, "none");
}

static void counts_and_tells_listeners(void **state)
{
    fixture *f = *state;
    weft_cache *cache = in_memory(f);
    notice_log *log = fixture_listen(f);
    server_add(f->server, (test_reply){.headers = "ETag: \"a\"", .body = "hello"});
    server_add(f->server, (test_reply){.status = 304, .headers = FRESH});
    for (int i = 0; i < 3; i++)
        assert_answer(fixture_get(f, "/"), 200, "hello");
    await_notice(log, WEFT_NOTICE_CALL_END, 3);
    assert_int_equal(notice_count(log, WEFT_NOTICE_CACHE_MISS), 1);
    assert_int_equal(notice_count(log, WEFT_NOTICE_CACHE_CONDITIONAL_HIT), 1);
    assert_int_equal(notice_count(log, WEFT_NOTICE_CACHE_HIT), 2);
    assert_int_equal(weft_cache_count(cache, WEFT_CACHE_REQUESTS), 3);
    assert_int_equal(weft_cache_count(cache, WEFT_CACHE_NETWORK_REQUESTS), 2);
    assert_int_equal(weft_cache_count(cache, WEFT_CACHE_HITS), 2);
    assert_int_equal(weft_cache_count(cache, WEFT_CACHE_WRITES_COMMITTED), 1);
    assert_int_equal(weft_cache_count(cache, -1) + weft_cache_count(cache, 99), 0);
}

static void fetches_again_when_a_304_is_for_another_tag(void **state)
{
    fixture *f = *state;
    in_memory(f);
    server_add(f->server, (test_reply){.headers = "ETag: \"a\"", .body = "old"});
    server_add(f->server, (test_reply){.status = 304, .headers = "ETag: \"b\""});
    serve_fresh(f, HELLO);
    fixture_get(f, "/");
    cached_outcome got = cached_get(f, "/");
    assert_cached(got, "miss", HELLO);
    assert_string_equal(got.reason, "validator_mismatch");
    assert_text(recorded_header(server_request(f->server, 2), "If-None-Match"), NULL);
    assert_cached(cached_get(f, "/"), "hit", HELLO);
}

static void drops_the_fields_that_connection_names(void **state)
{
    fixture *f = *state;
    in_memory(f);
    server_add(f->server, (test_reply){.headers = FRESH "\nConnection: HOP\nhop: 1"});
    assert_text(outcome_header(fixture_get(f, "/"), "hop"), "1");
    assert_text(outcome_header(fixture_get(f, "/"), "hop"), NULL);
}

static void stores_redirects(void **state)
{
    fixture *f = *state;
    weft_cache *cache = in_memory(f);
    server_add(f->server,
               (test_reply){.status = 301, .headers = FRESH "\nLocation: /b", .body = "moved"});
    serve_fresh(f, HELLO);
    assert_cached(cached_get(f, "/a"), "miss", HELLO);
    await_that(strcmp(listed_targets(f, cache), "/a /b ") == 0);
    assert_cached(cached_get(f, "/a"), "hit", HELLO);
    assert_int_equal(server_count(f->server, SERVER_REQUESTS), 2);
}

static void stores_the_encoded_bytes(void **state)
{
    fixture *f = *state;
    weft_cache *cache = in_memory(f);
    weft_slice plain = {scratch_alloc(WEFT_MIB), WEFT_MIB};
    weft_buffer gzip = {0};
    encode(&gzip, GZIP, plain, true);
    weft_slice packed = scratch_keep(&gzip);
    server_add(f->server, (test_reply){.headers = FRESH "\nContent-Encoding: gzip",
                                       .body = packed.data,
                                       .body_length = packed.length});
    assert_cached(cached_get(f, "/"), "miss", plain);
    assert_cached(cached_get(f, "/"), "hit", plain);
    assert_in_range(weft_cache_count(cache, WEFT_CACHE_MEMORY_BYTES), packed.length, WEFT_MIB / 10);
}

static void keeps_stored_cookies_from_the_jar(void **state)
{
    fixture *f = *state;
    in_memory(f);
    weft_cookie_jar *jar;
    assert_ok(weft_cookie_jar_new(&jar, NULL));
    fixture_set(f, set_cookie_jar, jar);
    weft_cookie_jar_release(jar);
    server_add(f->server, (test_reply){.headers = "ETag: \"a\"\nSet-Cookie: a=old"});
    server_add(f->server, (test_reply){.headers = "Set-Cookie: a=new"});
    server_add(f->server, (test_reply){.status = 304, .headers = FRESH});
    fixture_get(f, "/");
    fixture_get(f, "/login");
    assert_string_equal(cached_get(f, "/").status, "validated");
    assert_text(outcome_header(fixture_get(f, "/"), "Set-Cookie"), "a=old");
    fixture_get(f, "/check");
    assert_text(recorded_header(server_request(f->server, 3), "Cookie"), "a=new");
}

static cached_outcome get_in_partition(fixture *f, const char *key, const char *headers)
{
    weft_request_builder *builder = fixture_request(f, "GET", "/", headers, NULL);
    weft_request_builder_set_cache_partition(builder, weft_str(key));
    return cached_perform(f->client, builder);
}

static void a_partition_stands_in_for_authorization(void **state)
{
    fixture *f = *state;
    in_memory(f);
    serve_fresh(f, HELLO);
    assert_cached(get_in_partition(f, "ann", "Authorization: 1"), "miss", HELLO);
    assert_cached(get_in_partition(f, "ann", "Authorization: 2"), "hit", HELLO);
    assert_string_equal(get_in_partition(f, "bob", "Authorization: 1").status, "miss");
    assert_string_equal(get_in_partition(f, NULL, "Authorization: ann").status, "miss");
}

static cached_outcome post_as(fixture *f, const char *target)
{
    weft_request_builder *builder = fixture_request(f, "POST", "/search", NULL, "q");
    weft_request_builder_set_cache_url(builder, weft_str(server_url(f->server, target)));
    return cached_perform(f->client, builder);
}

static void a_substitute_url_makes_a_post_cacheable(void **state)
{
    fixture *f = *state;
    weft_cache *cache = in_memory(f);
    server_add(f->server, (test_reply){.headers = FRESH "\nETag: \"a\"", .body = "hello"});
    assert_cached(post_as(f, "/search?a"), "miss", HELLO);
    assert_cached(post_as(f, "/search?a"), "hit", HELLO);
    assert_string_equal(listed_targets(f, cache), "/search?a ");
    advance_clock(f->client, 3601 * 1000);
    assert_string_equal(post_as(f, "/search?a").reason, "expired");
    assert_text(recorded_header(server_request(f->server, 1), "If-None-Match"), NULL);

    weft_request_builder *builder = fixture_request(f, "GET", "/", NULL, NULL);
    weft_request *request;
    weft_request_builder_set_cache_url(builder, weft_str("no url"));
    assert_status(weft_request_builder_build(builder, &request, NULL), WEFT_ERR_URL);
}

static void another_origin_cannot_invalidate(void **state)
{
    fixture *f = *state;
    in_memory(f);
    serve_fresh(f, HELLO);
    fixture_get(f, "/");
    test_server *other = fixture_other(f, (server_options){0});
    server_add(other,
               (test_reply){.headers = scratch_printf("Location: %s", server_url(f->server, "/"))});
    assert_answer(perform(f->client, request_builder("POST", server_url(other, "/"), NULL, "")),
                  200, "");
    assert_cached(cached_get(f, "/"), "hit", HELLO);
}

static void what_was_not_verified_is_not_served_to_those_who_verify(void **state)
{
    fixture *f = *state;
    in_memory(f);
    fixture_serve(f, (server_options){.certificate = certificate_new(
                                          (certificate_options){.self_signed = true})});
    serve_fresh(f, HELLO);
    fixture_set(f, set_insecure_skip_verify, true);
    assert_cached(cached_get(f, "/"), "miss", HELLO);
    assert_cached(cached_get(f, "/"), "hit", HELLO);
    fixture_set(f, set_insecure_skip_verify, false);
    assert_failure(fixture_get(f, "/"), WEFT_ERR_CERTIFICATE);
}

static void merges_concurrent_misses(void **state)
{
    fixture *f = *state;
    weft_cache *cache = fixture_cache(f, scratch_folder(), 0, PLENTY);
    weft_slice body = scratch_pattern(3 * WEFT_MIB);
    server_add(f->server, (test_reply){.gate = 1, .headers = FRESH, .body = body.data});
    fixture_submit(f, "/", 0);
    server_await(f->server, SERVER_HELD, 1);
    weft_client *stranger = client_with_cache(cache);
    pending_call *calls[] = {pending_execute(fixture_call(f, "/")),
                             pending_enqueue(fixture_call(f, "/")),
                             pending_execute(call_get(stranger, server_url(f->server, "/")))};
    await_that(count_followers(cache) == WEFT_COUNT(calls));
    server_open_gate(f->server, 1);

    /* The leader's caller reads nothing until the others are done. */
    for (size_t i = 0; i < WEFT_COUNT(calls); i++)
        assert_answer(pending_finish(calls[i]), 200, body.data);
    assert_answer(outcome_of_event(next_event(f->queue)), 200, body.data);
    assert_int_equal(server_count(f->server, SERVER_REQUESTS), 1);
    weft_client_release(stranger);
}

static void does_not_wait_for_the_reader_of_a_large_body(void **state)
{
    fixture *f = *state;
    weft_cache *cache = in_memory(f);
    weft_slice body = scratch_pattern(2 * WEFT_MIB);
    server_add(f->server, (test_reply){.headers = FRESH, .chunked = true, .body = body.data});
    serve_fresh(f, HELLO);
    weft_response *unread = respond(f, "/");
    assert_cached(cached_get(f, "/"), "miss", HELLO);
    assert_int_equal(count_followers(cache), 0);
    assert_answer(outcome_of_response(unread), 200, body.data);
    weft_response_release(unread);
}

static void stops_merging_once_a_url_proves_uncacheable(void **state)
{
    fixture *f = *state;
    weft_cache *cache = in_memory(f);
    pending_call *calls[2];
    server_add(f->server,
               (test_reply){.gate = 1, .headers = "Cache-Control: no-store", .body = "1"});
    server_add(f->server, (test_reply){.body = "2"});
    lead_and_follow(f, cache, calls);
    server_open_gate(f->server, 1);
    assert_answer(pending_finish(calls[0]), 200, "1");
    assert_answer(pending_finish(calls[1]), 200, "2");

    server_add(f->server, (test_reply){.gate = 2, .always = true});
    for (size_t i = 0; i < 2; i++)
        calls[i] = pending_execute(fixture_call(f, "/"));
    await_that(count_followers(cache) > 0 || server_count(f->server, SERVER_HELD) == 3);
    assert_int_equal(count_followers(cache), 0);
    server_open_gate(f->server, 2);
    for (size_t i = 0; i < 2; i++)
        assert_answer(pending_finish(calls[i]), 200, "");
}

static void a_follower_outlives_its_leader(void **state)
{
    fixture *f = *state;
    pending_call *calls[2];
    server_add(f->server, (test_reply){.gate = 1});
    serve_fresh(f, HELLO);
    lead_and_follow(f, in_memory(f), calls);
    weft_call_cancel(calls[0]->call);
    assert_failure(pending_finish(calls[0]), WEFT_ERR_CANCELED);
    assert_answer(pending_finish(calls[1]), 200, "hello");
}

static void a_follower_can_be_canceled(void **state)
{
    fixture *f = *state;
    pending_call *calls[2];
    server_add(f->server, (test_reply){.gate = 1, .headers = FRESH, .body = "hello"});
    lead_and_follow(f, in_memory(f), calls);
    weft_call_cancel(calls[1]->call);
    call_outcome canceled = pending_finish(calls[1]);
    assert_failure(canceled, WEFT_ERR_CANCELED);
    assert_int_equal(canceled.phase, WEFT_PHASE_CACHE);
    server_open_gate(f->server, 1);
    assert_answer(pending_finish(calls[0]), 200, "hello");
}

static void a_follower_gives_up_on_a_slow_leader(void **state)
{
    fixture *f = *state;
    pending_call *calls[2];
    server_add(f->server, (test_reply){.gate = 1, .body = "slow"});
    serve_fresh(f, HELLO);
    lead_and_follow(f, in_memory(f), calls);
    advance_clock(f->client, 5000);
    assert_answer(pending_finish(calls[1]), 200, "hello");
    server_open_gate(f->server, 1);
    assert_answer(pending_finish(calls[0]), 200, "slow");
}

static void a_response_older_than_an_invalidation_is_not_stored(void **state)
{
    fixture *f = *state;
    weft_cache *cache = in_memory(f);
    server_add(f->server, (test_reply){.gate = 1, .headers = FRESH, .body = "old"});
    pending_call *early = pending_execute(fixture_call(f, "/"));
    server_await(f->server, SERVER_HELD, 1);
    assert_answer(perform(f->client, fixture_request(f, "PUT", "/", NULL, "new")), 200, "");
    server_open_gate(f->server, 1);
    assert_answer(pending_finish(early), 200, "old");
    assert_string_equal(listed_targets(f, cache), "");
}

static void a_retry_comes_before_stale_if_error(void **state)
{
    fixture *f = *state;
    const char *headers = "Cache-Control: max-age=0, stale-if-error=600";
    in_memory(f);
    server_add(f->server, (test_reply){.headers = headers, .body = "old"});
    server_add(f->server, (test_reply){.instead = FAULT_CLOSE});
    server_add(f->server, (test_reply){.headers = headers, .body = "hello"});
    server_add(f->server, (test_reply){.instead = FAULT_CLOSE, .always = true});
    fixture_get(f, "/");
    assert_cached(cached_get(f, "/"), "miss", HELLO);
    assert_cached(cached_get(f, "/"), "stale", HELLO);
}

static bool is_hit(fixture *f, const char *target)
{
    weft_request_builder *builder =
        fixture_request(f, "GET", target, "Cache-Control: only-if-cached", NULL);
    return strcmp(cached_perform(f->client, builder).status, "hit") == 0;
}

static void revalidates_once_in_the_background(void **state)
{
    fixture *f = *state;
    in_memory(f);
    server_add(f->server, (test_reply){.headers = STALE_AT_ONCE, .body = "hello"});
    server_add(f->server, (test_reply){.gate = 1, .status = 304, .headers = FRESH});
    fixture_get(f, "/");
    advance_clock(f->client, 11 * 1000);
    for (int i = 0; i < 3; i++)
        assert_cached(cached_get(f, "/"), "stale", HELLO);
    server_open_gate(f->server, 1);
    await_that(is_hit(f, "/"));
    assert_int_equal(server_count(f->server, SERVER_REQUESTS), 2);
    assert_text(recorded_header(server_request(f->server, 1), "If-None-Match"), "\"a\"");
}

static void stores_a_large_body_in_the_background(void **state)
{
    fixture *f = *state;
    fixture_cache(f, scratch_folder(), 0, PLENTY);
    weft_slice body = scratch_pattern(2 * WEFT_MIB);
    server_add(f->server, (test_reply){.headers = STALE_AT_ONCE, .body = "hello"});
    server_add(f->server, (test_reply){.headers = FRESH, .chunked = true, .body = body.data});
    fixture_get(f, "/");
    advance_clock(f->client, 11 * 1000);
    assert_cached(cached_get(f, "/"), "stale", HELLO);
    await_that(is_hit(f, "/"));
    assert_cached(cached_get(f, "/"), "hit", body);
}

static void a_revalidation_has_a_deadline(void **state)
{
    fixture *f = *state;
    weft_cache *cache = in_memory(f);
    fixture_set(f, set_read_timeout, 0);
    server_add(f->server, (test_reply){.headers = STALE_AT_ONCE, .body = "hello"});
    server_add(f->server, (test_reply){.instead = FAULT_STALL});
    server_add(f->server, (test_reply){.status = 304, .headers = FRESH});
    fixture_get(f, "/");
    advance_clock(f->client, 11 * 1000);
    assert_cached(cached_get(f, "/"), "stale", HELLO);
    server_await(f->server, SERVER_HELD, 1);
    advance_clock(f->client, 60 * 1000);
    assert_cached(cached_get(f, "/"), "stale", HELLO);
    await_that(is_hit(f, "/"));
    assert_int_equal(weft_cache_count(cache, WEFT_CACHE_NETWORK_REQUESTS), 3);
}

static void stores_an_unread_body_that_has_arrived(void **state)
{
    fixture *f = *state;
    weft_cache *cache = in_memory(f);
    server_add(
        f->server,
        (test_reply){.headers = FRESH, .body = "hello", .body_gate = 1, .trailers = "Sum: 1"});
    weft_response *response = respond(f, "/");
    server_open_gate(f->server, 1);
    await_count(cache, WEFT_CACHE_WRITES_COMMITTED, 1);
    assert_cached(cached_get(f, "/"), "hit", HELLO);
    call_outcome first = outcome_of_response(response);
    assert_answer(first, 200, "hello");
    assert_contains(first.trailers, "um: 1");
    weft_response_release(response);
}

static void abandons_a_body_that_is_closed_half_way(void **state)
{
    fixture *f = *state;
    const char *folder = scratch_folder();
    weft_cache *cache = fixture_cache(f, folder, 0, PLENTY);
    for (size_t round = 1, length = 100; round <= 2; round++, length = 2 * WEFT_MIB) {
        server_add(f->server, (test_reply){.headers = FRESH,
                                           .body = scratch_pattern(length).data,
                                           .midway = FAULT_STALL});
        weft_response *response = respond(f, "/");
        weft_slice piece;
        for (size_t count = 0; count < length / 2; count += piece.length)
            assert_ok(weft_source_read(weft_response_body(response), &piece));
        weft_response_release(response);
        await_count(cache, WEFT_CACHE_WRITES_ABANDONED, round);
    }
    assert_string_equal(listed_targets(f, cache), "");
    assert_int_equal(count_files(folder, ".body"), 0);
}

/* The rest has 100 ms to arrive, which a busy machine may not give it the first time. */
static void reads_on_when_a_body_is_closed_early(void **state)
{
    fixture *f = *state;
    const char *target = "/400000/past-the-read-ahead";
    serve_by_target(f);
    weft_cache *cache = fixture_cache(f, scratch_folder(), 0, PLENTY);
    for (uint64_t round = 1; weft_cache_count(cache, WEFT_CACHE_WRITES_COMMITTED) == 0; round++) {
        assert_in_range(round, 1, 50);
        weft_response_release(respond(f, target));
        await_that(weft_cache_count(cache, WEFT_CACHE_WRITES_COMMITTED) +
                       weft_cache_count(cache, WEFT_CACHE_WRITES_ABANDONED) ==
                   round);
    }
    assert_cached(cached_get(f, target), "hit", body_for(target));
}

static void abandons_a_body_that_is_cut_off(void **state)
{
    fixture *f = *state;
    weft_cache *cache = in_memory(f);
    server_add(f->server,
               (test_reply){.headers = FRESH, .body = "halfrest", .midway = FAULT_CLOSE});
    call_outcome cut = fixture_get(f, "/");
    assert_failure(cut, WEFT_ERR_TRUNCATED);
    assert_text(cut.body, "half");
    assert_int_equal(weft_cache_count(cache, WEFT_CACHE_WRITES_ABANDONED), 1);
    assert_string_equal(listed_targets(f, cache), "");
}

static void a_cancel_stops_a_body_that_is_being_stored(void **state)
{
    fixture *f = *state;
    weft_cache *cache = in_memory(f);
    server_add(f->server,
               (test_reply){.headers = FRESH, .body = "halfrest", .midway = FAULT_STALL});
    pending_call *call = pending_execute(fixture_call(f, "/"));
    await_that(call->responded);
    weft_call_cancel(call->call);
    assert_failure(pending_finish(call), WEFT_ERR_CANCELED);
    assert_int_equal(weft_cache_count(cache, WEFT_CACHE_WRITES_ABANDONED), 1);
}

static void reads_the_disk_for_a_submitted_call(void **state)
{
    fixture *f = *state;
    fixture_cache(f, scratch_folder(), 0, PLENTY);
    serve_fresh(f, HELLO);
    fixture_get(f, "/");
    for (uint64_t tag = 0; tag < 20; tag++)
        fixture_submit(f, "/", tag);
    for (int i = 0; i < 20; i++)
        assert_answer(outcome_of_event(next_event(f->queue)), 200, "hello");
    assert_int_equal(server_count(f->server, SERVER_REQUESTS), 1);
}

static void a_call_can_be_canceled_while_the_disk_is_slow(void **state)
{
    fixture *f = *state;
    weft_cache *cache = fixture_cache(f, scratch_folder(), 0, PLENTY);
    serve_fresh(f, HELLO);
    fixture_get(f, "/");
    assert_ok(weft_cache_flush(cache, NULL));
    pthread_mutex_lock(&cache->disk->mutex);
    pending_call *stuck = pending_enqueue(fixture_call(f, "/"));
    call_outcome other = perform(f->client, fixture_request(f, "HEAD", "/", NULL, NULL));
    weft_call_cancel(stuck->call);
    call_outcome canceled = pending_finish(stuck);
    pthread_mutex_unlock(&cache->disk->mutex);
    assert_answer(other, 200, "");
    assert_failure(canceled, WEFT_ERR_CANCELED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_HTTP1(links_its_responses),
        OVER_HTTP1(counts_and_tells_listeners),
        OVER_BOTH(fetches_again_when_a_304_is_for_another_tag),
        OVER_HTTP1(drops_the_fields_that_connection_names),
        OVER_BOTH(stores_redirects),
        OVER_HTTP1(stores_the_encoded_bytes),
        OVER_HTTP1(keeps_stored_cookies_from_the_jar),
        OVER_HTTP1(a_partition_stands_in_for_authorization),
        OVER_HTTP1(a_substitute_url_makes_a_post_cacheable),
        OVER_HTTP1(another_origin_cannot_invalidate),
        OVER_HTTP1_TLS(what_was_not_verified_is_not_served_to_those_who_verify),
        OVER_BOTH(merges_concurrent_misses),
        OVER_BOTH(does_not_wait_for_the_reader_of_a_large_body),
        OVER_BOTH(stops_merging_once_a_url_proves_uncacheable),
        OVER_BOTH(a_follower_outlives_its_leader),
        OVER_HTTP1(a_follower_can_be_canceled),
        OVER_HTTP1(a_follower_gives_up_on_a_slow_leader),
        OVER_HTTP1(a_response_older_than_an_invalidation_is_not_stored),
        OVER_BOTH(a_retry_comes_before_stale_if_error),
        OVER_BOTH(revalidates_once_in_the_background),
        OVER_BOTH(stores_a_large_body_in_the_background),
        OVER_HTTP1(a_revalidation_has_a_deadline),
        OVER_BOTH(stores_an_unread_body_that_has_arrived),
        OVER_BOTH(abandons_a_body_that_is_closed_half_way),
        OVER_BOTH(reads_on_when_a_body_is_closed_early),
        OVER_BOTH(abandons_a_body_that_is_cut_off),
        OVER_BOTH(a_cancel_stops_a_body_that_is_being_stored),
        OVER_HTTP1(reads_the_disk_for_a_submitted_call),
        OVER_HTTP1(a_call_can_be_canceled_while_the_disk_is_slow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
