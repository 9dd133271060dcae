/*
 * The inside of the scripted server. Each connection has a thread, which alone touches its socket.
 * It runs HTTP/1.1 exchanges itself, and starts a further thread for each HTTP/2 stream.
 */
#ifndef WEFT_TESTS_SERVER_INTERNAL_H
#define WEFT_TESTS_SERVER_INTERNAL_H

#include <pthread.h>

#include "support/fields.h"
#include "support/server.h"

enum {
    GATE_NEVER = 64 /* Stays shut. */
};

/* A growing array of pointers. */
typedef struct test_roster {
    void **items;
    size_t count;
} test_roster;

struct test_server {
    server_options options;
    SSL_CTX *tls;
    int listener;
    uint16_t port;
    pthread_t acceptor;
    _Atomic size_t counters[SERVER_COUNTERS];
    _Atomic uint64_t open_gates;

    pthread_mutex_t mutex; /* Guards what follows, and the fields of others that say so. */
    test_roster wires, exchanges, replies;
};

struct test_wire {
    test_server *server;
    size_t index;
    pthread_t thread;
    _Atomic bool bytewise, closed;
    _Atomic test_fault ending; /* Once all is sent. */
    _Atomic bool abandoned;    /* At once. */
    _Atomic size_t unsent;

    /* The connection's thread alone. */
    int fd;
    SSL *tls;
    weft_buffer in, out;
    bool input_ended, broken;
    size_t requests;
    const char *server_name, *client_name;

    /* Under the server's mutex. */
    int wake_fd;
    weft_buffer queued;
    int64_t client_settings[16];
    int64_t send_window;
};

typedef struct test_codec {
    bool (*head)(test_exchange *exchange, int status, const char *headers, bool last);
    bool (*write)(test_exchange *exchange, weft_slice bytes);
    bool (*end)(test_exchange *exchange, const char *trailers);
    weft_slice (*read)(test_exchange *exchange,
                       size_t max); /* Sets `complete` at the proper end. */
    bool (*raw)(test_exchange *exchange, weft_slice bytes);
    bool (*await_gate)(test_exchange *exchange, unsigned gate);
} test_codec;

struct test_exchange {
    const test_codec *codec;
    test_wire *wire;
    test_request request;
    test_reply reply;
    _Atomic bool settled; /* `request` will not change again. */
    _Atomic int64_t reset_code;

    /* The exchange's thread alone. */
    weft_buffer body, piece;
    bool responding, faulted;
    bool chunked_in, chunked_out; /* HTTP/1.1. */
    uint64_t remaining;

    /* HTTP/2, under the server's mutex. */
    pthread_t thread;
    pthread_cond_t changed;
    weft_buffer arrived;
    const char *arrived_trailers;
    int64_t send_window;
    bool input_ended, output_ended, gone;
    _Atomic bool finished;
};

void roster_add(test_roster *roster, void *item);

static inline bool gate_is_open(test_server *server, unsigned gate)
{
    return gate == 0 || (gate < GATE_NEVER && (server->open_gates >> gate & 1));
}

/* Records a request whose head is in `head`, and picks its reply. */
test_exchange *exchange_new(test_wire *wire, const test_codec *codec, test_request head);
void exchange_run(test_exchange *exchange);
void exchange_free(test_exchange *exchange);

/* Has the connection's thread send `bytes`, or just look around. Needs the server's mutex. */
void wire_queue(test_wire *wire, weft_slice bytes);
void wire_queue_frame(test_wire *wire, test_frame frame);

/* Sends, receives if asked to, or else waits for a change. False once nothing more can happen. */
bool wire_step(test_wire *wire, bool receive);

/* The connection's thread, which is given its wire. */
void *wire_run(void *argument);

void serve_http1(test_wire *wire);
void serve_http2(test_wire *wire);

#endif
