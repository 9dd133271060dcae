#include "cache/state.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    GENERATION_OFFSET = 0,
    WRITING_OFFSET = 8,
    SLOTS_OFFSET = 16,
    /* A byte for `occupied`, then the stamp. Each is written alone, so neither undoes the other. */
    SLOT_SIZE = 8,
    STAMP_SIZE = SLOT_SIZE - 1,
    LOCK_ATTEMPTS = 5000 /* A millisecond apart. */
};

static off_t slot_offset(uint32_t slot)
{
    return SLOTS_OFFSET + (off_t)slot * SLOT_SIZE;
}

static uint64_t read_number(const weft_state *state, off_t offset)
{
    char bytes[8];
    return state->attached && pread(state->fd, bytes, sizeof bytes, offset) == sizeof bytes
               ? weft_number_read(bytes, sizeof bytes)
               : 0;
}

static int write_number(weft_state *state, off_t offset, uint64_t number, size_t size)
{
    if (!state->attached)
        return EBADF;
    number = htole64(number);
    ssize_t count = pwrite(state->fd, &number, size, offset);
    return count < 0 ? errno : (size_t)count < size ? ENOSPC : 0;
}

int weft_state_attach(weft_state *state, const char *path)
{
    /* Calls read it under their loop's lock, where noting the access time could block. */
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NOATIME, 0600);
    if (fd < 0)
        return errno;
    int code = 0;
    if (state->has_fd) {
        code = dup3(fd, state->fd, O_CLOEXEC) < 0 ? errno : 0;
        close(fd);
    } else {
        state->fd = fd;
        state->has_fd = true;
    }
    state->attached = code == 0;
    return code;
}

void weft_state_detach(weft_state *state)
{
    state->attached = false;
}

void weft_state_free(weft_state *state)
{
    if (state->has_fd)
        close(state->fd);
}

bool weft_state_is_at(const weft_state *state, const char *path)
{
    struct stat open_file, named;
    return state->attached && fstat(state->fd, &open_file) == 0 && stat(path, &named) == 0 &&
           open_file.st_dev == named.st_dev && open_file.st_ino == named.st_ino;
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

static void set_writing(weft_state *state, bool writing)
{
    write_number(state, WRITING_OFFSET, writing, 8);
}

int weft_state_lock(weft_state *state, bool *abandoned)
{
    int code = lock_file(state->fd);
    if (code == 0) {
        *abandoned = read_number(state, WRITING_OFFSET) != 0;
        set_writing(state, true);
    }
    return code;
}

void weft_state_unlock(weft_state *state, bool still_abandoned)
{
    set_writing(state, still_abandoned);
    flock(state->fd, LOCK_UN);
}

uint64_t weft_state_generation(const weft_state *state)
{
    return read_number(state, GENERATION_OFFSET);
}

/* With its blocks allocated, a slot can still be written once the disk is full. */
int weft_state_set_generation(weft_state *state, uint64_t generation)
{
    int code = posix_fallocate(state->fd, 0, slot_offset(WEFT_SLOT_COUNT));
    return code ? code : write_number(state, GENERATION_OFFSET, generation, 8);
}

/* Needs no space, and every process sees it at once. */
static bool erase(weft_state *state)
{
    return state->attached && ftruncate(state->fd, 0) == 0;
}

void weft_state_reset(weft_state *state)
{
    if (erase(state))
        set_writing(state, true);
}

weft_slot weft_state_slot(const weft_state *state, uint32_t slot)
{
    uint64_t number = read_number(state, slot_offset(slot));
    return (weft_slot){.occupied = (number & 0xff) == 1, .stamp = number >> 8};
}

void weft_state_set_occupied(weft_state *state, uint32_t slot, bool occupied)
{
    if (write_number(state, slot_offset(slot), occupied, 1) != 0)
        erase(state);
}

/* Random, because a count could go back to an earlier value when the file is damaged. */
weft_restamp weft_state_restamp(weft_state *state, uint32_t slot)
{
    weft_restamp stamps = {.before = weft_state_slot(state, slot).stamp};
    if (getentropy(&stamps.after, sizeof stamps.after) == 0) {
        stamps.after = stamps.after >> 8 | 1;
        if (write_number(state, slot_offset(slot) + 1, stamps.after, STAMP_SIZE) == 0)
            return stamps;
    }
    erase(state);
    return (weft_restamp){.before = stamps.before};
}
