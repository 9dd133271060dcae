#include "support/certificate.h"

#include <openssl/pem.h>
#include <openssl/sha.h>
#include <openssl/x509v3.h>

static const long DAY = 24L * 60 * 60;

static void add_extension(X509 *x509, X509 *issuer, int nid, const char *value)
{
    if (!value)
        return;
    X509V3_CTX context = {0};
    X509V3_set_ctx(&context, issuer, x509, NULL, NULL, 0);
    X509_EXTENSION *extension = X509V3_EXT_conf_nid(NULL, &context, nid, value);
    REQUIRE(extension && X509_add_ext(x509, extension, -1));
    X509_EXTENSION_free(extension);
}

static X509 *issue(const certificate_options *options, EVP_PKEY *key)
{
    static long serial;
    X509 *x509 = X509_new();
    REQUIRE(x509);
    X509 *issuer = options->issuer ? options->issuer->x509 : x509;
    X509_set_version(x509, X509_VERSION_3);
    ASN1_INTEGER_set(X509_get_serialNumber(x509), ++serial);
    X509_gmtime_adj(X509_getm_notBefore(x509), options->not_yet_valid ? DAY : -2 * DAY);
    X509_gmtime_adj(X509_getm_notAfter(x509), options->expired ? -DAY : 30 * DAY);
    const char *name =
        options->common_name ? options->common_name : scratch_printf("weft test %ld", serial);
    REQUIRE(X509_NAME_add_entry_by_txt(X509_get_subject_name(x509), "CN", MBSTRING_UTF8,
                                       (const unsigned char *)name, -1, -1, 0));
    X509_set_issuer_name(x509, X509_get_subject_name(issuer));
    X509_set_pubkey(x509, key);
    add_extension(x509, issuer, NID_basic_constraints,
                  options->authority ? "critical,CA:TRUE" : "CA:FALSE");
    add_extension(x509, issuer, NID_key_usage,
                  options->authority ? "critical,keyCertSign" : "digitalSignature");
    add_extension(x509, issuer, NID_subject_key_identifier, "hash");
    add_extension(x509, issuer, NID_authority_key_identifier, "keyid:always");
    add_extension(x509, issuer, NID_subject_alt_name, options->names);
    add_extension(x509, issuer, NID_ext_key_usage, options->extended_usage);
    REQUIRE(X509_sign(x509, options->issuer ? options->issuer->key : key, EVP_sha256()));
    return x509;
}

static const char *take_text(BIO *memory)
{
    char *text;
    long length = BIO_get_mem_data(memory, &text);
    const char *copy = scratch_copy((weft_slice){text, (size_t)length});
    BIO_reset(memory);
    return copy;
}

static const char *pin_of(EVP_PKEY *key)
{
    unsigned char *der = NULL;
    int length = i2d_PUBKEY(key, &der);
    REQUIRE(length > 0);
    unsigned char digest[SHA256_DIGEST_LENGTH];
    SHA256(der, (size_t)length, digest);
    OPENSSL_free(der);
    char *pin = scratch_alloc(2 * sizeof digest);
    EVP_EncodeBlock((unsigned char *)pin, digest, sizeof digest);
    return pin;
}

const test_certificate *certificate_new(certificate_options options)
{
    if (!options.issuer && !options.self_signed)
        options.issuer = test_authority();
    test_certificate *made = scratch_alloc(sizeof *made);
    made->self_signed = !options.issuer;
    made->key = EVP_EC_gen("P-256");
    REQUIRE(made->key);
    made->x509 = issue(&options, made->key);
    made->pin = pin_of(made->key);

    BIO *memory = BIO_new(BIO_s_mem());
    REQUIRE(memory && PEM_write_bio_X509(memory, made->x509));
    if (options.issuer && !options.issuer->self_signed && !options.omit_chain)
        BIO_puts(memory, options.issuer->pem);
    made->pem = take_text(memory);
    REQUIRE(PEM_write_bio_PrivateKey(memory, made->key,
                                     options.key_password ? EVP_aes_128_cbc() : NULL, NULL, 0, NULL,
                                     (void *)options.key_password));
    made->key_pem = take_text(memory);
    BIO_free(memory);

    const char *folder = scratch_folder();
    made->file = scratch_file(folder, "certificate.pem", weft_str(made->pem));
    made->key_file = scratch_file(folder, "key.pem", weft_str(made->key_pem));
    return made;
}

const test_certificate *test_authority(void)
{
    static const test_certificate *root;
    if (!root)
        root = certificate_new((certificate_options){
            .common_name = "weft test authority", .self_signed = true, .authority = true});
    return root;
}

const test_certificate *default_certificate(void)
{
    static const test_certificate *leaf;
    if (!leaf)
        leaf = certificate_new(
            (certificate_options){.names = "DNS:localhost,DNS:*.weft.test,IP:127.0.0.1,IP:::1"});
    return leaf;
}
