/* A connection of the scripted server, as a stream of bytes. */
#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include "support/server_internal.h"

enum {
    READ_SIZE = 64 * 1024,
    BYTE_GAP_US = 100
};

void wire_queue(test_wire *w, weft_slice bytes)
{
    if (w->wake_fd < 0)
        return;
    REQUIRE(weft_buffer_append(&w->queued, bytes));
    w->unsent += bytes.length;
    eventfd_write(w->wake_fd, 1);
}

void wire_end(test_wire *w, test_fault how)
{
    pthread_mutex_lock(&w->server->mutex);
    if (!w->ending)
        w->ending = how;
    wire_queue(w, WEFT_ABSENT);
    pthread_mutex_unlock(&w->server->mutex);
}

/* Gives the socket's events. */
static int await_change(test_wire *w, int events)
{
    struct pollfd watched[] = {{w->fd, (short)events}, {w->wake_fd, POLLIN}};
    poll(watched, WEFT_COUNT(watched), -1);
    if (watched[1].revents)
        eventfd_read(w->wake_fd, &(eventfd_t){0});
    return watched[0].revents;
}

/* After a read or write that moved no bytes. */
static bool would_block(const test_wire *w, ssize_t result)
{
    if (!w->tls)
        return result < 0 && errno == EAGAIN;
    int error = SSL_get_error(w->tls, (int)result);
    ERR_clear_error();
    return error == SSL_ERROR_WANT_READ || error == SSL_ERROR_WANT_WRITE;
}

/* This and the next are true unless they would have blocked. */
static bool send_some(test_wire *w)
{
    weft_slice bytes = weft_buffer_slice(&w->out);
    size_t count = w->bytewise ? 1 : WEFT_MIN(bytes.length, WEFT_MIB);
    ssize_t sent = w->tls ? SSL_write(w->tls, bytes.data, (int)count)
                          : send(w->fd, bytes.data, count, MSG_NOSIGNAL);
    if (sent <= 0) {
        w->broken = !would_block(w, sent);
        return w->broken;
    }
    weft_buffer_consume(&w->out, (size_t)sent);
    w->unsent -= (size_t)sent;
    if (w->bytewise)
        usleep(BYTE_GAP_US);
    return true;
}

static bool receive_some(test_wire *w)
{
    char *room = weft_buffer_reserve(&w->in, READ_SIZE);
    REQUIRE(room);
    ssize_t count = w->tls ? SSL_read(w->tls, room, READ_SIZE) : recv(w->fd, room, READ_SIZE, 0);
    if (count <= 0) {
        w->input_ended = !would_block(w, count);
        return w->input_ended;
    }
    weft_buffer_commit(&w->in, (size_t)count);
    return true;
}

bool wire_step(test_wire *w, bool receive)
{
    pthread_mutex_lock(&w->server->mutex);
    REQUIRE(weft_buffer_append(&w->out, weft_buffer_slice(&w->queued)));
    weft_buffer_clear(&w->queued);
    bool sending = weft_buffer_length(&w->out) > 0;
    bool over = w->abandoned || w->broken || (w->ending && !sending);
    pthread_mutex_unlock(&w->server->mutex);
    if (over || (receive && w->input_ended))
        return false;

    bool moved = sending && send_some(w);
    if ((receive && receive_some(w)) || moved)
        return true;
    if (sending && !receive)
        w->server->counters[SERVER_BLOCKED]++;
    int events = await_change(w, (sending ? POLLOUT : POLLRDHUP) | (receive ? POLLIN : 0));
    return receive || !(events & (POLLRDHUP | POLLHUP | POLLERR));
}

bool wire_write(test_wire *w, weft_slice bytes)
{
    REQUIRE(weft_buffer_append(&w->out, bytes));
    w->unsent += bytes.length;
    while (w->unsent > 0)
        if (!wire_step(w, false))
            return false;
    return true;
}

static bool fill(test_wire *w, size_t count)
{
    while (weft_buffer_length(&w->in) < count)
        if (!wire_step(w, true))
            return false;
    return true;
}

weft_slice wire_read(test_wire *w, size_t max)
{
    fill(w, 1);
    weft_slice all = weft_buffer_slice(&w->in);
    weft_buffer_consume(&w->in, max);
    return weft_slice_take(&all, max);
}

weft_slice wire_read_exactly(test_wire *w, size_t count)
{
    if (count == 0)
        return WEFT_TEXT("");
    return fill(w, count) ? wire_read(w, count) : WEFT_ABSENT;
}

weft_slice wire_read_line(test_wire *w)
{
    weft_slice all, line;
    do {
        all = weft_buffer_slice(&w->in);
        if (weft_slice_cut(&all, '\n', &line)) {
            weft_buffer_consume(&w->in, line.length + 1);
            line.length -= line.length > 0 && line.data[line.length - 1] == '\r';
            return line;
        }
    } while (wire_step(w, true));
    return WEFT_ABSENT;
}

bool wire_await_gate(test_wire *w, unsigned gate)
{
    w->server->counters[SERVER_HELD] += gate != 0;
    while (!gate_is_open(w->server, gate))
        if (!wire_step(w, false))
            return false;
    return true;
}

static bool shake_hands(test_wire *w)
{
    w->tls = SSL_new(w->server->tls);
    REQUIRE(w->tls && SSL_set_fd(w->tls, w->fd));
    for (int result; (result = SSL_accept(w->tls)) != 1;) {
        if (!would_block(w, result) || w->abandoned || w->ending)
            return false;
        await_change(w, SSL_want_write(w->tls) ? POLLOUT : POLLIN);
    }
    w->server_name = scratch_copy(weft_str(SSL_get_servername(w->tls, TLSEXT_NAMETYPE_host_name)));
    X509 *client = SSL_get0_peer_certificate(w->tls);
    char name[256];
    if (client && X509_NAME_get_text_by_NID(X509_get_subject_name(client), NID_commonName, name,
                                            sizeof name) >= 0)
        w->client_name = scratch_copy(weft_str(name));
    return true;
}

static bool client_speaks_http2(test_wire *w)
{
    const weft_slice preface = WEFT_TEXT("PRI ");
    if (!w->tls)
        return fill(w, preface.length) &&
               weft_slice_starts_with(weft_buffer_slice(&w->in), preface);
    const unsigned char *chosen;
    unsigned length;
    SSL_get0_alpn_selected(w->tls, &chosen, &length);
    return weft_slice_equal((weft_slice){(const char *)chosen, length}, WEFT_TEXT("h2"));
}

static void note_closed(test_wire *w)
{
    w->server->counters[SERVER_CLOSED]++;
    w->closed = true;
}

static void hang_up(test_wire *w)
{
    if (w->ending == FAULT_TCP_RESET) {
        setsockopt(w->fd, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
        close(w->fd);
        note_closed(w);
        return;
    }
    if (w->tls && w->ending != FAULT_CUT && SSL_is_init_finished(w->tls))
        SSL_shutdown(w->tls);
    shutdown(w->fd, SHUT_WR);
    note_closed(w);
    /* Closing with input unread would turn the orderly end into a reset. */
    char discarded[READ_SIZE];
    for (ssize_t count; !w->abandoned && (count = recv(w->fd, discarded, READ_SIZE, 0)) != 0;) {
        if (count < 0 && errno != EAGAIN)
            break;
        await_change(w, POLLIN);
    }
    close(w->fd);
}

void *wire_run(void *argument)
{
    test_wire *w = argument;
    const server_options *options = &w->server->options;
    setsockopt(w->fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    if (wire_await_gate(w, options->accept_gate) && (!w->server->tls || shake_hands(w))) {
        if (options->serve)
            options->serve(w, options->user);
        else if (options->http2 && client_speaks_http2(w))
            serve_http2(w);
        else
            serve_http1(w);
    }
    hang_up(w);

    pthread_mutex_lock(&w->server->mutex);
    close(w->wake_fd);
    w->wake_fd = -1;
    weft_buffer_free(&w->queued);
    pthread_mutex_unlock(&w->server->mutex);
    SSL_free(w->tls);
    weft_buffer_free(&w->in);
    weft_buffer_free(&w->out);
    return NULL;
}
