#ifndef WEFT_BASE_OPENSSL_H
#define WEFT_BASE_OPENSSL_H

#include <openssl/crypto.h>

/*
 * OpenSSL's clean-up at exit would free its state under threads that are still running. Only the
 * first use of OpenSSL can switch that off, so this precedes whatever might be the first.
 */
static inline void weft_openssl_prepare(void)
{
    OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, NULL);
}

#endif
