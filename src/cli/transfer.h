/* One URL, from its request to the last byte of its output. */
#ifndef CLI_TRANSFER_H
#define CLI_TRANSFER_H

#include "cli/output.h"

struct session;

/* All zeroes while it is not in use. */
typedef struct transfer {
    const char *typed_url;
    uint64_t tag;
    weft_call *call;         /* NULL if the request could not be made. */
    weft_response *response; /* NULL until it has come. */
    output destination;
    uint64_t body_bytes; /* Written so far. */
    int64_t started_at;  /* By clock_now(). Set only for -w and --waterfall. */
    outcome result;
} transfer;

/* Chooses the output, and gives the request: NULL after a failure. Starting a transfer does this.
 */
weft_request *transfer_prepare(transfer *job, struct session *run, size_t url_index);

/* For -i, once the response has come. */
bool transfer_write_heads(transfer *job);

/* These two return true while an event with the transfer's tag is still to come. */
bool transfer_start(transfer *job, struct session *run, size_t url_index, uint64_t tag);
/* Takes the event's handle. */
bool transfer_continue(transfer *job, struct session *run, const weft_event *event);

/* Closes the output, prints -w, reports a failure, and frees the transfer for the next URL. */
void transfer_finish(transfer *job, struct session *run);

/* Frees it without a word, whatever its state. */
void transfer_drop(transfer *job);

/* The body's bytes that have come: as on the wire, unless they came from the cache. */
uint64_t transfer_received(const transfer *job);

#endif
