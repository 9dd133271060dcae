/* The opening handshake's request, and the check of its answer (RFC 6455 section 4.1). */
#ifndef WEFT_WEBSOCKET_HANDSHAKE_H
#define WEFT_WEBSOCKET_HANDSHAKE_H

#include "http/response.h"
#include "websocket/deflate.h"

typedef struct weft_upgrade {
    weft_request *request; /* Owned. */
    char accept[29];       /* The Sec-WebSocket-Accept that its key calls for. */
} weft_upgrade;

/* Makes the upgrade of `base`. `frames` is what follows the switch. Gives NULL or the error. */
weft_error *weft_upgrade_init(weft_upgrade *upgrade, weft_request *base, weft_body *frames);

/* Adds or removes the offer to compress. Gives NULL or the error. */
weft_error *weft_upgrade_offer_deflate(weft_upgrade *upgrade, bool offer);

/* Gives NULL if a 101 answers this handshake, else the error. */
weft_error *weft_upgrade_check(const weft_upgrade *upgrade, const weft_response *response);

/* Reads the extensions that the server chose. Gives NULL or the error. */
weft_error *weft_upgrade_terms(const weft_upgrade *upgrade, const weft_response *response,
                               weft_deflate_terms *terms);

#endif
