/* Opening a socket and starting its connection. */
#include "net/socket.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <sys/un.h>
#include <unistd.h>

static int open_socket(int family)
{
    return socket(family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

static int start_connecting(weft_loop *loop, int fd, const struct sockaddr *address, socklen_t size,
                            weft_transport **transport)
{
    return connect(fd, address, size) == 0 || errno == EINPROGRESS
               ? weft_socket_adopt(loop, fd, transport)
               : errno;
}

/* A connection works without any of these, so a refusal is no failure. */
static void tune(int fd)
{
    /* Probes keep a NAT's mapping alive, and find a vanished peer within a few minutes. */
    static const struct {
        int level, name, value;
    } options[] = {
        {IPPROTO_TCP, TCP_NODELAY, 1},
        {IPPROTO_TCP, TCP_KEEPIDLE, 45},
        {IPPROTO_TCP, TCP_KEEPINTVL, 15},
        {SOL_SOCKET, SO_KEEPALIVE, 1},
    };
    for (size_t i = 0; i < WEFT_COUNT(options); i++)
        setsockopt(fd, options[i].level, options[i].name, &options[i].value, sizeof(int));
}

static int bind_to(int fd, int family, weft_slice interface)
{
    weft_endpoint local;
    if (!weft_endpoint_parse(interface, &local)) {
        socklen_t size = (socklen_t)interface.length;
        return setsockopt(fd, SOL_SOCKET, SO_BINDTODEVICE, interface.data, size) == 0 ? 0 : errno;
    }
    if (local.any.sa_family != family)
        return EAFNOSUPPORT;
    /* Leaves the choice of port to connect(), which can reuse one for another destination. */
    setsockopt(fd, IPPROTO_IP, IP_BIND_ADDRESS_NO_PORT, &(int){1}, sizeof(int));
    return bind(fd, &local.any, weft_endpoint_size(&local)) == 0 ? 0 : errno;
}

int weft_socket_connect(weft_loop *loop, const weft_endpoint *endpoint, weft_slice interface,
                        weft_transport **transport)
{
    int fd = open_socket(endpoint->any.sa_family);
    if (fd < 0)
        return errno;
    tune(fd);
    int code = interface.data ? bind_to(fd, endpoint->any.sa_family, interface) : 0;
    if (code == 0)
        code = start_connecting(loop, fd, &endpoint->any, weft_endpoint_size(endpoint), transport);
    if (code != 0)
        close(fd);
    return code;
}

int weft_socket_connect_unix(weft_loop *loop, weft_slice path, weft_transport **transport)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (path.length >= sizeof address.sun_path)
        return ENAMETOOLONG;
    weft_slice_copy_to(address.sun_path, path);
    socklen_t size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + path.length);

    int fd = open_socket(AF_UNIX);
    if (fd < 0)
        return errno;
    int code = start_connecting(loop, fd, (const struct sockaddr *)&address, size, transport);
    if (code != 0)
        close(fd);
    return code;
}
