#include "net/socket.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* A direct wait takes some setting up, which a connection that is used once would not repay. */
#define WARM_READS 8

/* What a direct wait read. The sleeper's while `awaited`. */
typedef struct arrival {
    weft_slice unread;
    ssize_t result; /* Of recv(), or minus errno. */
    char bytes[32 * WEFT_KIB];
} arrival;

typedef struct stream_socket {
    weft_transport transport;
    weft_loop *loop;
    weft_watch watch;
    /* The watch reports only changes, so these remember what is worth a system call. */
    bool readable, writable, hung_up;
    bool rechecking;  /* A short read proves nothing: the end may lie behind it. */
    int failure;      /* The system reports it once, and an orderly end from then on. */
    arrival *arrival; /* NULL until the first direct wait. */
    bool awaited, closed;
    bool timed; /* A blocking read gives up after a tick. */
    uint8_t reads;
} stream_socket;

static stream_socket *socket_of(weft_transport *transport)
{
    return WEFT_OWNER(transport, stream_socket, transport);
}

static weft_status report_loss(int code, weft_error **error)
{
    return weft_error_report(
        error, weft_error_errno(WEFT_ERR_CONNECTION_LOST, code, "the connection was lost"));
}

static weft_slice take_arrived(stream_socket *self, size_t most)
{
    if (WEFT_UNLIKELY(!self->arrival || self->awaited))
        return WEFT_ABSENT;
    weft_slice bytes = weft_slice_take(&self->arrival->unread, most);
    self->transport.drained = !self->readable && self->arrival->unread.length == 0;
    return bytes;
}

WEFT_HOT static weft_status socket_read(weft_transport *transport, char *buffer, size_t capacity,
                                        size_t *count, weft_error **error)
{
    stream_socket *self = socket_of(transport);
    *count = 0;
    if (self->awaited)
        return WEFT_AGAIN;
    weft_slice arrived = take_arrived(self, capacity);
    if (arrived.length > 0) {
        *count = arrived.length;
        memcpy(buffer, arrived.data, arrived.length);
        return WEFT_OK;
    }
    if (!self->readable)
        return WEFT_AGAIN;

    ssize_t received = recv(self->watch.fd, buffer, capacity, MSG_DONTWAIT);
    if (received > 0) {
        *count = (size_t)received;
        self->reads += self->reads < WARM_READS;
        /* After a hang-up no further edge will announce the end. */
        self->readable = *count == capacity || self->hung_up || self->rechecking;
        transport->drained = !self->readable;
        return WEFT_OK;
    }
    if (received < 0 && errno == EAGAIN) {
        self->readable = self->rechecking = false;
        return WEFT_AGAIN;
    }
    if (received < 0)
        self->failure = errno;
    return self->failure ? report_loss(self->failure, error) : WEFT_END;
}

WEFT_HOT static weft_slice socket_borrow(weft_transport *transport)
{
    return take_arrived(socket_of(transport), SIZE_MAX);
}

WEFT_RARE static weft_status fail_to_write(stream_socket *self, int code, weft_error **error)
{
    /* EPIPE means that the peer had ended its own stream in good order. */
    if (code != EPIPE)
        self->failure = code;
    if (!self->awaited)
        return report_loss(code, error);
    /* The sleeper may hold the peer's last bytes, so the failure waits for the next write. */
    if (!self->hung_up)
        shutdown(self->watch.fd, SHUT_RD);
    self->readable = self->hung_up = true;
    return WEFT_AGAIN;
}

WEFT_HOT static weft_status socket_write(weft_transport *transport, weft_slice *bytes,
                                         weft_error **error)
{
    stream_socket *self = socket_of(transport);
    if (WEFT_UNLIKELY(bytes->length == 0))
        return WEFT_OK;
    if (WEFT_UNLIKELY(!self->writable))
        return WEFT_AGAIN;

    ssize_t sent = send(self->watch.fd, bytes->data, bytes->length, MSG_NOSIGNAL | MSG_DONTWAIT);
    if (WEFT_UNLIKELY(sent < 0 && errno != EAGAIN))
        return fail_to_write(self, errno, error);
    if (WEFT_LIKELY(sent > 0))
        weft_slice_take(bytes, (size_t)sent);
    self->writable = bytes->length == 0;
    return self->writable ? WEFT_OK : WEFT_AGAIN;
}

static void socket_recheck(weft_transport *transport)
{
    stream_socket *self = socket_of(transport);
    self->readable = self->rechecking = true;
}

static void destroy(stream_socket *self)
{
    close(self->watch.fd);
    free(self->arrival);
    free(self);
}

static void socket_close(weft_transport *transport)
{
    stream_socket *self = socket_of(transport);
    weft_watch_stop(self->loop, &self->watch);
    self->closed = true;
    if (self->awaited)
        shutdown(self->watch.fd, SHUT_RD); /* Ends the sleep. */
    else
        destroy(self);
}

static const weft_transport_ops socket_ops = {socket_read, socket_write, socket_recheck,
                                              socket_close, socket_borrow};

static void on_readiness(weft_watch *watch, uint32_t events)
{
    stream_socket *self = WEFT_OWNER(watch, stream_socket, watch);
    bool to_read = events & (WEFT_READABLE | WEFT_HUNG_UP);
    bool to_write = events & (WEFT_WRITABLE | WEFT_HUNG_UP) && !self->writable;
    self->hung_up |= (events & WEFT_HUNG_UP) != 0;
    self->readable |= to_read;
    self->writable |= to_write;
    if ((to_read || to_write) && self->transport.on_ready)
        self->transport.on_ready(self->transport.owner);
}

/* From here on, only a call that leaves out MSG_DONTWAIT blocks. */
WEFT_RARE static bool allow_blocking(stream_socket *self)
{
    if (fcntl(self->watch.fd, F_SETFL, 0) != 0 || !(self->arrival = malloc(sizeof *self->arrival)))
        return false;
    self->arrival->unread = WEFT_ABSENT;
    return true;
}

WEFT_RARE static bool set_timed(stream_socket *self, bool timed)
{
    struct timeval limit = {.tv_usec = timed ? 2000 : 0};
    if (setsockopt(self->watch.fd, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit) != 0)
        return false;
    self->timed = timed;
    return true;
}

WEFT_HOT static bool begin_direct_wait(weft_watch *watch, bool endless)
{
    stream_socket *self = WEFT_OWNER(watch, stream_socket, watch);
    bool only_awaits_input =
        self->writable && !self->readable && !self->hung_up && self->reads >= WARM_READS;
    if (WEFT_UNLIKELY(!only_awaits_input || (!self->arrival && !allow_blocking(self)) ||
                      self->arrival->unread.length > 0 ||
                      (self->timed == endless && !set_timed(self, !endless))))
        return false;
    self->awaited = true;
    return true;
}

WEFT_HOT static void sleep_in_read(weft_watch *watch)
{
    arrival *next = WEFT_OWNER(watch, stream_socket, watch)->arrival;
    ssize_t received = recv(watch->fd, next->bytes, sizeof next->bytes, 0);
    next->result = WEFT_UNLIKELY(received < 0) ? -errno : received;
}

WEFT_HOT static bool end_direct_wait(weft_watch *watch)
{
    stream_socket *self = WEFT_OWNER(watch, stream_socket, watch);
    ssize_t result = self->arrival->result;
    self->awaited = false;
    if (WEFT_UNLIKELY(self->closed)) {
        destroy(self);
    } else if (WEFT_LIKELY(result > 0)) {
        self->arrival->unread = (weft_slice){self->arrival->bytes, (size_t)result};
        self->readable |= result == sizeof self->arrival->bytes;
        if (WEFT_LIKELY(self->transport.on_ready))
            self->transport.on_ready(self->transport.owner);
    } else if (result != -EAGAIN && result != -EINTR) {
        self->failure = result < 0 ? (int)-result : self->failure;
        on_readiness(watch, WEFT_HUNG_UP);
    } else if (self->readable) {
        on_readiness(watch, WEFT_READABLE); /* A driver saw it, and could not read. */
    }
    return result > 0;
}

int weft_socket_adopt(weft_loop *loop, int fd, weft_transport **transport)
{
    stream_socket *self = malloc(sizeof *self);
    if (!self)
        return ENOMEM;
    static const weft_direct_wait direct = {begin_direct_wait, sleep_in_read, end_direct_wait};
    *self = (stream_socket){.transport.ops = &socket_ops,
                            .loop = loop,
                            .watch = {.ready = on_readiness, .direct = &direct}};
    int code = weft_watch_start(loop, &self->watch, fd);
    if (code != 0) {
        free(self);
        return code;
    }
    *transport = &self->transport;
    return 0;
}

int weft_socket_outcome(weft_transport *transport)
{
    stream_socket *self = socket_of(transport);
    if (!self->hung_up)
        return self->writable ? 0 : EINPROGRESS;
    int code = 0;
    socklen_t size = sizeof code;
    if (getsockopt(self->watch.fd, SOL_SOCKET, SO_ERROR, &code, &size) != 0)
        return errno;
    /* It did connect. What the peer sent before hanging up is still there to read. */
    if (code == ECONNRESET || code == EPIPE) {
        self->failure = code == EPIPE ? 0 : code;
        return 0;
    }
    return code;
}

bool weft_socket_local_endpoint(weft_transport *transport, weft_endpoint *endpoint)
{
    memset(endpoint, 0, sizeof *endpoint);
    socklen_t size = sizeof *endpoint;
    return getsockname(socket_of(transport)->watch.fd, &endpoint->any, &size) == 0 &&
           endpoint->any.sa_family != AF_UNIX;
}
