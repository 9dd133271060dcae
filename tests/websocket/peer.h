/* The server's side of a WebSocket, as a handler on the scripted server. */
#ifndef WEFT_TESTS_WEBSOCKET_PEER_H
#define WEFT_TESTS_WEBSOCKET_PEER_H

#include "support/fixture.h"

typedef struct peer_frame {
    uint8_t first_byte;
    uint32_t key;
    weft_slice payload; /* Unmasked. */
} peer_frame;

/* All zeroes accepts, answers pings and the close, and records every frame. */
typedef struct peer_script {
    const char *head;    /* Header lines in place of the right ones. "%s" is the accept hash. */
    const char *headers; /* More lines, each ending in CRLF. */
    weft_slice greeting; /* Sent with the head. */
    unsigned read_gate;
    bool echoes, ignores_pings, ignores_close, hangs_up;
} peer_script;

typedef struct test_peer {
    peer_script script;
    _Atomic size_t count;
    _Atomic bool gone; /* The client has closed the connection. */
    peer_frame frames[4096];
} test_peer;

/* Has the server answer its next request in this way. */
test_peer *peer_add(test_server *server, peer_script script);

/* Waits for a frame from the client. */
peer_frame peer_await(test_peer *peer, size_t index);

/* Waits for a frame, which must have this first byte and literal payload. */
#define assert_frame(peer, index, first, literal)                                                  \
    do {                                                                                           \
        peer_frame frame_ = peer_await(peer, index);                                               \
        assert_int_equal(frame_.first_byte, first);                                                \
        assert_true(weft_slice_equal(frame_.payload, WEFT_TEXT(literal)));                         \
    } while (0)

/* Appends a frame as a server sends it. */
void peer_encode(weft_buffer *out, uint8_t first_byte, weft_slice payload);

/* A socket to the fixture's server by a ws or wss URL. It has not connected. */
weft_websocket *socket_new(fixture *f, const char *headers);
weft_websocket *socket_open(fixture *f);

/* Receives a message, which must be text. */
const char *receive_text(weft_websocket *socket);

/* What a receive gives that must not be a message. */
weft_status receive_end(weft_websocket *socket);

#endif
