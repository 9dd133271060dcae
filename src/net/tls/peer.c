#include "net/tls/peer.h"

#include "base/openssl.h"

#include <arpa/inet.h>
#include <errno.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>
#include <time.h>

#include "base/buffer.h"
#include "net/endpoint.h"

#define PIN_PREFIX "sha256/"

enum {
    DIGEST_SIZE = 32,
    DIGEST_TEXT_LENGTH = 44,
    NAMES_IN_MESSAGE = 6
};

typedef struct x509_peer {
    weft_peer peer;
    X509 *leaf;
    weft_arena arena;
    weft_certificate certificates[];
} x509_peer;

static void write_pin(const unsigned char *digest, weft_pin *pin)
{
    memcpy(pin->text, PIN_PREFIX, sizeof PIN_PREFIX);
    EVP_EncodeBlock((unsigned char *)pin->text + strlen(PIN_PREFIX), digest, DIGEST_SIZE);
}

bool weft_pin_parse(weft_slice text, weft_pin *pin)
{
    /* Base64 may itself begin with a slash, so the length tells the two spellings apart. */
    weft_slice prefix =
        text.length == WEFT_PIN_LENGTH ? WEFT_TEXT(PIN_PREFIX) : WEFT_TEXT(PIN_PREFIX "/");
    if (text.length != prefix.length + DIGEST_TEXT_LENGTH || !weft_slice_starts_with(text, prefix))
        return false;
    weft_slice_take(&text, prefix.length);
    unsigned char digest[DIGEST_SIZE + 1];
    if (EVP_DecodeBlock(digest, (const unsigned char *)text.data, DIGEST_TEXT_LENGTH) !=
        sizeof digest)
        return false;
    write_pin(digest, pin);
    return weft_slice_equal(text, weft_str(pin->text + strlen(PIN_PREFIX)));
}

static bool pin_of_key(const X509_PUBKEY *key, weft_pin *pin)
{
    unsigned char *der = NULL, digest[DIGEST_SIZE];
    int length = i2d_X509_PUBKEY(key, &der);
    bool hashed = length > 0 && EVP_Digest(der, (size_t)length, digest, NULL, EVP_sha256(), NULL);
    OPENSSL_free(der);
    if (hashed)
        write_pin(digest, pin);
    return hashed;
}

weft_error *weft_pin_from_file(const char *path, weft_pin *pin)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return weft_error_errno(WEFT_ERR_FILE, errno, "could not read the pinned key %s", path);
    weft_openssl_prepare();
    X509_PUBKEY *key = PEM_read_X509_PUBKEY(file, NULL, NULL, "");
    if (!key && fseek(file, 0, SEEK_SET) == 0)
        key = d2i_X509_PUBKEY_fp(file, NULL);
    X509 *certificate = NULL;
    if (!key && fseek(file, 0, SEEK_SET) == 0)
        certificate = PEM_read_X509(file, NULL, NULL, "");
    if (!key && !certificate && fseek(file, 0, SEEK_SET) == 0)
        certificate = d2i_X509_fp(file, NULL);

    bool found =
        (key || certificate) && pin_of_key(key ? key : X509_get_X509_PUBKEY(certificate), pin);
    X509_PUBKEY_free(key);
    X509_free(certificate);
    fclose(file);
    ERR_clear_error();
    return found
               ? NULL
               : weft_error_format(WEFT_ERR_INVALID, "%s holds no public key or certificate", path);
}

/* Absent without memory. */
static weft_slice show_name(weft_arena *arena, const X509_NAME *name)
{
    BIO *memory = BIO_new(BIO_s_mem());
    weft_slice shown = WEFT_ABSENT;
    if (memory &&
        X509_NAME_print_ex(memory, name, 0, XN_FLAG_RFC2253 & ~ASN1_STRFLGS_ESC_MSB) >= 0) {
        char *text = NULL;
        long length = BIO_get_mem_data(memory, &text);
        shown = weft_arena_copy(arena, (weft_slice){text, (size_t)length});
    }
    BIO_free(memory);
    return shown;
}

static int64_t to_milliseconds(const ASN1_TIME *time)
{
    struct tm parts;
    return ASN1_TIME_to_tm(time, &parts) ? (int64_t)timegm(&parts) * 1000 : 0;
}

static bool describe(weft_arena *arena, X509 *x509, weft_certificate *certificate)
{
    weft_pin pin;
    unsigned char *der = NULL;
    int length = pin_of_key(X509_get_X509_PUBKEY(x509), &pin) ? i2d_X509(x509, &der) : 0;
    if (length <= 0)
        return false;
    *certificate = (weft_certificate){
        .not_before = to_milliseconds(X509_get0_notBefore(x509)),
        .not_after = to_milliseconds(X509_get0_notAfter(x509)),
    };
    certificate->der = weft_arena_copy(arena, (weft_slice){(const char *)der, (size_t)length});
    certificate->subject = show_name(arena, X509_get_subject_name(x509));
    certificate->issuer = show_name(arena, X509_get_issuer_name(x509));
    certificate->pin = weft_arena_copy(arena, weft_str(pin.text));
    OPENSSL_free(der);
    return certificate->der.data && certificate->subject.data && certificate->issuer.data &&
           certificate->pin.data;
}

static void destroy_peer(weft_peer *peer)
{
    x509_peer *self = WEFT_OWNER(peer, x509_peer, peer);
    X509_free(self->leaf);
    weft_arena_free(&self->arena);
    free(self);
}

/* `chain` is NULL if nothing was verified. NULL without memory. */
static weft_peer *new_peer(X509 *leaf, STACK_OF(X509) * chain)
{
    int count = chain ? sk_X509_num(chain) : 1;
    x509_peer *self = calloc(1, sizeof *self + (size_t)count * sizeof(weft_certificate));
    if (!self)
        return NULL;
    self->peer = (weft_peer){1, chain != NULL, (uint32_t)count, self->certificates, destroy_peer};
    X509_up_ref(leaf);
    self->leaf = leaf;
    for (int i = 0; i < count; i++) {
        if (!describe(&self->arena, chain ? sk_X509_value(chain, i) : leaf,
                      &self->certificates[i])) {
            destroy_peer(&self->peer);
            return NULL;
        }
    }
    return &self->peer;
}

static bool covers(X509 *leaf, weft_slice host)
{
    weft_endpoint endpoint;
    if (weft_endpoint_parse(host, &endpoint)) {
        weft_slice bytes = weft_endpoint_bytes(&endpoint);
        return X509_check_ip(leaf, (const unsigned char *)bytes.data, bytes.length, 0) == 1;
    }
    host = weft_host_without_dot(host);
    /* To OpenSSL a leading dot matches any subdomain. */
    return host.length > 0 && host.data[0] != '.' &&
           X509_check_host(leaf, host.data, host.length,
                           X509_CHECK_FLAG_NEVER_CHECK_SUBJECT |
                               X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS,
                           NULL) == 1;
}

bool weft_peer_covers(const weft_peer *peer, weft_slice host)
{
    return covers(WEFT_OWNER(peer, x509_peer, peer)->leaf, host);
}

static void list_names(X509 *leaf, weft_buffer *out)
{
    GENERAL_NAMES *names = X509_get_ext_d2i(leaf, NID_subject_alt_name, NULL, NULL);
    int listed = 0;
    for (int i = 0; i < sk_GENERAL_NAME_num(names) && listed <= NAMES_IN_MESSAGE; i++) {
        int type = 0;
        const ASN1_STRING *value = GENERAL_NAME_get0_value(sk_GENERAL_NAME_value(names, i), &type);
        if (type != GEN_DNS && type != GEN_IPADD)
            continue;
        weft_slice name = {(const char *)ASN1_STRING_get0_data(value),
                           (size_t)ASN1_STRING_length(value)};
        char address[INET6_ADDRSTRLEN];
        if (type == GEN_IPADD && (name.length == 4 || name.length == 16))
            name = weft_str(inet_ntop(name.length == 4 ? AF_INET : AF_INET6, name.data, address,
                                      sizeof address));
        if (listed++ == NAMES_IN_MESSAGE)
            weft_buffer_printf(out, " and more");
        else
            weft_buffer_printf(out, "%s%.*s", listed == 1 ? "it is for " : ", ", WEFT_SHOW(name));
    }
    if (listed == 0)
        weft_buffer_printf(out, "it has no subject alternative names");
    GENERAL_NAMES_free(names);
}

static void append_date(weft_buffer *out, const char *lead, int64_t milliseconds)
{
    time_t seconds = (time_t)(milliseconds / 1000);
    struct tm parts;
    char date[40] = "";
    if (gmtime_r(&seconds, &parts))
        strftime(date, sizeof date, "%Y-%m-%d %H:%M:%S UTC", &parts);
    weft_buffer_printf(out, "%s %s", lead, date);
}

static void explain(int code, X509 *culprit, const weft_certificate *facts, weft_buffer *why)
{
    switch (code) {
    case X509_V_ERR_HOSTNAME_MISMATCH:
    case X509_V_ERR_IP_ADDRESS_MISMATCH:
        weft_buffer_printf(why, "does not cover that host: ");
        list_names(culprit, why);
        break;
    case X509_V_ERR_CERT_HAS_EXPIRED:
        append_date(why, "expired on", facts->not_after);
        break;
    case X509_V_ERR_CERT_NOT_YET_VALID:
        append_date(why, "is not valid until", facts->not_before);
        break;
    case X509_V_ERR_DEPTH_ZERO_SELF_SIGNED_CERT:
    case X509_V_ERR_SELF_SIGNED_CERT_IN_CHAIN:
        weft_buffer_printf(why, "is self-signed and not trusted");
        break;
    case X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT:
    case X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY:
    case X509_V_ERR_UNABLE_TO_VERIFY_LEAF_SIGNATURE:
        weft_buffer_printf(why,
                           "has the unknown issuer \"%.*s\", which is either not trusted or an "
                           "intermediate that the server did not send",
                           WEFT_SHOW(facts->issuer));
        break;
    default:
        weft_buffer_printf(why, "was rejected: %s", X509_verify_cert_error_string(code));
    }
}

static weft_error *rejection(weft_slice host, X509 *culprit, int depth, int code)
{
    weft_arena arena = {0};
    weft_buffer why = {0};
    weft_certificate facts;
    weft_error *error = weft_error_nomem();
    if (code != X509_V_ERR_OUT_OF_MEM && describe(&arena, culprit, &facts)) {
        explain(code, culprit, &facts, &why);
        if (!why.failed)
            error = weft_error_with_cause(
                weft_error_format(WEFT_ERR_CERTIFICATE, "the certificate \"%.*s\" %s %.*s %s",
                                  WEFT_SHOW(facts.subject), depth == 0 ? "of" : "in the chain of",
                                  WEFT_SHOW(host), weft_buffer_text(&why).data),
                WEFT_CAUSE_X509, code);
    }
    weft_buffer_free(&why);
    weft_arena_free(&arena);
    return error;
}

bool weft_peer_fingerprint(X509_STORE_CTX *store, weft_fingerprint *fingerprint)
{
    STACK_OF(X509) *sent = X509_STORE_CTX_get0_untrusted(store);
    EVP_MD_CTX *hash = EVP_MD_CTX_new();
    bool hashed = hash && sk_X509_num(sent) > 0 && EVP_DigestInit(hash, EVP_sha256());
    for (int i = 0; hashed && i < sk_X509_num(sent); i++) {
        unsigned char *der = NULL;
        int length = i2d_X509(sk_X509_value(sent, i), &der);
        hashed = length > 0 && EVP_DigestUpdate(hash, der, (size_t)length);
        OPENSSL_free(der);
    }
    hashed = hashed && EVP_DigestFinal(hash, fingerprint->digest, NULL);
    EVP_MD_CTX_free(hash);
    return hashed;
}

weft_error *weft_peer_verify(X509_STORE_CTX *store, weft_slice host, bool verify, weft_peer **peer)
{
    X509 *leaf = X509_STORE_CTX_get0_cert(store);
    if (verify && X509_verify_cert(store) != 1) {
        X509 *culprit = X509_STORE_CTX_get_current_cert(store);
        return rejection(host, culprit ? culprit : leaf, X509_STORE_CTX_get_error_depth(store),
                         X509_STORE_CTX_get_error(store));
    }
    if (verify && !covers(leaf, host)) {
        weft_endpoint endpoint;
        int code = weft_endpoint_parse(host, &endpoint) ? X509_V_ERR_IP_ADDRESS_MISMATCH
                                                        : X509_V_ERR_HOSTNAME_MISMATCH;
        X509_STORE_CTX_set_error(store, code);
        return rejection(host, leaf, 0, code);
    }
    *peer = new_peer(leaf, verify ? X509_STORE_CTX_get0_chain(store) : NULL);
    return *peer ? NULL : weft_error_nomem();
}

bool weft_peer_passes_pins(const weft_peer *peer, weft_slice pins)
{
    for (size_t at = 0; at < pins.length; at += sizeof(weft_pin))
        for (uint32_t i = 0; i < peer->count; i++)
            if (weft_slice_equal(peer->certificates[i].pin, weft_str(pins.data + at)))
                return true;
    return pins.length == 0;
}

weft_error *weft_peer_pin_error(const weft_peer *peer, weft_slice host)
{
    weft_buffer chain = {0};
    for (uint32_t i = 0; i < peer->count; i++)
        weft_buffer_printf(&chain, "%s%s (%.*s)", i == 0 ? "" : ", ",
                           peer->certificates[i].pin.data,
                           WEFT_SHOW(peer->certificates[i].subject));
    weft_error *error =
        chain.failed ? weft_error_nomem()
                     : weft_error_format(WEFT_ERR_PIN, "no pin for %.*s matches its chain: %s",
                                         WEFT_SHOW(host), weft_buffer_text(&chain).data);
    weft_buffer_free(&chain);
    return error;
}

bool weft_peer_expired(const weft_peer *peer, int64_t now)
{
    for (uint32_t i = 0; peer->verified && i < peer->count; i++)
        if (now >= peer->certificates[i].not_after)
            return true;
    return false;
}
