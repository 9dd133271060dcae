/* Certificates made at test time. They last until the program ends. For the test's own thread. */
#ifndef WEFT_TESTS_CERTIFICATE_H
#define WEFT_TESTS_CERTIFICATE_H

#include <openssl/x509.h>

#include "support/scratch.h"

typedef struct test_certificate {
    X509 *x509;
    EVP_PKEY *key;
    const char *pem; /* Followed by the intermediates, unless `omit_chain` was set. */
    const char *key_pem;
    const char *file, *key_file; /* The same two as files. */
    const char *pin;             /* Base64 of the SHA-256 of its SubjectPublicKeyInfo. */
    bool self_signed;
} test_certificate;

/* All zeroes gives a valid leaf from test_authority() with no alternative names. */
typedef struct certificate_options {
    const char *names; /* In OpenSSL's syntax: "DNS:a.test,DNS:*.b.test,IP:127.0.0.1". */
    const char *common_name;
    const test_certificate *issuer;
    bool self_signed;
    bool authority; /* A root if self-signed, else an intermediate. */
    bool expired, not_yet_valid;
    bool omit_chain;
    const char *extended_usage; /* Such as "clientAuth". */
    const char *key_password;
} certificate_options;

const test_certificate *certificate_new(certificate_options options);

/* The root that test clients trust. */
const test_certificate *test_authority(void);

/* What servers present by default: for localhost, 127.0.0.1, ::1 and *.weft.test. */
const test_certificate *default_certificate(void);

#endif
