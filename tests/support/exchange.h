/*
 * One request and its reply on the scripted server, the same in both protocols.
 *
 * A handler runs on a thread of its own and may block. It must not use cmocka's assertions. The
 * functions that give a bool give false once the client has gone or the server is stopping.
 */
#ifndef WEFT_TESTS_EXCHANGE_H
#define WEFT_TESTS_EXCHANGE_H

#include "support/test.h"

typedef struct test_exchange test_exchange;
typedef struct test_wire test_wire;

typedef struct test_request {
    size_t index;
    size_t connection;
    size_t sequence; /* How many requests the connection carried before this one. */
    uint32_t stream; /* 0 on HTTP/1.1. */
    const char *method, *target;
    const char *authority;     /* Host, or :authority. */
    const char *headers;       /* "Name: value\n" for each, as sent, without pseudo-headers. */
    const char *never_indexed; /* "name\n" for each field that HPACK was told not to index. */

    const char *server_name; /* By SNI, or NULL. */
    const char *client_name; /* The common name of the client's certificate, or NULL. */
    bool resumed;

    weft_slice body; /* Its first 32 MiB, unchunked, followed by a NUL. */
    uint64_t body_length;
    bool complete; /* The body was read to its proper end. */
    const char *trailers;
} test_request;

/* The value of the first header called `name`, in any letter case, or absent. */
weft_slice recorded_header(const test_request *request, const char *name);

typedef enum test_fault {
    FAULT_NONE,
    FAULT_CLOSE,        /* Closes the connection in good order. */
    FAULT_CUT,          /* The same, without TLS's close_notify. */
    FAULT_TCP_RESET,    /* Closes it with a TCP reset. */
    FAULT_STALL,        /* Does nothing more until the client gives up. */
    FAULT_RESET_STREAM, /* RST_STREAM with INTERNAL_ERROR. HTTP/1.1 closes instead. */
    FAULT_REFUSE,       /* RST_STREAM with REFUSED_STREAM. HTTP/1.1 closes instead. */
    FAULT_GOAWAY        /* GOAWAY that leaves this stream out. HTTP/1.1 closes instead. */
} test_fault;

typedef void handler_fn(test_exchange *exchange, void *user);

/* All zeroes is an empty 200. The fields take effect in the order in which they stand. */
typedef struct test_reply {
    const char *target; /* Fits only requests for this. */
    bool always;        /* Is not used up. */

    /* Starts at the request's head. Otherwise the body is read first, after a 100 if expected. */
    bool early;
    unsigned gate;
    bool bytewise; /* From here on, the connection sends one byte at a time. */

    /* Any one of these three replaces the response. */
    test_fault instead;
    handler_fn *handler;
    const char *raw; /* Sent as it is. `body_length` is its length, if it holds a NUL. */
    void *user;      /* For the handler. */

    int status;
    const char *headers; /* Lines of "Name: value". Content-Length is added if nothing frames it. */
    bool chunked;        /* Declares no length. */
    const char *body;
    size_t body_length;   /* If `body` is not text. */
    unsigned body_gate;   /* Holds the second half of the body. */
    test_fault midway;    /* Replaces the second half of the body. */
    const char *trailers; /* Implies `chunked`. */

    test_fault after; /* As FAULT_CLOSE after `raw`, for a body that ends with its connection. */
} test_reply;

const test_request *exchange_request(const test_exchange *exchange);

/* Plays `reply` from its `gate` on. */
void exchange_reply(test_exchange *exchange, test_reply reply);

/*
 * Sends a head, interim or final. On HTTP/1.1, a body is chunked unless `headers` has a
 * Content-Length or Transfer-Encoding. A final head's message is ended when the handler returns.
 */
bool exchange_head(test_exchange *exchange, int status, const char *headers);

/* Blocks while the socket or the client's window is full. */
bool exchange_write(test_exchange *exchange, weft_slice bytes);

/* `trailers` may be NULL. */
bool exchange_end(test_exchange *exchange, const char *trailers);

/* For an `early` handler: up to `max` more bytes of the body, valid until the next read. None at
 * its end. The client is let send more only as this is called. */
weft_slice exchange_read(test_exchange *exchange, size_t max);

/* Reads the rest of the body into the record. True if it was whole. */
bool exchange_read_all(test_exchange *exchange);

bool exchange_await_gate(test_exchange *exchange, unsigned gate);
void exchange_fault(test_exchange *exchange, test_fault fault);

/* Puts bytes on the connection as they are, in either protocol. */
bool exchange_raw(test_exchange *exchange, weft_slice bytes);

/* An HTTP/2 frame. The server does not act on what it sends in this way. */
typedef struct test_frame {
    uint8_t type, flags; /* nghttp2.h names them. */
    uint32_t stream;
    weft_slice payload;
} test_frame;

test_frame frame_rst_stream(uint32_t stream, uint32_t code);
test_frame frame_goaway(uint32_t last_stream, uint32_t code, const char *debug_data);
test_frame frame_setting(uint16_t setting, uint32_t value);

/* HEADERS with just these lines, which may be malformed. END_HEADERS is added to `flags`. */
test_frame frame_headers(uint32_t stream, uint8_t flags, const char *lines);

/* The frame as on the wire, to join with others or to cut short. */
weft_slice frame_bytes(test_frame frame);

bool exchange_frame(test_exchange *exchange, test_frame frame);

/* Takes over an HTTP/1.1 connection, as after a 101. It closes when the handler returns. */
test_wire *exchange_take_wire(test_exchange *exchange);

/* From 1 to `max` bytes, valid until the next use of the wire. None once the client has closed. */
weft_slice wire_read(test_wire *wire, size_t max);

/* Exactly `count` bytes, or the absent slice. */
weft_slice wire_read_exactly(test_wire *wire, size_t count);

/* A line without its ending, or the absent slice. */
weft_slice wire_read_line(test_wire *wire);

bool wire_write(test_wire *wire, weft_slice bytes);
bool wire_await_gate(test_wire *wire, unsigned gate);

/* FAULT_CLOSE, FAULT_CUT or FAULT_TCP_RESET, after what was written. */
void wire_end(test_wire *wire, test_fault how);

#endif
