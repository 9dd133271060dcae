/* The progress bar, which appears on a terminal once a run has lasted half a second. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "cli/transfer.h"

typedef struct progress {
    bool enabled, shown;
    size_t url_count, finished_count;
    uint64_t finished_bytes;
    bool failed;
    int64_t started_at, drawn_at;
} progress;

void progress_init(progress *bar, const options *given);

/* How long a wait may last before the bar needs drawing, as weft_queue_poll() takes it. */
int64_t progress_timeout(const progress *bar);

/* `jobs` may include transfers that are not in use. */
void progress_update(progress *bar, const transfer *jobs, size_t count);

void progress_count_finished(progress *bar, const transfer *job);
void progress_end(progress *bar);

#endif
