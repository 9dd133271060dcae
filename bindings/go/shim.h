/* Runs of weft's functions that Go makes in one crossing. */
#ifndef WEFTGO_SHIM_H
#define WEFTGO_SHIM_H

#include <weft.h>

/* The length that marks an absent item. */
#define WEFTGO_ABSENT UINT32_MAX

/* The largest body that is read together with its response's head. */
#define WEFTGO_SMALL_BODY 16384

/* What one read of a source gave. */
typedef struct weftgo_piece {
    weft_slice bytes;
    weft_status status;
    bool last, has_trailers;
} weftgo_piece;

/* All borrowed from the response. */
typedef struct weftgo_head {
    const weft_header *headers;
    size_t header_count;
    weft_slice reason;
    weft_source *source;
    weft_route *secure_route;
    uint64_t connection_id;
    int64_t length;
    int32_t status;
    weft_protocol protocol;
    bool decoded, followed_up;
} weftgo_head;

/* `head` and `first` are filled in for WEFT_EVENT_RESPONSE. */
typedef struct weftgo_event {
    weft_event event;
    weftgo_head head;
    weftgo_piece first;
} weftgo_event;

/* On failure `call` is NULL, and `error` may be too. */
typedef struct weftgo_started {
    weft_call *call;
    weft_error *error;
    weft_status status;
} weftgo_started;

/*
 * cgo cannot pass memory that holds pointers, so lists cross packed: each item is a uint32_t length
 * and its bytes. Headers are names and values in turn. A request is its method, URL and content,
 * and then its headers, where an absent value suppresses the header.
 */
weft_request_builder *weftgo_request_builder(weft_request *base, weft_slice packed, uint32_t flags);
weftgo_started weftgo_start(weft_client *client, weft_slice packed, uint32_t flags,
                            weft_queue *queue, uint64_t tag);
void weftgo_replace_headers(weft_response_builder *builder, weft_slice packed);
weft_status weftgo_finish_sink(weft_sink *sink, weft_slice packed_trailers);
weft_status weftgo_answer(weft_prompt *prompt, weft_slice packed);

/* A number that follows the request through redirects and copies. 0 is none. */
void weftgo_set_id(weft_request_builder *builder, uintptr_t id);
uintptr_t weftgo_id(const weft_request *request);

int32_t weftgo_poll(weft_queue *queue, weftgo_event *events, uint32_t capacity, int64_t timeout);
weftgo_head weftgo_describe(weft_response *response);
weftgo_piece weftgo_read(weft_source *source, weft_queue *queue, uint64_t tag);
void weftgo_release(weft_call *call, weft_response *response);

#endif
