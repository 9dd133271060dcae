#include "support/test.h"

#include "http1/feed.h"
#include "http1/parser/head.h"

#define S WEFT_SLICE_OF
#define OK_LINE "HTTP/1.1 200 OK\r\n"

typedef enum {
    HEAD,
    TRAILERS,
    CHUNKS
} grammar;

static const struct row {
    const char *name;
    grammar grammar;
    weft_status status;
    weft_slice input;
    const char *text;
    size_t unread;
} rows[] = {
    {"a head stops at its blank line", HEAD, WEFT_OK, S(OK_LINE "A: 1\r\nb:2\r\n\r\nbody"),
     "HTTP/1.1 200 OK\nA:1\nb:2\n\n", 4},
    {"bare LF ends lines", HEAD, WEFT_OK, S("HTTP/1.0 404 Not Found\nA: 1\n\n\n"),
     "HTTP/1.0 404 Not Found\nA:1\n\n", 1},
    {"the reason is optional", HEAD, WEFT_OK, S("HTTP/1.1 204\r\n\r\n"), "HTTP/1.1 204 \n\n"},
    {"a later minor version is 1.1", HEAD, WEFT_OK, S("HTTP/1.7 999 \r\n\r\n"),
     "HTTP/1.1 999 \n\n"},
    {"values are trimmed and may be empty", HEAD, WEFT_OK,
     S(OK_LINE "A: \t x: y \t\r\nB:\r\nC: \xe9\r\n\r\n"),
     "HTTP/1.1 200 OK\nA:x: y\nB:\nC:\xe9\n\n"},
    {"folded lines are joined", HEAD, WEFT_OK,
     S(OK_LINE "A: 1 \r\n\t2\n \r\n  3\r\nB:\r\n x\r\n\r\n"), "HTTP/1.1 200 OK\nA:1 2 3\nB:x\n\n"},
    {"an unfinished head waits", HEAD, WEFT_AGAIN, S(OK_LINE "A: 1\r\n\r"), ""},
    {"ICY fails at its first byte", HEAD, WEFT_ERR_PROTOCOL, S("I")},
    {"HTTP/2 is no status line", HEAD, WEFT_ERR_PROTOCOL, S("HTTP/2")},
    {"a leading blank line", HEAD, WEFT_ERR_PROTOCOL, S("\r\n" OK_LINE "\r\n")},
    {"two digits", HEAD, WEFT_ERR_PROTOCOL, S("HTTP/1.1 20\r\n\r\n")},
    {"four digits", HEAD, WEFT_ERR_PROTOCOL, S("HTTP/1.1 2000")},
    {"a status below 100", HEAD, WEFT_ERR_PROTOCOL, S("HTTP/1.1 099 x\r\n\r\n")},
    {"NUL in the reason", HEAD, WEFT_ERR_PROTOCOL, S("HTTP/1.1 200 O\0K\r\n\r\n")},
    {"NUL in a value", HEAD, WEFT_ERR_PROTOCOL, S(OK_LINE "A: 1\0\r\n\r\n")},
    {"bare CR in a value", HEAD, WEFT_ERR_PROTOCOL, S(OK_LINE "A: 1\rB: 2\r\n\r\n")},
    {"bare CR in a fold", HEAD, WEFT_ERR_PROTOCOL, S(OK_LINE "A: 1\r\n 2\r\r\n\r\n")},
    {"no colon", HEAD, WEFT_ERR_PROTOCOL, S(OK_LINE "A\r\n\r\n")},
    {"no name", HEAD, WEFT_ERR_PROTOCOL, S(OK_LINE ": 1\r\n\r\n")},
    {"blanks before the colon are dropped", HEAD, WEFT_OK, S(OK_LINE "A \t: 1\r\n\r\n"),
     "HTTP/1.1 200 OK\nA:1\n\n"},
    {"a blank inside a name", HEAD, WEFT_ERR_PROTOCOL, S(OK_LINE "A B: 1\r\n\r\n")},
    {"a blank before a length's colon", HEAD, WEFT_ERR_PROTOCOL,
     S(OK_LINE "Content-Length : 1\r\n\r\n")},
    {"a fold of the status line", HEAD, WEFT_ERR_PROTOCOL, S(OK_LINE " A: 1\r\n\r\n")},

    {"no trailers", TRAILERS, WEFT_OK, S("\r\nHTTP"), "\n", 4},
    {"no trailers, with bare LF", TRAILERS, WEFT_OK, S("\n\n"), "\n", 1},
    {"trailers", TRAILERS, WEFT_OK, S("A: 1\r\n\r\n"), "A:1\n\n"},
    {"a bad trailer", TRAILERS, WEFT_ERR_PROTOCOL, S("\rA: 1\r\n\r\n")},

    {"chunks stop before the trailers", CHUNKS, WEFT_END,
     S("3\r\nabc\r\n0A\r\n0123\r\n6789\r\n000\r\n\r\n"), "abc0123\r\n6789", 2},
    {"extensions and blanks", CHUNKS, WEFT_END, S("1 \t;a=\"b; c\"\r\nx\r\n1 \ny\n0;z\r\n"), "xy"},
    {"the largest size", CHUNKS, WEFT_AGAIN, S("7fffffffffffffff\r\nab"), "ab"},
    {"a size past 63 bits", CHUNKS, WEFT_ERR_PROTOCOL, S("8000000000000000")},
    {"no size", CHUNKS, WEFT_ERR_PROTOCOL, S("\r\n")},
    {"a signed size", CHUNKS, WEFT_ERR_PROTOCOL, S("+1\r\n")},
    {"a 0x prefix", CHUNKS, WEFT_ERR_PROTOCOL, S("0x1\r\n")},
    {"digits after a blank", CHUNKS, WEFT_ERR_PROTOCOL, S("1 0\r\n")},
    {"bare CR in an extension", CHUNKS, WEFT_ERR_PROTOCOL, S("1;a\rb\r\n")},
    {"NUL in an extension", CHUNKS, WEFT_ERR_PROTOCOL, S("1;\0\r\n")},
    {"junk after the data", CHUNKS, WEFT_ERR_PROTOCOL, S("1\r\nab\r\n")},
    {"two CRs after the data", CHUNKS, WEFT_ERR_PROTOCOL, S("1\r\na\r\r\n")},
};

static void check_row_at_every_step(void **state)
{
    const struct row *row = *state;
    for (size_t step = 1; step <= row->input.length; step++) {
        fed result = row->grammar == CHUNKS
                         ? feed_chunks(row->input, step)
                         : feed_head(row->input, step, SIZE_MAX, row->grammar == TRAILERS);
        assert_status(result.status, row->status);
        if (row->text) {
            assert_text(weft_buffer_slice(&result.text), row->text);
            assert_int_equal(row->input.length - result.taken, row->unread);
        }
        weft_buffer_free(&result.text);
    }
}

static weft_status status_of(fed result)
{
    weft_buffer_free(&result.text);
    return result.status;
}

static void a_head_may_use_its_whole_budget_and_no_more(void **state)
{
    (void)state;
    weft_buffer head = {0};
    weft_buffer_append(&head, WEFT_TEXT(OK_LINE));
    while (weft_buffer_length(&head) < 256 * WEFT_KIB)
        weft_buffer_append(&head, WEFT_TEXT("A: b\r\n c\r\n"));
    weft_buffer_append(&head, WEFT_TEXT("\r\n"));
    weft_slice text = weft_buffer_slice(&head);
    for (size_t step = 1; step < WEFT_MIB; step *= 1000) {
        assert_ok(status_of(feed_head(text, step, text.length, false)));
        assert_status(status_of(feed_head(text, step, text.length - 1, false)), WEFT_ERR_LIMIT);
    }
    weft_buffer_free(&head);
}

static void each_size_line_may_be_4_kib(void **state)
{
    (void)state;
    weft_buffer chunks = {0};
    weft_buffer_printf(&chunks, "%04094d\r\na\r\n1;%4092s\r\nb\r\n", 1, "");
    assert_status(status_of(feed_chunks(weft_buffer_slice(&chunks), 9)), WEFT_AGAIN);
    weft_buffer_printf(&chunks, "%04097d", 0);
    assert_status(status_of(feed_chunks(weft_buffer_slice(&chunks), 9)), WEFT_ERR_LIMIT);
    weft_buffer_free(&chunks);
}

static void one_parser_reads_heads_in_turn(void **state)
{
    (void)state;
    weft_head_parser parser = {0};
    weft_fields fields = {0};
    weft_status_line line;
    weft_error *error = NULL;
    size_t budget = 1000;
    weft_slice in = WEFT_TEXT("HTTP/1.1 100 Continue\r\n");
    assert_status(weft_head_parse(&parser, &in, &budget, &line, &fields, &error), WEFT_AGAIN);
    in = WEFT_TEXT("\r\n" OK_LINE "CONTENT-length: 0\r\n\r\nSSH-2.0\n");
    assert_ok(weft_head_parse(&parser, &in, &budget, &line, &fields, &error));
    assert_text(line.reason, "Continue");
    assert_ok(weft_head_parse(&parser, &in, &budget, &line, &fields, &error));
    assert_text(weft_fields_get(&fields, WEFT_FIELD_CONTENT_LENGTH), "0");
    assert_status(weft_head_parse(&parser, &in, &budget, &line, &fields, &error),
                  WEFT_ERR_PROTOCOL);
    assert_string_equal(weft_error_message(error),
                        "the response does not start with an HTTP/1 status line: \"SSH-2.0\"");
    weft_error_release(error);
    weft_head_parser_free(&parser);
    weft_fields_free(&fields);
}

int main(void)
{
    struct CMUnitTest table[WEFT_COUNT(rows)];
    TABLE_TESTS(table, rows, check_row_at_every_step);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_head_may_use_its_whole_budget_and_no_more),
        cmocka_unit_test(each_size_line_may_be_4_kib),
        cmocka_unit_test(one_parser_reads_heads_in_turn),
    };
    return cmocka_run_group_tests(table, NULL, NULL) + cmocka_run_group_tests(tests, NULL, NULL);
}
