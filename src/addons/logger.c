/* A logger's handle, and the way of its records to the sink. */
#include "addons/logger.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#define MAX_BACKLOG (4 * WEFT_MIB)

static void hand_over(const weft_logger *logger, weft_slice records, uint64_t lost)
{
    for (weft_slice record; weft_slice_cut(&records, '\0', &record);)
        logger->sink(record, logger->data->pointer);
    if (lost > 0) {
        char note[64];
        (void)snprintf(note, sizeof note, "(%" PRIu64 " records were lost)\n", lost);
        logger->sink(weft_str(note), logger->data->pointer);
    }
}

static void deliver(weft_job *job)
{
    weft_logger *logger = WEFT_OWNER(job, weft_logger, delivery);
    for (bool more = true; more;) {
        pthread_mutex_lock(&logger->mutex);
        weft_buffer records = logger->backlog;
        uint64_t lost = logger->lost;
        logger->backlog = (weft_buffer){0};
        logger->lost = 0;
        more = logger->delivering = lost > 0 || weft_buffer_length(&records) > 0;
        pthread_mutex_unlock(&logger->mutex);
        hand_over(logger, weft_buffer_slice(&records), lost);
        weft_buffer_free(&records);
    }
    weft_logger_release(logger);
}

void weft_logger_write(weft_logger *logger, weft_buffer *record)
{
    weft_buffer_append_byte(record, '\0');
    pthread_mutex_lock(&logger->mutex);
    if (record->failed || weft_buffer_length(&logger->backlog) > MAX_BACKLOG ||
        !weft_buffer_append(&logger->backlog, weft_buffer_slice(record)))
        logger->lost++;
    bool idle = !logger->delivering;
    logger->delivering = true;
    pthread_mutex_unlock(&logger->mutex);
    weft_buffer_free(record);
    if (idle)
        weft_defer(&weft_logger_retain(logger)->delivery);
}

static bool is_level(weft_log_level level)
{
    return level >= WEFT_LOG_NONE && level <= WEFT_LOG_BODY;
}

weft_status weft_logger_new(weft_log_level level, weft_log_fn *sink, void *user,
                            weft_destroy_fn *destroy, weft_logger **out)
{
    *out = NULL;
    weft_user_data *data = weft_user_data_new(user, destroy);
    bool valid = sink && is_level(level);
    weft_logger *logger = data && valid ? malloc(sizeof *logger) : NULL;
    if (!logger) {
        weft_user_data_release(data);
        return valid ? WEFT_ERR_NOMEM : WEFT_ERR_INVALID;
    }
    *logger = (weft_logger){.refs = 1,
                            .level = level,
                            .sink = sink,
                            .data = data,
                            .delivery.run = deliver,
                            .mutex = PTHREAD_MUTEX_INITIALIZER};
    *out = logger;
    return WEFT_OK;
}

/* Gives 0 or an errno value. */
static int write_fully(int fd, weft_slice bytes)
{
    while (bytes.length > 0) {
        ssize_t count = write(fd, bytes.data, bytes.length);
        if (count >= 0)
            weft_slice_take(&bytes, (size_t)count);
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

/* A pipe without a reader must not end the host's process, so its SIGPIPE is held and taken. */
static void write_to_descriptor(weft_slice record, void *fd)
{
    sigset_t broken_pipe, before;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, &before);
    if (write_fully(*(int *)fd, record) == EPIPE)
        sigtimedwait(&broken_pipe, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static void close_descriptor(void *fd)
{
    close(*(int *)fd);
    free(fd);
}

weft_status weft_logger_new_fd(weft_log_level level, int32_t fd, weft_logger **logger)
{
    *logger = NULL;
    int *own = malloc(sizeof *own);
    if (!own)
        return WEFT_ERR_NOMEM;
    if ((*own = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)) < 0) {
        free(own);
        return WEFT_ERR_FILE;
    }
    return weft_logger_new(level, write_to_descriptor, own, close_descriptor, logger);
}

weft_logger *weft_logger_retain(weft_logger *logger)
{
    if (logger)
        weft_refs_add(&logger->refs);
    return logger;
}

void weft_logger_release(weft_logger *logger)
{
    if (!logger || !weft_refs_drop(&logger->refs))
        return;
    weft_user_data_release(logger->data);
    weft_secrets_free(&logger->secrets);
    pthread_mutex_destroy(&logger->mutex);
    free(logger);
}

weft_status weft_logger_set_level(weft_logger *logger, weft_log_level level)
{
    if (!is_level(level))
        return WEFT_ERR_INVALID;
    logger->level = level;
    return WEFT_OK;
}

weft_status weft_logger_hide(weft_logger *logger, weft_slice name)
{
    return weft_secrets_add(&logger->secrets, name);
}

void weft_logger_set_show_secrets(weft_logger *logger, bool show)
{
    logger->secrets.shown = show;
}
