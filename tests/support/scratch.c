#include "support/scratch.h"

#include <errno.h>
#include <ftw.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

typedef struct block {
    struct block *next;
    max_align_t content[];
} block;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static block *blocks; /* Keeps them reachable for the leak checker. */
static const char *root;
static pid_t root_owner;

void give_up(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: the test's equipment failed: %s (errno %d)\n", file, line, condition,
            errno);
    abort();
}

void *scratch_alloc(size_t size)
{
    block *fresh = calloc(1, sizeof *fresh + size);
    REQUIRE(fresh);
    pthread_mutex_lock(&mutex);
    fresh->next = blocks;
    blocks = fresh;
    pthread_mutex_unlock(&mutex);
    return fresh->content;
}

const char *scratch_copy(weft_slice bytes)
{
    return bytes.data ? weft_slice_copy_to(scratch_alloc(bytes.length + 1), bytes).data : NULL;
}

weft_slice scratch_keep(weft_buffer *buffer)
{
    REQUIRE(!buffer->failed);
    weft_slice kept = {scratch_copy(weft_buffer_slice(buffer)), weft_buffer_length(buffer)};
    weft_buffer_free(buffer);
    return kept;
}

const char *scratch_printf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    REQUIRE(length >= 0);
    const char *copy = scratch_copy((weft_slice){text, (size_t)length});
    free(text);
    return copy;
}

weft_slice scratch_pattern(size_t length)
{
    enum {
        PERIOD = 65521 /* A prime, so that no buffer's size is a multiple of it. */
    };
    char *letters = scratch_alloc(length + 1);
    uint64_t seed = 1;
    for (size_t i = 0; i < WEFT_MIN(length, PERIOD); i++)
        letters[i] = (char)('a' + random_next(&seed) % 26);
    for (size_t i = PERIOD; i < length; i += PERIOD)
        memcpy(letters + i, letters, WEFT_MIN(length - i, PERIOD));
    return (weft_slice){letters, length};
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

static void remove_root(void)
{
    if (getpid() == root_owner)
        nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static const char *make_folder(const char *parent, const char *prefix)
{
    char *path = mkdtemp((char *)scratch_printf("%s/%sXXXXXX", parent, prefix));
    REQUIRE(path);
    return path;
}

const char *scratch_folder(void)
{
    if (!root) {
        const char *parent = getenv("TMPDIR");
        root = make_folder(parent && *parent ? parent : P_tmpdir, "weft-test-");
        root_owner = getpid();
        REQUIRE(atexit(remove_root) == 0);
    }
    return make_folder(root, "");
}

const char *scratch_file(const char *folder, const char *name, weft_slice content)
{
    const char *path = scratch_printf("%s/%s", folder ? folder : scratch_folder(), name);
    FILE *file = fopen(path, "wbe");
    REQUIRE(file);
    REQUIRE(content.length == 0 || fwrite(content.data, content.length, 1, file) == 1);
    REQUIRE(fclose(file) == 0);
    return path;
}
