/* DNS over HTTPS (RFC 8484). */
#ifndef WEFT_DOH_H
#define WEFT_DOH_H

#include "types.h"

WEFT_BEGIN_DECLS

enum {
    /** Send queries with POST, which keeps names out of the server's URL logs. */
    WEFT_DOH_POST = 1,
    /** Also ask for names without a registrable domain, such as "printer". Otherwise they fail. */
    WEFT_DOH_PRIVATE_NAMES = 2
};

/**
 * Resolves names by asking the server at `url`, such as "https://dns.example/dns-query", in place
 * of the system or any resolver hook. There is no fallback. An absent `url` restores the system's.
 * `bootstrap` is the server's own IP addresses with commas between them; if it is absent or empty
 * the system finds them. `flags` is WEFT_DOH_ bits.
 * Answers are cached. Queries use the client's TLS and proxy settings, and none of its interceptors
 * or listeners. Errors, from `_build`: WEFT_ERR_URL; WEFT_ERR_INVALID for a bad address or flag.
 */
WEFT_API void weft_client_builder_set_doh(weft_client_builder *builder, weft_slice url,
                                          weft_slice bootstrap, uint32_t flags);

WEFT_END_DECLS

#endif
