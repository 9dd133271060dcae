/*
 * Writing to the disk tier.
 *
 * A file is in place before a row names it, and is deleted after no row does. A crash in between
 * leaves only spare files, which the next writer sweeps up.
 */
#include <errno.h>

#include "cache/disk.h"

enum {
    MAX_INLINE_BODY = 64 * 1024,
    PAGE_BYTES = 4096,
    ROW_OVERHEAD = 64
};

_Static_assert(WEFT_CACHE_MAX_VARIANTS <= 1 << WEFT_ID_VARIANT_BITS, "each variant needs an id");

typedef struct batch {
    weft_disk *disk;
    bool abandoned;    /* The last writer died, and has yet to be tidied up after. */
    int64_t last_use;  /* Uses are ordered by a count, which no clock can upset. */
    weft_buffer files; /* The ids of files that may have no row. */
    weft_error *error;
} batch;

static bool is_present_index(uint64_t id, void *context)
{
    return id == ((weft_disk *)context)->generation;
}

/* In doubt, it is. */
static bool is_file_in_use(uint64_t id, void *context)
{
    weft_index *index = &((weft_disk *)context)->index;
    return weft_index_query(index, WEFT_SQL_FILE_IN_USE, (weft_parameters){{(int64_t)id}}) ||
           index->failure != WEFT_INDEX_OK;
}

/* Leaves no index. Other processes may have the old one open, so its name is never used again. */
static void discard_index(weft_disk *disk)
{
    weft_directory *directory = &disk->directory;
    weft_state_reset(&directory->state);
    weft_index_close(&disk->index);
    disk->generation = 0;
    disk->damaged = false;
    disk->bytes = 0;
    weft_directory_sweep(directory, WEFT_AREA_INDEXES, NULL, NULL);
    weft_directory_sweep(directory, WEFT_AREA_BODIES, NULL, NULL);
}

static weft_error *start_over(weft_disk *disk)
{
    weft_content_file file;
    weft_path path;
    pthread_mutex_lock(&disk->mutex);
    discard_index(disk);
    int code = weft_directory_create(&disk->directory, WEFT_AREA_INDEXES, &file);
    if (code == 0) {
        uint64_t generation = file.id;
        /* First, since closing any descriptor for the file would drop SQLite's locks on it. */
        weft_content_file_close(&file);
        weft_directory_path(&disk->directory, WEFT_AREA_INDEXES, generation, &path);
        disk->generation = generation;
        if (weft_index_open(&disk->index, path.text, true))
            code = weft_state_set_generation(&disk->directory.state, generation);
    }
    weft_error *error = weft_disk_leave(disk);
    return error || code == 0 ? error : weft_disk_fault(disk, code);
}

/* Tidies up after any crash, and sees that there is a sound index. */
static weft_error *prepare(batch *work)
{
    weft_disk *disk = work->disk;
    if (work->abandoned || !disk->swept)
        weft_directory_sweep(&disk->directory, WEFT_AREA_INCOMING, NULL, NULL);
    disk->swept = true;
    if (weft_disk_enter(disk) && work->abandoned) {
        weft_directory_sweep(&disk->directory, WEFT_AREA_INDEXES, is_present_index, disk);
        weft_directory_sweep(&disk->directory, WEFT_AREA_BODIES, is_file_in_use, disk);
        work->abandoned = false;
    }
    bool lost = disk->generation == 0 || disk->damaged || disk->index.failure == WEFT_INDEX_DAMAGED;
    weft_error *error = weft_disk_leave(disk);
    if (!lost)
        return error;
    weft_error_release(error);
    work->abandoned = false;
    return start_over(disk);
}

static void doubt_file(batch *work, uint64_t id)
{
    if (id != 0)
        weft_number_append(&work->files, id, sizeof id);
}

static int write_file(weft_directory *directory, weft_content *content)
{
    weft_content_file file;
    int code = weft_directory_create(directory, WEFT_AREA_BODIES, &file);
    if (code != 0)
        return code;
    if (weft_content_file_append(&file, (weft_slice){content->bytes, content->length})) {
        weft_content_file_close(&content->file);
        content->file = (weft_content_file){-1, file.id, file.length, file.checksums};
        file.checksums = (weft_buffer){0};
    } else {
        code = errno;
        weft_directory_delete(directory, WEFT_AREA_BODIES, file.id);
    }
    weft_content_file_close(&file);
    return code;
}

/* Gives a large body its file. One that was only validated has it still. */
static bool place_body(batch *work, weft_content *content)
{
    weft_directory *directory = &work->disk->directory;
    if (content->length + ROW_OVERHEAD > work->disk->max_bytes)
        return false;
    if (content->file.id == 0 && content->length <= MAX_INLINE_BODY)
        return true;
    int code = content->file.id ? weft_directory_publish(directory, content->file.id) : ENOENT;
    if (code != 0 && content->bytes)
        code = write_file(directory, content);
    if (code != 0)
        weft_error_keep_first(&work->error, weft_disk_fault(work->disk, code));
    else
        doubt_file(work, content->file.id);
    return code == 0;
}

static weft_parameters ids_of_slot(uint32_t slot)
{
    int64_t first = (int64_t)slot << WEFT_ID_SLOT_SHIFT;
    return (weft_parameters){{first, first | (((int64_t)1 << WEFT_ID_SLOT_SHIFT) - 1)}};
}

/* The rows that one statement deletes are of one slot, which it gives. -1 if there were none. */
static int32_t delete_rows(batch *work, weft_statement statement, weft_parameters ids,
                           int64_t argument)
{
    weft_index *index = &work->disk->index;
    int32_t slot = -1;
    ids.numbers[2] = argument;
    for (bool row = weft_index_query(index, statement, ids); row; row = weft_index_next(index)) {
        slot = (uint16_t)((uint64_t)weft_index_number(index, 0) >> WEFT_ID_SLOT_SHIFT);
        doubt_file(work, (uint64_t)weft_index_number(index, 1));
    }
    return slot;
}

static void vacate_if_empty(batch *work, int32_t slot)
{
    if (slot >= 0 &&
        !weft_index_query(&work->disk->index, WEFT_SQL_IDS, ids_of_slot((uint32_t)slot)))
        weft_state_set_occupied(&work->disk->directory.state, (uint32_t)slot, false);
}

static int64_t first_free_id(weft_index *index, weft_parameters ids)
{
    int64_t id = ids.numbers[0];
    for (bool row = weft_index_query(index, WEFT_SQL_IDS, ids);
         row && id < ids.numbers[1] && weft_index_number(index, 0) == id;
         row = weft_index_next(index))
        id++;
    return id;
}

/* Deletes what a new row replaces, and gives its id. */
static int64_t make_way(batch *work, uint32_t slot, weft_parameters ids, int64_t variant)
{
    if (!weft_disk_slot(work->disk, slot).occupied) {
        /* Any rows in a slot that is not marked were hidden because they are out of date. */
        delete_rows(work, WEFT_SQL_DELETE_RANGE, ids_of_slot(slot), 0);
        return ids.numbers[0];
    }
    if (delete_rows(work, WEFT_SQL_DELETE_VARIANT, ids, variant) < 0)
        delete_rows(work, WEFT_SQL_DELETE_SURPLUS, ids, WEFT_CACHE_MAX_VARIANTS - 1);
    return first_free_id(&work->disk->index, ids);
}

/* Small records share a page, and what they leave of it is lost too. */
static uint64_t space_for(uint64_t record)
{
    return record < PAGE_BYTES ? PAGE_BYTES / (PAGE_BYTES / record) : record;
}

static bool store(batch *work, weft_change *change, const weft_digest *url)
{
    weft_disk *disk = work->disk;
    const weft_entry *entry = change->entry;
    weft_digest owner, variant;
    weft_buffer record = {0};
    bool ready = weft_disk_digest(disk, entry->owner, &owner) &&
                 weft_disk_digest(disk, entry->variant, &variant) &&
                 weft_record_append(&record, entry, &owner, &variant);
    uint64_t file = entry->content->file.id;
    uint64_t size = space_for(ROW_OVERHEAD + weft_buffer_length(&record)) + ROW_OVERHEAD +
                    change->url->text.length + (file ? entry->content->length : 0);
    ready &= size <= disk->max_bytes;
    if (ready) {
        int64_t id = make_way(work, change->slot, weft_ids_of_key(change->slot, url, &owner),
                              weft_digest_prefix(&variant));
        weft_parameters row = {{id, weft_digest_prefix(url), weft_digest_prefix(&variant),
                                ++work->last_use, (int64_t)size, (int64_t)file},
                               change->url->text};
        weft_index_query(&disk->index, WEFT_SQL_ADD_ENTRY, row);
        weft_index_query(&disk->index, WEFT_SQL_ADD_RECORD,
                         (weft_parameters){{id}, weft_buffer_slice(&record)});
        weft_state_set_occupied(&disk->directory.state, change->slot, true);
        change->row = id;
    }
    weft_buffer_free(&record);
    return ready;
}

static void apply(batch *work, weft_change *change)
{
    weft_digest url;
    if (!weft_disk_digest(work->disk, change->url->text, &url))
        weft_state_set_occupied(&work->disk->directory.state, change->slot, false);
    else if (!change->placed || !store(work, change, &url))
        vacate_if_empty(work, delete_rows(work, WEFT_SQL_DELETE_URL, ids_of_slot(change->slot),
                                          weft_digest_prefix(&url)));
}

static int64_t read_number(weft_index *index, weft_statement statement)
{
    return weft_index_query(index, statement, (weft_parameters){0}) ? weft_index_number(index, 0)
                                                                    : 0;
}

/* Gives the size that is left. */
static uint64_t evict(batch *work)
{
    weft_index *index = &work->disk->index;
    uint64_t bytes;
    while ((bytes = (uint64_t)read_number(index, WEFT_SQL_TOTAL)) > work->disk->max_bytes) {
        int32_t slot = delete_rows(work, WEFT_SQL_DELETE_OLDEST, (weft_parameters){0}, 0);
        vacate_if_empty(work, slot);
        if (slot < 0) {
            /* Only damage leaves a size without rows. */
            weft_index_query(index, WEFT_SQL_RECOUNT, (weft_parameters){0});
            return 0;
        }
    }
    return bytes;
}

static weft_error *commit(batch *work, const weft_list *uses, const weft_list *changes)
{
    weft_disk *disk = work->disk;
    weft_index *index = &disk->index;
    if (!weft_disk_enter(disk)) {
        weft_error *error = weft_disk_leave(disk);
        return error ? error : weft_disk_fault(disk, EIO);
    }
    weft_index_query(index, WEFT_SQL_BEGIN, (weft_parameters){0});
    work->last_use = read_number(index, WEFT_SQL_LAST_USE) % (INT64_MAX / 2);
    WEFT_EACH (link, uses) {
        weft_parameters use = {{WEFT_OWNER(link, weft_use, link)->row, ++work->last_use}};
        weft_index_query(index, WEFT_SQL_TOUCH, use);
    }
    WEFT_EACH (link, changes)
        apply(work, WEFT_OWNER(link, weft_change, link));
    uint64_t bytes = evict(work);
    weft_index_query(index, WEFT_SQL_COMMIT, (weft_parameters){0});
    if (index->failure == WEFT_INDEX_OK)
        disk->bytes = bytes;
    return weft_disk_leave(disk);
}

static void delete_spare_files(batch *work)
{
    weft_disk *disk = work->disk;
    work->abandoned |= work->files.failed;
    for (weft_slice ids = weft_buffer_slice(&work->files); ids.length >= sizeof(uint64_t);) {
        uint64_t id = weft_number_read(weft_slice_take(&ids, sizeof id).data, sizeof id);
        bool spare = weft_disk_enter(disk) && !is_file_in_use(id, disk);
        weft_error_release(weft_disk_leave(disk));
        if (spare)
            weft_directory_delete(&disk->directory, WEFT_AREA_BODIES, id);
    }
    weft_buffer_free(&work->files);
}

static weft_error *write_locked(batch *work, const weft_list *uses, const weft_list *changes)
{
    weft_error *error = prepare(work);
    if (error)
        return error;
    WEFT_EACH (link, changes) {
        weft_change *change = WEFT_OWNER(link, weft_change, link);
        change->placed = change->entry && place_body(work, change->entry->content);
    }
    error = commit(work, uses, changes);
    delete_spare_files(work);
    return error;
}

static bool is_damaged(weft_disk *disk)
{
    pthread_mutex_lock(&disk->mutex);
    bool damaged = disk->damaged;
    pthread_mutex_unlock(&disk->mutex);
    return damaged;
}

static weft_error *lock(batch *work)
{
    weft_disk *disk = work->disk;
    weft_directory *directory = &disk->directory;
    if (disk->refused) {
        weft_state_detach(&directory->state);
        return weft_disk_fault(disk, ENOTSUP);
    }
    int code = weft_directory_is_attached(directory) ? 0 : weft_directory_attach(directory);
    if (code != 0)
        weft_state_detach(&directory->state);
    else
        code = weft_state_lock(&directory->state, &work->abandoned);
    return code == 0 ? NULL : weft_disk_fault(disk, code);
}

static bool is_worth_writing(weft_disk *disk, const weft_list *uses, const weft_list *changes)
{
    if (!weft_list_empty(changes))
        return true;
    weft_disk_measure(disk);
    /* Only a change is reason to bring back a directory that the user deleted. */
    return disk->bytes > (weft_list_empty(uses) ? disk->max_bytes : 0) &&
           weft_directory_is_attached(&disk->directory);
}

/* Under the lock if that could be had, so that stamps change in the order of the commits. */
static void announce(weft_disk *disk, const weft_list *changes, bool failed)
{
    weft_state *state = &disk->directory.state;
    WEFT_EACH (link, changes) {
        weft_change *change = WEFT_OWNER(link, weft_change, link);
        if (failed)
            weft_state_set_occupied(state, change->slot, false);
        change->stamps = weft_state_restamp(state, change->slot);
    }
}

weft_error *weft_disk_write(weft_disk *disk, const weft_list *uses, const weft_list *changes)
{
    if (!is_worth_writing(disk, uses, changes))
        return NULL;
    batch work = {.disk = disk};
    weft_error *error = lock(&work);
    bool locked = !error;
    if (locked) {
        error = write_locked(&work, uses, changes);
        if (error && is_damaged(disk)) {
            weft_error_release(error);
            error = write_locked(&work, uses, changes);
        }
    }
    if (!disk->refused)
        announce(disk, changes, error != NULL);
    if (locked)
        weft_state_unlock(&disk->directory.state, work.abandoned);
    weft_error_keep_first(&error, work.error);
    return error;
}

weft_error *weft_disk_clear(weft_disk *disk)
{
    batch work = {.disk = disk};
    weft_error *error = lock(&work);
    if (error)
        return error;
    pthread_mutex_lock(&disk->mutex);
    discard_index(disk);
    pthread_mutex_unlock(&disk->mutex);
    weft_directory_sweep(&disk->directory, WEFT_AREA_INCOMING, NULL, NULL);
    weft_state_unlock(&disk->directory.state, false);
    return NULL;
}
