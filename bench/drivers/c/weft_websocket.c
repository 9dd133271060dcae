/* The WebSocket driver for weft. A call sends a burst of messages, then receives their echoes. */
#include <inttypes.h>
#include <stdio.h>

#include <weft.h>

#include "workload.h"

static weft_websocket *socket;

static void check(weft_status status)
{
    if (status != WEFT_OK)
        bench_fail("%s: %s", weft_status_name(status),
                   weft_error_message(socket ? weft_websocket_error(socket) : NULL));
}

static void run(bench_batch *batch)
{
    const bench_options *options = batch->options;
    weft_slice message = {options->post, options->body_size}, echo;
    weft_message_kind kind;
    for (bench_call call; bench_begin(batch, &call, NULL) > 0;) {
        for (uint64_t i = 0; i < options->burst; i++)
            check(weft_websocket_send(socket, WEFT_MESSAGE_BINARY, message));
        for (uint64_t i = 0; i < options->burst; i++) {
            check(weft_websocket_receive(socket, &kind, &echo));
            call.bytes += echo.length;
        }
        bench_finish(batch, &call, 200, 1, true);
    }
}

int main(int argc, char **argv)
{
    const bench_options *options = bench_parse(argc, argv);
    weft_client_builder *builder = weft_client_builder_new(NULL);
    weft_client_builder_set_ca_file(builder, weft_str(options->ca));
    weft_client *client;
    weft_request *request;
    check(weft_client_builder_build(builder, &client, NULL));
    check(weft_request_new_get(weft_str(options->url), &request, NULL));
    check(weft_websocket_new(client, request, &socket, NULL));
    check(weft_websocket_open(socket));
    char burst[24];
    snprintf(burst, sizeof burst, "%" PRIu64, options->burst);
    check(weft_websocket_send(socket, WEFT_MESSAGE_TEXT, weft_str(burst)));
    bench_measure(options, weft_version(), run);
}
