/* With WEFT_HAR_FOLDER set, each export is also saved there, for scripts/validate-har. */
#include "addons/script.h"
#include "coding/encode.h"

/* It lasts as long as the fixture's client. */
static weft_har *use_har(fixture *f, uint64_t max_bytes, uint64_t max_body_bytes)
{
    weft_har *har;
    assert_ok(weft_har_new(max_bytes, max_body_bytes, &har));
    fixture_set(f, set_har, har);
    weft_har_release(har);
    return har;
}

static const char *export(weft_har *har)
{
    static int count;
    weft_source *source;
    weft_slice json;
    assert_ok(weft_har_export(har, &source));
    assert_ok(weft_source_read_all(source, UINT64_MAX, &json));
    if (getenv("WEFT_HAR_FOLDER"))
        scratch_file(getenv("WEFT_HAR_FOLDER"), scratch_printf("%d.har", ++count), json);
    const char *copy = scratch_copy(json);
    weft_source_release(source);
    return copy;
}

/* Each entry has a line. NULL past the last. */
static const char *entry_at(const char *json, int index)
{
    weft_slice rest = weft_str(json), line = {0};
    for (int i = -1; i <= index; i++)
        weft_slice_cut(&rest, '\n', &line);
    return line.length > 0 && line.data[0] == '{' ? scratch_copy(line) : NULL;
}

static double number(const char *entry, const char *key)
{
    const char *found = strstr(entry, scratch_printf("\"%s\":", key));
    assert_non_null(found);
    return strtod(found + strlen(key) + 3, NULL);
}

static void records_each_attempt(void **state)
{
    fixture *f = *state;
    weft_har *har = use_har(f, 0, 1000);
    assert_null(entry_at(export(har), 0));
    weft_buffer packed = {0};
    encode(&packed, GZIP, WEFT_TEXT("unpacked"), true);
    weft_slice zipped = scratch_keep(&packed);
    server_add(f->server, (test_reply){.status = 307, .headers = "Location: /b"});
    server_add(f->server, (test_reply){.headers = "content-encoding: gzip\nContent-Type: text/x",
                                       .body = zipped.data,
                                       .body_length = zipped.length});
    assert_answer(perform(f->client, fixture_request(f, "POST", "/a?q=a+%C3%A9#f", NULL, "sent")),
                  200, "unpacked");
    const char *json = export(har), *first = entry_at(json, 0), *second = entry_at(json, 1);
    assert_null(entry_at(json, 2));
    assert_contains(first, "\"queryString\":[{\"name\":\"q\",\"value\":\"a é\"}]");
    assert_contains(first, "/a?q=a+%C3%A9\",");
    assert_contains(first, "\"redirectURL\":\"/b\"");
    assert_contains(first, "\"name\":\"User-Agent\"");
    assert_contains(first, "\"serverIPAddress\":\"127.0.0.1\"");
    assert_contains(first, f->http2 ? "HTTP/2.0" : "HTTP/1.1");
    assert_true(number(first, "connect") > 0 && number(second, "connect") == -1);
    assert_int_equal(number(first, "ssl") > 0, f->tls);
    assert_contains(second, "\"text\":\"sent\"},\"bodySize\":4}");
    assert_contains(second, "{\"name\":\"content-encoding\",\"value\":\"gzip\"}");
    assert_contains(second, scratch_printf("{\"size\":8,\"mimeType\":\"text/x\",\"text\":"
                                           "\"unpacked\"},\"bodySize\":%zu}",
                                           zipped.length));
}

static void puts_time_where_it_was_spent(void **state)
{
    fixture *f = *state;
    weft_har *har = use_har(f, 0, 0);
    fixture_set(f, set_read_timeout, 0);
    server_add(f->server, (test_reply){.gate = 1, .body = "halfhalf", .body_gate = 2});
    pending_call *pending = pending_execute(fixture_call(f, "/"));
    server_await(f->server, SERVER_HELD, 1);
    advance_clock(f->client, 100000);
    server_open_gate(f->server, 1);
    await_that(pending->responded);
    advance_clock(f->client, 200000);
    server_open_gate(f->server, 2);
    assert_answer(pending_finish(pending), 200, "halfhalf");
    const char *entry = entry_at(export(har), 0);
    assert_in_range(number(entry, "wait"), 100000, 199999);
    assert_in_range(number(entry, "receive"), 200000, 299999);
    assert_lacks(entry, "half");
}

static void hides_secrets(void **state)
{
    fixture *f = *state;
    weft_har *har = use_har(f, 0, 1000);
    assert_ok(weft_har_hide(har, WEFT_TEXT("key")));
    const char *url =
        scratch_printf("http://me:s3cret@127.0.0.1:%u/?key=s3cret", server_port(f->server));
    const char *headers = "Cookie: s3cret\nContent-Type: application/x-www-form-urlencoded";
    server_add(f->server, (test_reply){.headers = "Set-Cookie: s3cret\nLocation: /?key=s3cret",
                                       .always = true});
    for (int shown = 0; shown < 2; shown++) {
        weft_har_set_show_secrets(har, shown);
        assert_answer(perform(f->client, request_builder("POST", url, headers, "key=s3cret")), 200,
                      "");
    }
    const char *json = export(har);
    assert_lacks(entry_at(json, 0), "s3cret");
    assert_contains(entry_at(json, 0), "\"Authorization\",\"value\":\"REDACTED\"");
    assert_lacks(entry_at(json, 1), "REDACTED");
}

static void keeps_odd_and_long_bodies(void **state)
{
    fixture *f = *state;
    weft_har *har = use_har(f, 0, 4);
    server_add(f->server, (test_reply){.headers = "x: \xff\"", .body = "\x1b\"\\"});
    server_add(f->server, (test_reply){.body = "\x89PNG"});
    server_add(f->server, (test_reply){.body = "abcé"});
    fixture_get(f, "/");
    fixture_get(f, "/");
    finish_call(fixture_post(f, "/", streamed_body(WEFT_TEXT("streamed")), 0));
    const char *json = export(har);
    assert_contains(entry_at(json, 0), "\"value\":\"\\ufffd\\\"\"");
    assert_contains(entry_at(json, 0), "\"text\":\"\\u001b\\\"\\\\\"}");
    assert_contains(entry_at(json, 1), "\"text\":\"iVBORw==\",\"encoding\":\"base64\"}");
    assert_contains(entry_at(json, 2), "\"text\":\"stre\",\"comment\"");
    assert_contains(entry_at(json, 2), "\"bodySize\":8");
    assert_contains(entry_at(json, 2), "\"text\":\"abc\",\"comment\"");
}

static void records_failures(void **state)
{
    fixture *f = *state;
    weft_har *har = use_har(f, 0, 100);
    call_outcome refused =
        fetch(f->client, scratch_printf("http://127.0.0.1:%u/", refusing_port()));
    server_add(f->server, (test_reply){.body = "halfhalf", .midway = FAULT_CLOSE});
    call_outcome cut = fixture_get(f, "/");
    const char *json = export(har);
    assert_contains(entry_at(json, 0), "\"status\":0,");
    assert_contains(entry_at(json, 0), refused.message);
    assert_contains(entry_at(json, 1), cut.message);
}

static void outlives_its_client_and_sorts_by_start(void **state)
{
    fixture *f = *state;
    weft_har *har;
    assert_ok(weft_har_new(0, 100, &har));
    weft_client_builder *builder = client_builder();
    weft_client_builder_set_har(builder, har);
    weft_client *client = client_build(builder);
    server_add(f->server, (test_reply){.body = "unread"});
    weft_call *call = call_get(client, server_url(f->server, "/first"));
    weft_response *response;
    assert_ok(weft_call_execute(call, &response));
    weft_call_release(call);
    advance_clock(client, 1000);
    fetch(client, server_url(f->server, "/second"));
    weft_client_release(client);
    assert_contains(entry_at(export(har), 0), "/second");
    weft_response_release(response);
    assert_contains(entry_at(export(har), 0), "not read to its end");
    weft_har_release(har);
}

static void marks_cache_hits(void **state)
{
    fixture *f = *state;
    weft_cache *cache;
    assert_ok(weft_cache_open(WEFT_ABSENT, WEFT_MIB, 0, &cache, NULL));
    fixture_set(f, set_cache, cache);
    weft_cache_release(cache);
    weft_har *har = use_har(f, 0, 100);
    server_add(f->server, (test_reply){.headers = "Cache-Control: max-age=600", .body = "kept"});
    fixture_get(f, "/");
    fixture_get(f, "/");
    const char *json = export(har);
    assert_lacks(entry_at(json, 0), "_fromCache");
    assert_contains(entry_at(json, 1), "\"text\":\"kept\"},\"bodySize\":0},\"_fromCache\"");
}

static void drops_the_oldest_entries(void **state)
{
    fixture *f = *state;
    weft_har *har = use_har(f, 64 * WEFT_KIB, UINT64_MAX);
    server_add(f->server, (test_reply){.body = scratch_pattern(100000).data, .always = true});
    for (int i = 0; i < 40; i++)
        fixture_get(f, scratch_printf("/page%d.", i));
    const char *json = export(har);
    assert_true(strlen(json) < 64 * WEFT_KIB);
    assert_contains(json, "Entries dropped");
    assert_contains(json, "/page39.");
    assert_lacks(json, "/page0.");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_ALL(records_each_attempt), OVER_BOTH(puts_time_where_it_was_spent),
        OVER_HTTP1(hides_secrets),      OVER_HTTP1(keeps_odd_and_long_bodies),
        OVER_HTTP1(records_failures),   OVER_HTTP1(outlives_its_client_and_sorts_by_start),
        OVER_HTTP1(marks_cache_hits),   OVER_HTTP1(drops_the_oldest_entries),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
