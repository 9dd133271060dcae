#include "cache/directory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* The format's version is in the name, so that releases which differ never meet. */
#define STORE_NAME "weft-v1"
#define STATE_MAGIC 0x3174617473746677 /* "wftstat1" on a little-endian machine. */

enum {
    ID_DIGITS = 16,
    LONGEST_SUFFIX = 64,
    LOCK_ATTEMPTS = 5000 /* A millisecond apart. */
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

/* Always at the same address, so that other threads can go on reading stamps. */
static int map_state(weft_directory *directory, int fd)
{
    int flags =
        (fd < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED) | (directory->shared ? MAP_FIXED : 0);
    void *memory =
        mmap(directory->shared, sizeof(weft_shared_state), PROT_READ | PROT_WRITE, flags, fd, 0);
    if (memory == MAP_FAILED)
        return errno;
    if (!directory->shared)
        directory->shared = memory;
    return 0;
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
    return map_state(directory, -1);
}

weft_error *weft_directory_init(weft_directory *directory, weft_slice path)
{
    *directory = (weft_directory){.state_fd = -1};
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
    if (directory->state_fd >= 0)
        close(directory->state_fd);
    if (directory->shared)
        munmap(directory->shared, sizeof(weft_shared_state));
    free(directory->path);
}

/* It polls, because a process that was stopped with the lock must not stop the others. */
static int lock_file(int fd)
{
    for (int attempt = 0; attempt < LOCK_ATTEMPTS; attempt++) {
        if (flock(fd, LOCK_EX | LOCK_NB) == 0)
            return 0;
        if (errno != EWOULDBLOCK)
            return errno;
        nanosleep(&(struct timespec){.tv_nsec = WEFT_MILLISECOND}, NULL);
    }
    return ETIMEDOUT;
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

static bool is_whole(int fd)
{
    struct stat info;
    uint64_t magic;
    return fstat(fd, &info) == 0 && info.st_size >= (off_t)sizeof(weft_shared_state) &&
           pread(fd, &magic, sizeof magic, 0) == sizeof magic && magic == STATE_MAGIC;
}

/* The blocks are allocated now, since a full disk would raise SIGBUS on a store to the map. */
static int initialise_state(int fd)
{
    static const uint64_t without_index[] = {STATE_MAGIC, 0, 0};
    int code = lock_file(fd);
    if (code != 0)
        return code;
    if (!is_whole(fd)) {
        if (pwrite(fd, without_index, sizeof without_index, 0) < 0)
            code = errno;
        else
            code = posix_fallocate(fd, 0, sizeof(weft_shared_state));
    }
    flock(fd, LOCK_UN);
    return code;
}

int weft_directory_attach(weft_directory *directory)
{
    weft_path path;
    int code = make_private_folders(directory);
    if (code != 0)
        return code;
    int fd = open(child_path(directory, "state", &path), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW,
                  0600);
    if (fd < 0)
        return errno;
    code = is_whole(fd) ? 0 : initialise_state(fd);
    if (code == 0)
        code = map_state(directory, fd);
    if (code != 0) {
        close(fd);
        return code;
    }
    if (directory->state_fd >= 0)
        close(directory->state_fd);
    directory->state_fd = fd;
    return 0;
}

void weft_directory_detach(weft_directory *directory)
{
    if (directory->state_fd < 0)
        return;
    map_state(directory, -1);
    close(directory->state_fd);
    directory->state_fd = -1;
}

bool weft_directory_is_attached(const weft_directory *directory)
{
    weft_path path;
    struct stat mapped, named;
    return directory->state_fd >= 0 && fstat(directory->state_fd, &mapped) == 0 &&
           stat(child_path(directory, "state", &path), &named) == 0 &&
           mapped.st_dev == named.st_dev && mapped.st_ino == named.st_ino;
}

int weft_directory_lock(weft_directory *directory, bool *abandoned)
{
    int code = lock_file(directory->state_fd);
    if (code == 0)
        *abandoned = atomic_exchange(&directory->shared->writing, 1);
    return code;
}

void weft_directory_unlock(weft_directory *directory, bool still_abandoned)
{
    directory->shared->writing = still_abandoned;
    flock(directory->state_fd, LOCK_UN);
}

int weft_directory_create(const weft_directory *directory, weft_area area, weft_content_file *file)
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
    /* The lock ends with the process, which tells a sweep that the file was left behind. */
    if (area == WEFT_AREA_INCOMING)
        flock(fd, LOCK_SH | LOCK_NB);
    *file = (weft_content_file){.fd = fd, .id = id};
    return 0;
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

/* SQLite adds "-wal", "-shm" and "-journal" to the name of an index. */
static bool parse_name(const char *name, weft_area area, uint64_t *id)
{
    static const char *const endings[] = {"", "-wal", "-shm", "-journal"};
    weft_slice extension = weft_str(areas[area].extension);
    if (strspn(name, "0123456789abcdef") != ID_DIGITS ||
        !weft_slice_starts_with(weft_str(name + ID_DIGITS), extension))
        return false;
    *id = strtoull(name, NULL, 16);
    for (size_t i = 0; i < (area == WEFT_AREA_INDEXES ? WEFT_COUNT(endings) : 1); i++)
        if (strcmp(name + ID_DIGITS + extension.length, endings[i]) == 0)
            return true;
    return false;
}

static bool is_being_written(int folder, const char *name)
{
    int fd = openat(folder, name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    bool locked = fd < 0 || flock(fd, LOCK_EX | LOCK_NB) != 0;
    if (fd >= 0)
        close(fd);
    return locked;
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
        if (parse_name(item->d_name, area, &id) && !(keep && keep(id, context)) &&
            !(area == WEFT_AREA_INCOMING && is_being_written(fd, item->d_name)))
            unlinkat(fd, item->d_name, 0);
    }
    closedir(folder);
}
