/*
 * A client whose connections play back bytes, for one file of a target. Defining the dial here
 * keeps the real one out of the program, so no input can make it open a socket.
 */
#ifndef WEFT_FUZZ_CANNED_SERVER_H
#define WEFT_FUZZ_CANNED_SERVER_H

#include "client/client.h"
#include "connection/dial/dial.h"
#include "fuzz.h"
#include "support/client.h"

/* Each connection takes the script up to the next of these, and then closes. */
#define NEXT_CONNECTION "\n====\n"

static struct {
    weft_loop *loop;
    weft_slice script;
    size_t step;        /* Bytes to a turn of the loop. */
    bool split_matters; /* Set by a run whose outcome rightly depends on what was sent by then. */
} canned;

struct weft_dial {
    weft_task task;
    const weft_dial_listener *listener;
    void *context;
    weft_protocol protocol;
};

typedef struct playback {
    weft_transport transport;
    weft_task turn;
    weft_slice rest;
    bool readable;
} playback;

static void take_turn(weft_task *task)
{
    playback *self = WEFT_OWNER(task, playback, turn);
    self->readable = true;
    self->transport.on_ready(self->transport.owner);
}

static weft_status play(weft_transport *transport, char *buffer, size_t capacity, size_t *count,
                        weft_error **error)
{
    (void)error;
    playback *self = WEFT_OWNER(transport, playback, transport);
    if (!self->readable)
        return WEFT_AGAIN;
    if (self->rest.length == 0)
        return WEFT_END;
    weft_slice piece = weft_slice_take(&self->rest, WEFT_MIN(capacity, canned.step));
    memcpy(buffer, piece.data, *count = piece.length);
    self->readable = false;
    weft_loop_later(canned.loop, &self->turn);
    return WEFT_OK;
}

static weft_status swallow(weft_transport *transport, weft_slice *bytes, weft_error **error)
{
    (void)error;
    weft_slice_take(bytes, bytes->length);
    weft_loop_later(canned.loop, &WEFT_OWNER(transport, playback, transport)->turn);
    return WEFT_OK;
}

static void recheck(weft_transport *transport)
{
    (void)transport;
}

static void hang_up(weft_transport *transport)
{
    playback *self = WEFT_OWNER(transport, playback, transport);
    weft_task_cancel(&self->turn);
    free(self);
}

static void finish_dial(weft_task *task)
{
    static const weft_transport_ops ops = {play, swallow, recheck, hang_up};
    weft_dial dial = *WEFT_OWNER(task, weft_dial, task);
    free(WEFT_OWNER(task, weft_dial, task));
    playback *self = malloc(sizeof *self);
    weft_route *route = weft_route_new();
    FUZZ_CHECK(self && route);
    route->protocol = dial.protocol;
    weft_slice *script = &canned.script;
    const char *mark =
        memmem(script->data, script->length, NEXT_CONNECTION, strlen(NEXT_CONNECTION));
    *self = (playback){
        .transport.ops = &ops,
        .turn.run = take_turn,
        .rest = weft_slice_take(script, mark ? (size_t)(mark - script->data) : SIZE_MAX),
    };
    weft_slice_take(script, strlen(NEXT_CONNECTION));
    dial.listener->on_done(dial.context, &self->transport, route, NULL);
}

weft_dial *weft_dial_start(weft_dialer *dialer, const weft_dial_plan *plan,
                           const weft_dial_listener *listener, void *context)
{
    (void)dialer;
    weft_dial *dial = malloc(sizeof *dial);
    FUZZ_CHECK(dial);
    bool http2 = plan->protocols == WEFT_PROTOCOLS_HTTP_2_PRIOR_KNOWLEDGE;
    *dial =
        (weft_dial){{.run = finish_dial}, listener, context, http2 ? WEFT_HTTP_2 : WEFT_HTTP_1_1};
    weft_loop_later(canned.loop, &dial->task);
    return dial;
}

void weft_dial_cancel(weft_dial *dial)
{
    weft_task_cancel(&dial->task);
    free(dial);
}

static weft_client *canned_client(weft_client_builder *builder, weft_slice script, size_t step)
{
    weft_client *client;
    weft_client_builder_set_max_response_bytes(builder, WEFT_MIB);
    FUZZ_CHECK(weft_client_builder_build(builder, &client, NULL) == WEFT_OK);
    canned.loop = client->config.loop;
    canned.script = script;
    canned.step = step;
    /* With no keeper thread, an input always takes the same course. */
    canned.loop->keeper_state = WEFT_KEEPER_ACTIVE;
    return client;
}

/* Describes a whole response, or says only that there was none. Releases it. */
static void transcribe(weft_buffer *out, weft_response *response)
{
    weft_source *source = response ? weft_response_body(response) : NULL;
    weft_slice body;
    if (!source || weft_source_read_all(source, UINT64_MAX, &body) != WEFT_OK) {
        FUZZ_CHECK(!source || weft_error_message(weft_source_error(source))[0] != '\0');
        weft_buffer_printf(out, "failed\n");
    } else {
        int64_t length = weft_source_length(source);
        FUZZ_CHECK(body.length <= WEFT_MIB && (length < 0 || (size_t)length == body.length));
        size_t count;
        const weft_header *headers = weft_response_headers(response, &count);
        for (size_t i = 0; i < count; i++) {
            FUZZ_CHECK(strcspn(headers[i].value.data, "\r\n") == headers[i].value.length);
            weft_buffer_printf(out, "%s: %s\n", headers[i].name.data, headers[i].value.data);
        }
        weft_buffer_printf(out, "%d %zu\n", weft_response_status(response), body.length);
        weft_buffer_append(out, body);
    }
    weft_response_release(response);
}

/* The first byte chooses a step. `run` must give the same transcript as with no splitting. */
static void check_any_split(weft_slice input,
                            void (*run)(weft_buffer *out, weft_slice script, size_t step))
{
    size_t step = 1 + fuzz_take_byte(&input) % 32;
    weft_buffer whole = {0}, split = {0};
    if (input.length == 0)
        return;
    canned.split_matters = false;
    run(&whole, input, SIZE_MAX);
    run(&split, input, step);
    FUZZ_CHECK(canned.split_matters ||
               weft_slice_equal(weft_buffer_slice(&whole), weft_buffer_slice(&split)));
    weft_buffer_free(&whole);
    weft_buffer_free(&split);
}

#endif
