#include "cli/output.h"

#include "cli/console.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    GATHERED_BYTES = 65536,
    LARGE_WRITE = 8192, /* From here on, a copy costs more than the system call that it saves. */
    SNIFFED_BYTES = 2000
};

static struct {
    char gathered[GATHERED_BYTES];
    size_t length;
    int error;
    bool used_terminal;
} standard_output;

/* The first device that is named, such as /dev/null, stays open for every URL that names it. */
static struct {
    const char *path;
    int fd;
} device = {NULL, -1};

/* Returns 0 or an errno. */
static int write_all(int fd, weft_slice bytes)
{
    for (size_t done = 0; done < bytes.length;) {
        ssize_t count = write(fd, bytes.data + done, bytes.length - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno == EAGAIN) /* The parent process left the descriptor non-blocking. */
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

static bool stdout_is_terminal(void)
{
    static int answer = -1;
    if (answer < 0)
        answer = isatty(STDOUT_FILENO);
    return answer;
}

bool stdout_used_terminal(void)
{
    return standard_output.used_terminal;
}

static void stdout_write_now(weft_slice bytes)
{
    if (bytes.length == 0 || standard_output.error)
        return;
    standard_output.used_terminal = stdout_is_terminal();
    if (standard_output.used_terminal)
        console_erase_status();
    standard_output.error = write_all(STDOUT_FILENO, bytes);
}

void stdout_flush(void)
{
    stdout_write_now((weft_slice){standard_output.gathered, standard_output.length});
    standard_output.length = 0;
}

void stdout_write(weft_slice bytes)
{
    if (bytes.length >= LARGE_WRITE || bytes.length > GATHERED_BYTES - standard_output.length)
        stdout_flush();
    if (bytes.length >= LARGE_WRITE) {
        stdout_write_now(bytes);
    } else {
        memcpy(standard_output.gathered + standard_output.length, bytes.data, bytes.length);
        standard_output.length += bytes.length;
    }
}

static bool check(int error, const char *path, outcome *result)
{
    return error == 0 ||
           outcome_fail(result, EXIT_WRITE, "cannot write to %s: %s", path, strerror(error));
}

bool stdout_check(outcome *result)
{
    stdout_flush();
    return check(standard_output.error, "standard output", result);
}

bool output_choose(output *to, const item *choice, const weft_url *url, outcome *result)
{
    *to = (output){.fd = -1, .guard_terminal = !choice && stdout_is_terminal()};
    if (!choice)
        return true;
    if (choice->variant == OUTPUT_NAMED) {
        to->path = strcmp(choice->value, "-") == 0 ? NULL : choice->value;
        return true;
    }
    /* A parsed path has no dot segments, and left encoded, a segment holds no slash. */
    weft_slice name = slice_base_name(weft_url_path(url));
    if (name.length == 0)
        return outcome_fail(result, EXIT_WRITE, "-O needs a URL that ends in a file name");
    text_add(&to->remote_name, name);
    to->path = to->remote_name.data;
    return true;
}

bool output_open(output *to, outcome *result)
{
    if (!to->path || to->fd >= 0)
        return true;
    if (device.path && strcmp(to->path, device.path) == 0) {
        to->fd = device.fd;
        return true;
    }
    /* A name that the user did not type must not lead out of the folder through a link. */
    int flags = O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | (to->remote_name.data ? O_NOFOLLOW : 0);
    to->fd = open(to->path, flags, 0666);
    if (to->fd < 0 && errno == ELOOP && to->remote_name.data)
        return outcome_fail(result, EXIT_WRITE, "-O does not write through the link %s", to->path);
    if (to->fd < 0)
        return check(errno, to->path, result);
    struct stat file;
    if (!device.path && !to->remote_name.data && fstat(to->fd, &file) == 0 &&
        S_ISCHR(file.st_mode)) {
        device.path = to->path;
        device.fd = to->fd;
    }
    return true;
}

bool output_write(output *to, weft_slice bytes, outcome *result)
{
    if (to->path)
        return output_open(to, result) && check(write_all(to->fd, bytes), to->path, result);
    stdout_write(bytes);
    return standard_output.error == 0;
}

bool output_write_body(output *to, weft_slice bytes, outcome *result)
{
    if (to->guard_terminal &&
        memchr(bytes.data, '\0', bytes.length < SNIFFED_BYTES ? bytes.length : SNIFFED_BYTES))
        return outcome_fail(result, EXIT_WRITE,
                            "the body is binary: save it with -o FILE, or print it with -o -");
    to->guard_terminal = false;
    return output_write(to, bytes, result);
}

void output_close(output *to, outcome *result)
{
    if (to->path && to->fd >= 0 && to->fd != device.fd && close(to->fd) != 0)
        check(errno, to->path, result);
    text_free(&to->remote_name);
    *to = (output){0};
}
