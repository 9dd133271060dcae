/* What logs and recordings hide. */
#ifndef WEFT_ADDONS_SECRETS_H
#define WEFT_ADDONS_SECRETS_H

#include "base/buffer.h"
#include "http/fields.h"

/* All zeroes is the default. Any thread may change it. Names are only ever added. */
typedef struct weft_secrets {
    _Atomic(struct weft_secret_name *) names;
    _Atomic bool shown;
} weft_secrets;

weft_status weft_secrets_add(weft_secrets *secrets, weft_slice name);
void weft_secrets_free(weft_secrets *secrets);

/* The rules of one moment. They last as long as the secrets that they came from. */
typedef struct weft_redaction {
    const struct weft_secret_name *names;
    bool off;
} weft_redaction;

static inline weft_redaction weft_secrets_now(weft_secrets *secrets)
{
    return (weft_redaction){secrets->names, secrets->shown};
}

/* Each appends its text with "REDACTED" for the secrets in it. A URL may be relative. */
void weft_redact_url(weft_buffer *out, weft_redaction rules, weft_slice url);
void weft_redact_header(weft_buffer *out, weft_redaction rules, const weft_header *header);
void weft_redact_form(weft_buffer *out, weft_redaction rules, weft_slice pairs);

/* Whether a body of this type, which may be absent, has the pairs of a query. */
bool weft_is_form(weft_slice media_type);

#endif
