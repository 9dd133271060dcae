/* One attempt in a HAR recording, and its JSON. */
#ifndef WEFT_ADDONS_HAR_ENTRY_H
#define WEFT_ADDONS_HAR_ENTRY_H

#include "addons/sample.h"
#include "addons/secrets.h"

/* Immutable once it is in a recording. Times are as in weft_attempt. */
typedef struct weft_har_entry {
    weft_refs refs;
    weft_link link; /* Under the recording's mutex. */
    size_t size;
    uint64_t sequence;
    weft_redaction rules;

    int64_t call_started_at; /* Milliseconds since 1970. */
    weft_attempt attempt;    /* Without its URL. */
    int64_t result_at, closed_at;
    int64_t wire_bytes; /* Of the response's body, or -1. */
    weft_error *error;

    /* JSON: members of the request, the response, their bodies and the entry, each with its comma.
     */
    weft_buffer request, response, upload_type, download_type, extras;
    bool upload_is_form, download_is_form;
    weft_sample *upload, *download;
} weft_har_entry;

/* NULL without memory. */
weft_har_entry *weft_har_entry_new(weft_redaction rules, size_t max_body_bytes);
void weft_har_entry_release(weft_har_entry *entry);

/* Notes the heads, and keeps neither. `response` is NULL after a failure. */
void weft_har_entry_describe(weft_har_entry *entry, const weft_request *request,
                             weft_response *response);

/* Ends the entry, and gives the memory that it holds: SIZE_MAX if some of it is missing. */
size_t weft_har_entry_seal(weft_har_entry *entry);

/* In milliseconds since 1970. */
int64_t weft_har_entry_start(const weft_har_entry *entry);

void weft_har_entry_write(weft_buffer *out, const weft_har_entry *entry);

#endif
