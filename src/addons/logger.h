/* The inside of a logger. Any thread may use one, with or without an engine's lock. */
#ifndef WEFT_ADDONS_LOGGER_H
#define WEFT_ADDONS_LOGGER_H

#include <pthread.h>

#include "addons/secrets.h"
#include "base/user_data.h"

struct weft_logger {
    weft_refs refs;
    _Atomic weft_log_level level;
    _Atomic uint64_t requests; /* Numbers them, so that concurrent calls can be told apart. */
    weft_secrets secrets;
    weft_log_fn *sink;
    weft_user_data *data;
    weft_job delivery;

    pthread_mutex_t mutex; /* Guards the rest. */
    weft_buffer backlog;   /* Records that wait for the sink, each followed by a NUL. */
    uint64_t lost;
    bool delivering;
};

/* Frees `record`. The sink gets records in this order, once the thread holds no engine's lock. */
void weft_logger_write(weft_logger *logger, weft_buffer *record);

#endif
