/* Fails each allocation in turn, in the kinds of call that are more than a request and its answer.
 */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "coding/encode.h"
#include "engine/allocator.h"
#include "websocket/peer.h"

#define TRY(step) (status = status == WEFT_OK ? (step) : status)

static weft_slice content, encoded;
static const char *content_path, *saved_path;

static weft_status execute(weft_client *client, weft_request *request, weft_response **response)
{
    weft_call *call;
    weft_status status = weft_call_new(client, request, &call);
    TRY(weft_call_execute(call, response));
    weft_call_release(call);
    return status;
}

/* ---- A compressed form, which comes back as it was sent */

static void echo(test_exchange *exchange, void *user)
{
    (void)user;
    const test_request *request = exchange_request(exchange);
    if (!request->complete)
        return;
    const char *headers =
        scratch_printf("Content-Type: %s\nContent-Encoding: gzip\nSet-Cookie: seen=%zu",
                       scratch_copy(recorded_header(request, "Content-Type")), request->index);
    exchange_reply(exchange, (test_reply){.headers = headers,
                                          .body = request->body.data,
                                          .body_length = request->body.length});
}

static void serve_echo(fixture *f)
{
    server_add(f->server, (test_reply){.handler = echo});
}

static weft_status new_piped_body(weft_body **body)
{
    int ends[2];
    REQUIRE(pipe2(ends, O_CLOEXEC) == 0);
    REQUIRE(write(ends[1], content.data, content.length) == (ssize_t)content.length);
    close(ends[1]);
    weft_status status = weft_body_new_descriptor(WEFT_ABSENT, ends[0], body, NULL);
    close(ends[0]);
    return status;
}

static weft_status new_form(weft_body **form)
{
    weft_body *file = NULL, *piped = NULL;
    weft_status status = weft_body_new_file(WEFT_TEXT("a/b"), weft_str(content_path), &file, NULL);
    if (TRY(new_piped_body(&piped)) == WEFT_OK) {
        weft_multipart_builder *parts =
            weft_multipart_builder_new(WEFT_TEXT("multipart/form-data"));
        weft_multipart_builder_add_field(parts, WEFT_TEXT("text"), content);
        weft_multipart_builder_add_file(parts, WEFT_TEXT("file"), WEFT_TEXT("a.txt"), file);
        weft_multipart_builder_add_part(parts, &(weft_header){WEFT_TEXT("A"), WEFT_TEXT("b")}, 1,
                                        piped);
        status = weft_multipart_builder_build(parts, form, NULL);
    }
    weft_body_release(file);
    weft_body_release(piped);
    return status;
}

static weft_status read_form(weft_response *response)
{
    weft_multipart_reader *reader;
    weft_slice type = weft_response_header(response, WEFT_TEXT("Content-Type")), bytes;
    weft_status status =
        weft_multipart_reader_new(weft_response_body(response), type, &reader, NULL);
    int count = 0;
    for (weft_source *part; TRY(weft_multipart_reader_next(reader, &part, NULL)) == WEFT_OK;) {
        if (TRY(weft_source_read_all(part, WEFT_MIB, &bytes)) == WEFT_OK)
            count += weft_slice_equal(bytes, content);
        weft_source_release(part);
    }
    weft_multipart_reader_release(reader);
    REQUIRE(status != WEFT_END || count == 3);
    return status == WEFT_END ? WEFT_OK : status;
}

static weft_status post_form(weft_client *client, weft_request *get)
{
    weft_body *form = NULL;
    weft_request *post = NULL, *gzipped = NULL;
    weft_response *response = NULL;
    weft_status status = new_form(&form);
    if (status == WEFT_OK) {
        weft_request_builder *builder = weft_request_builder_new(get);
        weft_request_builder_set_method(builder, WEFT_TEXT("POST"));
        weft_request_builder_set_body(builder, form);
        status = weft_request_builder_build(builder, &post, NULL);
    }
    TRY(weft_request_new_gzipped(post, &gzipped));
    TRY(execute(client, gzipped, &response));
    TRY(read_form(response));
    weft_response_release(response);
    weft_request_release(gzipped);
    weft_request_release(post);
    weft_body_release(form);
    return status;
}

/* ---- A download in three codings, saved to a file */

static weft_slice encoded_as(encoding coding, weft_slice bytes)
{
    weft_buffer out = {0};
    encode(&out, coding, bytes, true);
    return scratch_keep(&out);
}

static void serve_download(fixture *f)
{
    server_add(f->server, (test_reply){.headers = "Content-Encoding: deflate, br, zstd",
                                       .body = encoded.data,
                                       .body_length = encoded.length});
}

static weft_status save_download(weft_client *client, weft_request *get)
{
    weft_response *response = NULL;
    unlink(saved_path);
    weft_status status = execute(client, get, &response);
    TRY(weft_source_save(weft_response_body(response), weft_str(saved_path), NULL));
    weft_response_release(response);
    struct stat saved;
    REQUIRE(stat(saved_path, &saved) == 0
                ? status == WEFT_OK && (size_t)saved.st_size == content.length
                : status != WEFT_OK);
    return status;
}

/* ---- A WebSocket, and an event stream */

static void serve_websocket(fixture *f)
{
    peer_add(f->server, (peer_script){.headers = "Sec-WebSocket-Extensions: permessage-deflate\r\n",
                                      .greeting = WEFT_TEXT("\x89\x04ping"),
                                      .echoes = true});
}

static weft_status converse(weft_client *client, weft_request *get)
{
    weft_websocket *socket;
    weft_message_kind kind;
    weft_slice message;
    weft_status status = weft_websocket_new(client, get, &socket, NULL);
    TRY(weft_websocket_send(socket, WEFT_MESSAGE_BINARY, content));
    if (TRY(weft_websocket_receive(socket, &kind, &message)) == WEFT_OK)
        REQUIRE(weft_slice_equal(message, content));
    TRY(weft_websocket_close(socket, WEFT_CLOSE_NORMAL, WEFT_TEXT("done")));
    weft_websocket_release(socket);
    return status;
}

static void serve_events(fixture *f)
{
    server_add(f->server, (test_reply){.headers = "Content-Type: text/event-stream",
                                       .body = "id: 7\nevent: tick\ndata: a\ndata: b\n\n"});
}

static weft_status listen_to_events(weft_client *client, weft_request *get)
{
    weft_event_source *source;
    weft_server_event event;
    weft_status status = weft_event_source_new(client, get, &source);
    if (TRY(weft_event_source_receive(source, &event)) == WEFT_OK)
        REQUIRE(weft_slice_equal(event.data, WEFT_TEXT("a\nb")) &&
                weft_slice_equal(event.type, WEFT_TEXT("tick")) &&
                weft_slice_equal(event.id, WEFT_TEXT("7")));
    weft_event_source_release(source);
    return status;
}

/* ---- The sweep */

static const struct kind {
    const char *name;
    void (*serve)(fixture *f); /* Adds the reply for one call. */
    weft_status (*run)(weft_client *client, weft_request *get);
} kinds[] = {
    {"a form", serve_echo, post_form},
    {"a download", serve_download, save_download},
    {"a WebSocket", serve_websocket, converse},
    {"an event stream", serve_events, listen_to_events},
};

/* Gives whether an allocation failed. Each call starts without a connection. */
static bool try_sparing(fixture *f, int64_t spared)
{
    const struct kind *kind = f->row;
    weft_request *get = request_build(fixture_request(f, "GET", "/", NULL, NULL));
    kind->serve(f);
    countdown = spared;
    in_scenario = true;
    weft_status status = kind->run(f->client, get);
    in_scenario = false;
    bool failed = atomic_exchange(&countdown, INT64_MAX) < 0;
    weft_request_release(get);
    if (status != WEFT_OK && (status != WEFT_ERR_NOMEM || !failed))
        fail_msg("%s after %jd allocations", weft_status_name(status), (intmax_t)spared);
    weft_pool *pool = weft_client_pool(f->client);
    await_that((weft_pool_evict_all(pool), weft_pool_connections(pool) == 0));
    return failed;
}

static void each_failure_is_clean_and_the_client_goes_on(void **state)
{
    fixture *f = *state;
    weft_cookie_jar *jar;
    assert_ok(weft_cookie_jar_new(&jar, NULL));
    fixture_set(f, set_cookie_jar, jar);
    weft_cookie_jar_release(jar);
    assert_false(try_sparing(f, INT64_MAX));
    int64_t spared = 0;
    while (try_sparing(f, spared))
        spared++;
    assert_true(spared > 10);
}

int main(void)
{
    content = scratch_pattern(3000);
    encoded = encoded_as(ZSTD, encoded_as(BROTLI, encoded_as(ZLIB, content)));
    content_path = scratch_file(scratch_folder(), "content", content);
    saved_path = scratch_printf("%s/saved", scratch_folder());
    return RUN_ROWS(kinds, each_failure_is_clean_and_the_client_goes_on, .http2 = false);
}
