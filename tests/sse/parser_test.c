#include "support/test.h"

#include "sse/parser.h"

static const struct parser_case {
    const char *name;
    weft_slice input;
    const char *read; /* Each event as "type,id,data|", then any retry time and any error. */
} cases[] = {
#define ROW(name, input, read)                                                                     \
    {                                                                                              \
        name, WEFT_SLICE_OF(input), read                                                           \
    }
    ROW("data lines join", "data: a\ndata:b\ndata\ndata:  c\n\n", "message,,a\nb\n\n c|"),
    ROW("empty data is an event", "data\n\ndata:\ndata:\n\n", "message,,|message,,\n|"),
    ROW("every line end", "data:a\r\rdata:b\r\ndata:c\r\n\r\nid:1\revent:e\rdata:d\n\r",
        "message,,a|message,,b\nc|e,1,d|"),
    ROW("comments and unknown fields", ":hi\nData:x\n data:y\ndata :z\n\ndata:a:b\n\n",
        "message,,a:b|"),
    ROW("the type resets", "event:a\nevent:b\ndata:1\n\ndata:2\n\nevent:c\n\ndata:3\n\n",
        "b,,1|message,,2|message,,3|"),
    ROW("the id persists until emptied", "id:7\ndata:1\n\ndata:2\n\nid\ndata:3\n\n",
        "message,7,1|message,7,2|message,,3|"),
    ROW("an id without data counts", "id:7\n\n\ndata:1\n\n", "message,7,1|"),
    ROW("an id with NUL does not", "id:7\nid:8\0\ndata:1\n\n", "message,7,1|"),
    ROW("one byte order mark", "\ufeffdata:1\n\n\ufeffdata:2\n\n", "message,,1|"),
    ROW("not two", "\ufeff\ufeffdata:1\n\n", ""),
    ROW("an unfinished event", "data:1\n\ndata:2\n", "message,,1|"),
    ROW("broken UTF-8", "event:\xff\ndata:€\xe2\x82\n\n", "�,,€�|"),
    ROW("retry takes only digits", "retry: 015\nretry:2x\nretry:-1\nretry\n", "retry 15"),
    ROW("retry saturates", "retry:9999999999999999999\n", "retry 4294967295"),
    ROW("the limit itself", "data:0123456789\ndata:012345678\n\n",
        "message,,0123456789\n012345678|"),
    ROW("past the limit", "data:0123456789\ndata:0123456789\n", "limit"),
    ROW("a line without end", "data:0123456789012345678901234567890", "limit"),
#undef ROW
};

static void parse_in_steps(const struct parser_case *row, size_t step)
{
    weft_sse_parser parser = {.max_event_bytes = 20, .retry = -1};
    weft_buffer read = {0};
    weft_status status = WEFT_AGAIN;
    for (weft_slice rest = row->input; rest.length > 0 && status == WEFT_AGAIN;) {
        weft_slice input = weft_slice_take(&rest, step);
        weft_server_event event;
        while ((status = weft_sse_parse(&parser, &input, &event)) == WEFT_OK)
            weft_buffer_printf(&read, "%s,%s,%s|", event.type.data, event.id.data, event.data.data);
    }
    if (parser.retry >= 0)
        weft_buffer_printf(&read, "retry %lld", (long long)parser.retry);
    if (status != WEFT_AGAIN)
        weft_buffer_printf(&read, "%s", weft_status_name(status));
    assert_text(weft_buffer_slice(&read), row->read);
    weft_buffer_free(&read);
    weft_sse_parser_free(&parser);
}

static void check_parser(void **state)
{
    const struct parser_case *row = *state;
    for (size_t step = 1; step <= row->input.length; step++)
        parse_in_steps(row, step);
}

int main(void)
{
    struct CMUnitTest tests[WEFT_COUNT(cases)];
    TABLE_TESTS(tests, cases, check_parser);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
