#include "cache/record.h"

#include "cache/head.h"

/* Keeps the arithmetic of ages far from overflow. */
#define LATEST_TIME ((uint64_t)1 << 56)

static void append_text(weft_buffer *out, weft_slice text)
{
    weft_number_append(out, text.length, 4);
    weft_buffer_append(out, text);
}

static void append_fields(weft_buffer *out, const weft_fields *fields)
{
    size_t size = 0;
    for (uint32_t i = 0; i < fields->count; i++)
        size += 8 + fields->items[i].name.length + fields->items[i].value.length;
    weft_number_append(out, size, 4);
    for (uint32_t i = 0; i < fields->count; i++) {
        append_text(out, fields->items[i].name);
        append_text(out, fields->items[i].value);
    }
}

bool weft_record_append(weft_buffer *out, const weft_entry *entry, const weft_digest *owner,
                        const weft_digest *variant)
{
    const weft_response *head = entry->head;
    const weft_content *content = entry->content;
    size_t start = weft_buffer_length(out);
    append_text(out, weft_entry_url(entry)->text);
    weft_buffer_append(out, (weft_slice){owner->bytes, WEFT_DIGEST_SIZE});
    weft_buffer_append(out, (weft_slice){variant->bytes, WEFT_DIGEST_SIZE});
    weft_number_append(out, (uint64_t)head->status, 2);
    weft_number_append(out, (uint64_t)head->protocol, 1);
    weft_number_append(out, (uint64_t)head->sent_at, 8);
    weft_number_append(out, (uint64_t)head->received_at, 8);
    append_text(out, head->reason);
    append_fields(out, &head->fields);
    weft_number_append(out, content->file.id, 8);
    weft_number_append(out, content->length, 8);
    weft_buffer_append(out, content->file.id ? weft_buffer_slice(&content->file.checksums)
                                             : (weft_slice){content->bytes, content->length});
    weft_slice written = weft_buffer_slice(out);
    weft_slice_take(&written, start);
    weft_number_append(out, weft_checksum(0, written), 4);
    return !out->failed;
}

/* Reading past the end gives nothing and is remembered, so a parser checks once. */
typedef struct reader {
    weft_slice rest;
    bool overran;
} reader;

static weft_slice take(reader *in, uint64_t count)
{
    in->overran |= count > in->rest.length;
    return weft_slice_take(&in->rest, in->overran ? 0 : (size_t)count);
}

static inline uint64_t take_number(reader *in, size_t size)
{
    weft_slice bytes = take(in, size);
    return in->overran ? 0 : weft_number_read(bytes.data, size);
}

static weft_slice take_text(reader *in)
{
    return take(in, take_number(in, 4));
}

static bool take_time(reader *in, int64_t *time)
{
    uint64_t number = take_number(in, 8);
    *time = (int64_t)WEFT_MIN(number, LATEST_TIME);
    return number <= LATEST_TIME;
}

bool weft_record_parse(weft_slice bytes, weft_record *record)
{
    if (bytes.length < 4)
        return false;
    reader in = {weft_slice_take(&bytes, bytes.length - 4)};
    if (weft_checksum(0, in.rest) != weft_number_read(bytes.data, 4))
        return false;
    record->url = take_text(&in);
    record->owner = take(&in, WEFT_DIGEST_SIZE);
    record->variant = take(&in, WEFT_DIGEST_SIZE);
    record->status = (int32_t)take_number(&in, 2);
    record->protocol = (weft_protocol)take_number(&in, 1);
    if (!take_time(&in, &record->sent_at) || !take_time(&in, &record->received_at))
        return false;
    record->reason = take_text(&in);
    record->fields = take_text(&in);
    record->file = take_number(&in, 8);
    record->length = take_number(&in, 8);
    record->body =
        take(&in, record->file ? weft_content_checksums_size(record->length) : record->length);
    return !in.overran && in.rest.length == 0 && record->status >= 200 && record->status <= 999;
}

weft_status weft_record_head(const weft_record *record, weft_url *url, weft_response **head)
{
    *head = weft_head_new(url, record->status, record->reason);
    if (!*head)
        return WEFT_ERR_NOMEM;
    (*head)->protocol = record->protocol;
    (*head)->sent_at = record->sent_at;
    (*head)->received_at = record->received_at;
    weft_status status = WEFT_OK;
    for (reader in = {record->fields}; status == WEFT_OK && in.rest.length > 0;) {
        weft_slice name = take_text(&in);
        weft_slice value = take_text(&in);
        if (in.overran || !weft_slice_is_token(name) || !weft_slice_is_field_value(value))
            status = WEFT_ERR_FILE;
        else if (!weft_fields_add(&(*head)->fields, name, value))
            status = WEFT_ERR_NOMEM;
    }
    if (status != WEFT_OK) {
        weft_response_release(*head);
        *head = NULL;
    }
    return status;
}
