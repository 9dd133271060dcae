/* Regular files as bodies. Every reader keeps its own offset, so any number can run at once. */
#include "http/body.h"
#include "http/body/path.h"
#include "http/body/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* Without O_NONBLOCK, opening a FIFO would wait for a writer. */
#define OPEN_FLAGS (O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK)

enum {
    PIECE = 128 * 1024
};

typedef struct file_body {
    weft_body body;
    int fd; /* -1 if `name` is a path to open: bodies that wait in line hold no descriptors. */
    off_t start;
    char name[];
} file_body;

typedef struct file_source {
    weft_source source;
    file_body *file;
    int fd;
    int64_t done;
    char buffer[];
} file_source;

static weft_error *changed(const file_body *file, const char *how)
{
    return weft_error_format(WEFT_ERR_FILE, "%s %s after its length was taken as %lld bytes",
                             file->name, how, (long long)file->body.length);
}

static weft_status file_pull(weft_source *source, weft_wait *wait, weft_slice *piece)
{
    (void)wait;
    file_source *self = WEFT_OWNER(source, file_source, source);
    const file_body *file = self->file;
    int64_t left = source->length < 0 ? INT64_MAX : source->length - self->done;
    /* Asking for one byte more finds growth before the last piece makes the request complete. */
    size_t wanted = left <= PIECE ? (size_t)left + 1 : PIECE;
    ssize_t count =
        TEMP_FAILURE_RETRY(pread(self->fd, self->buffer, wanted, file->start + self->done));
    if (count < 0)
        return weft_source_fail(source, weft_unreadable(file->name, errno));
    if (count > left)
        return weft_source_fail(source, changed(file, "grew"));
    if (count == 0)
        return left == 0 || source->length < 0 ? WEFT_END
                                               : weft_source_fail(source, changed(file, "shrank"));
    self->done += count;
    source->exhausted = count == left;
    *piece = (weft_slice){self->buffer, (size_t)count};
    return WEFT_OK;
}

static void file_source_destroy(weft_source *source)
{
    file_source *self = WEFT_OWNER(source, file_source, source);
    if (self->fd != self->file->fd)
        close(self->fd);
    weft_body_release(&self->file->body);
    weft_source_deinit(source);
    free(self);
}

/* So that an attempt that is bound to fail does so before it has sent anything. */
static weft_error *check_length(const file_body *file, int fd)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return weft_unreadable(file->name, errno);
    int64_t length = WEFT_MAX(status.st_size - file->start, 0);
    if (file->body.length < 0 || length == file->body.length)
        return NULL;
    return changed(file, length > file->body.length ? "grew" : "shrank");
}

static weft_error *file_open(weft_body *body, weft_source **source)
{
    static const weft_source_ops ops = {file_pull, file_source_destroy};
    file_body *file = WEFT_OWNER(body, file_body, body);
    size_t room = body->length < 0 ? PIECE : (size_t)WEFT_MIN(body->length, PIECE) + 1;
    file_source *self = malloc(sizeof *self + room);
    if (!self)
        return weft_error_nomem();
    *self =
        (file_source){.file = file, .fd = file->fd >= 0 ? file->fd : open(file->name, OPEN_FLAGS)};
    if (self->fd < 0) {
        weft_error *error = weft_unreadable(file->name, errno);
        free(self);
        return error;
    }
    weft_body_retain(body);
    weft_source_init(&self->source, &ops, NULL, body->length);
    weft_error *error = check_length(file, self->fd);
    if (error)
        file_source_destroy(&self->source);
    else
        *source = &self->source;
    return error;
}

static void file_destroy(weft_body *body)
{
    file_body *file = WEFT_OWNER(body, file_body, body);
    if (file->fd >= 0)
        close(file->fd);
    weft_body_deinit(body);
    free(file);
}

/* The files of /proc claim a size of 0 whatever they hold. */
static int64_t length_from(int fd, off_t start, off_t size)
{
    char byte;
    if (size == 0 && pread(fd, &byte, 1, start) == 1)
        return -1;
    return WEFT_MAX(size - start, 0);
}

static weft_status new_regular(weft_slice media_type, int fd, off_t size, const char *name,
                               bool reopen, weft_body **body)
{
    static const weft_body_ops ops = {.open = file_open, .destroy = file_destroy};
    file_body *file = malloc(sizeof *file + strlen(name) + 1);
    if (!file)
        return WEFT_ERR_NOMEM;
    off_t offset = lseek(fd, 0, SEEK_CUR);
    *file = (file_body){.fd = -1, .start = WEFT_MAX(offset, 0)};
    weft_slice_copy_to(file->name, weft_str(name));
    weft_status status =
        weft_body_init(&file->body, &ops, media_type, length_from(fd, file->start, size));
    if (status != WEFT_OK) {
        free(file);
        return status;
    }
    if (reopen)
        close(fd);
    else
        file->fd = fd;
    *body = &file->body;
    return WEFT_OK;
}

/* Takes `fd`, which is -1 if errno says why there is none. */
static weft_error *new_body(weft_slice media_type, int fd, const char *name, bool reopen,
                            weft_body **body)
{
    if (fd < 0)
        return weft_unreadable(name, errno);
    struct stat file;
    int code = fstat(fd, &file) != 0                          ? errno
               : S_ISDIR(file.st_mode)                        ? EISDIR
               : (fcntl(fd, F_GETFL) & O_ACCMODE) == O_WRONLY ? EBADF
                                                              : 0;
    weft_status status = code != 0 ? WEFT_ERR_FILE
                         : S_ISREG(file.st_mode)
                             ? new_regular(media_type, fd, file.st_size, name, reopen, body)
                             : weft_stream_body_new(media_type, fd, name, body);
    if (status == WEFT_OK)
        return NULL;
    close(fd);
    if (status == WEFT_ERR_INVALID)
        return weft_error_format(status, "the media type of %s holds a control byte", name);
    return code != 0 ? weft_unreadable(name, code) : weft_error_from_status(status);
}

weft_status weft_body_new_file(weft_slice media_type, weft_slice path, weft_body **body,
                               weft_error **error)
{
    *body = NULL;
    char *name = NULL;
    weft_error *failure = weft_path_absolute(path, &name);
    if (!failure)
        failure = new_body(media_type, open(name, OPEN_FLAGS), name, true, body);
    free(name);
    return failure ? weft_error_report(error, failure) : weft_error_none(error);
}

weft_status weft_body_new_descriptor(weft_slice media_type, int32_t fd, weft_body **body,
                                     weft_error **error)
{
    *body = NULL;
    char name[32] = "standard input";
    if (fd != STDIN_FILENO)
        snprintf(name, sizeof name, "descriptor %d", fd);
    weft_error *failure =
        new_body(media_type, fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), name, false, body);
    return failure ? weft_error_report(error, failure) : weft_error_none(error);
}
