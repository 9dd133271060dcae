/* The request that a redirect asks for (RFC 9110 section 15.4). */
#ifndef WEFT_CHAIN_REDIRECT_H
#define WEFT_CHAIN_REDIRECT_H

#include "http/response.h"

/*
 * Gives WEFT_OK and the request; WEFT_END if the response is not to be followed, and so is the
 * caller's; or WEFT_ERR_NOMEM. `insecure` allows a step from https to http.
 */
weft_status weft_redirect_request(const weft_response *response, weft_request *request,
                                  bool insecure, weft_request **out);

#endif
