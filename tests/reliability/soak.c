/* Mixed calls against an nginx that is reloaded and killed meanwhile. Usage: soak CALLS */
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "reliability/usage.h"
#include "support/client.h"
#include "support/server.h"
#include "support/service.h"

enum {
    THREADS = 4,
    BATCH = 16,
    CALLS_PER_UPSET = 5000,
    REPORTS = 20
};

static const size_t lengths[] = {1, 700, 1500, 4000, 9000, 17000, 30000, 300000};

typedef struct job {
    uint64_t number;
    size_t length;
    bool post, canceled;
    _Atomic bool done;
} job;

static uint64_t total;
static _Atomic uint64_t started, whole, failed, canceled;
static weft_slice content;
static test_service *nginx;
static uint16_t secure_port;
static weft_client *clients[3]; /* HTTP/1.1, HTTP/1.1 over TLS, HTTP/2. */

/* For each call: whether its error said that it was not processed, and how often nginx logged it.
 */
static struct post {
    bool disowned;
    uint8_t logged;
} * posts;

/* Unlike the scratch helpers, this keeps no memory. */
static weft_call *prepare(job *j, uint64_t *seed)
{
    size_t kind = random_next(seed) % WEFT_COUNT(clients);
    *j = (job){.number = started++,
               .length = lengths[random_next(seed) % WEFT_COUNT(lengths)],
               .post = random_next(seed) % 4 == 0,
               .canceled = random_next(seed) % 50 == 0};
    static const char *const folders[] = {"", "", "", "", "", "", "moved/", "gzip/"};
    const char *folder = j->post ? "post/" : folders[random_next(seed) % WEFT_COUNT(folders)];
    if (j->post)
        j->length = 1;
    char url[128];
    snprintf(url, sizeof url, "http%s://127.0.0.1:%u/%s%zu?%ju", kind > 0 ? "s" : "",
             kind > 0 ? secure_port : nginx->port, folder, j->length, (uintmax_t)j->number);
    return call_build(clients[kind], request_builder(j->post ? "POST" : "GET", url, NULL,
                                                     j->post ? "payment" : NULL));
}

static void check(job *j, weft_response *response, weft_error *error)
{
    weft_source *source = response ? weft_response_body(response) : NULL;
    weft_slice body;
    if (source && weft_source_read_all(source, WEFT_MIB, &body) == WEFT_OK) {
        REQUIRE(weft_response_status(response) == 200);
        REQUIRE(weft_slice_equal(body, (weft_slice){content.data, j->length}));
        whole++;
    } else {
        error = source ? weft_source_error(source) : error;
        weft_status kind = weft_error_kind(error);
        if (kind == WEFT_ERR_CANCELED && j->canceled)
            canceled++;
        else if (kind == WEFT_ERR_CONNECT || kind == WEFT_ERR_TLS ||
                 kind == WEFT_ERR_CONNECTION_LOST || kind == WEFT_ERR_TRUNCATED ||
                 kind == WEFT_ERR_STREAM_RESET)
            failed++;
        else
            give_up(weft_error_message(error), __FILE__, __LINE__);
        posts[j->number].disowned = weft_error_delivery(error) != WEFT_DELIVERY_MAYBE_PROCESSED;
    }
    j->done = true;
}

static void on_result(weft_call *call, weft_response *response, void *user)
{
    check(user, response, weft_call_error(call));
}

/* Of each batch, a third is executed, a third enqueued and a third submitted. */
static void run_batch(weft_queue *queue, uint64_t *seed)
{
    job jobs[BATCH];
    int submitted = 0;
    for (size_t i = 0; i < BATCH; i++) {
        weft_call *call = prepare(&jobs[i], seed);
        weft_response *response = NULL;
        if (i % 3 == 0) {
            weft_call_execute(call, &response);
        } else if (i % 3 == 1) {
            REQUIRE(weft_call_enqueue(call, on_result, &jobs[i]) == WEFT_OK);
        } else {
            REQUIRE(weft_call_submit(call, queue, i) == WEFT_OK);
            submitted++;
        }
        if (jobs[i].canceled)
            weft_call_cancel(call);
        if (i % 3 == 0)
            on_result(call, response, &jobs[i]);
        weft_response_release(response);
        weft_call_release(call);
    }
    for (weft_event event; submitted-- > 0; weft_event_release(&event)) {
        REQUIRE(weft_queue_poll(queue, &event, 1, PATIENCE_MS) == 1);
        bool answered = event.kind == WEFT_EVENT_RESPONSE;
        check(&jobs[event.tag], answered ? event.handle : NULL, answered ? NULL : event.handle);
    }
    for (size_t i = 0; i < BATCH; i++)
        thread_await_that(jobs[i].done);
}

static void *work(void *seed)
{
    weft_queue *queue;
    REQUIRE(weft_queue_new(clients[0], &queue) == WEFT_OK);
    while (started < total) {
        uint64_t failed_before = failed;
        run_batch(queue, seed);
        /* Otherwise most calls would be spent on a server that is down. */
        if (failed > failed_before)
            poll(NULL, 0, 20);
    }
    weft_queue_release(queue);
    return NULL;
}

static void configure_nginx(void)
{
    nginx = service_new();
    secure_port = refusing_port();
    for (size_t i = 0; i < WEFT_COUNT(lengths); i++)
        scratch_file(nginx->folder, scratch_printf("%zu", lengths[i]),
                     (weft_slice){content.data, lengths[i]});
    const char *text = scratch_printf(
        "daemon off; pid nginx.pid; error_log stderr crit; %s events {}\n"
        "http {\n"
        "  access_log off; log_format number $args; client_body_temp_path body;\n"
        "  proxy_temp_path proxy; fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi;\n"
        "  scgi_temp_path scgi;\n"
        "  server {\n"
        "    listen 127.0.0.1:%u; listen 127.0.0.1:%u ssl http2; root .;\n"
        "    ssl_certificate %s; ssl_certificate_key %s;\n"
        "    location /gzip/ { alias ./; gzip on; gzip_types *; }\n"
        "    location /moved/ { rewrite ^/moved(.*) $1 redirect; }\n"
        "    location /post/ { access_log posts.log number; return 200 %c; }\n"
        "  }\n"
        "}\n",
        geteuid() == 0 ? "user root;" : "", nginx->port, secure_port, default_certificate()->file,
        default_certificate()->key_file, content.data[0]);
    scratch_file(nginx->folder, "nginx.conf", weft_str(text));
}

/* In a process group of its own, so that one signal kills its workers too. */
static void start_nginx(void)
{
    service_start(
        nginx, (const char *[]){"setsid", "nginx", "-p", nginx->folder, "-c", "nginx.conf", NULL});
}

static void kill_group(void)
{
    if (nginx && nginx->pid > 0)
        kill(-nginx->pid, SIGKILL);
}

static void kill_nginx(void)
{
    kill_group();
    service_stop(nginx);
}

static void die_with_nginx(int number)
{
    kill_group();
    signal(number, SIG_DFL);
    raise(number);
}

static void report_progress(int64_t began)
{
    printf("%5jd s: %ju calls, %ju failed; heap %zu KiB, %zu descriptors, %zu threads\n",
           (intmax_t)(monotonic_ms() - began) / 1000, (uintmax_t)started, (uintmax_t)failed,
           heap_bytes() / WEFT_KIB, descriptor_count(), thread_count());
}

static void upset_nginx_until_the_end(void)
{
    int reloads = 0, kills = 0;
    int64_t began = monotonic_ms();
    uint64_t reports = 0;
    for (uint64_t next = CALLS_PER_UPSET; next < total; next = started + CALLS_PER_UPSET) {
        for (uint64_t seen; (seen = started) < next;)
            await_that(started > seen);
        if (next * REPORTS / total > reports) {
            reports = next * REPORTS / total;
            report_progress(began);
        }
        if (reloads < 3 * (kills + 1)) {
            kill(nginx->pid, SIGHUP);
            reloads++;
        } else {
            kill_nginx();
            start_nginx();
            kills++;
        }
    }
    printf("nginx was reloaded %d times and killed %d times\n", reloads, kills);
}

static void check_posts(void)
{
    FILE *log = fopen(scratch_printf("%s/posts.log", nginx->folder), "r");
    assert_non_null(log);
    uint64_t logged = 0;
    for (char line[32]; fgets(line, sizeof line, log); logged++) {
        uint64_t number = strtoull(line, NULL, 10);
        assert_in_range(number, 0, started - 1);
        assert_int_equal(++posts[number].logged, 1);
        assert_false(posts[number].disowned);
    }
    fclose(log);
    assert_true(logged > 0);
    printf("nginx logged %ju POSTs, none twice\n", (uintmax_t)logged);
}

static void make_clients(void)
{
    clients[2] = client_build(client_builder());
    weft_client_builder *builder = weft_client_builder_new(clients[2]);
    weft_client_builder_set_protocols(builder, WEFT_PROTOCOLS_HTTP_1_1);
    clients[1] = client_build(builder);
    clients[0] = weft_client_retain(clients[2]);
}

static void soak(void **state)
{
    (void)state;
    content = scratch_pattern(lengths[WEFT_COUNT(lengths) - 1]);
    posts = scratch_alloc((total + (uint64_t)THREADS * BATCH) * sizeof *posts);
    configure_nginx();
    start_nginx();
    size_t descriptors = descriptor_count(), threads = threads_at_rest(), heap = heap_bytes();

    make_clients();
    uint64_t seeds[THREADS];
    pthread_t workers[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        seeds[i] = i + 1;
        workers[i] = thread_start(work, &seeds[i]);
    }
    upset_nginx_until_the_end();
    for (size_t i = 0; i < THREADS; i++)
        thread_join(workers[i]);
    size_t heap_with_client = heap_bytes();
    for (size_t i = 0; i < WEFT_COUNT(clients); i++)
        weft_client_release(clients[i]);
    await_that(descriptor_count() == descriptors && thread_count() <= threads);
    kill_nginx();

    printf("%ju calls: %ju whole, %ju canceled, %ju failed\n", (uintmax_t)started, (uintmax_t)whole,
           (uintmax_t)canceled, (uintmax_t)failed);
    printf("heap: %zu KiB before, %zu KiB at the end, %zu KiB once released\n", heap / WEFT_KIB,
           heap_with_client / WEFT_KIB, heap_bytes() / WEFT_KIB);
    assert_int_equal(whole + canceled + failed, started);
    assert_true(whole > started / 2);
    assert_in_range(heap_with_client, 0, heap + 16 * WEFT_MIB);
    /* OpenSSL keeps its tables of algorithms. */
    assert_in_range(heap_bytes(), 0, heap + WEFT_MIB);
    check_posts();
}

int main(int count, char **arguments)
{
    if (count != 2 || weft_slice_to_decimal(weft_str(arguments[1]), UINT32_MAX, &total) < 0) {
        fputs("usage: soak CALLS\n", stderr);
        return 2;
    }
    alarm(0); /* Each wait has its own limit. */
    signal(SIGABRT, die_with_nginx);
    signal(SIGINT, die_with_nginx);
    signal(SIGTERM, die_with_nginx);
    setenv("PATH", scratch_printf("%s:/usr/sbin", getenv("PATH")), 1);
    const struct CMUnitTest tests[] = {cmocka_unit_test(soak)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    kill_nginx();
    return failures;
}
