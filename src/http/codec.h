/*
 * What a connection asks of HTTP/1.1 or HTTP/2. A codec does no I/O: it turns exchanges into bytes,
 * and bytes into calls on its exchanges. Under the loop's lock.
 */
#ifndef WEFT_HTTP_CODEC_H
#define WEFT_HTTP_CODEC_H

#include "base/buffer.h"
#include "base/error.h"
#include "base/list.h"

typedef struct weft_codec weft_codec;
typedef struct weft_exchange weft_exchange;

typedef struct weft_codec_ops {
    /* The exchange has joined `exchanges`, and its request is to be sent. */
    void (*attach)(weft_codec *codec, weft_exchange *exchange);

    /* The exchange is over, whole or not, and has left. May be called from inside the codec. */
    void (*detach)(weft_codec *codec, weft_exchange *exchange);

    /* More of the request's body can be sent. */
    void (*resume)(weft_codec *codec, weft_exchange *exchange);

    /* The reader has taken `count` bytes of the response, or wants more if that is 0. */
    void (*credit)(weft_codec *codec, weft_exchange *exchange, size_t count);

    /* Takes all of `bytes`. Gives NULL, or the error that ends the connection. */
    weft_error *(*receive)(weft_codec *codec, weft_slice bytes);

    /* The peer closed in good order, which may be how a body ends. */
    void (*receive_end)(weft_codec *codec);

    /* Appends what there is to send, until `out` holds about `limit`. Gives NULL or an error. */
    weft_error *(*send)(weft_codec *codec, weft_buffer *out, size_t limit);

    /* Sets `awaiting_pong`. NULL for a protocol without pings. */
    void (*ping)(weft_codec *codec);

    /* Appends what ends the connection in good order. NULL if closing it says that. */
    void (*say_goodbye)(weft_codec *codec, weft_buffer *out);

    /* After the last exchange has left. */
    void (*destroy)(weft_codec *codec);

    /* Optional. The exchange whose body comes next and needs no framing or copy, or NULL. */
    weft_exchange *(*unframed)(weft_codec *codec);

    /* Optional. Where to read up to `*capacity` bytes so that `receive` need not copy, or NULL. */
    char *(*room)(weft_codec *codec, size_t *capacity);
} weft_codec_ops;

/* These only take note, since the codec is in the middle of something. */
typedef struct weft_codec_listener {
    /* There is something to send. Unless `promptly`, it can wait for more to gather. */
    void (*on_output)(void *owner, bool promptly);

    /* An exchange has left, or a field of weft_codec has changed. */
    void (*on_change)(void *owner);

    /* An exchange timed out, so the connection may be dead. */
    void (*on_silence)(void *owner);
} weft_codec_listener;

struct weft_codec {
    const weft_codec_ops *ops;
    const weft_codec_listener *listener;
    void *owner;

    weft_list exchanges;
    uint32_t exchange_count;
    uint32_t capacity;  /* Exchanges at a time. */
    uint64_t completed; /* Exchanges whose response arrived whole. */
    int64_t keep_alive; /* How long the server will keep it idle, or 0 if it has not said. */
    bool retired;       /* Takes no more exchanges. */
    bool draining;      /* Busy with the rest of an abandoned response. */
    bool paused;        /* Wants no bytes until its reader has caught up. */
    bool awaiting_pong;
    bool backlogged; /* A part of some body has been sent, and has not reached the system. */
    weft_exchange *lingering; /* Answered in full, and waiting for that. */
    weft_error *farewell;     /* What the peer gave as its reason for closing. */
};

void weft_codec_init(weft_codec *codec, const weft_codec_ops *ops, uint32_t capacity);

/* Fails every exchange, each with its own verdict, because the connection has. Borrows `error`. */
void weft_codec_fail_all(weft_codec *codec, weft_error *error);

/* All that the codec has sent is with the system. */
void weft_codec_on_flushed(weft_codec *codec);

static inline void weft_codec_changed(weft_codec *codec)
{
    codec->listener->on_change(codec->owner);
}

static inline void weft_codec_has_output(weft_codec *codec, bool promptly)
{
    codec->listener->on_output(codec->owner, promptly);
}

#endif
