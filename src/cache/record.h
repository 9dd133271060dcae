/* An entry as the index holds it. docs/cache.md describes the bytes. */
#ifndef WEFT_CACHE_RECORD_H
#define WEFT_CACHE_RECORD_H

#include "cache/entry.h"

enum {
    WEFT_DIGEST_SIZE = 32
};

/* Owners and variants hold credentials and cookies, so only their SHA-256 reaches the disk. */
typedef struct weft_digest {
    char bytes[WEFT_DIGEST_SIZE];
} weft_digest;

/* The slices point into the record's bytes. */
typedef struct weft_record {
    weft_slice url, owner, variant; /* The last two are digests. */
    int32_t status;
    weft_protocol protocol;
    int64_t sent_at, received_at;
    weft_slice reason, fields;
    uint64_t file, length;
    weft_slice body; /* The file's checksums, if there is a file. */
} weft_record;

/* False without memory. */
bool weft_record_append(weft_buffer *out, const weft_entry *entry, const weft_digest *owner,
                        const weft_digest *variant);

/* False if the bytes are damaged. */
bool weft_record_parse(weft_slice bytes, weft_record *record);

/* Makes the record's head. WEFT_ERR_FILE if it has a malformed field. */
weft_status weft_record_head(const weft_record *record, weft_url *url, weft_response **head);

#endif
