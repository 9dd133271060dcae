#include "listen.h"

#include <err.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

typedef struct {
    int fd;
    void (*serve)(int fd);
} job;

void disable_nagle(int fd)
{
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
}

static void *run_job(void *argument)
{
    job *j = argument;
    disable_nagle(j->fd);
    j->serve(j->fd);
    close(j->fd);
    free(j);
    return NULL;
}

void serve_each_connection(int listener, void (*serve)(int fd))
{
    signal(SIGPIPE, SIG_IGN);
    for (;;) {
        job *j = malloc(sizeof *j);
        if (!j || (j->fd = accept(listener, NULL, NULL)) < 0)
            err(1, "accept");
        j->serve = serve;
        pthread_t thread;
        if (pthread_create(&thread, NULL, run_job, j) != 0)
            errx(1, "cannot start a thread");
        pthread_detach(thread);
    }
}
