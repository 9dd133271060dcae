#include "net/tls/credentials.h"

#include <dirent.h>
#include <errno.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <sys/stat.h>

#include "net/tls/failure.h"

/* PEM text, from a file or from memory. */
typedef struct pem_source {
    const char *role; /* For messages. */
    const char *path, *text;
} pem_source;

static const char *name_of(const pem_source *source)
{
    return source->path ? source->path : "in memory";
}

static weft_error *open_source(const pem_source *source, BIO **bio)
{
    if (!source->path) {
        *bio = BIO_new_mem_buf(source->text, -1);
        return *bio ? NULL : weft_error_nomem();
    }
    struct stat facts;
    bool directory = stat(source->path, &facts) == 0 && S_ISDIR(facts.st_mode);
    FILE *file = directory ? NULL : fopen(source->path, "re");
    if (!file)
        return weft_error_errno(WEFT_ERR_FILE, directory ? EISDIR : errno,
                                "could not read the %s %s", source->role, source->path);
    *bio = BIO_new_fp(file, BIO_CLOSE);
    if (*bio)
        return NULL;
    fclose(file);
    return weft_error_nomem();
}

/* Hands each certificate to `use`, which retains what it keeps. */
static weft_error *read_certificates(const pem_source *source, SSL_CTX *ssl,
                                     bool (*use)(SSL_CTX *ssl, X509 *certificate, size_t index))
{
    BIO *bio = NULL;
    weft_error *error = open_source(source, &bio);
    if (error)
        return error;
    size_t count = 0;
    bool used = true;
    for (X509 *certificate; used && (certificate = PEM_read_bio_X509_AUX(bio, NULL, NULL, ""));) {
        used = use(ssl, certificate, count++);
        X509_free(certificate);
    }
    BIO_free(bio);

    if (!used || ERR_GET_REASON(ERR_peek_last_error()) != PEM_R_NO_START_LINE)
        return weft_tls_failure(WEFT_ERR_INVALID, "could not use the %s %s", source->role,
                                name_of(source));
    ERR_clear_error();
    if (count == 0)
        return weft_error_format(WEFT_ERR_INVALID, "the %s %s holds no PEM certificate",
                                 source->role, name_of(source));
    return NULL;
}

static bool trust_certificate(SSL_CTX *ssl, X509 *certificate, size_t index)
{
    (void)index;
    return X509_STORE_add_cert(SSL_CTX_get_cert_store(ssl), certificate);
}

static weft_error *trust_file(SSL_CTX *ssl, const char *role, const char *path)
{
    return read_certificates(&(pem_source){role, .path = path}, ssl, trust_certificate);
}

/* Its files are read when a handshake needs them. */
static weft_error *trust_directory(SSL_CTX *ssl, const char *path)
{
    if (SSL_CTX_load_verify_dir(ssl, path))
        return NULL;
    return weft_tls_failure(WEFT_ERR_INVALID, "could not use the CA directory %s", path);
}

/* 0 if it has a name as `openssl rehash` gives them, ENODATA if not, or why it can't be read. */
static int find_hashed_name(const char *path)
{
    DIR *directory = opendir(path);
    if (!directory)
        return errno;
    int code = ENODATA;
    for (const struct dirent *entry; code != 0 && (entry = readdir(directory));)
        if (strspn(entry->d_name, "0123456789abcdef") == 8 && strcmp(entry->d_name + 8, ".0") == 0)
            code = 0;
    closedir(directory);
    return code;
}

static weft_error *trust_own_directory(SSL_CTX *ssl, const char *path)
{
    if (strchr(path, ':'))
        return weft_error_format(WEFT_ERR_INVALID,
                                 "the CA directory %s has a colon, at which OpenSSL would split it",
                                 path);
    int code = find_hashed_name(path);
    if (code == ENODATA)
        return weft_error_format(
            WEFT_ERR_INVALID, "the CA directory %s has no hashed names: run `openssl rehash` on it",
            path);
    if (code != 0)
        return weft_error_errno(WEFT_ERR_FILE, code, "could not read the CA directory %s", path);
    return trust_directory(ssl, path);
}

/* As for OpenSSL, each variable replaces one of the system's two places and leaves the other. */
static weft_error *trust_system(SSL_CTX *ssl, const weft_tls_settings *settings)
{
    const char *file = settings->texts[WEFT_TLS_SYSTEM_CA_FILE];
    const char *directory = settings->texts[WEFT_TLS_SYSTEM_CA_DIRECTORY];
    weft_error *error = trust_directory(ssl, directory ? directory : X509_get_default_cert_dir());
    if (error || file)
        return error ? error : trust_file(ssl, "SSL_CERT_FILE", file);
    /* The bundle repeats the system's directory, and parsing it takes 20 ms. */
    if (directory || find_hashed_name(X509_get_default_cert_dir()) == 0)
        return NULL;
    return trust_file(ssl, "system's CA file", X509_get_default_cert_file());
}

weft_error *weft_tls_load_trust(SSL_CTX *ssl, const weft_tls_settings *settings)
{
    const char *file = settings->texts[WEFT_TLS_CA_FILE];
    const char *directory = settings->texts[WEFT_TLS_CA_DIRECTORY];
    const char *pem = settings->texts[WEFT_TLS_CA_PEM];
    weft_error *error = file ? trust_file(ssl, "CA file", file) : NULL;
    if (!error && directory)
        error = trust_own_directory(ssl, directory);
    if (!error && pem)
        error = read_certificates(&(pem_source){"CA text", .text = pem}, ssl, trust_certificate);
    if (!error && !settings->skip_verify &&
        (settings->keep_system_cas || !(file || directory || pem)))
        error = trust_system(ssl, settings);
    return error;
}

static bool present_certificate(SSL_CTX *ssl, X509 *certificate, size_t index)
{
    return index == 0 ? SSL_CTX_use_certificate(ssl, certificate)
                      : SSL_CTX_add1_chain_cert(ssl, certificate);
}

typedef struct password_request {
    const char *password;
    bool asked;
} password_request;

/* Without this OpenSSL would ask on the terminal. */
static int give_password(char *buffer, int capacity, int writing, void *context)
{
    (void)writing;
    password_request *request = context;
    request->asked = true;
    weft_slice password = weft_str(request->password);
    if (!password.data || password.length >= (size_t)capacity)
        return -1;
    return (int)weft_slice_copy_to(buffer, password).length;
}

static weft_error *load_key(SSL_CTX *ssl, const pem_source *source, const char *password)
{
    BIO *bio = NULL;
    weft_error *error = open_source(source, &bio);
    if (error)
        return error;
    password_request request = {password};
    EVP_PKEY *key = PEM_read_bio_PrivateKey(bio, NULL, give_password, &request);
    const char *fault = NULL;
    if (!key && request.asked)
        fault = password ? "does not open with that password" : "needs a password";
    else if (!key)
        fault = "holds no PEM private key";
    else if (!SSL_CTX_use_PrivateKey(ssl, key) || !SSL_CTX_check_private_key(ssl))
        fault = "does not match the client certificate";
    EVP_PKEY_free(key);
    BIO_free(bio);
    ERR_clear_error();
    return fault
               ? weft_error_format(WEFT_ERR_INVALID, "the client key %s %s", name_of(source), fault)
               : NULL;
}

weft_error *weft_tls_load_identity(SSL_CTX *ssl, const weft_tls_settings *settings)
{
    const char *certificate = settings->texts[WEFT_TLS_CERTIFICATE];
    const char *key = settings->texts[WEFT_TLS_KEY] ? settings->texts[WEFT_TLS_KEY] : certificate;
    if (!certificate)
        return key ? weft_error_format(WEFT_ERR_INVALID, "a client key needs its certificate")
                   : NULL;
    bool files = settings->identity_in_files;
    pem_source chain = {"client certificate", files ? certificate : NULL, certificate};
    pem_source secret = {"client key", files ? key : NULL, key};
    weft_error *error = read_certificates(&chain, ssl, present_certificate);
    return error ? error : load_key(ssl, &secret, settings->texts[WEFT_TLS_KEY_PASSWORD]);
}
