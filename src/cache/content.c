#include "cache/content.h"

#include <errno.h>
#include <unistd.h>

#ifdef HAVE_ISAL
#include <isa-l/crc.h>
#else
#include <zlib.h>
#endif

uint32_t weft_checksum(uint32_t checksum, weft_slice bytes)
{
#ifdef HAVE_ISAL
    return crc32_gzip_refl(checksum, (const unsigned char *)bytes.data, bytes.length);
#else
    return (uint32_t)crc32_z(checksum, (const unsigned char *)bytes.data, bytes.length);
#endif
}

static uint32_t block_checksum(const weft_content_file *file, uint64_t offset)
{
    const char *checksums = weft_buffer_slice(&file->checksums).data;
    return (uint32_t)weft_number_read(checksums + offset / WEFT_CONTENT_BLOCK * 4, 4);
}

static void add_checksums(weft_content_file *file, weft_slice bytes)
{
    while (bytes.length > 0 && !file->checksums.failed) {
        size_t filled = file->length % WEFT_CONTENT_BLOCK;
        uint32_t checksum = 0;
        if (filled > 0) {
            checksum = block_checksum(file, file->length);
            file->checksums.end -= 4;
        }
        weft_slice part = weft_slice_take(&bytes, WEFT_CONTENT_BLOCK - filled);
        weft_number_append(&file->checksums, weft_checksum(checksum, part), 4);
        file->length += part.length;
    }
}

bool weft_content_file_append(weft_content_file *file, weft_slice bytes)
{
    add_checksums(file, bytes);
    if (file->checksums.failed) {
        errno = ENOMEM;
        return false;
    }
    while (bytes.length > 0) {
        ssize_t count = write(file->fd, bytes.data, bytes.length);
        if (count < 0 && errno != EINTR)
            return false;
        weft_slice_take(&bytes, (size_t)WEFT_MAX(count, 0));
    }
    return true;
}

void weft_content_file_close(weft_content_file *file)
{
    if (file->fd >= 0)
        close(file->fd);
    weft_buffer_free(&file->checksums);
    *file = WEFT_NO_CONTENT_FILE;
}

/* Reads and checks the block that starts at `offset`. Absent if it is damaged. */
static weft_slice read_block(const weft_content_file *file, uint64_t offset, char *room)
{
    weft_slice block = {room, (size_t)WEFT_MIN(file->length - offset, WEFT_CONTENT_BLOCK)};
    for (size_t done = 0; done < block.length;) {
        ssize_t count = pread(file->fd, room + done, block.length - done, (off_t)(offset + done));
        if (count == 0 || (count < 0 && errno != EINTR))
            return WEFT_ABSENT;
        done += (size_t)WEFT_MAX(count, 0);
    }
    return weft_checksum(0, block) == block_checksum(file, offset) ? block : WEFT_ABSENT;
}

static void destroy(weft_job *job)
{
    weft_content *content = WEFT_OWNER(job, weft_content, destruction);
    weft_content_file_close(&content->file);
    free(content->bytes);
    free(content);
}

static weft_content *content_new(uint64_t length)
{
    weft_content *content = malloc(sizeof *content);
    if (content)
        *content = (weft_content){
            .refs = 1, .length = length, .file = WEFT_NO_CONTENT_FILE, .destruction.run = destroy};
    return content;
}

weft_content *weft_content_copy(weft_slice bytes)
{
    weft_content *content = content_new(bytes.length);
    if (content && (content->bytes = weft_slice_duplicate(bytes)))
        return content;
    weft_content_release(content);
    return NULL;
}

weft_content *weft_content_from_buffer(weft_buffer *buffer)
{
    weft_slice bytes = weft_buffer_text(buffer);
    weft_content *content =
        bytes.length < WEFT_CONTENT_BLOCK ? weft_content_copy(bytes) : content_new(bytes.length);
    if (content && !content->bytes) {
        char *trimmed = realloc(buffer->memory, bytes.length + 1);
        content->bytes = trimmed ? trimmed : buffer->memory;
        buffer->memory = NULL;
    }
    weft_buffer_free(buffer);
    return content;
}

weft_content *weft_content_from_file(weft_content_file *file)
{
    weft_content *content = content_new(file->length);
    if (content) {
        content->file = *file;
        *file = WEFT_NO_CONTENT_FILE;
    }
    weft_content_file_close(file);
    return content;
}

weft_content *weft_content_retain(weft_content *content)
{
    weft_refs_add(&content->refs);
    return content;
}

void weft_content_release(weft_content *content)
{
    /* Closing a file that has been evicted frees its blocks, which takes time. */
    if (content && weft_refs_drop(&content->refs))
        weft_defer(&content->destruction);
}

weft_status weft_content_load(weft_content *content)
{
    char *bytes = malloc(content->length + 1);
    if (!bytes)
        return WEFT_ERR_NOMEM;
    for (uint64_t offset = 0; offset < content->length; offset += WEFT_CONTENT_BLOCK) {
        if (!read_block(&content->file, offset, bytes + offset).data) {
            free(bytes);
            return WEFT_ERR_FILE;
        }
    }
    bytes[content->length] = '\0';
    content->bytes = bytes;
    close(content->file.fd);
    content->file.fd = -1;
    return WEFT_OK;
}

static uint64_t block_start(uint64_t offset)
{
    return offset - offset % WEFT_CONTENT_BLOCK;
}

weft_status weft_content_verify(const weft_content *content, weft_span span,
                                const _Atomic bool *abandoned)
{
    char *room = malloc(WEFT_CONTENT_BLOCK);
    weft_status status = room ? WEFT_OK : WEFT_ERR_NOMEM;
    for (uint64_t offset = block_start(span.offset);
         status == WEFT_OK && offset < span.offset + span.length; offset += WEFT_CONTENT_BLOCK) {
        if (atomic_load_explicit(abandoned, memory_order_relaxed))
            status = WEFT_ERR_CANCELED;
        else if (!read_block(&content->file, offset, room).data)
            status = WEFT_ERR_FILE;
    }
    free(room);
    return status;
}

typedef struct file_source {
    weft_source source;
    weft_content *content;
    weft_span rest;
    char room[WEFT_CONTENT_BLOCK];
} file_source;

static weft_status pull_file(weft_source *source, weft_wait *wait, weft_slice *piece)
{
    (void)wait;
    file_source *reader = WEFT_OWNER(source, file_source, source);
    if (reader->rest.length == 0)
        return WEFT_END;
    uint64_t start = block_start(reader->rest.offset);
    weft_slice block = read_block(&reader->content->file, start, reader->room);
    if (!block.data) {
        weft_error *error =
            weft_error_format(WEFT_ERR_FILE, "the cached body was damaged while it was being read");
        return weft_source_fail(source, weft_error_with_phase(error, WEFT_PHASE_CACHE));
    }
    weft_slice_take(&block, (size_t)(reader->rest.offset - start));
    *piece = weft_slice_take(&block, (size_t)WEFT_MIN(reader->rest.length, block.length));
    reader->rest.offset += piece->length;
    reader->rest.length -= piece->length;
    source->exhausted = reader->rest.length == 0;
    return WEFT_OK;
}

static void destroy_file_source(weft_source *source)
{
    file_source *reader = WEFT_OWNER(source, file_source, source);
    weft_source_deinit(source);
    weft_content_release(reader->content);
    free(reader);
}

static void release_owner(void *owner)
{
    weft_content_release(owner);
}

weft_source *weft_content_open(weft_content *content, weft_span span)
{
    static const weft_source_ops ops = {pull_file, destroy_file_source};
    if (content->bytes) {
        weft_slice bytes = {content->bytes + span.offset, (size_t)span.length};
        weft_source *source =
            weft_source_new_memory(bytes, weft_content_retain(content), release_owner);
        if (source)
            source->terminated = span.offset + span.length == content->length;
        return source;
    }
    file_source *reader = malloc(sizeof *reader);
    if (!reader)
        return NULL;
    weft_source_init(&reader->source, &ops, NULL, (int64_t)span.length);
    reader->content = weft_content_retain(content);
    reader->rest = span;
    return &reader->source;
}
