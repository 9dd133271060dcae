#include "workload.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    DIGITS_MAX = 20
};

void bench_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    _exit(1);
}

void *bench_calloc(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        bench_fail("out of memory");
    return memory;
}

static double seconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* NULL when the argument is absent. */
static const char *text(char **argv, const char *key)
{
    size_t length = strlen(key);
    for (argv++; *argv; argv++)
        if (strncmp(*argv, key, length) == 0 && (*argv)[length] == '=')
            return *argv + length + 1;
    return NULL;
}

static uint64_t number(char **argv, const char *key)
{
    const char *value = text(argv, key);
    if (!value)
        bench_fail("the argument %s= is missing", key);
    return strtoull(value, NULL, 10);
}

static uint64_t file_size(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        bench_fail("%s: %m", path);
    return (uint64_t)status.st_size;
}

static char *read_file(const char *path, size_t size)
{
    char *bytes = bench_calloc(size, 1);
    FILE *file = fopen(path, "rb");
    if (!file || fread(bytes, 1, size, file) != size)
        bench_fail("cannot read %s", path);
    fclose(file);
    return bytes;
}

const bench_options *bench_parse(int argc, char **argv)
{
    static bench_options options;
    if (argc < 2)
        bench_fail("usage: %s KEY=VALUE... (see bench/README.md)", argv[0]);
    options = (bench_options){
        .mode = text(argv, "mode"),
        .url = text(argv, "url"),
        .ca = text(argv, "ca"),
        .upload = text(argv, "upload"),
        .cache = text(argv, "cache"),
        .tier = text(argv, "tier"),
        .feature = text(argv, "feature"),
        .beside = text(argv, "beside"),
        .calls = number(argv, "calls"),
        .warmup = number(argv, "warmup"),
        .concurrency = number(argv, "concurrency"),
        .limit = number(argv, "limit"),
        .paths = number(argv, "paths"),
        .expect = number(argv, "expect"),
        .http = number(argv, "http"),
        .gzip = number(argv, "gzip"),
        .burst = text(argv, "burst") ? number(argv, "burst") : 0,
        .size = text(argv, "size") ? number(argv, "size") : 0,
    };
    if (!options.mode || !options.url || strlen(options.url) + DIGITS_MAX >= BENCH_URL_MAX)
        bench_fail("mode= and a short url= are required");
    if (!options.calls || !options.concurrency || !options.paths)
        bench_fail("calls=, concurrency= and paths= must be above 0");
    const char *post = text(argv, "post");
    if (post || options.upload)
        options.body_size = file_size(post ? post : options.upload);
    if (post)
        options.post = read_file(post, options.body_size);
    return &options;
}

size_t bench_begin(bench_batch *batch, bench_call *call, char url[BENCH_URL_MAX])
{
    uint64_t index = atomic_fetch_add_explicit(&batch->begun, 1, memory_order_relaxed);
    if (index >= batch->calls)
        return 0;
    *call = (bench_call){.index = index, .started = seconds(CLOCK_MONOTONIC)};
    /* A WebSocket's call has no URL of its own. */
    if (!url)
        return 1;
    /* Not snprintf(), which would be about 3% of the quickest client's call. */
    char digits[DIGITS_MAX], *first = digits + sizeof digits;
    uint64_t path = index % batch->options->paths;
    do
        *--first = (char)('0' + path % 10);
    while ((path /= 10) > 0);
    char *end =
        mempcpy(stpcpy(url, batch->options->url), first, (size_t)(digits + sizeof digits - first));
    *end = '\0';
    return (size_t)(end - url);
}

void bench_finish(bench_batch *batch, const bench_call *call, long status, unsigned http,
                  bool has_content_type)
{
    const bench_options *options = batch->options;
    if (status != 200 || http != options->http || call->bytes != options->expect ||
        !has_content_type)
        bench_fail("wrong response: status %ld, HTTP/%u, %" PRIu64 " bytes, %s content type",
                   status, http, call->bytes, has_content_type ? "a" : "no");
    batch->latencies[call->index] = (float)(seconds(CLOCK_MONOTONIC) - call->started);
}

void bench_threads(bench_batch *batch, void *(*work)(void *))
{
    if (batch->concurrency == 1) {
        work(batch);
        return;
    }
    pthread_t *threads = bench_calloc(batch->concurrency, sizeof *threads);
    for (uint64_t i = 0; i < batch->concurrency; i++)
        if (pthread_create(&threads[i], NULL, work, batch) != 0)
            bench_fail("cannot start a thread");
    for (uint64_t i = 0; i < batch->concurrency; i++)
        pthread_join(threads[i], NULL);
    free(threads);
}

static bench_batch new_batch(const bench_options *options, uint64_t calls, bool measured)
{
    return (bench_batch){
        .options = options,
        .calls = calls,
        .concurrency = calls < options->concurrency ? calls : options->concurrency,
        .measured = measured,
        .latencies = bench_calloc(calls, sizeof(float)),
    };
}

/* Not getrusage, whose peak includes the process that started this one. */
static long peak_kib(void)
{
    char line[256];
    FILE *status = fopen("/proc/self/status", "r");
    while (status && fgets(line, sizeof line, status))
        if (strncmp(line, "VmHWM:", 6) == 0) {
            fclose(status);
            return strtol(line + 6, NULL, 10);
        }
    bench_fail("cannot read the peak memory");
}

static int compare_floats(const void *left, const void *right)
{
    float a = *(const float *)left, b = *(const float *)right;
    return (a > b) - (a < b);
}

void bench_measure(const bench_options *options, const char *version, void (*run)(bench_batch *))
{
    bench_batch warmup = new_batch(options, options->warmup, false);
    if (warmup.calls > 0)
        run(&warmup);
    free(warmup.latencies);

    bench_batch batch = new_batch(options, options->calls, true);
    double cpu = seconds(CLOCK_PROCESS_CPUTIME_ID), wall = seconds(CLOCK_MONOTONIC);
    run(&batch);
    wall = seconds(CLOCK_MONOTONIC) - wall;
    cpu = seconds(CLOCK_PROCESS_CPUTIME_ID) - cpu;
    long peak = peak_kib();

    qsort(batch.latencies, batch.calls, sizeof(float), compare_floats);
    if (batch.latencies[0] <= 0)
        bench_fail("a call never finished");
    printf("{\"wall\":%.9f,\"cpu\":%.9f,\"p50\":%.9f,\"p99\":%.9f,\"peak_kib\":%ld,"
           "\"version\":\"%s\"}\n",
           wall, cpu, batch.latencies[batch.calls / 2], batch.latencies[batch.calls * 99 / 100],
           peak, version);
    /* Exit handlers are skipped, because `cold` times the whole process. */
    _exit(fflush(stdout) != 0);
}
