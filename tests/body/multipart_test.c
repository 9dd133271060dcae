#include "support/scratch.h"

#include "body/transcript.h"
#include "http/body.h"
#include "support/pieces.h"

#define TYPE WEFT_TEXT("Multipart/Mixed; x=1; Boundary=\"b\"")

static const struct row {
    const char *name, *input, *parts;
    weft_status ending;
} rows[] = {
    {"two parts", "--b\r\nA: 1\r\nB: 2\r\n\r\none\r\n--b\r\n\r\ntwo\r\n--b--\r\n",
     "A=1;B=2;[one][two]", WEFT_END},
    {"preamble, padding and epilogue", "pre\r\n--b \t\r\n\r\nx\r\n--b--post\r\n--b\r\n", "[x]",
     WEFT_END},
    {"empty parts", "--b\r\n\r\n\r\n--b\r\nA: 1\r\n\r\n--b--", "[]A=1;[]", WEFT_END},
    {"no parts", "--b--", "", WEFT_END},
    {"bare LF", "--b\nA: 1\n\nx\n\n--b--\n", "A=1;[x\n]", WEFT_END},
    {"near misses are content", "--b\r\n\r\n--bb x--b\r\n--\r\n--b-x\r\r\n--b--",
     "[--bb x--b\r\n--\r\n--b-x\r]", WEFT_END},
    {"no boundary at all", "text", "", WEFT_ERR_TRUNCATED},
    {"cut in a part", "--b\r\n\r\nhalf", "[half", WEFT_ERR_TRUNCATED},
    {"cut in the closing boundary", "--b\r\n\r\nx\r\n--b-", "[x", WEFT_ERR_TRUNCATED},
    {"cut in headers", "--b\r\n\r\nx\r\n--b\r\nA:", "[x]", WEFT_ERR_TRUNCATED},
    {"text after a boundary", "--b x\r\n\r\n--b--", "", WEFT_ERR_PROTOCOL},
    {"a bad header", "--b\r\nno colon\r\n\r\n--b--", "", WEFT_ERR_PROTOCOL},
};

static void expect_parts(weft_source *source, weft_slice type, const char *parts,
                         weft_status ending)
{
    weft_buffer out = {0};
    assert_status(transcribe_parts(source, type, &out), ending);
    assert_text(weft_buffer_slice(&out), parts);
    weft_buffer_free(&out);
}

static void check_row_at_every_step(void **state)
{
    const struct row *row = *state;
    for (size_t step = 1; step <= strlen(row->input); step++)
        expect_parts(source_in_pieces(weft_str(row->input), step, WEFT_END), TYPE, row->parts,
                     row->ending);
}

static void the_reader_checks_the_type_the_message_and_the_limit(void **state)
{
    (void)state;
    weft_slice input = WEFT_TEXT("--b\r\n\r\nx\r\n--b--");
    const char *types[] = {NULL, "multipart/mixed", "text/plain; boundary=b",
                           "multipart/x; boundary=\"\""};
    for (size_t i = 0; i < WEFT_COUNT(types); i++)
        expect_parts(source_in_pieces(input, WHOLE, WEFT_END), weft_str(types[i]), "",
                     WEFT_ERR_PROTOCOL);
    expect_parts(source_in_pieces(input, WHOLE, WEFT_ERR_TIMEOUT), TYPE, "[x]", WEFT_ERR_TIMEOUT);
    input = weft_str(scratch_printf("--b\r\nA: %65536s\r\n\r\n--b--", "x"));
    expect_parts(source_in_pieces(input, WHOLE, WEFT_END), TYPE, "", WEFT_ERR_LIMIT);
}

static void moving_on_skips_a_part_and_leaves_what_it_lent(void **state)
{
    (void)state;
    weft_slice input = WEFT_TEXT("--b\r\n\r\nfirst part\r\n--b\r\n\r\nsecond\r\n--b--"), piece,
               content;
    weft_source *source = source_in_pieces(input, 12, WEFT_END), *first, *second;
    weft_multipart_reader *reader;
    assert_ok(weft_multipart_reader_new(source, TYPE, &reader, NULL));
    weft_source_release(source);
    assert_ok(weft_multipart_reader_next(reader, &first, NULL));
    assert_ok(weft_source_read(first, &piece));
    assert_ok(weft_multipart_reader_next(reader, &second, NULL));
    weft_multipart_reader_release(reader);
    assert_ok(weft_source_read_all(second, 100, &content));
    assert_text(content, "second");
    assert_text(piece, "first");
    assert_status(weft_source_read(first, &piece), WEFT_ERR_STATE);
    weft_source_release(first);
    weft_source_release(second);
}

static weft_body *text_body(const char *media_type, weft_slice text)
{
    weft_body *body;
    assert_ok(weft_body_new_bytes(weft_str(media_type), text, &body));
    return body;
}

/* Takes `part`. */
static void add(weft_multipart_builder *builder, const char *name, const char *value,
                weft_body *part)
{
    weft_header header = {weft_str(name), weft_str(value)};
    weft_multipart_builder_add_part(builder, &header, name ? 1 : 0, part);
    weft_body_release(part);
}

static weft_body *built(weft_multipart_builder *builder)
{
    weft_body *body;
    assert_ok(weft_multipart_builder_build(builder, &body, NULL));
    return body;
}

static void names_never_become_syntax(void **state)
{
    (void)state;
    weft_body *file = text_body("image/png", WEFT_TEXT("PNG"));
    weft_multipart_builder *builder = weft_multipart_builder_new(WEFT_TEXT("multipart/form-data"));
    weft_multipart_builder_add_field(builder, WEFT_TEXT("a\"\r\n\0\xc3\xa9"), WEFT_TEXT("1\r\n2"));
    weft_multipart_builder_add_file(builder, WEFT_TEXT("f"), WEFT_TEXT("c:\\x y\\"), file);
    weft_multipart_builder_set_boundary(builder, WEFT_TEXT("a:b"));
    weft_body *body = built(builder);
    assert_text(weft_body_media_type(body), "multipart/form-data; boundary=\"a:b\"");
    assert_text(body->bytes,
                "--a:b\r\n"
                "Content-Disposition: form-data; name=\"a%22%0D%0A%00\xc3\xa9\"\r\n\r\n"
                "1\r\n2\r\n--a:b\r\n"
                "Content-Disposition: form-data; name=\"f\"; filename=\"c:\\x y%5C\"\r\n"
                "Content-Type: image/png\r\n\r\n"
                "PNG\r\n--a:b--\r\n");
    weft_body_release(body);
    weft_body_release(file);
}

static void large_parts_and_files_stream_with_a_known_length(void **state)
{
    (void)state;
    weft_slice large = scratch_pattern(300000);
    weft_body *file;
    assert_ok(
        weft_body_new_file(WEFT_ABSENT, weft_str(scratch_file(NULL, "f", large)), &file, NULL));
    weft_multipart_builder *builder = weft_multipart_builder_new(WEFT_ABSENT);
    add(builder, "Content-ID", "<1>", file);
    add(builder, NULL, NULL, text_body("a/b", WEFT_TEXT("small")));
    add(builder, NULL, NULL, text_body(NULL, large));
    weft_body *body = built(builder);
    assert_true(weft_body_length(body) > 600000 && !weft_body_one_shot(body));
    for (int attempt = 0; attempt < 2; attempt++) {
        weft_source *source;
        assert_ok(weft_body_open(body, &source, NULL));
        expect_parts(source, body->media_type,
                     scratch_printf("Content-ID=<1>;[%s]Content-Type=a/b;[small][%s]", large.data,
                                    large.data),
                     WEFT_END);
    }
    weft_body_release(body);
}

static void a_one_shot_part_makes_the_body_one_shot(void **state)
{
    (void)state;
    weft_source *source = source_in_pieces(WEFT_TEXT("once"), 1, WEFT_END);
    weft_body *part;
    assert_ok(weft_body_new_source(WEFT_ABSENT, -1, source, &part));
    weft_source_release(source);
    weft_multipart_builder *builder = weft_multipart_builder_new(WEFT_ABSENT);
    add(builder, NULL, NULL, part);
    weft_body *body = built(builder);
    assert_true(weft_body_length(body) == -1 && weft_body_one_shot(body) &&
                weft_body_replayable(body));
    assert_ok(weft_body_open(body, &source, NULL));
    expect_parts(source, body->media_type, "[once]", WEFT_END);
    assert_false(weft_body_replayable(body));
    assert_status(weft_body_open(body, &source, NULL), WEFT_ERR_BODY);
    weft_body_release(body);
}

static void bad_input_fails_the_build(void **state)
{
    (void)state;
    const struct {
        const char *type, *boundary, *name, *value;
    } cases[] = {
        {"text/plain"},
        {"multipart/x; boundary=b"},
        {"multipart/x; a=\r\nB: c"},
        {.boundary = ""},
        {.boundary = "a\r\n"},
        {.boundary = "a "},
        {.boundary = scratch_pattern(71).data},
        {.name = "A", .value = "1\r\nB: 2"},
        {.name = "content-type", .value = "a/b"},
        {.name = "Content-Length", .value = "1"},
    };
    weft_body *body;
    for (size_t i = 0; i < WEFT_COUNT(cases); i++) {
        weft_multipart_builder *builder = weft_multipart_builder_new(weft_str(cases[i].type));
        if (cases[i].boundary)
            weft_multipart_builder_set_boundary(builder, weft_str(cases[i].boundary));
        add(builder, cases[i].name, cases[i].value, text_body(NULL, WEFT_TEXT("x")));
        assert_status(weft_multipart_builder_build(builder, &body, NULL), WEFT_ERR_INVALID);
    }
    assert_status(
        weft_multipart_builder_build(weft_multipart_builder_new(WEFT_ABSENT), &body, NULL),
        WEFT_ERR_INVALID);
    assert_status(weft_multipart_builder_build(NULL, &body, NULL), WEFT_ERR_NOMEM);
}

int main(void)
{
    struct CMUnitTest table[WEFT_COUNT(rows)];
    TABLE_TESTS(table, rows, check_row_at_every_step);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reader_checks_the_type_the_message_and_the_limit),
        cmocka_unit_test(moving_on_skips_a_part_and_leaves_what_it_lent),
        cmocka_unit_test(names_never_become_syntax),
        cmocka_unit_test(large_parts_and_files_stream_with_a_known_length),
        cmocka_unit_test(a_one_shot_part_makes_the_body_one_shot),
        cmocka_unit_test(bad_input_fails_the_build),
    };
    return cmocka_run_group_tests(table, NULL, NULL) + cmocka_run_group_tests(tests, NULL, NULL);
}
