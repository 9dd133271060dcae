/*
 * A request body on its way out, as pieces that a codec can take under the lock.
 *
 * Bytes in memory are lent directly. Any other body is opened and pulled by jobs outside the lock.
 */
#ifndef WEFT_HTTP_UPLOAD_H
#define WEFT_HTTP_UPLOAD_H

#include "http/body.h"

typedef struct weft_upload {
    weft_loop *loop;
    weft_body *body;  /* Borrowed. */
    weft_slice piece; /* What is in hand. */
    bool last;        /* Nothing follows the piece. */
    weft_error *error;
    struct weft_feed *feed;
    /* A peek that gave WEFT_AGAIN will do better. `waited` if the producer was slower than the
     * wire. */
    void (*on_ready)(struct weft_upload *upload, bool waited);
} weft_upload;

void weft_upload_init(weft_upload *upload, weft_loop *loop, weft_body *body,
                      void (*on_ready)(weft_upload *upload, bool waited));

/* WEFT_OK if there is a piece in hand, WEFT_END, WEFT_AGAIN, or the kind of `upload->error`. */
weft_status weft_upload_peek(weft_upload *upload);

/* The upload that has sent all of `source` so far and waits on `signal` for more, or NULL. */
weft_upload *weft_upload_waiting_on(const weft_signal *signal, const weft_source *source);

/*
 * Gives such an upload a piece, which spares it a pull for that and another to find no more. It
 * still waits on the signal. The piece must last until it pulls, or is found waiting again.
 */
static inline void weft_upload_lend(weft_upload *upload, weft_slice piece)
{
    upload->piece = piece;
    upload->on_ready(upload, true);
}

/* False also between pieces, if the codec has had no room to ask for the next. */
bool weft_upload_awaits_producer(const weft_upload *upload);

/* After the end. NULL if there are none. */
const weft_header *weft_upload_trailers(const weft_upload *upload, size_t *count);

/* May be repeated. */
void weft_upload_close(weft_upload *upload);

#endif
