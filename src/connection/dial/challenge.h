/* A proxy's demand for credentials, in the form that an authenticator is shown. */
#ifndef WEFT_CONNECTION_DIAL_CHALLENGE_H
#define WEFT_CONNECTION_DIAL_CHALLENGE_H

#include "connection/dial/connect_reply.h"
#include "connection/dial/state.h"

/* The 407 in `reply`, or a made-up one if that is NULL. NULL without memory. */
weft_response *weft_tunnel_challenge(const weft_dial *dial, const weft_connect_reply *reply);

#endif
