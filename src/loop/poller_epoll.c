#include "loop/poller.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* On 32-bit systems, the older call takes a narrower timespec than the C library may have. */
#ifdef SYS_futex_time64
#define TIMED_FUTEX (sizeof(time_t) > sizeof(long) ? SYS_futex_time64 : SYS_futex)
#else
#define TIMED_FUTEX SYS_futex
#endif

static int add(weft_poller *poller, int fd, uint32_t events, uint64_t token)
{
    struct epoll_event event = {.events = events, .data.u64 = token};
    return epoll_ctl(poller->fd, EPOLL_CTL_ADD, fd, &event) == 0 ? 0 : errno;
}

int weft_poller_open(weft_poller *poller)
{
    poller->wake_fd = -1;
    poller->fd = epoll_create1(EPOLL_CLOEXEC);
    if (poller->fd >= 0)
        poller->wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    /* Each write is a new edge, so a poller that is waited on never needs clearing. */
    int code = poller->wake_fd < 0 ? errno : add(poller, poller->wake_fd, EPOLLIN | EPOLLET, 0);
    if (code != 0)
        weft_poller_close(poller);
    return code;
}

void weft_poller_close(weft_poller *poller)
{
    if (poller->wake_fd >= 0)
        close(poller->wake_fd);
    if (poller->fd >= 0)
        close(poller->fd);
    poller->fd = poller->wake_fd = -1;
}

int weft_poller_add(weft_poller *poller, int fd, uint64_t token)
{
    return add(poller, fd, EPOLLIN | EPOLLOUT | EPOLLRDHUP | EPOLLET, token);
}

/* Closing is not enough: a forked child may still hold the socket. */
void weft_poller_remove(weft_poller *poller, int fd)
{
    epoll_ctl(poller->fd, EPOLL_CTL_DEL, fd, NULL);
}

int weft_poller_nest(weft_poller *poller, const weft_poller *inner)
{
    return add(poller, inner->fd, EPOLLIN, 0);
}

void weft_poller_wake(weft_poller *poller)
{
    eventfd_write(poller->wake_fd, 1);
}

void weft_poller_clear(weft_poller *poller)
{
    eventfd_t count;
    eventfd_read(poller->wake_fd, &count);
}

static int to_milliseconds(int64_t timeout)
{
    if (timeout == WEFT_NEVER)
        return -1;
    return timeout <= 0 ? 0 : (int)WEFT_MIN((timeout - 1) / WEFT_MILLISECOND + 1, INT_MAX);
}

size_t weft_poller_wait(weft_poller *poller, weft_readiness *ready, int64_t timeout)
{
    struct epoll_event events[WEFT_POLL_BATCH];
    int count = epoll_wait(poller->fd, events, WEFT_POLL_BATCH, to_milliseconds(timeout));
    for (int i = 0; i < count; i++) {
        uint32_t got = events[i].events;
        ready[i].token = events[i].data.u64;
        ready[i].events = (got & (EPOLLIN | EPOLLERR | EPOLLHUP) ? WEFT_READABLE : 0) |
                          (got & (EPOLLOUT | EPOLLERR | EPOLLHUP) ? WEFT_WRITABLE : 0) |
                          (got & (EPOLLRDHUP | EPOLLERR | EPOLLHUP) ? WEFT_HUNG_UP : 0);
    }
    return count > 0 ? (size_t)count : 0;
}

void weft_park(_Atomic uint32_t *word, uint32_t seen, uint32_t seat, int64_t timeout)
{
    struct timespec until;
    if (timeout <= 0)
        return;
    if (timeout != WEFT_NEVER) {
        clock_gettime(CLOCK_MONOTONIC, &until);
        int64_t nanoseconds = until.tv_nsec + timeout % WEFT_SECOND;
        until.tv_sec += (time_t)(timeout / WEFT_SECOND + nanoseconds / WEFT_SECOND);
        until.tv_nsec = (long)(nanoseconds % WEFT_SECOND);
    }
    syscall(TIMED_FUTEX, word, FUTEX_WAIT_BITSET_PRIVATE, seen,
            timeout == WEFT_NEVER ? NULL : &until, NULL, seat);
}

void weft_unpark(_Atomic uint32_t *word, uint32_t seats)
{
    syscall(SYS_futex, word, FUTEX_WAKE_BITSET_PRIVATE, INT_MAX, NULL, NULL, seats);
}

void weft_unpark_one(_Atomic uint32_t *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
}

/* A page that the kernel zeroes in the child costs no fork handler and no getpid() per call. */
bool *weft_fork_marker_new(void)
{
    bool *marker =
        mmap(NULL, sizeof *marker, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (marker == MAP_FAILED)
        return NULL;
    madvise(marker, sizeof *marker, MADV_WIPEONFORK);
    *marker = true;
    return marker;
}

void weft_fork_marker_free(bool *marker)
{
    if (marker)
        munmap(marker, sizeof *marker);
}
