/* HTTP/1 framing and persistence, with responses written out byte for byte. */
#include "support/fixture.h"

#define OK "HTTP/1.1 200 OK\r\n"
#define CHUNKED OK "Transfer-Encoding: chunked\r\n\r\n"

typedef enum ending {
    REUSED,  /* The server leaves the connection open, and weft uses it again. */
    RETIRED, /* The server leaves it open, and weft must not. */
    HUNG_UP  /* The server closes it. */
} ending;

static const struct framing_case {
    const char *name, *raw;
    ending ending;
    int result; /* A status, or else the kind of error. */
    const char *body;
} cases[] = {
    {"a length", OK "Content-Length: 2\r\n\r\nhi", REUSED, 200, "hi"},
    {"chunks", CHUNKED "1\r\nh\r\n1;a=b\r\ni\r\n0\r\n\r\n", REUSED, 200, "hi"},
    {"blanks after a chunk size", CHUNKED "2 \t\r\nhi\r\n0\r\n\r\n", REUSED, 200, "hi"},
    {"chunked in capitals", OK "Transfer-Encoding: CHUNKED\r\n\r\n0\r\n\r\n", REUSED, 200, ""},
    {"until close", OK "\r\nhi", HUNG_UP, 200, "hi"},
    {"bare line feeds", "HTTP/1.1 200 OK\nContent-Length: 2\n\nhi", REUSED, 200, "hi"},
    {"no reason", "HTTP/1.1 200\r\nContent-Length: 0\r\n\r\n", REUSED, 200, ""},
    {"a folded line", OK "Content-Length:\r\n 2\r\n\r\nhi", REUSED, 200, "hi"},
    {"equal lengths", OK "Content-Length: 2\r\nContent-Length: 2, 2\r\n\r\nhi", REUSED, 200, "hi"},
    {"chunked beats a length",
     OK "Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nhi\r\n0\r\n\r\n", RETIRED, 200,
     "hi"},
    {"a length beside another coding",
     OK "Transfer-Encoding: identity\r\nContent-Length: 2\r\n\r\nhi", RETIRED, 200, "hi"},
    {"304 with a length", "HTTP/1.1 304 N\r\nContent-Length: 9\r\n\r\n", REUSED, 304, ""},
    {"204 without framing", "HTTP/1.1 204 N\r\n\r\n", REUSED, 204, ""},
    {"interim responses",
     "HTTP/1.1 100 C\r\n\r\nHTTP/1.1 103 E\r\nContent-Length: 5\r\n\r\n" OK
     "Content-Length: 0\r\n\r\n",
     REUSED, 200, ""},
    {"close among tokens", OK "Connection: a, CLOSE\r\nContent-Length: 0\r\n\r\n", RETIRED, 200,
     ""},
    {"close within a token", OK "Connection: closet\r\nContent-Length: 0\r\n\r\n", REUSED, 200, ""},
    {"HTTP/1.0", "HTTP/1.0 200 OK\r\nContent-Length: 0\r\n\r\n", RETIRED, 200, ""},
    {"HTTP/1.0 kept alive",
     "HTTP/1.0 200 OK\r\nConnection: Keep-Alive\r\nContent-Length: 0\r\n\r\n", REUSED, 200, ""},

    {"a short body", OK "Content-Length: 3\r\n\r\nhi", HUNG_UP, WEFT_ERR_TRUNCATED},
    {"no last chunk", CHUNKED "2\r\nhi\r\n", HUNG_UP, WEFT_ERR_TRUNCATED},
    {"cut trailers", CHUNKED "2\r\nhi\r\n0\r\nA: b\r\n", HUNG_UP, WEFT_ERR_TRUNCATED},
    {"a cut head", OK "Content-Length: 0\r\n", HUNG_UP, WEFT_ERR_CONNECTION_LOST},
    {"only an interim response", "HTTP/1.1 100 C\r\n\r\n", HUNG_UP, WEFT_ERR_CONNECTION_LOST},
    {"conflicting lengths", OK "Content-Length: 1\r\nContent-Length: 2\r\n\r\nhi", RETIRED,
     WEFT_ERR_PROTOCOL},
    {"a coding that was not offered", OK "Transfer-Encoding: gzip, chunked\r\n\r\n0\r\n\r\n",
     RETIRED, WEFT_ERR_PROTOCOL},
    {"a signed length", OK "Content-Length: +2\r\n\r\nhi", RETIRED, WEFT_ERR_PROTOCOL},
    {"a length past 64 bits", OK "Content-Length: 18446744073709551618\r\n\r\nhi", RETIRED,
     WEFT_ERR_PROTOCOL},
    {"a bad chunk size", CHUNKED "x\r\n", RETIRED, WEFT_ERR_PROTOCOL},
    {"junk after a chunk", CHUNKED "1\r\nhi\r\n0\r\n\r\n", RETIRED, WEFT_ERR_PROTOCOL},
    {"a bare CR", OK "A: b\rc\r\nContent-Length: 0\r\n\r\n", RETIRED, WEFT_ERR_PROTOCOL},
    {"a bad name", OK "A b: c\r\nContent-Length: 0\r\n\r\n", RETIRED, WEFT_ERR_PROTOCOL},
    {"ICY", "ICY 200 OK\r\n\r\n", RETIRED, WEFT_ERR_PROTOCOL},
    {"an unrequested 101", "HTTP/1.1 101 S\r\nConnection: upgrade\r\nUpgrade: x\r\n\r\n", RETIRED,
     WEFT_ERR_PROTOCOL},
};

static void check_framing(fixture *f, bool bytewise)
{
    const struct framing_case *row = f->row;
    fixture_set(f, set_retry_on_failure, false);
    server_add(f->server, (test_reply){.raw = row->raw,
                                       .bytewise = bytewise,
                                       .after = row->ending == HUNG_UP ? FAULT_CLOSE : FAULT_NONE});
    call_outcome outcome = pending_finish(pending_execute(fixture_call(f, "/")));
    if (row->result < 0)
        assert_failure(outcome, row->result);
    else
        assert_answer(outcome, row->result, row->body);
    outcome = fixture_get(f, "/");
    assert_answer(outcome, 200, "");
    assert_int_equal(outcome.connection, row->ending == REUSED ? 1 : 2);
}

static void at_once(void **state)
{
    check_framing(*state, false);
}

static void byte_by_byte(void **state)
{
    check_framing(*state, true);
}

static void bytes_after_a_response_never_become_the_next(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.raw = OK "Content-Length: 2\r\n\r\nhi" OK
                                                 "Content-Length: 5\r\n\r\nstale"});
    assert_answer(fixture_get(f, "/"), 200, "hi");
    assert_answer(fixture_get(f, "/"), 200, "");
    assert_int_equal(server_count(f->server, SERVER_CONNECTIONS), 2);
}

static void a_body_that_ends_with_its_connection_needs_a_clean_close(void **state)
{
    fixture *f = *state;
    server_add(f->server,
               (test_reply){.raw = OK "\r\nhi", .after = f->tls ? FAULT_CUT : FAULT_TCP_RESET});
    assert_failure(fixture_get(f, "/"), WEFT_ERR_TRUNCATED);
    server_add(f->server, (test_reply){.raw = OK "\r\nhi", .after = FAULT_CLOSE});
    assert_answer(fixture_get(f, "/"), 200, "hi");
    server_add(f->server, (test_reply){.body = "hi", .after = FAULT_CUT});
    assert_answer(fixture_get(f, "/"), 200, "hi");
}

static void the_callers_connection_close_retires_the_connection(void **state)
{
    fixture *f = *state;
    assert_answer(perform(f->client, fixture_request(f, "GET", "/", "Connection: close", NULL)),
                  200, "");
    server_await(f->server, SERVER_CLOSED, 1);
    assert_int_equal(weft_pool_connections(weft_client_pool(f->client)), 0);
}

static void a_chunk_size_line_has_a_limit(void **state)
{
    fixture *f = *state;
    server_add(f->server,
               (test_reply){.raw = scratch_printf(CHUNKED "1;%s", scratch_pattern(5000).data)});
    assert_failure(pending_finish(pending_execute(fixture_call(f, "/"))), WEFT_ERR_LIMIT);
}

static void a_body_released_with_much_to_come_costs_its_connection(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.body = scratch_pattern(WEFT_MIB).data, .body_gate = 1});
    fixture_submit(f, "/", 1);
    weft_response_release(expect_event(f->queue, WEFT_EVENT_RESPONSE, 1));
    server_open_gate(f->server, 1);
    server_await(f->server, SERVER_CLOSED, 1);
    assert_int_equal(fixture_get(f, "/").connection, 2);
}

static void a_small_body_released_unread_keeps_its_connection(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.raw = OK "Content-Length: 2\r\n\r\nhi"});
    fixture_submit(f, "/", 1);
    weft_response_release(expect_event(f->queue, WEFT_EVENT_RESPONSE, 1));
    assert_int_equal(fixture_get(f, "/").connection, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_HTTP1(bytes_after_a_response_never_become_the_next),
        OVER_HTTP1_TLS(bytes_after_a_response_never_become_the_next),
        OVER_HTTP1(a_body_that_ends_with_its_connection_needs_a_clean_close),
        OVER_HTTP1_TLS(a_body_that_ends_with_its_connection_needs_a_clean_close),
        OVER_HTTP1(the_callers_connection_close_retires_the_connection),
        OVER_HTTP1(a_chunk_size_line_has_a_limit),
        OVER_HTTP1(a_body_released_with_much_to_come_costs_its_connection),
        OVER_HTTP1(a_small_body_released_unread_keeps_its_connection),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) + RUN_ROWS(cases, at_once, .tls = false) +
           RUN_ROWS(cases, byte_by_byte, .tls = false);
}
