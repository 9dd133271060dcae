/* URLs as people type them. */
#ifndef CLI_ADDRESS_H
#define CLI_ADDRESS_H

#include "cli/exit_code.h"

bool address_is_websocket(const char *typed);

/* Without a scheme, `typed` is an http URL; ws and wss give their twins. NULL after a failure. */
weft_url *address_parse(const char *typed, outcome *result);

/* The same for a Location, which is relative to `base`. */
weft_url *address_resolve(weft_slice location, const weft_url *base, outcome *result);

/* Takes `url`. NULL after a failure. */
weft_url *address_without_login(weft_url *url, outcome *result);

bool address_same_origin(const weft_url *one, const weft_url *other);

#endif
