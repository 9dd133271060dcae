/* stopwatch OUTPUT COMMAND...
 *
 * Runs COMMAND with its standard output in the file OUTPUT, and prints what the whole process cost
 * as a driver would. It is small because a child's peak memory starts from its parent's. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static double seconds(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

int main(int argc, char **argv)
{
    if (argc < 3)
        errx(2, "usage: stopwatch OUTPUT COMMAND...");
    int output = open(argv[1], O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
    posix_spawn_file_actions_t actions;
    if (output < 0 || posix_spawn_file_actions_init(&actions) != 0 ||
        posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) != 0)
        err(1, "%s", argv[1]);

    pid_t child;
    int status;
    struct rusage usage;
    double started = now();
    if ((errno = posix_spawnp(&child, argv[2], &actions, NULL, argv + 2, environ)) != 0 ||
        wait4(child, &status, 0, &usage) < 0)
        err(1, "%s", argv[2]);
    double wall = now() - started;
    if (!WIFEXITED(status))
        errx(1, "%s was ended by signal %d", argv[2], WTERMSIG(status));
    printf("{\"wall\":%.9f,\"cpu\":%.6f,\"peak_kib\":%ld}\n", wall,
           seconds(usage.ru_utime) + seconds(usage.ru_stime), usage.ru_maxrss);
    return WEXITSTATUS(status);
}
