/* Bodies: content that can be opened as a source. A kind of body embeds this struct. */
#ifndef WEFT_HTTP_BODY_H
#define WEFT_HTTP_BODY_H

#include "http/source.h"

typedef struct weft_body_ops {
    /* Runs without any engine's lock, perhaps on several threads at once. Gives NULL or the error.
     */
    weft_error *(*open)(weft_body *body, weft_source **source);

    /* For one-shot bodies, else NULL: true once opening again would miss content. Must not block.
     */
    bool (*spent)(const weft_body *body);

    /* For one-shot bodies, else NULL: the call is over, so the producer may stop. Must not block.
     */
    void (*abandon)(weft_body *body);

    /* Calls weft_body_deinit() and frees. An engine's lock may be held. */
    void (*destroy)(weft_body *body);
} weft_body_ops;

/* Immutable. */
struct weft_body {
    weft_refs refs;
    bool one_shot;
    const weft_body_ops *ops;
    int64_t length;
    weft_slice media_type; /* NUL-terminated, or absent. */
    weft_slice bytes;      /* The whole content if it is in memory, else absent. */
    char short_media_type[48];
};

/* Checks and copies `media_type`. After an error there is nothing to deinit. */
weft_status weft_body_init(weft_body *body, const weft_body_ops *ops, weft_slice media_type,
                           int64_t length);
void weft_body_deinit(weft_body *body);

/* Whether the body, which may be NULL, can still be sent from its start. */
static inline bool weft_body_replayable(const weft_body *body)
{
    return !body || !body->ops->spent || !body->ops->spent(body);
}

static inline void weft_body_abandon(weft_body *body)
{
    if (body && body->ops->abandon)
        body->ops->abandon(body);
}

#endif
