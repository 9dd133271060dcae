#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "addons/script.h"
#include "coding/encode.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static weft_buffer written;
static _Atomic int records;

static void keep(weft_slice record, void *user)
{
    (void)user;
    REQUIRE(record.data[record.length - 1] == '\n' && record.data[record.length] == '\0');
    pthread_mutex_lock(&mutex);
    weft_buffer_append(&written, record);
    records++;
    pthread_mutex_unlock(&mutex);
}

/* Waits for `count` records, and starts afresh. */
static const char *take_log(int count)
{
    await_that(records >= count);
    pthread_mutex_lock(&mutex);
    const char *text = scratch_keep(&written).data;
    int seen = atomic_exchange(&records, 0);
    pthread_mutex_unlock(&mutex);
    assert_int_equal(seen, count);
    return text;
}

/* It lasts as long as the fixture's client. */
static weft_logger *use_logger(fixture *f, weft_log_level level, bool network)
{
    weft_logger *logger;
    assert_ok(weft_logger_new(level, keep, NULL, NULL, &logger));
    if (network)
        fixture_set(f, add_network_logger, logger);
    else
        fixture_set(f, add_logger, logger);
    weft_logger_release(logger);
    return logger;
}

static void follows_its_level(void **state)
{
    fixture *f = *state;
    weft_logger *logger = use_logger(f, WEFT_LOG_NONE, false);
    server_add(f->server, (test_reply){.headers = "x-b: 2", .body = "one\r\ntwo", .always = true});
    const int counts[] = {0, 2, 2, 4};
    for (weft_log_level level = WEFT_LOG_NONE; level <= WEFT_LOG_BODY; level++) {
        assert_ok(weft_logger_set_level(logger, level));
        assert_answer(perform(f->client, fixture_request(f, "POST", "/p", "X-A: 1", "ask")), 200,
                      "one\r\ntwo");
        const char *log = take_log(counts[level]);
        if (level == WEFT_LOG_NONE)
            continue;
        assert_contains(
            log, scratch_printf("--> #%d POST %s (3 bytes)\n", level, server_url(f->server, "/p")));
        assert_contains(log, scratch_printf("<-- #%d 200 ", level));
        assert_contains(log, " ms, 8 bytes)\n");
        assert_int_equal(strstr(log, "  X-A: 1\n") && strstr(log, "  x-b: 2\n"),
                         level >= WEFT_LOG_HEADERS);
        assert_int_equal(strstr(log, "  | ask\n") && strstr(log, "(8 bytes)\n  | one\n  | two\n"),
                         level == WEFT_LOG_BODY);
    }
    assert_status(weft_logger_set_level(logger, 4), WEFT_ERR_INVALID);
}

static const char *log_with_secrets(fixture *f)
{
    const char *url =
        scratch_printf("http://me:s3cret@127.0.0.1:%u/?key=s3cret&page=2", server_port(f->server));
    weft_request_builder *builder = request_builder(
        "POST", url,
        "Cookie: a=s3cret\nKey: s3cret\nContent-Type: application/x-www-form-urlencoded",
        "key=s3cret");
    weft_header flagged = {WEFT_TEXT("X-Token"), WEFT_TEXT("s3cret"), WEFT_HEADER_SENSITIVE};
    weft_request_builder_add_headers(builder, &flagged, 1);
    server_add(f->server, (test_reply){.status = 201,
                                       .headers = "Set-Cookie: b=s3cret\n"
                                                  "Location: //u:s3cret@a.test/?key=s3cret"});
    assert_answer(perform(f->client, builder), 201, "");
    return take_log(4);
}

static void hides_secrets(void **state)
{
    fixture *f = *state;
    weft_logger *logger = use_logger(f, WEFT_LOG_BODY, true);
    assert_ok(weft_logger_hide(logger, WEFT_TEXT("key")));
    const char *log = log_with_secrets(f);
    assert_lacks(log, "s3cret");
    assert_contains(log, "/?key=REDACTED&page=2");
    assert_contains(log, "Authorization: REDACTED\n");
    weft_logger_set_show_secrets(logger, true);
    assert_lacks(log_with_secrets(f), "REDACTED");
}

static void logs_each_exchange_on_the_network(void **state)
{
    fixture *f = *state;
    use_logger(f, WEFT_LOG_BODY, true);
    weft_buffer packed = {0};
    encode(&packed, GZIP, WEFT_TEXT("unpacked"), true);
    weft_slice zipped = scratch_keep(&packed);
    server_add(f->server, (test_reply){.status = 302, .headers = "Location: /b"});
    server_add(f->server, (test_reply){.headers = "Content-Encoding: gzip",
                                       .body = zipped.data,
                                       .body_length = zipped.length,
                                       .trailers = "sum: 1"});
    call_outcome outcome = fixture_get(f, "/a");
    assert_answer(outcome, 200, "unpacked");
    assert_string_equal(outcome.trailers, "sum: 1\n");
    const char *log = take_log(6);
    assert_contains(log, "<-- #1 302");
    assert_contains(log, "Accept-Encoding: gzip");
    assert_contains(log, "  | unpacked\n");
}

static void keeps_text_as_text(void **state)
{
    fixture *f = *state;
    use_logger(f, WEFT_LOG_BODY, false);
    server_add(f->server,
               (test_reply){.headers = "x: \xc2\x9b", .body = "\x1b[2J\r\r\n<-- #9 200"});
    server_add(f->server, (test_reply){.body = "\x89PNG"});
    fixture_get(f, "/");
    const char *log = take_log(3);
    assert_contains(log, "  x: \\xc2\\x9b\n");
    assert_contains(log, "  | \\x1b[2J\\x0d\n  | <-- #9 200\n");
    fixture_get(f, "/");
    assert_contains(take_log(3), "(4 bytes)\n  (binary)\n");
}

static void copies_only_the_start_of_streams(void **state)
{
    fixture *f = *state;
    use_logger(f, WEFT_LOG_BODY, false);
    weft_slice content = scratch_pattern(WEFT_MIB);
    server_add(f->server, (test_reply){.body = content.data, .chunked = true});
    assert_answer(finish_call(fixture_post(f, "/", streamed_body(content), 0)), 200, content.data);
    assert_true(weft_slice_equal(server_request(f->server, 0)->body, content));
    const char *log = take_log(4);
    const char *body = scratch_printf("body (1048576 bytes)\n  | %.3000s", content.data);
    assert_contains(log, scratch_printf("--> #1 %s", body));
    assert_contains(log, scratch_printf("<-- #1 %s", body));
    assert_contains(log, "  (and more)\n");
    assert_true(strlen(log) < 9000);
}

static void logs_failures(void **state)
{
    fixture *f = *state;
    use_logger(f, WEFT_LOG_BODY, false);
    call_outcome outcome =
        fetch(f->client, scratch_printf("http://127.0.0.1:%u/", refusing_port()));
    assert_failure(outcome, WEFT_ERR_CONNECT);
    assert_contains(take_log(2), outcome.message);
    server_add(f->server, (test_reply){.body = "halfhalf", .midway = FAULT_CLOSE});
    outcome = fixture_get(f, "/");
    assert_failure(outcome, WEFT_ERR_TRUNCATED);
    assert_contains(take_log(3),
                    scratch_printf("(4 bytes, unfinished): %s\n  | half\n", outcome.message));
}

static void writes_to_a_descriptor_that_may_break(void **state)
{
    fixture *f = *state;
    int ends[2];
    weft_logger *logger;
    assert_status(weft_logger_new_fd(WEFT_LOG_BASIC, -1, &logger), WEFT_ERR_FILE);
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    assert_ok(weft_logger_new_fd(WEFT_LOG_BASIC, ends[1], &logger));
    close(ends[1]);
    fixture_set(f, add_logger, logger);
    weft_logger_release(logger);
    fixture_get(f, "/");
    char start[11] = "";
    assert_int_equal(read(ends[0], start, 10), 10);
    assert_string_equal(start, "--> #1 GET");
    close(ends[0]);
    signal(SIGPIPE, SIG_DFL);
    assert_answer(fixture_get(f, "/"), 200, "");
}

static void *fetch_many(void *f)
{
    for (int i = 0; i < 25; i++)
        REQUIRE(fixture_get(f, "/").status == 200);
    return NULL;
}

static void keeps_each_calls_records_in_order(void **state)
{
    fixture *f = *state;
    use_logger(f, WEFT_LOG_BODY, false);
    weft_har *har;
    assert_ok(weft_har_new(16 * WEFT_KIB, 100, &har));
    fixture_set(f, set_har, har); /* So that it too is shared between threads. */
    weft_har_release(har);
    server_add(f->server, (test_reply){.body = "hello", .always = true});
    pthread_t threads[4];
    for (size_t i = 0; i < WEFT_COUNT(threads); i++)
        threads[i] = thread_start(fetch_many, f);
    for (size_t i = 0; i < WEFT_COUNT(threads); i++)
        thread_join(threads[i]);
    const char *log = take_log(300);
    for (int number = 1; number <= 100; number++) {
        const char *request = strstr(log, scratch_printf("--> #%d GET", number));
        const char *head = strstr(log, scratch_printf("<-- #%d 200", number));
        const char *body =
            strstr(log, scratch_printf("<-- #%d body (5 bytes)\n  | hello\n", number));
        assert_true(request && head && body && request < head && head < body);
    }
}

static void destroys_its_user_data_after_a_bad_level(void **state)
{
    (void)state;
    _Atomic int destroyed = 0;
    weft_logger *logger;
    assert_status(weft_logger_new(-1, keep, &destroyed, count_up, &logger), WEFT_ERR_INVALID);
    assert_int_equal(destroyed, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_BOTH(follows_its_level),
        OVER_HTTP1(hides_secrets),
        OVER_BOTH(logs_each_exchange_on_the_network),
        OVER_HTTP1(keeps_text_as_text),
        OVER_BOTH(copies_only_the_start_of_streams),
        OVER_HTTP1(logs_failures),
        OVER_BOTH(keeps_each_calls_records_in_order),
        OVER_HTTP1(writes_to_a_descriptor_that_may_break),
        cmocka_unit_test(destroys_its_user_data_after_a_bad_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
