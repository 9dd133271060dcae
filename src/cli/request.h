/* From the flags to the request for each URL. */
#ifndef CLI_REQUEST_H
#define CLI_REQUEST_H

#include "cli/exit_code.h"
#include "cli/options.h"

/* What every request of the run has in common. */
typedef struct request_template {
    const options *given;
    weft_request *base; /* Its URL is a placeholder. */
    bool chunked;
} request_template;

/* Dies on a bad method, header or body. */
void request_template_init(request_template *common, const options *given);
void request_template_free(request_template *common);

/* `upload` is the URL's -T, or NULL. Returns NULL after a failure. */
weft_request *request_for(const request_template *common, weft_url *url, const item *upload,
                          outcome *result);

#endif
