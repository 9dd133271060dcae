#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "support/server_internal.h"

void roster_add(test_roster *roster, void *item)
{
    if ((roster->count & (roster->count - 1)) == 0) {
        void **grown = realloc(roster->items, WEFT_MAX(2 * roster->count, 1) * sizeof *grown);
        REQUIRE(grown);
        roster->items = grown;
    }
    roster->items[roster->count++] = item;
}

static int bind_loopback(const char *address, uint16_t *port)
{
    struct addrinfo hints = {.ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_STREAM}, *found;
    REQUIRE(getaddrinfo(address, scratch_printf("%u", *port), &hints, &found) == 0);
    int fd = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    REQUIRE(fd >= 0);
    if (*port != 0)
        setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    REQUIRE(bind(fd, found->ai_addr, found->ai_addrlen) == 0);
    /* Lets a later server take the same port, if it asks for it by number. */
    setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    freeaddrinfo(found);
    struct sockaddr_in6 bound = {0}; /* The port has the same place in both families. */
    REQUIRE(getsockname(fd, (struct sockaddr *)&bound, &(socklen_t){sizeof bound}) == 0);
    *port = ntohs(bound.sin6_port);
    return fd;
}

static int bind_unix(const char *path)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    REQUIRE(strlen(path) < sizeof address.sun_path);
    weft_slice_copy_to(address.sun_path, weft_str(path));
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    REQUIRE(fd >= 0 && bind(fd, (struct sockaddr *)&address, sizeof address) == 0);
    return fd;
}

uint16_t refusing_port(void)
{
    uint16_t port = 0;
    bind_loopback("127.0.0.1", &port);
    return port;
}

uint16_t silent_port(void)
{
    uint16_t port = 0;
    REQUIRE(listen(bind_loopback("127.0.0.1", &port), 0) == 0);
    /* Linux queues one connection for a backlog of 0, and then drops each SYN. */
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int filler = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    REQUIRE(filler >= 0 && connect(filler, (struct sockaddr *)&address, sizeof address) == 0);
    return port;
}

static int select_protocol(SSL *tls, const unsigned char **chosen, unsigned char *chosen_length,
                           const unsigned char *offered, unsigned offered_length, void *preferred)
{
    (void)tls;
    return SSL_select_next_proto((unsigned char **)chosen, chosen_length, preferred,
                                 (unsigned)strlen(preferred), offered,
                                 offered_length) == OPENSSL_NPN_NEGOTIATED
               ? SSL_TLSEXT_ERR_OK
               : SSL_TLSEXT_ERR_NOACK;
}

static SSL_CTX *new_tls_context(const server_options *options)
{
    const test_certificate *own =
        options->certificate ? options->certificate : default_certificate();
    SSL_CTX *context = SSL_CTX_new(TLS_server_method());
    REQUIRE(context && SSL_CTX_use_certificate_chain_file(context, own->file) &&
            SSL_CTX_use_PrivateKey(context, own->key));
    SSL_CTX_set_mode(context, SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER |
                                  SSL_MODE_NO_AUTO_CHAIN);
    SSL_CTX_set_options(context, SSL_OP_IGNORE_UNEXPECTED_EOF);
    SSL_CTX_set_session_id_context(context, (const unsigned char *)"weft", 4);
    if (!options->no_alpn)
        SSL_CTX_set_alpn_select_cb(context, select_protocol,
                                   options->http2 ? "\2h2\10http/1.1" : "\10http/1.1");
    if (options->client_authority) {
        X509_STORE_add_cert(SSL_CTX_get_cert_store(context), options->client_authority->x509);
        SSL_CTX_set_verify(context, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, NULL);
    }
    if (options->no_resumption) {
        SSL_CTX_set_options(context, SSL_OP_NO_TICKET);
        SSL_CTX_set_num_tickets(context, 0);
        SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
    }
    if (options->configure_tls)
        options->configure_tls(context);
    return context;
}

static void admit(test_server *s, int fd)
{
    test_wire *w = malloc(sizeof *w);
    REQUIRE(w);
    *w = (test_wire){.server = s, .fd = fd, .wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
    REQUIRE(w->wake_fd >= 0);
    memset(w->client_settings, -1, sizeof w->client_settings);
    pthread_mutex_lock(&s->mutex);
    w->index = s->wires.count;
    roster_add(&s->wires, w);
    s->counters[SERVER_CONNECTIONS]++;
    pthread_mutex_unlock(&s->mutex);
    w->thread = thread_start(wire_run, w);
}

static void *accept_connections(void *argument)
{
    test_server *s = argument;
    /* Only the server's threads are deaf to SIGPIPE: one that weft raises still ends the test. */
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    for (;;) {
        int fd = accept4(s->listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
        if (fd >= 0)
            admit(s, fd);
        else if (errno == EINVAL)
            return NULL;
    }
}

static test_reply copy_reply(test_reply r)
{
    const char **content = r.raw ? &r.raw : &r.body;
    *content =
        scratch_copy(r.body_length ? (weft_slice){*content, r.body_length} : weft_str(*content));
    r.target = scratch_copy(weft_str(r.target));
    r.headers = scratch_copy(weft_str(r.headers));
    r.trailers = scratch_copy(weft_str(r.trailers));
    return r;
}

test_server *server_start(server_options options)
{
    test_server *s = malloc(sizeof *s);
    REQUIRE(s);
    options.address = scratch_copy(weft_str(options.address ? options.address : "127.0.0.1"));
    options.otherwise = copy_reply(options.otherwise);
    *s =
        (test_server){.options = options, .port = options.port, .mutex = PTHREAD_MUTEX_INITIALIZER};
    if (options.tls || options.certificate)
        s->tls = new_tls_context(&options);
    s->listener =
        options.unix_path ? bind_unix(options.unix_path) : bind_loopback(options.address, &s->port);
    REQUIRE(listen(s->listener, SOMAXCONN) == 0);
    s->acceptor = thread_start(accept_connections, s);
    return s;
}

void server_stop(test_server *s)
{
    if (!s)
        return;
    shutdown(s->listener, SHUT_RDWR);
    thread_join(s->acceptor);
    close(s->listener);
    pthread_mutex_lock(&s->mutex);
    for (size_t i = 0; i < s->wires.count; i++) {
        test_wire *w = s->wires.items[i];
        w->abandoned = true;
        wire_queue(w, WEFT_ABSENT);
    }
    pthread_mutex_unlock(&s->mutex);
    for (size_t i = 0; i < s->wires.count; i++)
        thread_join(((test_wire *)s->wires.items[i])->thread);
    for (size_t i = 0; i < s->wires.count; i++)
        free(s->wires.items[i]);
    for (size_t i = 0; i < s->exchanges.count; i++)
        exchange_free(s->exchanges.items[i]);
    free(s->wires.items);
    free(s->exchanges.items);
    free(s->replies.items);
    SSL_CTX_free(s->tls);
    free(s);
}

uint16_t server_port(const test_server *s)
{
    return s->port;
}

const char *server_url_at(const test_server *s, const char *host, const char *target)
{
    const char *port = s->options.unix_path ? "" : scratch_printf(":%u", s->port);
    return scratch_printf(strchr(host, ':') ? "%s://[%s]%s%s" : "%s://%s%s%s",
                          s->tls ? "https" : "http", host, port, target);
}

const char *server_url(const test_server *s, const char *target)
{
    return server_url_at(s, s->options.unix_path ? "localhost" : s->options.address, target);
}

void server_add(test_server *s, test_reply r)
{
    test_reply *copy = scratch_alloc(sizeof *copy);
    *copy = copy_reply(r);
    pthread_mutex_lock(&s->mutex);
    roster_add(&s->replies, copy);
    pthread_mutex_unlock(&s->mutex);
}

void server_open_gate(test_server *s, unsigned gate)
{
    REQUIRE(gate > 0 && gate < GATE_NEVER);
    pthread_mutex_lock(&s->mutex);
    s->open_gates |= UINT64_C(1) << gate;
    for (size_t i = 0; i < s->wires.count; i++)
        wire_queue(s->wires.items[i], WEFT_ABSENT);
    for (size_t i = 0; i < s->exchanges.count; i++)
        pthread_cond_signal(&((test_exchange *)s->exchanges.items[i])->changed);
    pthread_mutex_unlock(&s->mutex);
}

size_t server_count(test_server *s, server_counter counter)
{
    return s->counters[counter];
}

static void *await_item(test_server *s, server_counter counter, const test_roster *items,
                        size_t index)
{
    server_await(s, counter, index + 1);
    pthread_mutex_lock(&s->mutex);
    void *item = items->items[index];
    pthread_mutex_unlock(&s->mutex);
    return item;
}

static test_exchange *await_exchange(test_server *s, size_t index)
{
    return await_item(s, SERVER_REQUESTS, &s->exchanges, index);
}

static test_wire *await_wire(test_server *s, size_t index)
{
    return await_item(s, SERVER_CONNECTIONS, &s->wires, index);
}

const test_request *server_request_head(test_server *s, size_t index)
{
    return &await_exchange(s, index)->request;
}

const test_request *server_request(test_server *s, size_t index)
{
    test_exchange *x = await_exchange(s, index);
    await_that(x->settled);
    return &x->request;
}

uint32_t server_await_reset(test_server *s, size_t index)
{
    test_exchange *x = await_exchange(s, index);
    await_that(x->reset_code >= 0);
    return (uint32_t)x->reset_code;
}

int64_t server_client_setting(test_server *s, size_t connection, int32_t setting)
{
    test_wire *w = await_wire(s, connection);
    pthread_mutex_lock(&s->mutex);
    int64_t value = w->client_settings[setting];
    pthread_mutex_unlock(&s->mutex);
    return value;
}

void server_send(test_server *s, size_t connection, weft_slice bytes)
{
    test_wire *w = await_wire(s, connection);
    pthread_mutex_lock(&s->mutex);
    wire_queue(w, bytes);
    pthread_mutex_unlock(&s->mutex);
    await_that(w->unsent == 0 || w->closed);
}

void server_send_frame(test_server *s, size_t connection, test_frame f)
{
    server_send(s, connection, frame_bytes(f));
}

void server_drop_connections(test_server *s, test_fault how)
{
    for (size_t i = 0, count = server_count(s, SERVER_CONNECTIONS); i < count; i++) {
        test_wire *w = await_wire(s, i);
        wire_end(w, how);
        await_that(w->closed);
    }
}
