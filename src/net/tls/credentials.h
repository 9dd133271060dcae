/* Loading the certificates and keys that TLS settings name. Each gives NULL or the error. */
#ifndef WEFT_NET_TLS_CREDENTIALS_H
#define WEFT_NET_TLS_CREDENTIALS_H

#include "net/tls/context.h"

weft_error *weft_tls_load_trust(SSL_CTX *ssl, const weft_tls_settings *settings);
weft_error *weft_tls_load_identity(SSL_CTX *ssl, const weft_tls_settings *settings);

#endif
