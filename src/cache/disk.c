/* Opening the disk tier, and reading from it. */
#include "cache/disk.h"

#include "base/openssl.h"

#include <fcntl.h>
#include <openssl/crypto.h>
#include <openssl/err.h>
#include <openssl/evp.h>

#define FAULT_FORMAT "cannot use the cache in \"%s\""

bool weft_disk_digest(const weft_disk *disk, weft_slice bytes, weft_digest *digest)
{
    *digest = (weft_digest){0};
    if (bytes.length == 0 || EVP_Digest(bytes.data, bytes.length, (unsigned char *)digest->bytes,
                                        NULL, disk->sha256, NULL))
        return true;
    ERR_clear_error();
    return false;
}

weft_error *weft_disk_fault(weft_disk *disk, int code)
{
    disk->faults++;
    return weft_error_errno(WEFT_ERR_FILE, code, FAULT_FORMAT, disk->directory.path);
}

bool weft_disk_enter(weft_disk *disk)
{
    pthread_mutex_lock(&disk->mutex);
    uint64_t generation = weft_state_generation(&disk->directory.state);
    if (generation != disk->generation) {
        weft_index_close(&disk->index);
        disk->generation = generation;
        disk->damaged = false;
    }
    if (generation == 0 || disk->damaged || disk->refused)
        return false;
    if (disk->index.database)
        return true;
    weft_path path;
    weft_directory_path(&disk->directory, WEFT_AREA_INDEXES, generation, &path);
    return weft_index_open(&disk->index, path.text, false);
}

weft_error *weft_disk_leave(weft_disk *disk)
{
    weft_index_failure failure = weft_index_finish(&disk->index);
    const char *cause = disk->index.cause;
    disk->damaged |= failure == WEFT_INDEX_DAMAGED;
    if (failure == WEFT_INDEX_NEWER)
        disk->refused = true;
    pthread_mutex_unlock(&disk->mutex);
    if (failure == WEFT_INDEX_OK)
        return NULL;
    disk->faults++;
    return weft_error_format(WEFT_ERR_FILE, FAULT_FORMAT ": %s", disk->directory.path, cause);
}

void weft_disk_measure(weft_disk *disk)
{
    bool known = weft_disk_enter(disk) &&
                 weft_index_query(&disk->index, WEFT_SQL_TOTAL, (weft_parameters){0});
    disk->bytes = known ? (uint64_t)weft_index_number(&disk->index, 0) : 0;
    weft_error_release(weft_disk_leave(disk));
}

static void attach(weft_disk *disk)
{
    disk->faults += weft_directory_attach(&disk->directory) != 0;
    weft_disk_measure(disk);
    if (disk->refused)
        weft_state_detach(&disk->directory.state);
}

weft_error *weft_disk_open(weft_disk **out, weft_slice path, uint64_t max_bytes)
{
    weft_disk *disk = malloc(sizeof *disk);
    if (!disk)
        return weft_error_nomem();
    *disk = (weft_disk){.max_bytes = WEFT_MIN(max_bytes, INT64_MAX),
                        .mutex = PTHREAD_MUTEX_INITIALIZER};
    weft_error *error = weft_directory_init(&disk->directory, path);
    weft_openssl_prepare();
    if (!error && !(disk->sha256 = EVP_MD_fetch(NULL, "SHA256", NULL))) {
        ERR_clear_error();
        error = weft_error_format(WEFT_ERR_SYSTEM, "OpenSSL has no SHA-256 for the cache");
    }
    if (error) {
        weft_disk_close(disk);
        return error;
    }
    attach(disk);
    *out = disk;
    return NULL;
}

void weft_disk_close(weft_disk *disk)
{
    if (!disk)
        return;
    weft_index_close(&disk->index);
    weft_directory_free(&disk->directory);
    EVP_MD_free(disk->sha256);
    pthread_mutex_destroy(&disk->mutex);
    free(disk);
}

static bool is_digest(weft_slice bytes, const weft_digest *digest)
{
    return weft_slice_equal(bytes, (weft_slice){digest->bytes, WEFT_DIGEST_SIZE});
}

static bool selects(const weft_disk *disk, const weft_record *record, const weft_response *head,
                    const weft_cache_key *key)
{
    weft_buffer variant = {0};
    weft_digest digest;
    bool same = weft_variant_append(&variant, &head->fields, &key->request->fields) &&
                weft_disk_digest(disk, weft_buffer_slice(&variant), &digest) &&
                is_digest(record->variant, &digest);
    weft_buffer_free(&variant);
    return same;
}

static weft_content *content_of(weft_disk *disk, const weft_record *record)
{
    if (record->file == 0)
        return weft_content_copy(record->body);
    weft_path path;
    weft_directory_path(&disk->directory, WEFT_AREA_BODIES, record->file, &path);
    weft_content_file file = {.fd = open(path.text, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK),
                              .id = record->file,
                              .length = record->length};
    disk->faults += file.fd < 0;
    if (file.fd >= 0 && weft_buffer_append(&file.checksums, record->body))
        return weft_content_from_file(&file);
    weft_content_file_close(&file);
    return NULL;
}

/* Puts the current row in place of `newest` if it is for the key, and newer. */
static void consider_row(weft_disk *disk, const weft_cache_key *key, const weft_digest *owner,
                         weft_entry **newest)
{
    weft_record record;
    if (!weft_record_parse(weft_index_bytes(&disk->index, 1), &record)) {
        disk->faults++;
        return;
    }
    weft_response *head;
    if (!weft_slice_equal(record.url, key->url->text) || !is_digest(record.owner, owner) ||
        (*newest && record.received_at < (*newest)->freshness.received_at) ||
        weft_record_head(&record, key->url, &head) != WEFT_OK)
        return;
    if (!selects(disk, &record, head, key)) {
        weft_response_release(head);
        return;
    }
    weft_entry_release(*newest);
    *newest = weft_entry_new(key, head, content_of(disk, &record));
    if (*newest)
        (*newest)->row = weft_index_number(&disk->index, 0);
}

weft_entry *weft_disk_find(weft_disk *disk, const weft_cache_key *key, uint32_t slot)
{
    weft_digest url, owner;
    if (!weft_disk_digest(disk, key->url->text, &url) ||
        !weft_disk_digest(disk, weft_buffer_slice(&key->owner), &owner))
        return NULL;
    weft_entry *newest = NULL;
    weft_parameters wanted = weft_ids_of_key(slot, &url, &owner);
    if (weft_disk_enter(disk) && weft_index_query(&disk->index, WEFT_SQL_FIND, wanted))
        do
            consider_row(disk, key, &owner, &newest);
        while (weft_index_next(&disk->index));
    weft_error_release(weft_disk_leave(disk));
    return newest;
}

weft_error *weft_disk_list(weft_disk *disk, weft_buffer *urls)
{
    weft_index *index = &disk->index;
    for (bool row =
             weft_disk_enter(disk) && weft_index_query(index, WEFT_SQL_LIST, (weft_parameters){0});
         row; row = weft_index_next(index)) {
        weft_slice url = weft_index_bytes(index, 1);
        weft_digest digest;
        if (weft_disk_slot(disk, weft_slot_of(url)).occupied &&
            weft_disk_digest(disk, url, &digest) &&
            weft_digest_prefix(&digest) == weft_index_number(index, 0)) {
            weft_buffer_append(urls, url);
            weft_buffer_append_byte(urls, '\0');
        }
    }
    return weft_disk_leave(disk);
}
