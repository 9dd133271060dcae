/* Bodies on their way to and from a server. */
#include "support/fixture.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "coding/encode.h"
#include "http/coding/coding.h"
#include "support/pieces.h"

/* Takes `body`. */
static weft_call *post(fixture *f, weft_body *body, bool gzip)
{
    weft_request_builder *builder = fixture_request(f, "POST", "/", NULL, NULL);
    weft_request_builder_set_body(builder, body);
    weft_body_release(body);
    if (!gzip)
        return call_build(f->client, builder);
    weft_request *plain, *once, *twice;
    assert_ok(weft_request_builder_build(builder, &plain, NULL));
    assert_ok(weft_request_new_gzipped(plain, &once));
    assert_ok(weft_request_new_gzipped(once, &twice));
    assert_ptr_equal(once, twice);
    builder = weft_request_builder_new(once);
    weft_request_release(plain);
    weft_request_release(once);
    weft_request_release(twice);
    return call_build(f->client, builder);
}

static call_outcome finish(weft_call *call)
{
    return pending_finish(pending_execute(call));
}

static weft_body *file_of(weft_slice content)
{
    weft_body *body;
    assert_ok(weft_body_new_file(WEFT_TEXT("a/b"), weft_str(scratch_file(NULL, "f", content)),
                                 &body, NULL));
    return body;
}

/* Gives the end to write to. */
static int pipe_body(weft_body **body)
{
    int ends[2];
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    assert_ok(weft_body_new_descriptor(WEFT_ABSENT, ends[0], body, NULL));
    close(ends[0]);
    return ends[1];
}

static weft_slice gunzip(weft_slice bytes, weft_status ending)
{
    weft_buffer out = {0};
    weft_source *source =
        weft_decoder_new(&weft_coding_gzip_zlib, source_in_pieces(bytes, WHOLE, WEFT_END));
    assert_status(drain_source(source, &out), ending);
    weft_source_release(source);
    return scratch_keep(&out);
}

static void a_file_is_sent_again_after_a_redirect(void **state)
{
    fixture *f = *state;
    weft_slice content = scratch_pattern(1000000);
    server_add(f->server, (test_reply){.status = 307, .headers = "Location: /again"});
    assert_answer(finish(post(f, file_of(content), false)), 200, "");
    for (size_t i = 0; i < 2; i++) {
        const test_request *seen = server_request(f->server, i);
        assert_text(recorded_header(seen, "Content-Length"), "1000000");
        assert_text(recorded_header(seen, "Content-Type"), "a/b");
        assert_true(weft_slice_equal(seen->body, content));
    }
}

static void a_file_that_is_gone_fails_the_call(void **state)
{
    fixture *f = *state;
    const char *path = scratch_file(NULL, "f", WEFT_TEXT("x"));
    weft_body *body;
    assert_ok(weft_body_new_file(WEFT_ABSENT, weft_str(path), &body, NULL));
    unlink(path);
    assert_failure(finish(post(f, body, false)), WEFT_ERR_FILE);
}

static void a_gzipped_body_arrives_whole_each_time(void **state)
{
    fixture *f = *state;
    weft_buffer noise = {0};
    for (uint64_t seed = 1; weft_buffer_length(&noise) < 400000;)
        weft_buffer_append_byte(&noise, (char)random_next(&seed));
    const weft_slice contents[] = {WEFT_SLICE_OF(""), scratch_pattern(500000),
                                   scratch_keep(&noise)};
    for (size_t i = 0; i < WEFT_COUNT(contents); i++) {
        server_add(f->server, (test_reply){.status = 308, .headers = "Location: /again"});
        assert_answer(finish(post(f, file_of(contents[i]), true)), 200, "");
        const test_request *seen = server_request(f->server, 2 * i + 1);
        assert_text(recorded_header(seen, "Content-Encoding"), "gzip");
        assert_text(recorded_header(seen, "Content-Type"), "a/b");
        assert_true(weft_slice_equal(gunzip(seen->body, WEFT_END), contents[i]));
    }
}

static void gzip_holds_nothing_back_while_its_input_waits(void **state)
{
    fixture *f = *state;
    weft_body *body;
    int writer = pipe_body(&body);
    weft_call *call = post(f, body, true);
    weft_source *source;
    weft_slice piece;
    assert_ok(weft_body_open(weft_request_body(weft_call_request(call)), &source, NULL));
    assert_status(weft_source_try_read(source, f->queue, 7, &piece), WEFT_AGAIN);
    assert_int_equal(write(writer, "event", 5), 5);
    expect_event(f->queue, WEFT_EVENT_READABLE, 7);
    assert_ok(weft_source_try_read(source, f->queue, 7, &piece));
    assert_text(gunzip(piece, WEFT_ERR_DECODING), "event");
    weft_source_release(source);
    weft_call_release(call);
    close(writer);
}

static void a_silent_pipe_holds_up_no_other_call(void **state)
{
    fixture *f = *state;
    weft_body *body;
    int writer = pipe_body(&body);
    pending_call *upload = pending_enqueue(post(f, body, false));
    assert_int_equal(write(writer, "one,", 4), 4);
    server_await(f->server, SERVER_BODY_BYTES, 4);
    assert_answer(fixture_get(f, "/other"), 200, "");
    assert_int_equal(write(writer, "two", 3), 3);
    close(writer);
    assert_answer(pending_finish(upload), 200, "");
    assert_text(server_request(f->server, 0)->body, "one,two");
}

static bool has_no_reader(int writer)
{
    struct pollfd end = {.fd = writer};
    return poll(&end, 1, 0) == 1 && end.revents & POLLERR;
}

static void a_cancel_lets_go_of_a_silent_pipe(void **state)
{
    fixture *f = *state;
    weft_body *body;
    int writer = pipe_body(&body);
    pending_call *upload = pending_execute(post(f, body, false));
    assert_int_equal(write(writer, "x", 1), 1);
    server_await(f->server, SERVER_BODY_BYTES, 1);
    weft_call_cancel(upload->call);
    assert_failure(pending_finish(upload), WEFT_ERR_CANCELED);
    assert_false(server_request(f->server, 0)->complete);
    await_that(has_no_reader(writer));
    close(writer);
}

static void a_pushed_part_is_not_sent_twice(void **state)
{
    fixture *f = *state;
    weft_body *part, *body;
    weft_sink *sink;
    assert_ok(weft_body_new_pipe(f->client, WEFT_ABSENT, -1, &part, &sink));
    weft_multipart_builder *builder = weft_multipart_builder_new(WEFT_ABSENT);
    weft_multipart_builder_set_boundary(builder, WEFT_TEXT("b"));
    weft_multipart_builder_add_part(builder, NULL, 0, part);
    weft_body_release(part);
    assert_ok(weft_multipart_builder_build(builder, &body, NULL));
    server_add(f->server, (test_reply){.status = 307, .headers = "Location: /again"});
    pending_call *upload = pending_execute(post(f, body, true));
    assert_ok(weft_sink_write(sink, WEFT_TEXT("pushed")));
    assert_ok(weft_sink_finish(sink, NULL, 0));
    weft_sink_release(sink);
    assert_answer(pending_finish(upload), 307, "");
    assert_text(gunzip(server_request(f->server, 0)->body, WEFT_END),
                "--b\r\n\r\npushed\r\n--b--\r\n");
}

static void a_failed_call_stops_the_producer_of_a_part(void **state)
{
    fixture *f = *state;
    weft_body *part, *body;
    weft_sink *sink;
    assert_ok(weft_body_new_pipe(f->client, WEFT_ABSENT, -1, &part, &sink));
    weft_multipart_builder *builder = weft_multipart_builder_new(WEFT_ABSENT);
    weft_multipart_builder_add_part(builder, NULL, 0, part);
    assert_ok(weft_multipart_builder_build(builder, &body, NULL));
    server_add(f->server, (test_reply){.early = true, .instead = FAULT_TCP_RESET});
    assert_true(finish(post(f, body, true)).result < 0);
    size_t written;
    await_that(weft_sink_try_write(sink, WEFT_TEXT("x"), f->queue, 0, &written) ==
               WEFT_ERR_CANCELED);
    weft_sink_release(sink);
    weft_body_release(part);
}

static void parts_arrive_through_a_queue(void **state)
{
    fixture *f = *state;
    server_add(
        f->server,
        (test_reply){
            .headers = "Content-Type: multipart/byteranges; boundary=b",
            .body = "--b\r\n\r\none\r\n--b\r\nContent-Range: bytes 8-10/11\r\n\r\ntwo\r\n--b--",
            .body_gate = 1});
    fixture_submit(f, "/", 1);
    weft_response *response = expect_event(f->queue, WEFT_EVENT_RESPONSE, 1);
    weft_multipart_reader *reader;
    assert_ok(weft_multipart_reader_new(weft_response_body(response),
                                        weft_response_header(response, WEFT_TEXT("Content-Type")),
                                        &reader, NULL));
    weft_source *part;
    weft_slice content;
    assert_ok(weft_multipart_reader_next(reader, &part, NULL));
    weft_source_release(part);
    assert_status(weft_multipart_reader_try_next(reader, f->queue, 2, &part, NULL), WEFT_AGAIN);
    server_open_gate(f->server, 1);
    do
        expect_event(f->queue, WEFT_EVENT_READABLE, 2);
    while (weft_multipart_reader_try_next(reader, f->queue, 2, &part, NULL) == WEFT_AGAIN);
    size_t count;
    assert_text(weft_multipart_reader_headers(reader, &count)->value, "bytes 8-10/11");
    assert_ok(weft_source_read_all(part, 10, &content));
    assert_text(content, "two");
    weft_source_release(part);
    assert_status(weft_multipart_reader_next(reader, &part, NULL), WEFT_END);
    weft_multipart_reader_release(reader);
    weft_response_release(response);
}

static void a_cut_off_download_leaves_no_file(void **state)
{
    fixture *f = *state;
    const char *path = scratch_printf("%s/f", scratch_folder());
    server_add(f->server,
               (test_reply){.body = scratch_pattern(100000).data, .midway = FAULT_CLOSE});
    fixture_submit(f, "/", 1);
    weft_response *response = expect_event(f->queue, WEFT_EVENT_RESPONSE, 1);
    weft_error *error;
    assert_status(weft_source_save(weft_response_body(response), weft_str(path), &error),
                  WEFT_ERR_TRUNCATED);
    assert_int_equal(weft_error_delivery(error), WEFT_DELIVERY_MAYBE_PROCESSED);
    assert_int_equal(access(path, F_OK), -1);
    weft_error_release(error);
    weft_response_release(response);
}

static void decoded_responses_keep_their_trailers_and_their_connection(void **state)
{
    fixture *f = *state;
    static const char *const names[] = {"gzip", "deflate", "deflate", "br", "zstd"};
    weft_slice content = scratch_pattern(300000);
    for (encoding each = GZIP; each <= ZSTD; each++) {
        weft_buffer out = {0};
        encode(&out, each, content, true);
        weft_slice encoded = scratch_keep(&out);
        server_add(f->server,
                   (test_reply){.headers = scratch_printf("Content-Encoding: %s", names[each]),
                                .body = encoded.data,
                                .body_length = encoded.length,
                                .trailers = "x-sum: 1"});
        call_outcome outcome = fixture_get(f, "/");
        assert_answer(outcome, 200, content.data);
        assert_string_equal(outcome.trailers, "x-sum: 1\n");
    }
    assert_int_equal(server_count(f->server, SERVER_CONNECTIONS), 1);

    server_add(f->server,
               (test_reply){.headers = "Content-Encoding: gzip", .body = "this is plain text"});
    call_outcome corrupt = fixture_get(f, "/");
    assert_failure(corrupt, WEFT_ERR_DECODING);
    assert_string_equal(corrupt.message, "the gzip body cannot be decoded: incorrect header check");
    assert_int_equal(corrupt.phase, WEFT_PHASE_RESPONSE_BODY);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_BOTH(a_file_is_sent_again_after_a_redirect),
        OVER_BOTH(a_file_that_is_gone_fails_the_call),
        OVER_BOTH(a_gzipped_body_arrives_whole_each_time),
        OVER_HTTP1(gzip_holds_nothing_back_while_its_input_waits),
        OVER_BOTH(a_silent_pipe_holds_up_no_other_call),
        OVER_BOTH(a_cancel_lets_go_of_a_silent_pipe),
        OVER_BOTH(a_pushed_part_is_not_sent_twice),
        OVER_BOTH(a_failed_call_stops_the_producer_of_a_part),
        OVER_BOTH(parts_arrive_through_a_queue),
        OVER_BOTH(a_cut_off_download_leaves_no_file),
        OVER_BOTH(decoded_responses_keep_their_trailers_and_their_connection),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
