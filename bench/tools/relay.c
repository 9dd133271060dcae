/* relay LISTENER_FD TARGET_PORT ROUND_TRIP_MS
 *
 * Passes bytes to and from a loopback port, holding each for half the round trip. It ends TCP on
 * both sides, so the delay tests HTTP/2's windows and not the kernel's. */
#include "listen.h"

#include <err.h>
#include <errno.h>
#include <netinet/in.h>
#include <poll.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum {
    CHUNK_SIZE = 256 * 1024,
    CHUNKS = 4096,
    HELD_MAX = 128 << 20
};

typedef struct {
    int64_t due_ns;
    size_t size, sent; /* An empty chunk is the end of the stream. */
    char *bytes;
} chunk;

/* One direction. Chunks `first` to `last` wait in a ring. */
typedef struct {
    int from, to;
    bool ended;
    size_t first, last, held;
    chunk ring[CHUNKS];
} lane;

static uint16_t target_port;
static int64_t delay_ns;

static int64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

static bool has_room(const lane *l)
{
    return !l->ended && l->last - l->first < CHUNKS && l->held < HELD_MAX;
}

static void take(lane *l)
{
    char *bytes = malloc(CHUNK_SIZE);
    if (!bytes)
        errx(1, "out of memory");
    ssize_t received = recv(l->from, bytes, CHUNK_SIZE, 0);
    size_t size = received > 0 ? (size_t)received : 0;
    char *trimmed = realloc(bytes, size + 1);
    l->ring[l->last++ % CHUNKS] = (chunk){now_ns() + delay_ns, size, 0, trimmed ? trimmed : bytes};
    l->held += size;
    l->ended = size == 0;
}

/* Sends what is due. False once the stream has ended or failed. */
static bool give(lane *l)
{
    while (l->first < l->last) {
        chunk *c = &l->ring[l->first % CHUNKS];
        if (c->due_ns > now_ns())
            break;
        if (c->size == 0)
            return false;
        ssize_t sent = send(l->to, c->bytes + c->sent, c->size - c->sent, MSG_DONTWAIT);
        if (sent < 0)
            return errno == EAGAIN;
        if ((c->sent += (size_t)sent) == c->size) {
            free(c->bytes);
            l->held -= c->size;
            l->first++;
        }
    }
    return true;
}

static void wait_and_take(lane lanes[2])
{
    struct pollfd watched[4];
    int64_t wait_ns = INT64_MAX;
    for (int i = 0; i < 2; i++) {
        const lane *l = &lanes[i];
        int64_t left =
            l->first < l->last ? l->ring[l->first % CHUNKS].due_ns - now_ns() : INT64_MAX;
        if (left > 0 && left < wait_ns)
            wait_ns = left;
        watched[i] = (struct pollfd){.fd = has_room(l) ? l->from : -1, .events = POLLIN};
        watched[2 + i] = (struct pollfd){.fd = left <= 0 ? l->to : -1, .events = POLLOUT};
    }
    struct timespec timeout = {wait_ns / 1000000000, wait_ns % 1000000000};
    ppoll(watched, 4, wait_ns == INT64_MAX ? NULL : &timeout, NULL);
    for (int i = 0; i < 2; i++)
        if (watched[i].revents)
            take(&lanes[i]);
}

static void serve(int client)
{
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons(target_port),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int server = socket(AF_INET, SOCK_STREAM, 0);
    lane *lanes = calloc(2, sizeof *lanes);
    if (!lanes || server < 0 || connect(server, (struct sockaddr *)&address, sizeof address) != 0)
        err(1, "cannot reach port %u", target_port);
    disable_nagle(server);
    lanes[0].from = lanes[1].to = client;
    lanes[0].to = lanes[1].from = server;
    while (give(&lanes[0]) && give(&lanes[1]))
        wait_and_take(lanes);
    for (lane *l = lanes; l < lanes + 2; l++)
        for (size_t i = l->first; i < l->last; i++)
            free(l->ring[i % CHUNKS].bytes);
    free(lanes);
    close(server);
}

int main(int argc, char **argv)
{
    if (argc != 4)
        errx(2, "usage: relay LISTENER_FD TARGET_PORT ROUND_TRIP_MS");
    target_port = (uint16_t)strtoul(argv[2], NULL, 10);
    delay_ns = strtol(argv[3], NULL, 10) * 1000000 / 2;
    serve_each_connection((int)strtol(argv[1], NULL, 10), serve);
}
