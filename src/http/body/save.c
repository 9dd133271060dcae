/* Saving a source: to a temporary file beside the target, which takes its name once it is whole. */
#include "http/body/save.h"

#include "http/body/path.h"
#include "http/source.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct saver {
    weft_source source;
    char *target;
    weft_buffer temporary; /* Its path, for as long as it exists. */
    int fd;
    mode_t allowed; /* The permissions that the file may have. */
    weft_job closing;
} saver;

static weft_error *unwritable(const saver *self, int code)
{
    return weft_error_errno(WEFT_ERR_FILE, code, "cannot write %s", self->target);
}

/* Not mkostemp, whose mode ignores the umask, which no thread can read without changing it. */
static weft_error *create_temporary(saver *self, mode_t mode)
{
    uint64_t bits;
    if (getentropy(&bits, sizeof bits) != 0)
        return unwritable(self, errno);
    int directory_length = (int)(strrchr(self->target, '/') - self->target);
    if (!weft_buffer_printf(&self->temporary, "%.*s/.weft-%016" PRIx64, directory_length,
                            self->target, bits))
        return weft_error_nomem();
    self->fd =
        open(self->temporary.memory, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode & self->allowed);
    if (self->fd >= 0)
        return NULL;
    weft_buffer_clear(&self->temporary);
    return unwritable(self, errno);
}

static weft_error *prepare_replacement(saver *self, const struct stat *old)
{
    /* A rename would go round the file's own permissions, and would replace a symbolic link. */
    char *real = access(self->target, W_OK) == 0 ? realpath(self->target, NULL) : NULL;
    if (!real)
        return errno == ENOMEM ? weft_error_nomem() : unwritable(self, errno);
    free(self->target);
    self->target = real;
    weft_error *error = create_temporary(self, S_IRUSR | S_IWUSR);
    if (error)
        return error;
    /* The old group's rights are not for another group. File systems without modes may refuse. */
    bool same_group = fchown(self->fd, old->st_uid, old->st_gid) == 0 ||
                      fchown(self->fd, (uid_t)-1, old->st_gid) == 0;
    fchmod(self->fd, old->st_mode & self->allowed & (same_group ? ACCESSPERMS : S_IRWXU | S_IRWXO));
    return NULL;
}

static weft_error *open_target(saver *self)
{
    struct stat old;
    if (stat(self->target, &old) != 0)
        return errno == ENOENT ? create_temporary(self, DEFFILEMODE) : unwritable(self, errno);
    if (S_ISREG(old.st_mode))
        return prepare_replacement(self, &old);
    /* A pipe is refused because writing to it could raise SIGPIPE. */
    if (!S_ISCHR(old.st_mode))
        return weft_error_format(WEFT_ERR_FILE, "cannot write %s: it is not a regular file",
                                 self->target);
    self->fd = open(self->target, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    return self->fd >= 0 ? NULL : unwritable(self, errno);
}

static void discard(saver *self)
{
    if (self->fd >= 0)
        close(self->fd);
    self->fd = -1;
    if (weft_buffer_length(&self->temporary) > 0)
        unlink(self->temporary.memory);
    weft_buffer_free(&self->temporary);
}

/* These two give 0 or an errno value. */
static int write_piece(const saver *self, weft_slice piece)
{
    while (piece.length > 0) {
        ssize_t count = TEMP_FAILURE_RETRY(write(self->fd, piece.data, piece.length));
        if (count < 0)
            return errno;
        weft_slice_take(&piece, (size_t)count);
    }
    return 0;
}

/* Without the sync, a power cut could leave the new name on a file that lacks its content. */
static int commit(saver *self)
{
    if (weft_buffer_length(&self->temporary) == 0)
        return 0;
    if (fdatasync(self->fd) != 0 || rename(self->temporary.memory, self->target) != 0)
        return errno;
    weft_buffer_clear(&self->temporary);
    return 0;
}

static weft_status saver_pull(weft_source *source, weft_wait *wait, weft_slice *piece)
{
    saver *self = WEFT_OWNER(source, saver, source);
    weft_status status = weft_source_pull_upstream(source, wait, piece);
    int code = status == WEFT_OK ? write_piece(self, *piece) : 0;
    bool whole = status == WEFT_END || (status == WEFT_OK && source->upstream->exhausted);
    if (code == 0 && whole)
        code = commit(self);
    if (code != 0)
        status = weft_source_fail(source, unwritable(self, code));
    if (status < 0 || whole)
        discard(self);
    source->exhausted = whole && status >= 0;
    return status;
}

static void close_saver(weft_job *job)
{
    saver *self = WEFT_OWNER(job, saver, closing);
    discard(self);
    weft_source_deinit(&self->source);
    free(self->target);
    free(self);
}

static void saver_destroy(weft_source *source)
{
    weft_defer(&WEFT_OWNER(source, saver, source)->closing);
}

static weft_status new_saver(weft_source *source, weft_slice path, mode_t allowed,
                             weft_source **saving, weft_error **error)
{
    static const weft_source_ops ops = {saver_pull, saver_destroy};
    *saving = NULL;
    if (!source)
        return weft_error_report(error,
                                 weft_error_format(WEFT_ERR_STATE, "there is no body to save"));
    saver *self = malloc(sizeof *self);
    if (!self)
        return weft_error_report(error, weft_error_nomem());
    *self = (saver){.fd = -1, .allowed = allowed, .closing.run = close_saver};
    int64_t left = source->length < 0 ? -1 : source->length - (int64_t)source->position;
    weft_source_init(&self->source, &ops, weft_source_retain(source), left);
    self->source.of_response = source->of_response;
    weft_error *failure = weft_path_absolute(path, &self->target);
    if (!failure)
        failure = open_target(self);
    if (failure) {
        weft_source_release(&self->source);
        return weft_error_report(error, failure);
    }
    *saving = &self->source;
    return weft_error_none(error);
}

weft_status weft_source_new_saving(weft_source *source, weft_slice path, weft_source **saving,
                                   weft_error **error)
{
    return new_saver(source, path, ACCESSPERMS, saving, error);
}

static weft_status save(weft_source *source, weft_slice path, mode_t allowed, weft_error **error)
{
    weft_source *saving;
    weft_status status = new_saver(source, path, allowed, &saving, error);
    if (!saving)
        return status;
    for (weft_slice piece; status == WEFT_OK;)
        status = weft_source_read(saving, &piece);
    if (status < 0)
        weft_error_report(error, weft_source_failure(saving, status));
    weft_source_release(saving);
    return status == WEFT_END ? WEFT_OK : status;
}

weft_status weft_source_save(weft_source *source, weft_slice path, weft_error **error)
{
    return save(source, path, ACCESSPERMS, error);
}

weft_status weft_source_save_secret(weft_source *source, weft_slice path, weft_error **error)
{
    return save(source, path, S_IRUSR | S_IWUSR, error);
}
