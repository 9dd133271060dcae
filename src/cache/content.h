/* A stored body: bytes in memory, or a file with a checksum for each of its blocks. */
#ifndef WEFT_CACHE_CONTENT_H
#define WEFT_CACHE_CONTENT_H

#include <endian.h>

#include "cache/range.h"
#include "http/source.h"

enum {
    WEFT_CONTENT_BLOCK = 64 * 1024
};

/* A body in a file. Its maker appends to it, and after that it is only read. */
typedef struct weft_content_file {
    int fd;
    uint64_t id; /* Its name. 0 if there is no file. */
    uint64_t length;
    weft_buffer checksums; /* Four bytes for each block. */
} weft_content_file;

/* Immutable, but that the cache's writer may give a file to one that is in memory. */
typedef struct weft_content {
    weft_refs refs;
    uint64_t length;
    char *bytes; /* Followed by a NUL. NULL if they must be read from the file, which is open. */
    weft_content_file file;
    weft_job destruction;
} weft_content;

#define WEFT_NO_CONTENT_FILE ((weft_content_file){.fd = -1})

static inline uint64_t weft_content_checksums_size(uint64_t length)
{
    return (length / WEFT_CONTENT_BLOCK + (length % WEFT_CONTENT_BLOCK != 0)) * 4;
}

/* Continues a CRC-32 that starts at 0. */
uint32_t weft_checksum(uint32_t checksum, weft_slice bytes);

/* Numbers on disk are little-endian, and `size` bytes long. */
static inline void weft_number_append(weft_buffer *out, uint64_t number, size_t size)
{
    number = htole64(number);
    weft_buffer_append(out, (weft_slice){(const char *)&number, size});
}

static inline uint64_t weft_number_read(const char *bytes, size_t size)
{
    uint64_t number = 0;
    memcpy(&number, bytes, size);
    return le64toh(number);
}

/* False with errno set. */
bool weft_content_file_append(weft_content_file *file, weft_slice bytes);
void weft_content_file_close(weft_content_file *file);

/* These give NULL without memory. The last two leave their argument empty, even then. */
weft_content *weft_content_copy(weft_slice bytes);
weft_content *weft_content_from_buffer(weft_buffer *buffer);
weft_content *weft_content_from_file(weft_content_file *file);

weft_content *weft_content_retain(weft_content *content);
void weft_content_release(weft_content *content);

/* Reads the file into memory, for its sole owner. WEFT_ERR_FILE if it is damaged. */
weft_status weft_content_load(weft_content *content);

/* Checks the blocks of `span`: WEFT_ERR_FILE, or WEFT_ERR_CANCELED once `abandoned` is set. */
weft_status weft_content_verify(const weft_content *content, weft_span span,
                                const _Atomic bool *abandoned);

/* NULL without memory. */
weft_source *weft_content_open(weft_content *content, weft_span span);

#endif
