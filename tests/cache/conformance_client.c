/*
 * One client with a cache in the directory given, which conformance.mjs drives through a pipe.
 *
 * A request is lines: its id, method and URL, its headers, an empty line, and its body on one line.
 * A reply is its id, status and two lengths on a line, then that much of headers and of body. A
 * status of 0 is a failure, with the message as its body.
 */
#include <stdio.h>

#include "base/buffer.h"

static void reply(weft_call *call, weft_response *response, void *id)
{
    weft_buffer head = {0};
    weft_slice body = weft_str(weft_error_message(weft_call_error(call)));
    int32_t status = 0;
    if (response &&
        weft_source_read_all(weft_response_body(response), WEFT_MIB, &body) == WEFT_OK) {
        size_t count;
        const weft_header *headers = weft_response_headers(response, &count);
        for (size_t i = 0; i < count; i++)
            weft_buffer_printf(&head, "%s:%s\n", headers[i].name.data, headers[i].value.data);
        status = weft_response_status(response);
    }
    flockfile(stdout);
    printf("%s %d %zu %zu\n%s", (char *)id, status, weft_buffer_length(&head), body.length,
           weft_buffer_text(&head).data);
    if (body.length > 0)
        fwrite(body.data, 1, body.length, stdout);
    fflush(stdout);
    funlockfile(stdout);
    weft_buffer_free(&head);
    free(id);
}

/* Valid until the next. Absent at the end of the input. */
static weft_slice read_line(void)
{
    static char *line;
    static size_t capacity;
    ssize_t length = getline(&line, &capacity, stdin);
    return length > 0 ? (weft_slice){line, (size_t)length - 1} : WEFT_ABSENT;
}

static weft_request_builder *read_request(void)
{
    weft_request_builder *builder = weft_request_builder_new(NULL);
    weft_request_builder_set_flags(builder, WEFT_REQUEST_ANY_BODY);
    weft_request_builder_set_method(builder, read_line());
    weft_request_builder_set_url(builder, read_line());
    for (weft_header header = {0}; (header.value = read_line()).length > 0;) {
        weft_slice_cut(&header.value, ':', &header.name);
        weft_request_builder_add_headers(builder, &header, 1);
    }
    weft_slice bytes = read_line();
    weft_body *body = NULL;
    if (bytes.length > 0)
        weft_body_new_bytes(WEFT_ABSENT, bytes, &body);
    weft_request_builder_set_body(builder, body);
    weft_body_release(body);
    return builder;
}

static weft_status serve(weft_client *client, weft_error **error)
{
    weft_status status = WEFT_OK;
    for (weft_slice line; status == WEFT_OK && (line = read_line()).data;) {
        char *id = weft_slice_duplicate(line);
        weft_request *request;
        weft_call *call = NULL;
        if ((status = weft_request_builder_build(read_request(), &request, error)) != WEFT_OK ||
            (status = weft_call_new(client, request, &call)) != WEFT_OK ||
            (status = weft_call_enqueue(call, reply, id)) != WEFT_OK)
            free(id);
        weft_call_release(call);
        weft_request_release(request);
    }
    return status;
}

int main(int count, char **arguments)
{
    weft_cache *cache;
    weft_client *client = NULL;
    weft_error *error;
    weft_status status =
        weft_cache_open(weft_str(count > 1 ? arguments[1] : NULL), WEFT_CACHE_DEFAULT_MEMORY_BYTES,
                        WEFT_CACHE_DEFAULT_DISK_BYTES, &cache, &error);
    if (status == WEFT_OK) {
        weft_client_builder *builder = weft_client_builder_new(NULL);
        weft_client_builder_set_cache(builder, cache);
        weft_client_builder_set_no_proxy(builder, WEFT_TEXT("*"));
        weft_client_builder_set_follow_redirects(builder, false);
        status = weft_client_builder_build(builder, &client, &error);
    }
    if (status == WEFT_OK)
        status = serve(client, &error);
    if (status != WEFT_OK)
        fprintf(stderr, "%s: %s\n", weft_status_name(status), weft_error_message(error));
    weft_error_release(error);
    weft_client_release(client);
    weft_cache_release(cache);
    return status != WEFT_OK;
}
