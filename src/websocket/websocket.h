/* The inside of a WebSocket. Under the loop's lock unless a comment says otherwise. */
#ifndef WEFT_WEBSOCKET_WEBSOCKET_H
#define WEFT_WEBSOCKET_WEBSOCKET_H

#include "client/channel.h"
#include "websocket/handshake.h"
#include "websocket/message.h"
#include "websocket/outbox.h"

typedef enum weft_receiver {
    WEFT_RECEIVER_AWAY,
    WEFT_RECEIVER_INSIDE,
    /* Away, but keeps `busy`, so as to take the messages that have arrived without the lock. */
    WEFT_RECEIVER_LEASING
} weft_receiver;

/*
 * The incoming side. Whoever set `busy` owns the second group of fields, and may use it without the
 * lock: the user, or else the reading ahead that answers pings in the user's absence.
 */
typedef struct weft_inbox {
    _Atomic weft_receiver receiver; /* Needs no lock. */
    _Atomic bool visited; /* The user has received since `patrol` last fired. Needs no lock. */
    bool busy;
    bool leased;     /* It is busy for a user who may be away. */
    bool unattended; /* `patrol` last fired without a visit. */
    bool lagged;     /* The user has been behind the server since the last ping was due. */
    weft_timer patrol;
    weft_job reading_ahead;
    weft_signal readable;

    bool exhausted; /* No more is read from the stream. */
    weft_slice input;
    weft_frame_reader frames;
    weft_buffer backlog; /* What was read ahead: each weft_fragment, followed by its bytes. */
    size_t backlog_limit;
    weft_message_reader messages;
} weft_inbox;

struct weft_websocket {
    weft_refs refs;
    weft_channel channel;
    weft_upgrade upgrade;
    weft_deflate_terms terms;

    bool opened, canceled;
    /* The connection is gone, and only messages that were read ahead are left. Needs no lock. */
    _Atomic bool ended;
    weft_signal on_opened, on_ended;

    bool awaiting_pong;
    weft_timer ping_timer, close_timer;
    weft_task settling;
    int32_t close_code; /* The server's. */
    weft_slice close_reason;
    char close_text[WEFT_MAX_CONTROL_PAYLOAD];

    weft_inbox inbox;
    weft_outbox *outbox;

    /* Whoever set `sending` owns these, and may use them without the lock. */
    bool sending;
    weft_deflater deflater;
    weft_batch *batch;
};

/* Connects, unless the socket has begun to. A blocked caller skips the dispatcher's line. */
void weft_websocket_start(weft_websocket *socket, const weft_wait *wait);

/* Drops the connection. Takes `error`, which is NULL after a closing handshake. */
void weft_websocket_end(weft_websocket *socket, weft_error *error);

/* Takes `error`, and ends the socket once the server has been sent `code`. */
void weft_websocket_fail(weft_websocket *socket, int32_t code, weft_error *error);

/* As weft_signal_await(), but WEFT_ERR_STATE if another thread is blocked on `signal`. */
weft_status weft_websocket_await(weft_websocket *socket, weft_signal *signal, weft_wait *wait);

/* Sets up the timers of pings and of the closing handshake. */
void weft_control_init(weft_websocket *socket);
void weft_control_schedule_ping(weft_websocket *socket);

/* Acts on a ping, pong or close frame. Gives NULL or the violation. */
const weft_violation *weft_control_receive(weft_websocket *socket, const weft_fragment *frame);

void weft_inbox_init(weft_inbox *inbox);
void weft_inbox_free(weft_inbox *inbox);

/*
 * For whoever set `busy`, with or without the lock. Gives the next fragment of a message, and acts
 * on the control frames before it. False if there is none for now, or for good.
 */
bool weft_inbox_next(weft_websocket *socket, weft_fragment *fragment);

/* Likewise. Reads no more, and fails the socket. */
void weft_inbox_reject(weft_websocket *socket, const weft_violation *violation);

/* Clears `busy`. */
void weft_inbox_hand_back(weft_websocket *socket);

/* Ends the lease of a user who is away. False if the inbox is busy all the same. */
bool weft_inbox_reclaim(weft_inbox *inbox);

/* Sees to it that what has arrived is read before long, by the user or else ahead of them. */
void weft_inbox_attend(weft_websocket *socket);

#endif
