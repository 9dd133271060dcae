#include "support/notices.h"

struct notice_log {
    pthread_mutex_t mutex;
    weft_buffer names;
    size_t counts[WEFT_NOTICE_CALL_FAILED + 1];
    logged_notice last[WEFT_NOTICE_CALL_FAILED + 1];
};

static void write_down(weft_notice *notice, void *user)
{
    notice_log *log = user;
    weft_notice_kind kind = weft_notice_kind_of(notice);
    pthread_mutex_lock(&log->mutex);
    log->counts[kind]++;
    log->last[kind] = (logged_notice){kind,
                                      weft_notice_time(notice),
                                      weft_notice_value(notice),
                                      scratch_copy(weft_notice_text(notice)),
                                      weft_notice_request(notice) != NULL,
                                      weft_notice_response(notice) != NULL};
    if (kind != WEFT_NOTICE_REQUEST_BODY_PROGRESS && kind != WEFT_NOTICE_RESPONSE_BODY_PROGRESS)
        weft_buffer_printf(&log->names, "%s%s", weft_buffer_length(&log->names) ? " " : "",
                           weft_notice_name(kind));
    pthread_mutex_unlock(&log->mutex);
}

notice_log *notice_log_attach(weft_client_builder *builder)
{
    notice_log *log = scratch_alloc(sizeof *log);
    pthread_mutex_init(&log->mutex, NULL);
    weft_client_builder_add_listener(builder, write_down, log, NULL);
    return log;
}

size_t notice_count(notice_log *log, weft_notice_kind kind)
{
    pthread_mutex_lock(&log->mutex);
    size_t count = log->counts[kind];
    pthread_mutex_unlock(&log->mutex);
    return count;
}

logged_notice notice_last(notice_log *log, weft_notice_kind kind)
{
    pthread_mutex_lock(&log->mutex);
    logged_notice last = log->last[kind];
    pthread_mutex_unlock(&log->mutex);
    return last;
}

const char *notice_take_names(notice_log *log)
{
    pthread_mutex_lock(&log->mutex);
    const char *names = scratch_keep(&log->names).data;
    memset(log->counts, 0, sizeof log->counts);
    memset(log->last, 0, sizeof log->last);
    pthread_mutex_unlock(&log->mutex);
    return names;
}
