/* What the C drivers share: the command line, the requests to make, the checks and the report.
 * bench/README.md describes the protocol. Any failure ends the process. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    BENCH_URL_MAX = 256,
    BENCH_READ_SIZE = 256 * 1024
};

#define BENCH_ACCEPT "application/json"
#define BENCH_AUTHORIZATION "Bearer 6f1c0b9e4d7a42c8b35e90f1a7d2c4e8"
#define BENCH_USER_AGENT "inventory-sync/2.4 (linux; x86_64)"
#define BENCH_BODY_TYPE "application/octet-stream"

typedef struct {
    const char *mode, *url, *ca, *upload, *cache, *tier, *feature, *beside;
    uint64_t calls, warmup, concurrency, limit, paths, expect, http, gzip, burst, size;
    const char *post; /* The bytes of the file that `post=` names, or NULL. */
    uint64_t body_size;
} bench_options;

/* The warm-up, or the measured calls. Any thread may begin and finish calls. */
typedef struct {
    const bench_options *options;
    uint64_t calls, concurrency;
    bool measured;
    atomic_uint_fast64_t begun;
    float *latencies;
} bench_batch;

typedef struct {
    uint64_t index, bytes;
    double started;
} bench_call;

_Noreturn void bench_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
void *bench_calloc(size_t count, size_t size);

const bench_options *bench_parse(int argc, char **argv);

/*
 * Starts the next call's clock and writes its URL, unless `url` is NULL. Returns 0 when no call is
 * left, and else the length of any URL.
 */
size_t bench_begin(bench_batch *batch, bench_call *call, char url[BENCH_URL_MAX]);

/* Stops the call's clock, and checks the response. `http` is the major version. */
void bench_finish(bench_batch *batch, const bench_call *call, long status, unsigned http,
                  bool has_content_type);

/* Runs `work(batch)` on one thread per concurrent call; a lone one runs on the caller's. */
void bench_threads(bench_batch *batch, void *(*work)(void *));

/* Runs the warm-up and the measured batch through `run`, and prints the report. */
_Noreturn void bench_measure(const bench_options *options, const char *version,
                             void (*run)(bench_batch *));

#endif
