/*
 * WebSockets (RFC 6455) with permessage-deflate (RFC 7692).
 *
 * One thread at a time may receive, one may send and one may close. Pings and the server's close
 * are answered whether or not you are receiving. The first open, receive, send or close connects.
 *
 * Each `_try_` form returns WEFT_AGAIN instead of waiting. One event with `tag` then follows on
 * `queue`, after which you call it again with the same arguments.
 */
#ifndef WEFT_WEBSOCKET_H
#define WEFT_WEBSOCKET_H

#include "types.h"

WEFT_BEGIN_DECLS

typedef struct weft_websocket weft_websocket;

typedef int32_t weft_message_kind;
enum {
    WEFT_MESSAGE_TEXT = 1, /**< Valid UTF-8. */
    WEFT_MESSAGE_BINARY = 2
};

/** Close codes with a name here. RFC 6455 section 7.4 has the others. */
enum {
    WEFT_CLOSE_NORMAL = 1000,
    WEFT_CLOSE_GOING_AWAY = 1001,
    WEFT_CLOSE_NO_CODE = 1005 /**< Stands for a close frame without a code. Cannot be sent. */
};

/** As weft_url_parse(), but also takes ws and wss URLs, and gives their http and https twins. */
WEFT_API weft_status weft_websocket_parse_url(weft_slice text, weft_url **url, weft_error **error);

/**
 * Makes a socket that has not connected. To offer subprotocols, set Sec-WebSocket-Protocol.
 * Errors: WEFT_ERR_INVALID unless `request` is a GET without a body or Sec-WebSocket-Extensions.
 */
WEFT_API weft_status weft_websocket_new(weft_client *client, weft_request *request,
                                        weft_websocket **socket, weft_error **error);

WEFT_API weft_websocket *weft_websocket_retain(weft_websocket *socket);

/** The last release cancels the socket. Close it first, or queued messages may be lost. */
WEFT_API void weft_websocket_release(weft_websocket *socket);

/**
 * The largest message to receive, after inflating. Default: 16 MiB.
 * Errors: WEFT_ERR_STATE once the socket has begun to connect.
 */
WEFT_API weft_status weft_websocket_set_max_message_bytes(weft_websocket *socket, uint64_t limit);

/** Whether to offer permessage-deflate. Default: true. Errors: as above. */
WEFT_API weft_status weft_websocket_set_compression(weft_websocket *socket, bool offer);

/**
 * Waits until the server has accepted the handshake. Blocks.
 * Errors: the kind of weft_websocket_error(). An answer other than 101 is WEFT_ERR_PROTOCOL with
 *   WEFT_CAUSE_HTTP_STATUS.
 */
WEFT_API weft_status weft_websocket_open(weft_websocket *socket);

/** Its event is WEFT_EVENT_READABLE. */
WEFT_API weft_status weft_websocket_try_open(weft_websocket *socket, weft_queue *queue,
                                             uint64_t tag);

/**
 * The answer to the handshake, or NULL if there is none yet. Its Sec-WebSocket-Protocol is the
 * chosen subprotocol. Only a refusal has a body.
 */
WEFT_API weft_response *weft_websocket_response(weft_websocket *socket);

/**
 * Lends the next whole message, followed by a NUL, until the next receive or the release. Blocks,
 * without a timeout.
 * Returns: WEFT_OK; WEFT_END once the server has closed the socket with a close frame; the kind of
 *   weft_websocket_error(); WEFT_ERR_STATE if another thread is receiving.
 */
WEFT_API weft_status weft_websocket_receive(weft_websocket *socket, weft_message_kind *kind,
                                            weft_slice *message);

/** Its event is WEFT_EVENT_READABLE. */
WEFT_API weft_status weft_websocket_try_receive(weft_websocket *socket, weft_queue *queue,
                                                uint64_t tag, weft_message_kind *kind,
                                                weft_slice *message);

/**
 * Queues a copy of `message`, also before the socket is open. Blocks while that would leave more
 * than 16 MiB waiting to be sent; an empty queue takes a message of any size.
 * Errors: WEFT_ERR_INVALID for an unknown kind, or text that is not UTF-8; WEFT_ERR_STATE once
 *   either side has closed, or if another thread is sending; the kind of weft_websocket_error().
 */
WEFT_API weft_status weft_websocket_send(weft_websocket *socket, weft_message_kind kind,
                                         weft_slice message);

/** Its event is WEFT_EVENT_WRITABLE. After WEFT_AGAIN none of the message has been queued. */
WEFT_API weft_status weft_websocket_try_send(weft_websocket *socket, weft_message_kind kind,
                                             weft_slice message, weft_queue *queue, uint64_t tag);

/**
 * Sends the queued messages and a close frame, then waits up to 60 s for the server's. Messages
 * that come before it can still be received, meanwhile or afterwards. Only the first close of a
 * socket is sent. Blocks.
 * Errors: WEFT_ERR_INVALID unless `code` is 1000-1003, 1007-1014 or 3000-4999 and `reason` is up to
 *   123 bytes of UTF-8; WEFT_ERR_STATE if another thread is closing; the kind of
 *   weft_websocket_error().
 */
WEFT_API weft_status weft_websocket_close(weft_websocket *socket, int32_t code, weft_slice reason);

/** Its event is WEFT_EVENT_WRITABLE. */
WEFT_API weft_status weft_websocket_try_close(weft_websocket *socket, int32_t code,
                                              weft_slice reason, weft_queue *queue, uint64_t tag);

/**
 * The code of the server's close frame, or 0 if none has come. `reason` may be NULL; its text is
 * borrowed from `socket`.
 */
WEFT_API int32_t weft_websocket_close_code(weft_websocket *socket, weft_slice *reason);

/** Drops the connection, and fails whatever waits with WEFT_ERR_CANCELED. Works at any time. */
WEFT_API void weft_websocket_cancel(weft_websocket *socket);

/** Why the socket failed, or NULL. */
WEFT_API weft_error *weft_websocket_error(weft_websocket *socket);

WEFT_END_DECLS

#endif
