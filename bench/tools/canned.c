/* canned LISTENER_FD CERTIFICATE KEY
 *
 * Reads each request to its end and answers with the same 1 KiB, over HTTP/2 or HTTP/1.1. It does
 * less than a real server, so that the client sets the rate, and it discards uploads of any size.
 */
#include "listen.h"

#include <err.h>
#include <fcntl.h>
#include <nghttp2/nghttp2.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

#define BODY_SIZE 1024
#define QUOTE(x) #x
#define TEXT(x) QUOTE(x)
#define FIELDS(X)                                                                                  \
    X("server", "canned")                                                                          \
    X("date", "Mon, 05 Jan 2026 10:00:00 GMT")                                                     \
    X("content-type", "application/json")                                                          \
    X("content-length", TEXT(BODY_SIZE))                                                           \
    X("vary", "accept-encoding")
#define AS_LINE(name, value) name ": " value "\r\n"
#define AS_PAIR(name, value)                                                                       \
    {(uint8_t *)(name), (uint8_t *)(value), sizeof(name) - 1, sizeof(value) - 1,                   \
     NGHTTP2_NV_FLAG_NO_COPY_NAME | NGHTTP2_NV_FLAG_NO_COPY_VALUE},

enum {
    RECORD_SIZE = 16384,
    SOCKET_BUFFER = 65536,
    STREAMS = 100,
    WINDOW = 16 << 20
};

static SSL_CTX *context;
static char body[BODY_SIZE];

/* Plain text is gathered into full TLS records, and records into large writes. */
typedef struct {
    SSL *tls;
    size_t used;
    char record[RECORD_SIZE];
} output;

static bool seal(output *out)
{
    int size = (int)out->used;
    out->used = 0;
    return size == 0 || SSL_write(out->tls, out->record, size) == size;
}

static bool put(output *out, const void *bytes, size_t size)
{
    if (size > RECORD_SIZE || (out->used + size > RECORD_SIZE && !seal(out)))
        return false;
    memcpy(out->record + out->used, bytes, size);
    out->used += size;
    return true;
}

static bool flush(output *out)
{
    return seal(out) && BIO_flush(SSL_get_wbio(out->tls)) == 1;
}

/* A body that the window cuts short keeps its place in the user pointer of its stream. */
static ssize_t read_body(nghttp2_session *session, int32_t id, uint8_t *buffer, size_t room,
                         uint32_t *flags, nghttp2_data_source *source, void *user)
{
    (void)source, (void)user;
    char *from = nghttp2_session_get_stream_user_data(session, id);
    from = from ? from : body;
    size_t size = (size_t)(body + BODY_SIZE - from);
    if (size <= room)
        *flags |= NGHTTP2_DATA_FLAG_EOF;
    else
        nghttp2_session_set_stream_user_data(session, id, from + (size = room));
    memcpy(buffer, from, size);
    return (ssize_t)size;
}

static int on_frame(nghttp2_session *session, const nghttp2_frame *frame, void *user)
{
    (void)user;
    static const nghttp2_nv head[] = {AS_PAIR(":status", "200") FIELDS(AS_PAIR)};
    bool of_request = frame->hd.type == NGHTTP2_HEADERS || frame->hd.type == NGHTTP2_DATA;
    if (!of_request || !(frame->hd.flags & NGHTTP2_FLAG_END_STREAM))
        return 0;
    return nghttp2_submit_response(session, frame->hd.stream_id, head, sizeof head / sizeof *head,
                                   &(nghttp2_data_provider){.read_callback = read_body});
}

static nghttp2_session *new_session(void)
{
    static const nghttp2_settings_entry settings[] = {
        {NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, STREAMS},
        {NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, WINDOW},
        {NGHTTP2_SETTINGS_NO_RFC7540_PRIORITIES, 1},
    };
    nghttp2_session_callbacks *callbacks;
    nghttp2_session *session;
    if (nghttp2_session_callbacks_new(&callbacks) != 0)
        errx(1, "out of memory");
    nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks, on_frame);
    if (nghttp2_session_server_new(&session, callbacks, NULL) != 0 ||
        nghttp2_submit_settings(session, 0, settings, sizeof settings / sizeof *settings) != 0 ||
        nghttp2_session_set_local_window_size(session, 0, 0, WINDOW) != 0)
        errx(1, "cannot start an HTTP/2 session");
    nghttp2_session_callbacks_del(callbacks);
    return session;
}

static bool send_frames(nghttp2_session *session, output *out)
{
    const uint8_t *bytes;
    ssize_t size;
    while ((size = nghttp2_session_mem_send(session, &bytes)) > 0)
        if (!put(out, bytes, (size_t)size))
            return false;
    return size == 0 && flush(out);
}

static void serve_http2(output *out)
{
    nghttp2_session *session = new_session();
    uint8_t input[RECORD_SIZE];
    int size;
    while (send_frames(session, out) && (size = SSL_read(out->tls, input, sizeof input)) > 0)
        if (nghttp2_session_mem_recv(session, input, (size_t)size) < 0)
            break;
    nghttp2_session_del(session);
}

/* An HTTP/1.1 connection. Bodies must have a Content-Length, and requests must not be pipelined. */
typedef struct {
    output out;
    int used;       /* Of `input`, by a head that is not yet whole. */
    long long left; /* Of the body. */
    char input[2 * RECORD_SIZE];
} http1_peer;

static int http1_poller;

/* Takes `size` new bytes of `input`. True if they end a request. */
static bool skip_request(http1_peer *peer, int size)
{
    static const char length_field[] = "\r\ncontent-length:";
    if (peer->left > 0)
        return (peer->left -= size) <= 0;
    peer->used += size;
    char *end = memmem(peer->input, (size_t)peer->used, "\r\n\r\n", 4);
    if (!end)
        return false;
    *end = '\0';
    const char *field = strcasestr(peer->input, length_field);
    peer->left = field ? strtoll(field + strlen(length_field), NULL, 10) : 0;
    peer->left -= peer->input + peer->used - (end + 4);
    peer->used = 0;
    return peer->left <= 0;
}

/* False once the connection is over. One small answer at a time always fits the socket. */
static bool answer_http1(http1_peer *peer)
{
    static const char head[] = "HTTP/1.1 200 OK\r\n" FIELDS(AS_LINE) "\r\n";
    output *out = &peer->out;
    for (;;) {
        int size =
            SSL_read(out->tls, peer->input + peer->used, (int)sizeof peer->input - peer->used);
        if (size <= 0)
            return SSL_get_error(out->tls, size) == SSL_ERROR_WANT_READ;
        if (skip_request(peer, size))
            return put(out, head, strlen(head)) && put(out, body, BODY_SIZE) && flush(out);
    }
}

/* One thread serves them all: a switch of threads for each request would limit the rate. */
static void *serve_http1(void *unused)
{
    for (struct epoll_event events[STREAMS];;) {
        for (int i = 0, count = epoll_wait(http1_poller, events, STREAMS, -1); i < count; i++) {
            http1_peer *peer = events[i].data.ptr;
            if (answer_http1(peer))
                continue;
            ERR_clear_error();
            epoll_ctl(http1_poller, EPOLL_CTL_DEL, SSL_get_rfd(peer->out.tls), NULL);
            SSL_free(peer->out.tls);
            free(peer);
        }
    }
    return unused;
}

static void adopt_http1(SSL *tls)
{
    http1_peer *peer = calloc(1, sizeof *peer);
    int fd = SSL_get_rfd(tls);
    if (!peer || fcntl(fd, F_SETFL, O_NONBLOCK) != 0)
        err(1, "cannot adopt a connection");
    peer->out.tls = tls;
    /* The first request may have been read with the handshake, and then raises no event. */
    answer_http1(peer);
    struct epoll_event event = {.events = EPOLLIN, .data.ptr = peer};
    if (epoll_ctl(http1_poller, EPOLL_CTL_ADD, fd, &event) != 0)
        err(1, "epoll_ctl");
}

static void serve(int accepted)
{
    output out = {.tls = SSL_new(context)};
    int fd = dup(accepted); /* An HTTP/1.1 connection outlives this thread. */
    BIO *reader = BIO_new_socket(fd, BIO_CLOSE), *writer = BIO_new_socket(fd, BIO_NOCLOSE);
    BIO *buffer = BIO_new(BIO_f_buffer());
    if (fd < 0 || !out.tls || !reader || !writer || !buffer ||
        BIO_set_write_buffer_size(buffer, SOCKET_BUFFER) != 1)
        errx(1, "out of memory or descriptors");
    SSL_set_bio(out.tls, reader, BIO_push(buffer, writer));
    if (SSL_accept(out.tls) == 1) {
        const unsigned char *protocol;
        unsigned length;
        SSL_get0_alpn_selected(out.tls, &protocol, &length);
        if (length != strlen("h2")) {
            adopt_http1(out.tls);
            return;
        }
        serve_http2(&out);
    }
    SSL_free(out.tls);
}

static int choose_protocol(SSL *tls, const unsigned char **chosen, unsigned char *length,
                           const unsigned char *offered, unsigned size, void *user)
{
    (void)tls, (void)user;
    return nghttp2_select_next_protocol((unsigned char **)chosen, length, offered, size) < 0
               ? SSL_TLSEXT_ERR_NOACK
               : SSL_TLSEXT_ERR_OK;
}

int main(int argc, char **argv)
{
    if (argc != 4)
        errx(2, "usage: canned LISTENER_FD CERTIFICATE KEY");
    context = SSL_CTX_new(TLS_server_method());
    if (!context || SSL_CTX_use_certificate_chain_file(context, argv[2]) != 1 ||
        SSL_CTX_use_PrivateKey_file(context, argv[3], SSL_FILETYPE_PEM) != 1 ||
        SSL_CTX_set_ciphersuites(context, "TLS_AES_128_GCM_SHA256") != 1)
        errx(1, "cannot set up TLS with %s and %s", argv[2], argv[3]);
    SSL_CTX_set_alpn_select_cb(context, choose_protocol, NULL);
    SSL_CTX_set_read_ahead(context, 1);
    SSL_CTX_set_default_read_buffer_len(context, (size_t)4 * SOCKET_BUFFER);
    memset(body, 'x', sizeof body);
    pthread_t thread;
    if ((http1_poller = epoll_create1(0)) < 0 ||
        pthread_create(&thread, NULL, serve_http1, NULL) != 0)
        errx(1, "cannot start serving HTTP/1.1");
    serve_each_connection((int)strtol(argv[1], NULL, 10), serve);
}
