#include "cache/directory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

/* The format's version is in the name, so that releases which differ never meet. */
#define STORE_NAME "weft-v1"

enum {
    ID_DIGITS = 16,
    LONGEST_SUFFIX = 64,
    CREATE_ATTEMPTS = 16
};

static const struct {
    const char *folder, *extension;
} areas[] = {
    [WEFT_AREA_INDEXES] = {".", ".index"},
    [WEFT_AREA_INCOMING] = {"incoming", ".body"},
    [WEFT_AREA_BODIES] = {"bodies", ".body"},
};

static const char *child_path(const weft_directory *directory, const char *name, weft_path *path)
{
    snprintf(path->text, sizeof path->text, "%s/%s", directory->path, name);
    return path->text;
}

const char *weft_directory_path(const weft_directory *directory, weft_area area, uint64_t id,
                                weft_path *path)
{
    snprintf(path->text, sizeof path->text, "%s/%s/%016" PRIx64 "%s", directory->path,
             areas[area].folder, id, areas[area].extension);
    return path->text;
}

static int make_folders(const char *text)
{
    weft_path path;
    if (snprintf(path.text, sizeof path.text, "%s/", text) >= PATH_MAX)
        return ENAMETOOLONG;
    struct stat info;
    if (stat(path.text, &info) == 0)
        return 0;
    for (char *slash = path.text; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (stat(path.text, &info) != 0 && mkdir(path.text, 0700) != 0 && errno != EEXIST)
            return errno;
        *slash = '/';
    }
    return stat(path.text, &info) == 0 ? 0 : errno;
}

/* The path is made absolute, since the program may change its working directory. */
static int resolve(weft_directory *directory, const char *path)
{
    weft_path real;
    int code = make_folders(path);
    if (code != 0)
        return code;
    if (!realpath(path, real.text))
        return errno;
    size_t size = strlen(real.text) + sizeof "/" STORE_NAME;
    if (size + LONGEST_SUFFIX > PATH_MAX)
        return ENAMETOOLONG;
    if (!(directory->path = malloc(size)))
        return ENOMEM;
    stpcpy(stpcpy(directory->path, real.text), "/" STORE_NAME);
    return 0;
}

weft_error *weft_directory_init(weft_directory *directory, weft_slice path)
{
    *directory = (weft_directory){0};
    char *text = weft_slice_duplicate(path);
    int code = text ? resolve(directory, text) : ENOMEM;
    free(text);
    if (code == 0)
        return NULL;
    return code == ENOMEM
               ? weft_error_nomem()
               : weft_error_errno(WEFT_ERR_FILE, code, "cannot use \"%.*s\" as a cache directory",
                                  WEFT_SHOW(path));
}

void weft_directory_free(weft_directory *directory)
{
    weft_state_free(&directory->state);
    free(directory->path);
}

/* In a shared place such as /tmp, another user could have put forged responses there. */
static int make_private_folders(const weft_directory *directory)
{
    weft_path path;
    struct stat info;
    int code = make_folders(directory->path);
    if (code != 0)
        return code;
    if (lstat(directory->path, &info) != 0)
        return errno;
    if (!S_ISDIR(info.st_mode) || info.st_uid != geteuid())
        return EPERM;
    code = make_folders(child_path(directory, areas[WEFT_AREA_INCOMING].folder, &path));
    return code ? code : make_folders(child_path(directory, areas[WEFT_AREA_BODIES].folder, &path));
}

int weft_directory_attach(weft_directory *directory)
{
    weft_path path;
    int code = make_private_folders(directory);
    return code ? code
                : weft_state_attach(&directory->state, child_path(directory, "state", &path));
}

bool weft_directory_is_attached(const weft_directory *directory)
{
    weft_path path;
    return weft_state_is_at(&directory->state, child_path(directory, "state", &path));
}

static int create_file(const weft_directory *directory, weft_area area, weft_content_file *file)
{
    weft_path path;
    uint64_t id;
    if (getentropy(&id, sizeof id) != 0)
        return errno;
    id = id >> 1 | 1; /* Positive for SQLite, and never 0. */
    weft_directory_path(directory, area, id, &path);
    int flags = O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC;
    int fd = open(path.text, flags, 0600);
    if (fd < 0 && errno == ENOENT && make_private_folders(directory) == 0)
        fd = open(path.text, flags, 0600);
    if (fd < 0)
        return errno;
    *file = (weft_content_file){.fd = fd, .id = id};
    return 0;
}

/*
 * The lock ends with the process, which tells a sweep that the file was left behind. False if a
 * sweep took it for that before it was locked.
 */
static bool claim_incoming(int fd)
{
    struct stat info;
    return flock(fd, LOCK_SH | LOCK_NB) == 0 && fstat(fd, &info) == 0 && info.st_nlink > 0;
}

int weft_directory_create(const weft_directory *directory, weft_area area, weft_content_file *file)
{
    for (int attempt = 0; attempt < CREATE_ATTEMPTS; attempt++) {
        int code = create_file(directory, area, file);
        if (code != 0 || area != WEFT_AREA_INCOMING || claim_incoming(file->fd))
            return code;
        weft_directory_delete(directory, area, file->id);
        weft_content_file_close(file);
    }
    return ENOLCK;
}

void weft_directory_delete(const weft_directory *directory, weft_area area, uint64_t id)
{
    weft_path path;
    unlink(weft_directory_path(directory, area, id, &path));
}

int weft_directory_publish(const weft_directory *directory, uint64_t id)
{
    weft_path from, to;
    weft_directory_path(directory, WEFT_AREA_INCOMING, id, &from);
    weft_directory_path(directory, WEFT_AREA_BODIES, id, &to);
    if (access(to.text, F_OK) == 0 || rename(from.text, to.text) == 0 ||
        (errno == ENOENT && make_private_folders(directory) == 0 &&
         rename(from.text, to.text) == 0))
        return 0;
    return errno;
}

/* SQLite adds "-journal" to the name of an index. */
static bool parse_name(const char *name, weft_area area, uint64_t *id)
{
    weft_slice extension = weft_str(areas[area].extension);
    if (strspn(name, "0123456789abcdef") != ID_DIGITS ||
        !weft_slice_starts_with(weft_str(name + ID_DIGITS), extension))
        return false;
    *id = strtoull(name, NULL, 16);
    const char *ending = name + ID_DIGITS + extension.length;
    return !*ending || (area == WEFT_AREA_INDEXES && strcmp(ending, "-journal") == 0);
}

/* It deletes under the lock, so that the file's maker either keeps it or finds it gone. */
static void delete_unless_claimed(int folder, const char *name)
{
    int fd = openat(folder, name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (fd < 0)
        return;
    if (flock(fd, LOCK_EX | LOCK_NB) == 0)
        unlinkat(folder, name, 0);
    close(fd);
}

void weft_directory_sweep(const weft_directory *directory, weft_area area,
                          bool (*keep)(uint64_t id, void *context), void *context)
{
    weft_path path;
    int fd = open(child_path(directory, areas[area].folder, &path),
                  O_RDONLY | O_DIRECTORY | O_CLOEXEC | O_NOFOLLOW);
    DIR *folder = fd >= 0 ? fdopendir(fd) : NULL;
    if (!folder) {
        if (fd >= 0)
            close(fd);
        return;
    }
    for (const struct dirent *item; (item = readdir(folder));) {
        uint64_t id;
        if (!parse_name(item->d_name, area, &id) || (keep && keep(id, context)))
            continue;
        if (area == WEFT_AREA_INCOMING)
            delete_unless_claimed(fd, item->d_name);
        else
            unlinkat(fd, item->d_name, 0);
    }
    closedir(folder);
}
