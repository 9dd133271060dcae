/*
 * One TLS policy: whom to trust, what identity to show, which versions and ciphers. It owns the
 * sessions that were made under it, so that none is resumed under another. Needs no engine's lock.
 */
#ifndef WEFT_NET_TLS_CONTEXT_H
#define WEFT_NET_TLS_CONTEXT_H

#include <pthread.h>

#include "base/error.h"
#include "net/tls/sessions.h"

typedef enum weft_tls_text {
    WEFT_TLS_CA_FILE,
    WEFT_TLS_CA_DIRECTORY,
    WEFT_TLS_CA_PEM,
    WEFT_TLS_SYSTEM_CA_FILE,      /* SSL_CERT_FILE. */
    WEFT_TLS_SYSTEM_CA_DIRECTORY, /* SSL_CERT_DIR. */
    WEFT_TLS_CERTIFICATE,
    WEFT_TLS_KEY,
    WEFT_TLS_KEY_PASSWORD,
    WEFT_TLS_CIPHERS_1_2,
    WEFT_TLS_CIPHERS_1_3,
    WEFT_TLS_KEY_LOG_FILE,
    WEFT_TLS_TEXT_COUNT
} weft_tls_text;

typedef struct weft_tls_settings {
    char *texts[WEFT_TLS_TEXT_COUNT]; /* Owned, and NULL where unset. */
    bool keep_system_cas, skip_verify, no_resumption;
    bool identity_in_files; /* The certificate and key are paths, not PEM text. */
    weft_tls_version min_version, max_version;
} weft_tls_settings;

/* The settings change only while there is one owner and nothing is loaded. */
typedef struct weft_tls_context {
    weft_refs refs;
    weft_tls_settings settings;
    weft_sessions sessions;

    pthread_mutex_t loading;
    SSL_CTX *ssl;
    BIO_METHOD *bio_method;
    int key_log;
} weft_tls_context;

/* With the settings of `model`, or the defaults if that is NULL. NULL without memory. */
weft_tls_context *weft_tls_context_new(const weft_tls_context *model);
weft_tls_context *weft_tls_context_retain(weft_tls_context *context);
void weft_tls_context_release(weft_tls_context *context);

/* An absent `value` unsets it. False without memory. */
bool weft_tls_context_set(weft_tls_context *context, weft_tls_text which, weft_slice value);

/* Sets up OpenSSL and reads the files, unless that is done. Blocks. Gives NULL or the error. */
weft_error *weft_tls_context_load(weft_tls_context *context);

/* Loads the context only if a user's settings might be wrong, so the defaults cost nothing yet. */
weft_error *weft_tls_context_check(weft_tls_context *context);

#endif
