#include "cache/recorder.h"

#include <errno.h>

typedef struct recorder {
    weft_source source;
    weft_fetch *fetch;
    weft_response *head;
    size_t in_memory;
    weft_buffer bytes;
    weft_content_file file; /* Has the bytes instead, once there are too many. */
    weft_job destruction;
} recorder;

static recorder *recorder_of(weft_source *source)
{
    return WEFT_OWNER(source, recorder, source);
}

static void finish(recorder *self, bool whole)
{
    weft_fetch *fetch = self->fetch;
    weft_cache *cache = fetch->cache;
    uint64_t file = self->file.id;
    weft_entry *entry = NULL;
    if (whole)
        entry = weft_entry_new(&fetch->key, weft_response_retain(self->head),
                               file ? weft_content_from_file(&self->file)
                                    : weft_content_from_buffer(&self->bytes));
    bool stored = entry && weft_fetch_store(fetch, entry);
    if (!stored && file)
        weft_directory_delete(&cache->disk->directory, WEFT_AREA_INCOMING, file);
    weft_cache_note(cache, stored ? WEFT_CACHE_WRITES_COMMITTED : WEFT_CACHE_WRITES_ABANDONED);
    weft_entry_release(entry);
    weft_content_file_close(&self->file);
    weft_buffer_free(&self->bytes);
    self->fetch = NULL;
    weft_fetch_end(fetch);
}

static bool write_out(recorder *self, weft_slice bytes)
{
    weft_disk *disk = self->fetch->cache->disk;
    int code = self->file.id
                   ? 0
                   : weft_directory_create(&disk->directory, WEFT_AREA_INCOMING, &self->file);
    if (code == 0 && !weft_content_file_append(&self->file, bytes))
        code = errno;
    if (code != 0)
        weft_writer_report(self->fetch->cache, weft_disk_fault(disk, code));
    return code == 0;
}

static void spill(recorder *self)
{
    const weft_disk *disk = self->fetch->cache->disk;
    if (!disk || disk->refused || weft_buffer_length(&self->bytes) <= self->in_memory)
        return;
    bool written = write_out(self, weft_buffer_slice(&self->bytes));
    weft_buffer_free(&self->bytes);
    if (!written)
        finish(self, false);
}

static bool keep(recorder *self, weft_slice piece)
{
    if (self->source.position + piece.length > weft_cache_max_body(self->fetch->cache))
        return false;
    return self->file.id ? write_out(self, piece) : weft_buffer_append(&self->bytes, piece);
}

static weft_status pull(weft_source *source, weft_wait *wait, weft_slice *piece)
{
    recorder *self = recorder_of(source);
    if (self->fetch)
        spill(self);
    weft_status status = weft_source_pull_upstream(source, wait, piece);
    source->exhausted = source->upstream->exhausted;
    source->terminated = source->upstream->terminated;
    if (!self->fetch || status == WEFT_AGAIN)
        return status;
    if (status < 0 || !keep(self, *piece))
        finish(self, false);
    else if (source->exhausted)
        finish(self, true);
    return status;
}

static void destroy_unlocked(weft_job *job)
{
    recorder *self = WEFT_OWNER(job, recorder, destruction);
    if (self->fetch)
        finish(self, false);
    weft_response_release(self->head);
    free(self);
}

static void destroy(weft_source *source)
{
    weft_source_deinit(source);
    weft_defer(&recorder_of(source)->destruction);
}

weft_source *weft_recorder_new(weft_fetch *fetch, weft_response *head, weft_source *body,
                               size_t in_memory)
{
    static const weft_source_ops ops = {pull, destroy};
    recorder *self = malloc(sizeof *self);
    if (!self)
        return NULL;
    *self = (recorder){.fetch = fetch,
                       .head = head,
                       .in_memory = in_memory,
                       .file = WEFT_NO_CONTENT_FILE,
                       .destruction.run = destroy_unlocked};
    weft_source_init(&self->source, &ops, body, body->length);
    return &self->source;
}

weft_fetch *weft_recorder_fetch(weft_source *source)
{
    return recorder_of(source)->fetch;
}
