/*
 * Trust, client certificates and pins.
 *
 * Files are read as the client is built, which fails with WEFT_ERR_FILE or WEFT_ERR_INVALID if they
 * will not do. An absent slice undoes a setter. Only the proxy's own setter affects an HTTPS proxy.
 */
#ifndef WEFT_TLS_H
#define WEFT_TLS_H

#include "types.h"

WEFT_BEGIN_DECLS

/*
 * The authorities to trust, in place of the system's: a PEM file, a directory prepared by
 * `openssl rehash`, and PEM text. The three add up.
 */
WEFT_API void weft_client_builder_set_ca_file(weft_client_builder *builder, weft_slice path);
WEFT_API void weft_client_builder_set_ca_directory(weft_client_builder *builder, weft_slice path);
WEFT_API void weft_client_builder_set_ca_pem(weft_client_builder *builder, weft_slice pem);

/** Whether the system's authorities stay trusted beside those. Default: false. */
WEFT_API void weft_client_builder_set_keep_system_cas(weft_client_builder *builder, bool keep);

/** The authorities to trust for HTTPS proxies, in place of the system's. */
WEFT_API void weft_client_builder_set_proxy_ca_file(weft_client_builder *builder, weft_slice path);

/**
 * Accepts any certificate for any name, which lets anyone on the path read and change the traffic.
 * Pins are still checked, against the server's own certificate alone. Default: false.
 */
WEFT_API void weft_client_builder_set_insecure_skip_verify(weft_client_builder *builder, bool skip);

/*
 * The identity to show any server that asks, from PEM files or PEM text. `certificate` is followed
 * by its intermediates, and holds the key too if `key` is absent. `password` may be absent.
 */
WEFT_API void weft_client_builder_set_client_certificate_file(weft_client_builder *builder,
                                                              weft_slice certificate,
                                                              weft_slice key, weft_slice password);
WEFT_API void weft_client_builder_set_client_certificate_pem(weft_client_builder *builder,
                                                             weft_slice certificate, weft_slice key,
                                                             weft_slice password);

/**
 * Hosts that match `pattern` fail with WEFT_ERR_PIN unless their verified chain has a pinned key.
 * A pattern is a host, "*.host" for one more label, "**.host" for any number, or "**" for all.
 * `pin` is "sha256/" or "sha256//" and the base64 digest of a SubjectPublicKeyInfo.
 */
WEFT_API void weft_client_builder_add_pin(weft_client_builder *builder, weft_slice pattern,
                                          weft_slice pin);

/** The same for the public key or certificate in a PEM or DER file. */
WEFT_API void weft_client_builder_add_pin_file(weft_client_builder *builder, weft_slice pattern,
                                               weft_slice path);

typedef int32_t weft_tls_version;
enum {
    WEFT_TLS_NONE = 0,
    WEFT_TLS_1_2 = 12,
    WEFT_TLS_1_3 = 13
};

/** Default: WEFT_TLS_1_2 to WEFT_TLS_1_3. */
WEFT_API void weft_client_builder_set_tls_versions(weft_client_builder *builder,
                                                   weft_tls_version min, weft_tls_version max);

/**
 * OpenSSL's cipher list for TLS 1.2 and its list of suites for TLS 1.3. Either may be absent.
 * Default: AES-GCM and ChaCha20, with forward secrecy.
 */
WEFT_API void weft_client_builder_set_tls_ciphers(weft_client_builder *builder, weft_slice tls_1_2,
                                                  weft_slice tls_1_3);

/** Whether new connections resume earlier TLS sessions. Default: true. */
WEFT_API void weft_client_builder_set_tls_resumption(weft_client_builder *builder, bool resume);

/**
 * Appends each connection's secrets to a file, for Wireshark. weft never reads SSLKEYLOGFILE: to
 * honour it, pass weft_str(getenv("SSLKEYLOGFILE")).
 */
WEFT_API void weft_client_builder_set_key_log_file(weft_client_builder *builder, weft_slice path);

WEFT_END_DECLS

#endif
