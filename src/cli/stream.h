/* A run that holds one stream open: a WebSocket, or server-sent events. */
#ifndef CLI_STREAM_H
#define CLI_STREAM_H

#include "cli/session.h"
#include "cli/transfer.h"

/* Each is a bit of `stream.waiting`, and the tag of the event that clears it. */
enum {
    STREAM_READABLE = 1,
    STREAM_WRITABLE = 2
};

enum {
    STREAM_MESSAGES_PER_TURN = 256
};

typedef struct stream {
    session *run;
    transfer job;
    int64_t deadline; /* By clock_now(), or 0. */
    unsigned waiting;
} stream;

/* Gives the request, or NULL after a failure. stream_end() must follow either way. */
weft_request *stream_begin(stream *link, session *run);

/*
 * Takes the queue's events, after waiting for one unless it is `busy`. With `input_ready`, standard
 * input ends the wait too, and that says whether it did. Returns false after a failure.
 */
bool stream_wait(stream *link, bool busy, bool *input_ready);

/* Takes the outcome of opening, and the answer if one came. Returns false after a failure. */
bool stream_accept(stream *link, weft_response *response, const weft_error *error);

bool stream_write(stream *link, weft_slice line);

void stream_end(stream *link);

/* websocket.c and server_events.c. */
void websocket_run(session *run);
void server_events_run(session *run);

#endif
