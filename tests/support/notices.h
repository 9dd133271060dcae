/* A listener that writes down what it hears. Any thread may read the log. */
#ifndef WEFT_TESTS_NOTICES_H
#define WEFT_TESTS_NOTICES_H

#include "support/wait.h"

typedef struct notice_log notice_log;

typedef struct logged_notice {
    weft_notice_kind kind;
    int64_t time, value;
    const char *text;
    bool has_request, has_response;
} logged_notice;

notice_log *notice_log_attach(weft_client_builder *builder);

size_t notice_count(notice_log *log, weft_notice_kind kind);
#define await_notice(log, kind, count) await_that(notice_count(log, kind) >= (count))

/* The latest of its kind, or all zeroes. */
logged_notice notice_last(notice_log *log, weft_notice_kind kind);

/* Their names in order with spaces between, leaving out progress. Empties the log. */
const char *notice_take_names(notice_log *log);

#endif
