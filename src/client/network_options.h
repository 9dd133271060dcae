/* What the network's setters and the TLS ones share. */
#ifndef WEFT_CLIENT_NETWORK_OPTIONS_H
#define WEFT_CLIENT_NETWORK_OPTIONS_H

#include "client/client.h"
#include "connection/dial/settings.h"

/* A URL whose host is the canonical form of `host`, or NULL after failing the builder. */
weft_url *weft_client_builder_parse_host(weft_client_builder *builder, weft_slice host);

/* False after failing the builder, since C would cut the text short at a NUL. */
bool weft_client_builder_check_text(weft_client_builder *builder, weft_slice text,
                                    const char *what);

#endif
