/* Status lines and headers as text. */
#ifndef CLI_HEAD_H
#define CLI_HEAD_H

#include "cli/text.h"

/* "1.0", "1.1" or "2". */
const char *head_version(weft_protocol protocol);

/* Adds the heads of the redirects that led to `response`, and its own, as the server sent them. */
void head_add_history(text *to, weft_response *response);

/* These two add escaped lines for -v, marked ">" and "<". */
void head_trace_request(text *to, const weft_request *request);
void head_trace_response(text *to, const weft_response *response);

#endif
