/* The inside of a TLS transport, shared by its handshake and its records. */
#ifndef WEFT_NET_TLS_STREAM_H
#define WEFT_NET_TLS_STREAM_H

#include "net/tls/tls.h"

/* Under the loop's lock, but while `busy` everything from `ssl` on belongs to the job. */
typedef struct weft_tls_stream {
    weft_transport transport;
    weft_loop *loop;
    weft_transport *lower; /* NULL once closed under a busy job. */
    weft_buffer *scratch;
    weft_job job;
    weft_task flush;
    bool busy, handshaking;
    bool blocked;              /* The lower transport is waiting for room. */
    bool pending;              /* OpenSSL holds the rest of a record that it has decrypted. */
    weft_status end;           /* WEFT_OK until reading has ended. */
    weft_error *write_failure; /* Kept for the next write. */

    SSL *ssl;
    weft_slice input;    /* What OpenSSL reads next: in `unread`, or lent for one read. */
    weft_buffer *output; /* Where OpenSSL writes: `unsent` or the scratch buffer. */
    weft_buffer unread, unsent;
    weft_error *failure; /* What ended the handshake, or reading. */

    weft_tls_context *context;
    weft_session offered;
    weft_peer *peer;
    int64_t started_at; /* Milliseconds since 1970. */
    bool offer_http_2;
    uint16_t port;
    weft_slice host, pins;
    char text[];
} weft_tls_stream;

extern const weft_transport_ops weft_tls_ops;

/* The BIO between OpenSSL and a stream's `input` and `output`. NULL without memory. */
BIO_METHOD *weft_tls_bio_method_new(void);

/* Makes handshakes check their peer, and keep their sessions if `resume` is set. */
void weft_tls_set_callbacks(SSL_CTX *ssl, bool resume);

/* Sends what it can of `unsent`. */
void weft_tls_flush(weft_tls_stream *stream);

/* Hands a stream whose handshake has succeeded over to reading and writing. */
void weft_tls_establish(weft_tls_stream *stream);

void weft_tls_stream_free(weft_tls_stream *stream);

#endif
