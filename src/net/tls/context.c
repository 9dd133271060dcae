#include "net/tls/context.h"

#include "base/openssl.h"

#include <errno.h>
#include <fcntl.h>
#include <openssl/err.h>
#include <sys/uio.h>
#include <unistd.h>

#include "net/tls/credentials.h"
#include "net/tls/failure.h"
#include "net/tls/stream.h"

#define DEFAULT_CIPHERS_1_2                                                                        \
    "ECDHE-ECDSA-AES128-GCM-SHA256:ECDHE-RSA-AES128-GCM-SHA256:"                                   \
    "ECDHE-ECDSA-AES256-GCM-SHA384:ECDHE-RSA-AES256-GCM-SHA384:"                                   \
    "ECDHE-ECDSA-CHACHA20-POLY1305:ECDHE-RSA-CHACHA20-POLY1305"
#define DEFAULT_CIPHERS_1_3                                                                        \
    "TLS_AES_128_GCM_SHA256:TLS_AES_256_GCM_SHA384:TLS_CHACHA20_POLY1305_SHA256"

bool weft_tls_context_set(weft_tls_context *context, weft_tls_text which, weft_slice value)
{
    char **text = &context->settings.texts[which];
    if (*text)
        explicit_bzero(*text, strlen(*text));
    free(*text);
    *text = value.data ? weft_slice_duplicate(value) : NULL;
    return *text || !value.data;
}

static bool set_from_environment(weft_tls_context *context, weft_tls_text which, const char *name)
{
    weft_slice value = weft_str(secure_getenv(name));
    return value.length == 0 || weft_tls_context_set(context, which, value);
}

weft_tls_context *weft_tls_context_new(const weft_tls_context *model)
{
    weft_tls_context *context = malloc(sizeof *context);
    if (!context)
        return NULL;
    *context = (weft_tls_context){
        .refs = 1,
        .settings = {.min_version = WEFT_TLS_1_2, .max_version = WEFT_TLS_1_3},
        .loading = PTHREAD_MUTEX_INITIALIZER,
        .key_log = -1,
    };
    weft_sessions_init(&context->sessions);

    bool complete = true;
    if (model) {
        context->settings = model->settings;
        memset(context->settings.texts, 0, sizeof context->settings.texts);
        for (weft_tls_text i = 0; i < WEFT_TLS_TEXT_COUNT; i++)
            complete &= weft_tls_context_set(context, i, weft_str(model->settings.texts[i]));
    } else {
        complete = set_from_environment(context, WEFT_TLS_SYSTEM_CA_FILE, "SSL_CERT_FILE") &&
                   set_from_environment(context, WEFT_TLS_SYSTEM_CA_DIRECTORY, "SSL_CERT_DIR");
    }
    if (complete)
        return context;
    weft_tls_context_release(context);
    return NULL;
}

weft_tls_context *weft_tls_context_retain(weft_tls_context *context)
{
    weft_refs_add(&context->refs);
    return context;
}

static void unload(weft_tls_context *context)
{
    SSL_CTX_free(context->ssl);
    BIO_meth_free(context->bio_method);
    if (context->key_log >= 0)
        close(context->key_log);
    context->ssl = NULL;
    context->bio_method = NULL;
    context->key_log = -1;
}

void weft_tls_context_release(weft_tls_context *context)
{
    if (!context || !weft_refs_drop(&context->refs))
        return;
    weft_sessions_free(&context->sessions);
    unload(context);
    for (weft_tls_text i = 0; i < WEFT_TLS_TEXT_COUNT; i++)
        weft_tls_context_set(context, i, WEFT_ABSENT);
    pthread_mutex_destroy(&context->loading);
    free(context);
}

static void log_key(const SSL *ssl, const char *line)
{
    const weft_tls_context *context = SSL_CTX_get_app_data(SSL_get_SSL_CTX(ssl));
    /* One write keeps the lines of concurrent handshakes apart. Losing one fails no call. */
    struct iovec parts[] = {{(char *)line, strlen(line)}, {"\n", 1}};
    ssize_t written = writev(context->key_log, parts, WEFT_COUNT(parts));
    (void)written;
}

static weft_error *open_key_log(weft_tls_context *context)
{
    const char *path = context->settings.texts[WEFT_TLS_KEY_LOG_FILE];
    if (!path || !*path)
        return NULL;
    context->key_log = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (context->key_log < 0)
        return weft_error_errno(WEFT_ERR_FILE, errno, "could not open the key log %s", path);
    SSL_CTX_set_app_data(context->ssl, context);
    SSL_CTX_set_keylog_callback(context->ssl, log_key);
    return NULL;
}

static int wire_version(weft_tls_version version)
{
    return version == WEFT_TLS_1_2 ? TLS1_2_VERSION : TLS1_3_VERSION;
}

static weft_error *set_policy(SSL_CTX *ssl, const weft_tls_settings *settings)
{
    const char *older = settings->texts[WEFT_TLS_CIPHERS_1_2];
    const char *newer = settings->texts[WEFT_TLS_CIPHERS_1_3];
    if (!SSL_CTX_set_cipher_list(ssl, older ? older : DEFAULT_CIPHERS_1_2))
        return weft_tls_failure(WEFT_ERR_INVALID, "could not use the TLS 1.2 ciphers \"%s\"",
                                older ? older : DEFAULT_CIPHERS_1_2);
    if (!SSL_CTX_set_ciphersuites(ssl, newer ? newer : DEFAULT_CIPHERS_1_3))
        return weft_tls_failure(WEFT_ERR_INVALID, "could not use the TLS 1.3 ciphers \"%s\"",
                                newer ? newer : DEFAULT_CIPHERS_1_3);
    SSL_CTX_set_min_proto_version(ssl, wire_version(settings->min_version));
    SSL_CTX_set_max_proto_version(ssl, wire_version(settings->max_version));
    SSL_CTX_set_options(ssl, SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_COMPRESSION |
                                 (settings->no_resumption ? SSL_OP_NO_TICKET : 0));
    SSL_CTX_set_mode(ssl, SSL_MODE_RELEASE_BUFFERS);
    /* Whatever is in the trust store is an anchor, an intermediate too. */
    X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(ssl), X509_V_FLAG_PARTIAL_CHAIN);
    return NULL;
}

static weft_error *load(weft_tls_context *context)
{
    weft_openssl_prepare();
    ERR_clear_error();
    context->ssl = SSL_CTX_new(TLS_client_method());
    context->bio_method = weft_tls_bio_method_new();
    if (!context->ssl || !context->bio_method)
        return weft_tls_failure(WEFT_ERR_TLS, "could not set up OpenSSL");
    weft_tls_set_callbacks(context->ssl, !context->settings.no_resumption);

    weft_error *error = set_policy(context->ssl, &context->settings);
    if (!error)
        error = weft_tls_load_trust(context->ssl, &context->settings);
    if (!error)
        error = weft_tls_load_identity(context->ssl, &context->settings);
    return error ? error : open_key_log(context);
}

weft_error *weft_tls_context_load(weft_tls_context *context)
{
    pthread_mutex_lock(&context->loading);
    weft_error *error = context->ssl ? NULL : load(context);
    if (error)
        unload(context);
    pthread_mutex_unlock(&context->loading);
    return error;
}

weft_error *weft_tls_context_check(weft_tls_context *context)
{
    for (weft_tls_text i = 0; i < WEFT_TLS_TEXT_COUNT; i++)
        if (context->settings.texts[i] && i != WEFT_TLS_SYSTEM_CA_FILE &&
            i != WEFT_TLS_SYSTEM_CA_DIRECTORY)
            return weft_tls_context_load(context);
    return NULL;
}
