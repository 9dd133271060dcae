/* The built-in cookie jar. Its mutex may be taken under an engine's lock. */
#ifndef WEFT_HTTP_COOKIE_JAR_H
#define WEFT_HTTP_COOKIE_JAR_H

#include "http/cookie/store.h"

#include <pthread.h>

struct weft_cookie_jar {
    weft_refs refs;
    int64_t (*clock)(void); /* Milliseconds since 1970. Tests replace it. */
    psl_ctx_t *suffixes;
    pthread_mutex_t mutex;
    weft_cookie_store store;
};

/* Appends the value of the Cookie header for `url`, if any. Lack of memory shows in `out`. */
void weft_cookie_jar_write_header(weft_cookie_jar *jar, const weft_url *url, weft_buffer *out);

/* Stores a checked cookie from a file. It evicts none, since the next save would lose those. */
bool weft_cookie_jar_restore(weft_cookie_jar *jar, const weft_cookie *cookie);

#endif
