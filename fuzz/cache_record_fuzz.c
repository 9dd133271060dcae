/* Stored entries. The input is a record without its checksum, which no fuzzer would guess. */
#include "cache/record.h"
#include "fuzz.h"

static weft_content *content_of(const weft_record *record)
{
    if (record->file == 0)
        return weft_content_copy(record->body);
    weft_content_file file = {.fd = -1, .id = record->file, .length = record->length};
    FUZZ_CHECK(weft_buffer_append(&file.checksums, record->body));
    return weft_content_from_file(&file);
}

/* What is accepted is written back byte for byte. */
static void check_round_trip(const weft_record *record, weft_url *url, weft_slice bytes)
{
    weft_response *head;
    if (weft_record_head(record, url, &head) != WEFT_OK)
        return;
    weft_cache_key key = {.url = url, .request = head->request};
    weft_entry *entry = weft_entry_new(&key, head, content_of(record));
    weft_digest owner, variant;
    memcpy(owner.bytes, record->owner.data, WEFT_DIGEST_SIZE);
    memcpy(variant.bytes, record->variant.data, WEFT_DIGEST_SIZE);
    weft_buffer again = {0};
    FUZZ_CHECK(entry && weft_record_append(&again, entry, &owner, &variant));
    FUZZ_CHECK(weft_slice_equal(weft_buffer_slice(&again), bytes));
    FUZZ_CHECK(weft_freshness_age(&entry->freshness, 0) >= 0);
    weft_buffer_free(&again);
    weft_entry_release(entry);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    weft_buffer bytes = {0};
    uint32_t checksum = weft_checksum(0, (weft_slice){(const char *)data, size});
    weft_buffer_append(&bytes, (weft_slice){(const char *)data, size});
    weft_number_append(&bytes, checksum, 4);
    weft_slice whole = weft_buffer_slice(&bytes);
    FUZZ_CHECK(whole.length >= 4);

    weft_record record;
    weft_url *url = NULL;
    if (weft_record_parse(whole, &record)) {
        if (weft_url_parse(record.url, NULL, &url, NULL) == WEFT_OK &&
            weft_slice_equal(url->text, record.url))
            check_round_trip(&record, url, whole);
        FUZZ_CHECK(!weft_record_parse((weft_slice){whole.data, checksum % whole.length}, &record));
        ((uint8_t *)bytes.memory)[checksum / 8 % whole.length] ^= 1U << checksum % 8;
        FUZZ_CHECK(!weft_record_parse(whole, &record));
    }
    weft_url_release(url);
    weft_buffer_free(&bytes);
    return 0;
}
