/*
 * A scripted loopback server for HTTP/1.1 and HTTP/2, plain or over TLS.
 *
 *     test_server *s = server_start((server_options){.http2 = true, .tls = true});
 *     server_add(s, (test_reply){.status = 302, .headers = "Location: /b"});
 *     server_add(s, (test_reply){.body = "hello"});
 *     ... fetch server_url(s, "/a") ...
 *     assert_string_equal(server_request(s, 1)->target, "/b");
 *     server_stop(s);
 *
 * These functions are for the test's own thread, and each wait fails the test after PATIENCE_MS.
 * A reply that the fields here cannot describe is a handler: see support/exchange.h.
 * Requests and connections count from 0, in the order of their arrival.
 */
#ifndef WEFT_TESTS_SERVER_H
#define WEFT_TESTS_SERVER_H

#include <nghttp2/nghttp2.h>
#include <openssl/ssl.h>

#include "support/certificate.h"
#include "support/exchange.h"
#include "support/wait.h"

typedef struct test_server test_server;

/* All zeroes is plain HTTP/1.1 on a free port of 127.0.0.1, answering with an empty 200. */
typedef struct server_options {
    bool http2; /* By ALPN or prior knowledge. A client that asks for neither gets HTTP/1.1. */
    bool tls;
    test_reply otherwise; /* For a request that no added reply is left for. */

    const char *address; /* Another loopback address, such as "127.0.0.2" or "::1". */
    uint16_t port;
    const char *unix_path;
    unsigned accept_gate; /* Each connection waits at this gate before a byte is read from it. */

    /* Serves each connection, after any TLS handshake, in place of HTTP. */
    void (*serve)(test_wire *wire, void *user);
    void *user;

    const test_certificate *certificate;      /* Implies `tls`. Default: default_certificate(). */
    const test_certificate *client_authority; /* Demands a client certificate that it issued. */
    bool no_resumption;                       /* Session tickets are issued unless this is set. */
    bool no_alpn;
    void (*configure_tls)(SSL_CTX *context); /* Has the last word, as on versions and ciphers. */

    uint32_t max_streams; /* Streams beyond it are refused and not recorded. Default: no limit. */
    uint32_t window;      /* Each stream's, for request bodies. Default: 65,535. */
    bool ignore_pings;
} server_options;

test_server *server_start(server_options options);

/* Closes every connection, waits for the handlers and frees the server. Accepts NULL. */
void server_stop(test_server *server);

uint16_t server_port(const test_server *server);

/* The URL of `target` by the server's address, or by a name. The text lasts. Any thread. */
const char *server_url(const test_server *server, const char *target);
const char *server_url_at(const test_server *server, const char *host, const char *target);

/* Each request takes the oldest added reply that fits it. Its text is copied. Any thread. */
void server_add(test_server *server, test_reply reply);

/* Lets through whatever waits at the gate, now or later. Gates are 1 to 63. Any thread. */
void server_open_gate(test_server *server, unsigned gate);

typedef enum server_counter {
    SERVER_CONNECTIONS, /* Accepted. */
    SERVER_CLOSED,      /* Connections that either side has ended. */
    SERVER_REQUESTS,    /* Whose head has arrived. */
    SERVER_FINISHED,    /* Requests whose reply or handler has run to its end. */
    SERVER_HELD,        /* Arrivals at a gate or a stall. */
    SERVER_BODY_BYTES,  /* Of request bodies, read. */
    SERVER_SENT_BYTES,  /* Of response bodies, let through by the socket or by flow control. */
    SERVER_BLOCKED,     /* Times that a response body met a full socket or an empty window. */
    SERVER_PINGS,       /* From here on, HTTP/2 frames from the client. */
    SERVER_PING_ACKS,
    SERVER_SETTINGS_ACKS,
    SERVER_RESETS,
    SERVER_GOAWAYS,
    SERVER_REFUSED, /* Streams beyond `max_streams`. */
    SERVER_COUNTERS
} server_counter;

/* Any thread. */
size_t server_count(test_server *server, server_counter counter);

/* Waits until the counter is at least `count`. */
#define server_await(server, counter, count) await_that(server_count(server, counter) >= (count))

/* Waits for a request and as much of its body as will be read. It lasts until server_stop(). */
const test_request *server_request(test_server *server, size_t index);

/* Waits for its head alone. `body`, `body_length`, `complete` and `trailers` may not be read. */
const test_request *server_request_head(test_server *server, size_t index);

/* Waits until the client resets that request's HTTP/2 stream, and gives the error code. */
uint32_t server_await_reset(test_server *server, size_t index);

/* The value that the client gave an HTTP/2 setting on a connection, or -1. */
int64_t server_client_setting(test_server *server, size_t connection, int32_t setting);

/* Sends bytes or an HTTP/2 frame outside any reply, and waits until the socket has taken them. */
void server_send(test_server *server, size_t connection, weft_slice bytes);
void server_send_frame(test_server *server, size_t connection, test_frame frame);

/* Ends every open connection with FAULT_CLOSE, FAULT_CUT or FAULT_TCP_RESET, and waits for that. */
void server_drop_connections(test_server *server, test_fault how);

/* A port of 127.0.0.1 that refuses connections, and stays reserved until the program ends. */
uint16_t refusing_port(void);

/* A port of 127.0.0.1 whose backlog is full, so that a connection is neither made nor refused. */
uint16_t silent_port(void);

#endif
