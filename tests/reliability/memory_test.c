/*
 * Whatever a server sends, and however slowly it is read, memory stays within a bound. Each case
 * measures the heap, and runs under the system's caps on memory and processor time.
 */
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "coding/encode.h"
#include "reliability/usage.h"
#include "support/fixture.h"
#include "support/service.h"

#define WIDEST_WINDOW (16 * WEFT_MIB)
#define THREAD_STACK (512 * WEFT_KIB)
#define CAP_MARGIN (16 * WEFT_MIB) /* For stacks, and the gaps in the heap. */
#define CAP_SECONDS 30

static size_t heap_before, heap_peak, heap_bound;
static struct rlimit usual_memory, usual_time;

/* What RLIMIT_DATA counts: every private mapping that can be written. */
static size_t data_bytes(void)
{
    FILE *status = fopen("/proc/self/status", "r");
    assert_non_null(status);
    char line[256];
    while (fgets(line, sizeof line, status) && strncmp(line, "VmData:", 7) != 0)
        continue;
    fclose(status);
    return strtoull(line + 7, NULL, 10) * WEFT_KIB;
}

static void cap(int resource, struct rlimit usual, rlim_t amount)
{
    usual.rlim_cur = WEFT_MIN(usual.rlim_cur, amount);
    assert_int_equal(setrlimit(resource, &usual), 0);
}

static void start_measuring(size_t bound)
{
    cap(RLIMIT_CPU, usual_time, clock() / CLOCKS_PER_SEC + CAP_SECONDS);
    /* A sanitizer reserves its heap beforehand and holds freed memory back, so no cap fits it. */
    if (!is_sanitized()) {
        malloc_trim(0);
        cap(RLIMIT_DATA, usual_memory, data_bytes() + bound + CAP_MARGIN);
        assert_ptr_equal(
            mmap(NULL, 2 * (bound + CAP_MARGIN), PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
            MAP_FAILED);
    }
    heap_bound = bound;
    heap_peak = heap_before = heap_bytes();
}

static void measure(void)
{
    size_t now = heap_bytes();
    heap_peak = WEFT_MAX(heap_peak, now);
}

static void assert_within_bound(void)
{
    measure();
    cap(RLIMIT_CPU, usual_time, RLIM_INFINITY);
    cap(RLIMIT_DATA, usual_memory, RLIM_INFINITY);
    print_message("the heap grew by %zu KiB\n", (heap_peak - heap_before) / WEFT_KIB);
    assert_in_range(heap_peak - heap_before, 0, heap_bound);
}

static void assert_other_calls_go_on(fixture *f)
{
    fixture_other(f, (server_options){.otherwise = {.body = "fine"}});
    assert_answer(fetch(f->client, server_url(f->other, "/")), 200, "fine");
}

static uint64_t received_by(weft_call *call)
{
    uint64_t received;
    weft_call_progress(call, NULL, &received);
    return received;
}

static void a_slow_reader_holds_one_window(void **state)
{
    fixture *f = *state;
    weft_slice content = scratch_pattern(3 * WIDEST_WINDOW), rest = content;
    test_service *nginx = service_start_nginx(false, true, NULL);
    scratch_file(nginx->folder, "large", content);
    start_measuring(WIDEST_WINDOW + 3 * WEFT_MIB);
    weft_call *call = call_get(f->client, scratch_printf("http://127.0.0.1:%u/large", nginx->port));
    weft_response *response;
    assert_ok(weft_call_execute(call, &response));
    await_that(received_by(call) == WIDEST_WINDOW);
    while (rest.length > 0) {
        /* Credit goes back half a window at a time, so this is as far ahead as is certain. */
        size_t ahead = WEFT_MIN(rest.length, WIDEST_WINDOW / 2);
        await_that(received_by(call) >= content.length - rest.length + ahead);
        measure();
        weft_slice piece;
        assert_ok(weft_source_read(weft_response_body(response), &piece));
        assert_true(weft_slice_equal(piece, weft_slice_take(&rest, piece.length)));
    }
    assert_within_bound();
    weft_response_release(response);
    weft_call_release(call);
    service_stop(nginx);
}

static void a_thousand_unread_streams_share_a_budget(void **state)
{
    enum {
        STREAMS = 1000,
        FIRST_WINDOW = 65535
    };
    fixture *f = *state;
    test_service *nginx = service_start_nginx(
        false, true, "http2_max_concurrent_streams 2000; keepalive_requests 2000;");
    assert_int_equal(truncate(scratch_file(nginx->folder, "large", WEFT_TEXT("")), 1 << 30), 0);
    scratch_file(nginx->folder, "small", WEFT_TEXT("fine"));
    const char *url = scratch_printf("http://127.0.0.1:%u/large", nginx->port);
    static weft_call *calls[STREAMS];
    static weft_response *responses[STREAMS];
    /* ThreadSanitizer rounds each buffer of 64 KiB up by a quarter. */
    start_measuring(STREAMS * 96 * WEFT_KIB + 64 * WEFT_MIB);
    for (size_t i = 0; i < STREAMS; i++) {
        calls[i] = call_get(f->client, url);
        assert_ok(weft_call_execute(calls[i], &responses[i]));
    }
    for (size_t i = 0; i < STREAMS; i++)
        await_that(received_by(calls[i]) >= FIRST_WINDOW);
    assert_answer(fetch(f->client, scratch_printf("http://127.0.0.1:%u/small", nginx->port)), 200,
                  "fine");
    assert_within_bound();
    for (size_t i = 0; i < STREAMS; i++) {
        weft_response_release(responses[i]);
        weft_call_release(calls[i]);
    }
    service_stop(nginx);
}

static const struct bomb {
    const char *name;
    encoding encoding;
} bombs[] = {{"gzip", GZIP}, {"zstd", ZSTD}};

static void a_compression_bomb_is_read_in_pieces_up_to_the_cap(void **state)
{
    fixture *f = *state;
    const struct bomb *row = f->row;
    weft_slice zeroes = {scratch_alloc(WEFT_MIB), WEFT_MIB};
    weft_buffer bomb = {0};
    encode(&bomb, row->encoding, zeroes, true);
    weft_slice frame = scratch_keep(&bomb);
    for (int i = 0; i < 128; i++)
        weft_buffer_append(&bomb, frame);
    weft_slice body = scratch_keep(&bomb);
    server_add(f->server, (test_reply){.headers = scratch_printf("Content-Encoding: %s", row->name),
                                       .body = body.data,
                                       .body_length = body.length});
    fixture_set(f, set_max_response_bytes, 64 * WEFT_MIB);
    start_measuring(4 * WEFT_MIB);
    weft_call *call = fixture_call(f, "/");
    weft_response *response;
    assert_ok(weft_call_execute(call, &response));
    weft_status status;
    for (weft_slice piece;
         (status = weft_source_read(weft_response_body(response), &piece)) == WEFT_OK;)
        measure();
    assert_status(status, WEFT_ERR_LIMIT);
    assert_other_calls_go_on(f);
    assert_within_bound();
    weft_response_release(response);
    weft_call_release(call);
}

static void drip(test_exchange *exchange, void *user)
{
    (void)user;
    exchange_head(exchange, 200, NULL);
    for (int i = 0; i < 100 && exchange_write(exchange, WEFT_TEXT("x")); i++)
        continue;
    exchange_fault(exchange, FAULT_STALL);
}

static void a_drip_ends_at_the_call_timeout(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.bytewise = true, .handler = drip});
    fixture_set(f, set_read_timeout, 0);
    fixture_set(f, set_call_timeout, 600000);
    start_measuring(4 * WEFT_MIB);
    pending_call *pending = pending_execute(fixture_call(f, "/"));
    await_that(received_by(pending->call) == 100);
    assert_other_calls_go_on(f);
    measure();
    assert_failure(pending_time_out(pending, f->client, 600000), WEFT_ERR_TIMEOUT);
    assert_within_bound();
}

/* ---- Floods, from a server that reads nothing once it has the request */

typedef struct flood {
    const char *name;
    weft_status result;
    const char *opening, *repeated; /* On HTTP/1.1. */
    test_frame frame;               /* On HTTP/2. */
    enum {
        NO_HEAD,
        OPEN_HEAD,
        WHOLE_HEAD
    } after;
} flood;

#define BYTES(text)                                                                                \
    {                                                                                              \
        text, sizeof(text) - 1                                                                     \
    }

static const flood http1_floods[] = {
    {"headers", WEFT_ERR_LIMIT, "HTTP/1.1 200 OK\r\n", "A: b\r\n"},
    {"one header", WEFT_ERR_LIMIT, "HTTP/1.1 200 OK\r\nA: ", "b"},
    {"interim responses", WEFT_ERR_LIMIT, "", "HTTP/1.1 103 Hints\r\n\r\n"},
    {"trailers", WEFT_ERR_LIMIT, "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n",
     "A: b\r\n"},
};

static const flood http2_floods[] = {
    {"PING", WEFT_ERR_PROTOCOL, .frame = {NGHTTP2_PING, 0, 0, BYTES("12345678")}},
    {"SETTINGS", WEFT_ERR_PROTOCOL, .frame = {NGHTTP2_SETTINGS}},
    {"interim responses", WEFT_ERR_LIMIT,
     .frame = {NGHTTP2_HEADERS, NGHTTP2_FLAG_END_HEADERS, 1, BYTES("\010\003103")}},
    {"headers", WEFT_ERR_LIMIT, .frame = {NGHTTP2_CONTINUATION, 0, 1, BYTES("\0\001a\001b")},
     .after = OPEN_HEAD},
    {"empty CONTINUATION", WEFT_ERR_LIMIT, .frame = {NGHTTP2_CONTINUATION, 0, 1},
     .after = OPEN_HEAD},
    {"PUSH_PROMISE", WEFT_ERR_PROTOCOL,
     .frame = {NGHTTP2_PUSH_PROMISE, NGHTTP2_FLAG_END_HEADERS, 1, BYTES("\0\0\0\0")}},
    {"empty DATA", WEFT_ERR_TIMEOUT, .frame = {NGHTTP2_DATA, 0, 1}, .after = WHOLE_HEAD},
    {"unknown frames", WEFT_ERR_TIMEOUT, .frame = {0xee}},
};

static weft_slice opening, wave;
static _Atomic bool flood_over;

static weft_slice compose_opening(const flood *row)
{
    if (row->opening)
        return weft_str(row->opening);
    weft_buffer bytes = {0};
    weft_buffer_append(&bytes, frame_bytes((test_frame){.type = NGHTTP2_SETTINGS}));
    test_frame head = frame_headers(1, 0, ":status: 200");
    if (row->after == OPEN_HEAD)
        head.flags = 0;
    if (row->after != NO_HEAD)
        weft_buffer_append(&bytes, frame_bytes(head));
    return scratch_keep(&bytes);
}

static weft_slice compose_wave(const flood *row)
{
    weft_buffer bytes = {0};
    weft_slice unit = row->repeated ? weft_str(row->repeated) : frame_bytes(row->frame);
    for (uint32_t promised = 2; weft_buffer_length(&bytes) < 64 * WEFT_KIB; promised += 2) {
        REQUIRE(weft_buffer_append(&bytes, unit));
        if (row->frame.type == NGHTTP2_PUSH_PROMISE)
            memcpy(bytes.memory + bytes.end - 4, &(uint32_t){htobe32(promised)}, 4);
    }
    return scratch_keep(&bytes);
}

static void await_request(test_wire *wire, bool http2)
{
    if (!http2) {
        wire_read_line(wire);
        return;
    }
    weft_slice header = wire_read_exactly(wire, NGHTTP2_CLIENT_MAGIC_LEN);
    while (header.data && (header = wire_read_exactly(wire, 9)).data &&
           header.data[3] != NGHTTP2_HEADERS)
        wire_read_exactly(wire, (uint8_t)header.data[2]);
}

/* A flood that must be refused goes far past the cap. One that is only ignored is read in full. */
static void pour(test_wire *wire, void *user)
{
    const fixture *f = user;
    const flood *row = f->row;
    size_t length = (row->result == WEFT_ERR_TIMEOUT ? 8 : 256) * WEFT_MIB;
    await_request(wire, f->http2);
    wire_write(wire, opening);
    for (size_t sent = 0; sent < length && wire_write(wire, wave);)
        sent += wave.length;
    flood_over = true;
    wire_await_gate(wire, 1);
}

static void a_flood_fails_its_call_alone(void **state)
{
    fixture *f = *state;
    const flood *row = f->row;
    opening = compose_opening(row);
    wave = compose_wave(row);
    flood_over = false;
    fixture_serve(f, (server_options){.serve = pour, .user = f});
    start_measuring(4 * WEFT_MIB);
    pending_call *pending = pending_execute(fixture_call(f, "/"));
    await_that((measure(), flood_over || pending->done));
    assert_other_calls_go_on(f);
    assert_failure(row->result == WEFT_ERR_TIMEOUT ? pending_time_out(pending, f->client, 60000)
                                                   : pending_finish(pending),
                   row->result);
    assert_within_bound();
}

int main(void)
{
    REQUIRE(getrlimit(RLIMIT_DATA, &usual_memory) == 0 && getrlimit(RLIMIT_CPU, &usual_time) == 0);
    /* Stacks count against the cap in full, and would hide more than a case may take. */
    pthread_attr_t small;
    REQUIRE(is_sanitized() || (pthread_attr_init(&small) == 0 &&
                               pthread_attr_setstacksize(&small, THREAD_STACK) == 0 &&
                               pthread_setattr_default_np(&small) == 0));
    const struct CMUnitTest tests[] = {
        OVER_HTTP2(a_slow_reader_holds_one_window),
        OVER_HTTP2(a_thousand_unread_streams_share_a_budget),
        OVER_BOTH(a_drip_ends_at_the_call_timeout),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) +
           RUN_ROWS_OVER_BOTH(bombs, a_compression_bomb_is_read_in_pieces_up_to_the_cap) +
           RUN_ROWS(http1_floods, a_flood_fails_its_call_alone, .http2 = false) +
           RUN_ROWS(http2_floods, a_flood_fails_its_call_alone, .http2 = true);
}
