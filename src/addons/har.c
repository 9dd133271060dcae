/* A recording: a bounded list of entries, which become JSON only when it is exported. */
#include "addons/har.h"

#include <inttypes.h>

#define DEFAULT_MAX_BYTES (16 * WEFT_MIB)

weft_status weft_har_new(uint64_t max_bytes, uint64_t max_body_bytes, weft_har **out)
{
    weft_har *har = *out = malloc(sizeof *har);
    if (!har)
        return WEFT_ERR_NOMEM;
    *har = (weft_har){.refs = 1, .mutex = PTHREAD_MUTEX_INITIALIZER};
    har->max_bytes = max_bytes > 0 ? (size_t)WEFT_MIN(max_bytes, SIZE_MAX / 4) : DEFAULT_MAX_BYTES;
    /* An entry with two bodies must fit, in buffers that grew by doubling. */
    har->max_body_bytes = (size_t)WEFT_MIN(max_body_bytes, har->max_bytes / 8);
    weft_list_init(&har->entries);
    return WEFT_OK;
}

weft_har *weft_har_retain(weft_har *har)
{
    if (har)
        weft_refs_add(&har->refs);
    return har;
}

static void drop_oldest(weft_har *har)
{
    weft_har_entry *oldest = WEFT_OWNER(weft_list_pop(&har->entries), weft_har_entry, link);
    har->bytes -= oldest->size;
    har->count--;
    har->dropped++;
    weft_har_entry_release(oldest);
}

void weft_har_release(weft_har *har)
{
    if (!har || !weft_refs_drop(&har->refs))
        return;
    while (har->count > 0)
        drop_oldest(har);
    weft_secrets_free(&har->secrets);
    pthread_mutex_destroy(&har->mutex);
    free(har);
}

weft_status weft_har_hide(weft_har *har, weft_slice name)
{
    return weft_secrets_add(&har->secrets, name);
}

void weft_har_set_show_secrets(weft_har *har, bool show)
{
    har->secrets.shown = show;
}

void weft_har_add(weft_har *har, weft_har_entry *entry)
{
    entry->size = weft_har_entry_seal(entry);
    pthread_mutex_lock(&har->mutex);
    if (entry->size > har->max_bytes) {
        har->dropped++;
        weft_har_entry_release(entry);
    } else {
        while (har->bytes + entry->size > har->max_bytes)
            drop_oldest(har);
        weft_list_append(&har->entries, &entry->link);
        har->bytes += entry->size;
        har->count++;
    }
    pthread_mutex_unlock(&har->mutex);
}

static int compare_starts(const void *left, const void *right)
{
    const weft_har_entry *a = *(weft_har_entry *const *)left, *b = *(weft_har_entry *const *)right;
    int64_t earlier = weft_har_entry_start(a) - weft_har_entry_start(b);
    if (earlier != 0)
        return earlier < 0 ? -1 : 1;
    return (a->sequence > b->sequence) - (a->sequence < b->sequence);
}

/* Retains the entries, so that calls need not wait while they are written. NULL without memory. */
static weft_har_entry **list_entries(weft_har *har, size_t *count, uint64_t *dropped)
{
    pthread_mutex_lock(&har->mutex);
    weft_har_entry **entries = malloc((har->count + 1) * sizeof(weft_har_entry *));
    *count = 0;
    *dropped = har->dropped;
    if (entries) {
        WEFT_EACH (link, &har->entries) {
            entries[*count] = WEFT_OWNER(link, weft_har_entry, link);
            weft_refs_add(&entries[(*count)++]->refs);
        }
    }
    pthread_mutex_unlock(&har->mutex);
    return entries;
}

weft_status weft_har_export(weft_har *har, weft_source **json)
{
    *json = NULL;
    size_t count;
    uint64_t dropped;
    weft_har_entry **entries = list_entries(har, &count, &dropped);
    if (!entries)
        return WEFT_ERR_NOMEM;
    qsort((void *)entries, count, sizeof(weft_har_entry *), compare_starts);

    weft_buffer out = {0};
    weft_buffer_printf(
        &out, "{\"log\":{\"version\":\"1.2\",\"creator\":{\"name\":\"weft\",\"version\":\"%s\"},",
        weft_version());
    if (dropped > 0)
        weft_buffer_printf(&out, "\"comment\":\"Entries dropped for want of room: %" PRIu64 "\",",
                           dropped);
    weft_buffer_append(&out, WEFT_TEXT("\"entries\":["));
    for (size_t i = 0; i < count; i++) {
        weft_buffer_append(&out, i > 0 ? WEFT_TEXT(",\n") : WEFT_TEXT("\n"));
        weft_har_entry_write(&out, entries[i]);
        weft_har_entry_release(entries[i]);
    }
    free((void *)entries);
    if (weft_buffer_append(&out, WEFT_TEXT("\n]}}\n")))
        *json = weft_source_new_memory(weft_buffer_text(&out), out.memory, free);
    else
        weft_buffer_free(&out);
    if (!*json)
        return WEFT_ERR_NOMEM;
    (*json)->terminated = true;
    return WEFT_OK;
}
