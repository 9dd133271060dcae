/* A server's frames, to a session that has sent a GET, a POST and a HEAD on streams 1, 3 and 5. */
#include "canned_server.h"

enum {
    STREAMS = 3
};

/*
 * A frame after a stream's end closes the connection, unless weft's reset of that stream has left,
 * after which it must be ignored (RFC 9113 section 5.1).
 */
static void note_frame_after_end(const weft_error *error)
{
    if (error && strstr(weft_error_message(error), "broke HTTP/2 (STREAM_CLOSED)"))
        canned.split_matters = true;
}

static void run(weft_buffer *out, weft_slice script, size_t step)
{
    static const char *const methods[STREAMS] = {"GET", "POST", "HEAD"};
    weft_client_builder *builder = weft_client_builder_new(NULL);
    weft_client_builder_set_protocols(builder, WEFT_PROTOCOLS_HTTP_2_PRIOR_KNOWLEDGE);
    weft_client_builder_set_retry_on_failure(builder, false);
    weft_client_builder_set_max_follow_ups(builder, 0);
    weft_client *client = canned_client(builder, script, step);
    weft_queue *queue;
    FUZZ_CHECK(weft_queue_new(client, &queue) == WEFT_OK);
    for (size_t i = 0; i < STREAMS; i++)
        submit(call_build(client, request_builder(methods[i], "http://site.test/", NULL,
                                                  i == 1 ? "upload" : NULL)),
               queue, i);

    weft_event results[STREAMS] = {0};
    for (size_t i = 0; i < STREAMS; i++) {
        weft_event event;
        FUZZ_CHECK(weft_queue_poll(queue, &event, 1, PATIENCE_MS) == 1);
        FUZZ_CHECK(!results[event.tag].handle);
        results[event.tag] = event;
    }
    for (size_t i = 0; i < STREAMS; i++) {
        bool answered = results[i].kind == WEFT_EVENT_RESPONSE;
        transcribe(out, answered ? weft_response_retain(results[i].handle) : NULL);
        note_frame_after_end(answered ? weft_source_error(weft_response_body(results[i].handle))
                                      : results[i].handle);
        weft_event_release(&results[i]);
    }
    FUZZ_CHECK(weft_dispatcher_running_calls(weft_client_dispatcher(client)) == 0);
    weft_queue_release(queue);
    weft_client_release(client);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* Much more could pass a window or a flood limit in one read and not in many. */
    check_any_split((weft_slice){(const char *)data, WEFT_MIN(size, 8 * WEFT_KIB)}, run);
    return 0;
}
