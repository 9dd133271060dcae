#include "cache/writer.h"

#include <errno.h>
#include <time.h>

#include "cache/cache.h"
#include "loop/workers.h"

enum {
    MAX_BATCH_CHANGES = 256,
    MAX_USES = 4096
};

#define MAX_BATCH_BYTES (4 * WEFT_MIB)
#define MAX_BACKLOG (64 * WEFT_MIB)
#define GATHER_TIME (2 * WEFT_MILLISECOND)
#define IDLE_TIME (10 * WEFT_SECOND)

bool weft_writer_init(weft_writer *writer, bool has_disk)
{
    pthread_condattr_t attributes;
    *writer = (weft_writer){0};
    if (has_disk && !(writer->unwritten = calloc(WEFT_SLOT_COUNT, sizeof(weft_unwritten))))
        return false;
    weft_list_init(&writer->changes);
    weft_list_init(&writer->uses);
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&writer->work, &attributes);
    pthread_cond_init(&writer->progress, NULL);
    pthread_condattr_destroy(&attributes);
    return true;
}

static uint64_t weight_of(const weft_change *change)
{
    return change->entry ? weft_entry_weight(change->entry) : 0;
}

/* This process's memory already has the change, so its entries for the URL stay valid. */
static void follow_stamp(weft_cache *cache, const weft_url *url, weft_restamp stamps)
{
    weft_resource *resource = weft_memory_resource(&cache->memory, url);
    if (!resource)
        return;
    WEFT_EACH (link, &resource->entries) {
        weft_entry *entry = WEFT_OWNER(link, weft_entry, in_resource);
        if (entry->stamp == stamps.before)
            entry->stamp = stamps.after;
    }
}

static void take_batch(weft_writer *writer, weft_list *batch)
{
    weft_list_init(batch);
    uint64_t bytes = 0;
    for (int count = 0; count < MAX_BATCH_CHANGES && bytes < MAX_BATCH_BYTES; count++) {
        weft_link *link = weft_list_pop(&writer->changes);
        if (!link)
            return;
        bytes += weight_of(WEFT_OWNER(link, weft_change, link));
        weft_list_append(batch, link);
    }
}

static void finish_change(weft_cache *cache, weft_change *change)
{
    weft_writer *writer = &cache->writer;
    follow_stamp(cache, change->url, change->stamps);
    if (change->entry) {
        change->entry->row = change->row;
        change->entry->stamp = change->stamps.after;
    }
    writer->unwritten[change->slot].changes--;
    writer->unwritten[change->slot].entries -= change->entry != NULL;
    writer->backlog -= weight_of(change);
    writer->written++;
}

/* A body that never left the incoming files goes too. */
static void free_change(weft_disk *disk, weft_change *change)
{
    if (change->entry && !change->entry->content->bytes && !change->placed)
        weft_directory_delete(&disk->directory, WEFT_AREA_INCOMING,
                              change->entry->content->file.id);
    weft_entry_release(change->entry);
    weft_url_release(change->url);
    free(change);
}

static void take_turn(weft_cache *cache)
{
    while (cache->writer.busy)
        pthread_cond_wait(&cache->writer.progress, &cache->mutex);
    cache->writer.busy = true;
}

static void end_turn(weft_writer *writer)
{
    writer->busy = false;
    pthread_cond_broadcast(&writer->progress);
}

static void write_batch(weft_cache *cache)
{
    weft_writer *writer = &cache->writer;
    weft_list batch, uses;
    take_turn(cache);
    take_batch(writer, &batch);
    weft_list_move(&uses, &writer->uses);
    weft_map_free(&writer->uses_by_row);
    weft_cache_unlock(cache);

    weft_error *error = weft_disk_write(cache->disk, &uses, &batch);

    weft_cache_lock(cache);
    weft_error_keep_first(&writer->error, error);
    WEFT_EACH (link, &batch)
        finish_change(cache, WEFT_OWNER(link, weft_change, link));
    weft_cache_unlock(cache);

    for (weft_link *link; (link = weft_list_pop(&batch));)
        free_change(cache->disk, WEFT_OWNER(link, weft_change, link));
    for (weft_link *link; (link = weft_list_pop(&uses));)
        free(WEFT_OWNER(link, weft_use, link));
    weft_cache_lock(cache);
    end_turn(writer);
}

/* False if the time passed. */
static bool rest(weft_cache *cache, int64_t duration)
{
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    duration += until.tv_nsec;
    until = (struct timespec){until.tv_sec + duration / WEFT_SECOND, duration % WEFT_SECOND};
    return pthread_cond_timedwait(&cache->writer.work, &cache->mutex, &until) != ETIMEDOUT;
}

/* It holds no reference: closing the cache waits for it. */
static void *run_thread(void *argument)
{
    weft_cache *cache = argument;
    weft_writer *writer = &cache->writer;
    weft_cache_lock(cache);
    for (bool wanted = true; !writer->closing && (wanted || !weft_list_empty(&writer->changes));) {
        if (weft_list_empty(&writer->changes)) {
            writer->thread_idle = true;
            wanted = rest(cache, IDLE_TIME);
            writer->thread_idle = false;
            continue;
        }
        if (writer->backlog < MAX_BATCH_BYTES / 8)
            rest(cache, GATHER_TIME);
        if (!weft_list_empty(&writer->changes))
            write_batch(cache);
    }
    writer->has_thread = false;
    pthread_cond_broadcast(&writer->progress);
    weft_cache_unlock(cache);
    return NULL;
}

/* Without a thread the changes wait for a flush, or for a reader who needs them. */
static void wake_thread(weft_cache *cache)
{
    weft_writer *writer = &cache->writer;
    if (!writer->has_thread) {
        writer->has_thread = weft_thread_start("weft-cache", run_thread, cache) == 0;
    } else if (writer->thread_idle) {
        writer->thread_idle = false;
        pthread_cond_signal(&writer->work);
    }
}

void weft_writer_submit(weft_cache *cache, weft_url *url, uint32_t slot, weft_entry *entry)
{
    weft_writer *writer = &cache->writer;
    weft_change *change = malloc(sizeof *change);
    if (!change || (entry && entry->content->bytes && writer->backlog > MAX_BACKLOG)) {
        /* The change is lost, so what it was to replace must not be found. */
        weft_error_keep_first(&writer->error,
                              weft_disk_fault(cache->disk, change ? ENOBUFS : ENOMEM));
        if (entry)
            entry->stamp = weft_disk_slot(cache->disk, slot).stamp;
        entry = NULL;
    }
    if (!change) {
        weft_state_set_occupied(&cache->disk->directory.state, slot, false);
        follow_stamp(cache, url, weft_state_restamp(&cache->disk->directory.state, slot));
        return;
    }
    *change = (weft_change){.url = weft_url_retain(url),
                            .slot = slot,
                            .entry = entry ? weft_entry_retain(entry) : NULL};
    if (entry)
        entry->stamp = WEFT_STAMP_UNWRITTEN;
    weft_list_append(&writer->changes, &change->link);
    writer->unwritten[slot].changes++;
    writer->unwritten[slot].entries += entry != NULL;
    writer->backlog += weight_of(change);
    writer->submitted++;
    wake_thread(cache);
}

void weft_writer_report(weft_cache *cache, weft_error *error)
{
    weft_cache_lock(cache);
    weft_error_keep_first(&cache->writer.error, error);
    weft_cache_unlock(cache);
}

void weft_writer_note_use(weft_writer *writer, int64_t row)
{
    if (row == 0)
        return;
    /* The lowest bits are mostly zero. Turning them to the top keeps each hash unique. */
    uint64_t hash = (uint64_t)row >> WEFT_ID_VARIANT_BITS | (uint64_t)row
                                                                << (64 - WEFT_ID_VARIANT_BITS);
    weft_map_node *node = weft_map_find(&writer->uses_by_row, hash);
    weft_use *use;
    if (node) {
        use = WEFT_OWNER(node, weft_use, node);
        weft_link_remove(&use->link);
    } else {
        if (writer->uses_by_row.count == MAX_USES) {
            use = WEFT_OWNER(weft_list_pop(&writer->uses), weft_use, link);
            weft_map_remove(&writer->uses_by_row, &use->node);
        } else if (!(use = malloc(sizeof *use))) {
            return;
        }
        use->row = row;
        weft_map_insert(&writer->uses_by_row, &use->node, hash);
    }
    weft_list_append(&writer->uses, &use->link);
}

void weft_writer_catch_up(weft_cache *cache)
{
    weft_writer *writer = &cache->writer;
    for (uint64_t goal = writer->submitted; writer->written < goal;) {
        if (writer->busy)
            pthread_cond_wait(&writer->progress, &cache->mutex);
        else
            write_batch(cache);
    }
}

weft_error *weft_writer_flush(weft_cache *cache)
{
    weft_writer *writer = &cache->writer;
    weft_writer_catch_up(cache);
    write_batch(cache);
    weft_error *error = writer->error;
    writer->error = NULL;
    return error;
}

weft_error *weft_writer_clear(weft_cache *cache)
{
    weft_writer_catch_up(cache);
    take_turn(cache);
    weft_cache_unlock(cache);
    weft_error *error = weft_disk_clear(cache->disk);
    weft_cache_lock(cache);
    end_turn(&cache->writer);
    return error;
}

void weft_writer_close(weft_cache *cache)
{
    weft_writer *writer = &cache->writer;
    weft_cache_lock(cache);
    if (cache->disk)
        weft_error_release(weft_writer_flush(cache));
    writer->closing = true;
    pthread_cond_signal(&writer->work);
    while (writer->has_thread)
        pthread_cond_wait(&writer->progress, &cache->mutex);
    weft_cache_unlock(cache);
    free(writer->unwritten);
    pthread_cond_destroy(&writer->work);
    pthread_cond_destroy(&writer->progress);
}
