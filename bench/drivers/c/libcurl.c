/* libcurl: the multi interface on epoll, with easy handles reused. */
#include "workload.h"

#include <curl/curl.h>
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <time.h>
#include <unistd.h>

typedef struct slot {
    CURL *easy;
    struct curl_slist *headers;
    FILE *upload;
    bench_call call;
    struct slot *next; /* In the inbox. */
    sem_t done;
} slot;

/*
 * libcurl 8.23 can keep the last bytes of an HTTP/2 batch in a buffer, and set no timer for them.
 * After this long a silence it is told to read its latest socket again.
 */
#define STALL_MS 100

static const bench_options *options;
static CURLM *multi;
static int poller;
static curl_socket_t latest_socket = CURL_SOCKET_TIMEOUT;
static int64_t deadline_ms = -1;

/* A multi handle belongs to one thread, so blocking threads share it by leaving calls here. */
static struct {
    pthread_mutex_t lock;
    slot *first;
    int wake;
} inbox = {.lock = PTHREAD_MUTEX_INITIALIZER};

#define SET(easy, option, value) check(curl_easy_setopt(easy, option, value), #option)

static void check(CURLcode code, const char *what)
{
    if (code != CURLE_OK)
        bench_fail("%s: %s", what, curl_easy_strerror(code));
}

static int64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static size_t on_body(char *data, size_t size, size_t count, void *user)
{
    (void)data;
    ((slot *)user)->call.bytes += size * count;
    return size * count;
}

static void slot_open(slot *s)
{
    CURL *easy = s->easy = curl_easy_init();
    if (!easy)
        bench_fail("out of memory");
    SET(easy, CURLOPT_PRIVATE, s);
    SET(easy, CURLOPT_WRITEFUNCTION, on_body);
    SET(easy, CURLOPT_WRITEDATA, s);
    SET(easy, CURLOPT_NOSIGNAL, 1L);
    SET(easy, CURLOPT_HTTP_VERSION,
        options->http == 2 ? (long)CURL_HTTP_VERSION_2TLS : (long)CURL_HTTP_VERSION_1_1);
    SET(easy, CURLOPT_PIPEWAIT, (long)(options->http == 2));
    /* New OpenSSL would also make a post-quantum key share, which the servers ignore. */
    SET(easy, CURLOPT_SSL_EC_CURVES, "X25519:P-256");
    /* The system's hashed directory is much quicker to open than its bundle. */
    SET(easy, CURLOPT_CAINFO, options->ca);
    SET(easy, CURLOPT_CAPATH, options->ca ? NULL : getenv("SSL_CERT_DIR"));
    if (options->gzip)
        SET(easy, CURLOPT_ACCEPT_ENCODING, "gzip");
    if (options->expect > BENCH_READ_SIZE)
        SET(easy, CURLOPT_BUFFERSIZE, (long)BENCH_READ_SIZE);
    if (options->upload) {
        if (!(s->upload = fopen(options->upload, "rb")))
            bench_fail("%s: %m", options->upload);
        SET(easy, CURLOPT_POST, 1L);
        SET(easy, CURLOPT_READDATA, s->upload);
        SET(easy, CURLOPT_UPLOAD_BUFFERSIZE, (long)BENCH_READ_SIZE);
    }
}

static void slot_close(slot *s)
{
    curl_easy_cleanup(s->easy);
    if (s->upload)
        fclose(s->upload);
}

static void add_header(slot *s, const char *line)
{
    if (!(s->headers = curl_slist_append(s->headers, line)))
        bench_fail("out of memory");
}

static bool prepare(bench_batch *batch, slot *s)
{
    char url[BENCH_URL_MAX];
    if (!bench_begin(batch, &s->call, url))
        return false;
    add_header(s, "accept: " BENCH_ACCEPT);
    add_header(s, "authorization: " BENCH_AUTHORIZATION);
    add_header(s, "user-agent: " BENCH_USER_AGENT);
    if (options->body_size > 0) {
        add_header(s, "content-type: " BENCH_BODY_TYPE);
        add_header(s, "expect:");
        SET(s->easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)options->body_size);
        if (s->upload)
            rewind(s->upload);
        else
            SET(s->easy, CURLOPT_POSTFIELDS, options->post);
    }
    SET(s->easy, CURLOPT_URL, url);
    SET(s->easy, CURLOPT_HTTPHEADER, s->headers);
    return true;
}

static void finish(bench_batch *batch, slot *s)
{
    long status = 0, version = 0;
    char *type = NULL;
    curl_easy_getinfo(s->easy, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(s->easy, CURLINFO_HTTP_VERSION, &version);
    curl_easy_getinfo(s->easy, CURLINFO_CONTENT_TYPE, &type);
    curl_slist_free_all(s->headers);
    s->headers = NULL;
    bench_finish(batch, &s->call, status, version == CURL_HTTP_VERSION_2_0 ? 2 : 1, type != NULL);
}

static int on_socket(CURL *easy, curl_socket_t fd, int what, void *user, void *socket_user)
{
    (void)easy, (void)user, (void)socket_user;
    struct epoll_event event = {
        .events = (what & CURL_POLL_IN ? EPOLLIN : 0) | (what & CURL_POLL_OUT ? EPOLLOUT : 0),
        .data.fd = fd,
    };
    if (what == CURL_POLL_REMOVE)
        epoll_ctl(poller, EPOLL_CTL_DEL, fd, NULL);
    else if (epoll_ctl(poller, EPOLL_CTL_MOD, fd, &event) != 0 && errno == ENOENT)
        return epoll_ctl(poller, EPOLL_CTL_ADD, fd, &event);
    return 0;
}

static int on_timer(CURLM *handle, long timeout_ms, void *user)
{
    (void)handle, (void)user;
    deadline_ms = timeout_ms < 0 ? -1 : timeout_ms == 0 ? 0 : now_ms() + timeout_ms;
    return 0;
}

static void start(slot *s)
{
    if (curl_multi_add_handle(multi, s->easy) != CURLM_OK)
        bench_fail("cannot add a transfer");
}

static void start_inbox(void)
{
    eventfd_t count;
    eventfd_read(inbox.wake, &count);
    pthread_mutex_lock(&inbox.lock);
    slot *first = inbox.first;
    inbox.first = NULL;
    pthread_mutex_unlock(&inbox.lock);
    for (slot *s = first; s; s = s->next)
        start(s);
}

/* Runs the timer if it is due, else waits for the sockets and serves them. */
static void turn(void)
{
    int running;
    int64_t wait_ms = deadline_ms < 0 ? -1 : deadline_ms - now_ms();
    if (deadline_ms >= 0 && wait_ms <= 0) {
        deadline_ms = -1;
        curl_multi_socket_action(multi, CURL_SOCKET_TIMEOUT, 0, &running);
        return;
    }
    struct epoll_event events[64];
    bool stalls = wait_ms < 0 || wait_ms > STALL_MS;
    int count = epoll_wait(poller, events, 64, stalls ? STALL_MS : (int)wait_ms);
    if (count == 0 && stalls)
        curl_multi_socket_action(multi, latest_socket, CURL_CSELECT_IN, &running);
    for (int i = 0; i < count; i++) {
        int ready = (events[i].events & EPOLLIN ? CURL_CSELECT_IN : 0) |
                    (events[i].events & EPOLLOUT ? CURL_CSELECT_OUT : 0);
        if (events[i].data.fd == inbox.wake) {
            start_inbox();
        } else {
            latest_socket = events[i].data.fd;
            curl_multi_socket_action(multi, latest_socket, ready, &running);
        }
    }
}

static slot *next_done(void)
{
    int left;
    const CURLMsg *message;
    while (!(message = curl_multi_info_read(multi, &left)))
        turn();
    check(message->data.result, "transfer");
    char *user;
    curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &user);
    curl_multi_remove_handle(multi, message->easy_handle);
    return (slot *)user;
}

static void run_multi(bench_batch *batch)
{
    slot *slots = bench_calloc(batch->concurrency, sizeof *slots);
    for (uint64_t i = 0; i < batch->concurrency; i++) {
        slot_open(&slots[i]);
        prepare(batch, &slots[i]);
        start(&slots[i]);
    }
    for (uint64_t done = 0; done < batch->calls; done++) {
        slot *s = next_done();
        finish(batch, s);
        if (prepare(batch, s))
            start(s);
        else
            slot_close(s);
    }
    free(slots);
}

static void *call_through_inbox(void *batch)
{
    slot s = {0};
    slot_open(&s);
    sem_init(&s.done, 0, 0);
    while (prepare(batch, &s)) {
        pthread_mutex_lock(&inbox.lock);
        bool was_empty = !(s.next = inbox.first);
        inbox.first = &s;
        pthread_mutex_unlock(&inbox.lock);
        if (was_empty)
            eventfd_write(inbox.wake, 1);
        while (sem_wait(&s.done) != 0)
            continue;
        finish(batch, &s);
    }
    slot_close(&s);
    return NULL;
}

static void *serve_inbox(void *batch)
{
    for (uint64_t done = 0; done < ((bench_batch *)batch)->calls; done++)
        sem_post(&next_done()->done);
    return NULL;
}

static void run_threads(bench_batch *batch)
{
    pthread_t server;
    if (pthread_create(&server, NULL, serve_inbox, batch) != 0)
        bench_fail("cannot start a thread");
    bench_threads(batch, call_through_inbox);
    pthread_join(server, NULL);
}

/* One handle for both batches, because it owns the connection. */
static void run_easy(bench_batch *batch)
{
    static slot s;
    if (!s.easy)
        slot_open(&s);
    while (prepare(batch, &s)) {
        check(curl_easy_perform(s.easy), "transfer");
        finish(batch, &s);
    }
}

static void multi_open(void)
{
    poller = epoll_create1(0);
    inbox.wake = eventfd(0, EFD_NONBLOCK);
    struct epoll_event event = {.events = EPOLLIN, .data.fd = inbox.wake};
    if (epoll_ctl(poller, EPOLL_CTL_ADD, inbox.wake, &event) != 0 || !(multi = curl_multi_init()))
        bench_fail("cannot make the event loop: %m");
    long limit = (long)options->limit;
    curl_multi_setopt(multi, CURLMOPT_SOCKETFUNCTION, on_socket);
    curl_multi_setopt(multi, CURLMOPT_TIMERFUNCTION, on_timer);
    curl_multi_setopt(multi, CURLMOPT_MAX_CONCURRENT_STREAMS, limit);
    curl_multi_setopt(multi, CURLMOPT_MAX_HOST_CONNECTIONS, options->http == 2 ? 1L : limit);
    curl_multi_setopt(multi, CURLMOPT_MAXCONNECTS, limit);
}

int main(int argc, char **argv)
{
    options = bench_parse(argc, argv);
    check(curl_global_init(CURL_GLOBAL_DEFAULT), "curl_global_init");
    const curl_version_info_data *info = curl_version_info(CURLVERSION_NOW);
    char version[128];
    snprintf(version, sizeof version, "%s, %s", info->version, info->ssl_version);

    if (options->concurrency == 1)
        bench_measure(options, version, run_easy);
    multi_open();
    bench_measure(options, version, strcmp(options->mode, "blocking") ? run_multi : run_threads);
}
