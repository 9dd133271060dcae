package weft

// #include "shim.h"
import "C"

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"sync"
)

// MessageKind tells text, which is valid UTF-8, from bytes.
type MessageKind int32

// The kinds of WebSocket message.
const (
	TextMessage   MessageKind = C.WEFT_MESSAGE_TEXT
	BinaryMessage MessageKind = C.WEFT_MESSAGE_BINARY
)

// Close codes. CloseNoCode stands for a close frame without one, and cannot be sent.
const (
	CloseNormal    = C.WEFT_CLOSE_NORMAL
	CloseGoingAway = C.WEFT_CLOSE_GOING_AWAY
	CloseNoCode    = C.WEFT_CLOSE_NO_CODE
)

// CloseError says that the server closed a WebSocket in good order. It matches [io.EOF].
type CloseError struct {
	Code   int
	Reason string
}

func (e *CloseError) Error() string {
	return fmt.Sprintf("weft: the server closed the WebSocket with %d %q", e.Code, e.Reason)
}

func (e *CloseError) Unwrap() error { return io.EOF }

// WebSocketOptions is the argument of [Transport.DialWebSocket].
type WebSocketOptions struct {
	Header             http.Header // To offer subprotocols, set Sec-WebSocket-Protocol.
	MaxMessageBytes    uint64      // The largest to receive. Default: 16 MiB.
	DisableCompression bool
}

// WebSocket is an open socket. One goroutine at a time may receive, one may send and one may close.
// A context ends only the wait that it was given to, and leaves the socket usable.
type WebSocket struct {
	// Response is the answer to the handshake, whose Sec-WebSocket-Protocol is the subprotocol.
	Response *http.Response

	trip    *trip
	cleanup runtime.Cleanup

	mu      sync.RWMutex      // Shared for any use of the handle, once the socket is open.
	handle  *C.weft_websocket // nil once retired.
	remains socketRemains
}

// socketRemains is what a socket still has to say once it has ended.
type socketRemains struct {
	unread               []message
	receive, send, close error
}

type message struct {
	kind    MessageKind
	content []byte
}

// DialWebSocket opens a socket to a ws, wss, http or https URL. options may be nil. For an answer
// other than 101, the [Error] has [CauseHTTPStatus] and the Response.
func (t *Transport) DialWebSocket(ctx context.Context, rawURL string, options *WebSocketOptions) (*WebSocket, error) {
	options = cmp.Or(options, &WebSocketOptions{})
	trip := new(trip)
	trip.begin(t, context.WithoutCancel(ctx))
	handle, err := newWebSocket(trip, rawURL, options.Header)
	if err != nil {
		trip.end(nil, nil)
		return nil, err
	}
	s := &WebSocket{handle: handle, trip: trip}
	s.cleanup = runtime.AddCleanup(s, func(h *C.weft_websocket) {
		C.weft_websocket_release(h)
		trip.end(nil, nil)
	}, handle)
	if options.MaxMessageBytes > 0 {
		C.weft_websocket_set_max_message_bytes(handle, C.uint64_t(options.MaxMessageBytes))
	}
	C.weft_websocket_set_compression(handle, C.bool(!options.DisableCompression))
	if err := s.retry(ctx, func(queue *C.weft_queue, tag tag) C.weft_status {
		return C.weft_websocket_try_open(handle, queue, tag)
	}); err != nil {
		return nil, trip.explainRefusal(ctx, err, C.weft_websocket_response(handle), s.Cancel)
	}
	s.Response = goResponse(trip, C.weft_websocket_response(handle))
	return s, nil
}

func newWebSocket(t *trip, rawURL string, header http.Header) (handle *C.weft_websocket, err error) {
	var target *C.weft_url
	if err := check(func(failure **C.weft_error) C.weft_status {
		return C.weft_websocket_parse_url(lend(rawURL), &target, failure)
	}); err != nil {
		return nil, err
	}
	defer C.weft_url_release(target)
	fields := append(packed{}.item(http.MethodGet).item(text(C.weft_url_text(target))).absent(), packHeader(header)...)
	request, err := (&draft{packed: fields}).build(t, nil)
	if err != nil {
		return nil, err
	}
	defer C.weft_request_release(request)
	err = check(func(failure **C.weft_error) C.weft_status {
		return C.weft_websocket_new(t.transport.client, request, &handle, failure)
	})
	return handle, err
}

func (s *WebSocket) retry(ctx context.Context, try func(*C.weft_queue, tag) C.weft_status) error {
	defer runtime.KeepAlive(s)
	pump := s.trip.transport.pump
	switch status := pump.retry(ctx, func(tag tag) C.weft_status { return try(pump.queue, tag) }); status {
	case C.WEFT_OK:
		return nil
	case C.WEFT_AGAIN:
		failure := contextError(ctx)
		failure.Delivery = MaybeProcessed
		return failure
	case C.WEFT_END:
		var reason C.weft_slice
		code := C.weft_websocket_close_code(s.handle, &reason)
		return &CloseError{int(code), text(reason)}
	default:
		return s.trip.explain(status, C.weft_websocket_error(s.handle))
	}
}

// Receive waits for the next whole message. After the last, the error is a [*CloseError].
func (s *WebSocket) Receive(ctx context.Context) (MessageKind, []byte, error) {
	s.mu.RLock()
	next, err := s.receive(ctx)
	s.mu.RUnlock()
	if _, closed := err.(*CloseError); closed {
		s.retire()
	}
	return next.kind, next.content, err
}

// Send queues a copy of message. It waits while more than 16 MiB are yet to be sent.
func (s *WebSocket) Send(ctx context.Context, kind MessageKind, message []byte) error {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.send(ctx, kind, message)
}

// Close sends the queued messages and a close frame, and waits up to 60 s for the server's.
func (s *WebSocket) Close(ctx context.Context, code int, reason string) error {
	defer s.trip.end(nil, nil)
	s.mu.RLock()
	err := s.close(ctx, code, reason)
	s.mu.RUnlock()
	if err == nil {
		s.retire()
	}
	return err
}

// Cancel drops the connection, and fails whatever waits with [ErrCanceled]. It works at any time.
func (s *WebSocket) Cancel() {
	s.mu.RLock()
	if s.handle != nil {
		C.weft_websocket_cancel(s.handle)
	}
	s.mu.RUnlock()
	s.retire()
}

// retire frees a socket that has ended. The collector does not see its buffers, and would let many
// pile up.
func (s *WebSocket) retire() {
	defer s.trip.end(nil, nil)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.handle == nil {
		return
	}
	ctx, remains := context.Background(), &s.remains
	next, err := s.receive(ctx)
	for ; err == nil; next, err = s.receive(ctx) {
		remains.unread = append(remains.unread, next)
	}
	remains.receive = err
	remains.send, remains.close = s.send(ctx, BinaryMessage, nil), s.close(ctx, CloseNormal, "")
	s.cleanup.Stop()
	C.weft_websocket_release(s.handle)
	s.handle = nil
}

// receive, send and close need mu.
func (s *WebSocket) receive(ctx context.Context) (message, error) {
	if s.handle == nil {
		return s.remains.take()
	}
	var kind C.weft_message_kind
	var content C.weft_slice
	if err := s.retry(ctx, func(queue *C.weft_queue, tag tag) C.weft_status {
		return C.weft_websocket_try_receive(s.handle, queue, tag, &kind, &content)
	}); err != nil {
		return message{}, err
	}
	return message{MessageKind(kind), bytes.Clone(view(content))}, nil
}

func (s *WebSocket) send(ctx context.Context, kind MessageKind, content []byte) error {
	if s.handle == nil {
		return s.remains.send
	}
	return s.retry(ctx, func(queue *C.weft_queue, tag tag) C.weft_status {
		return C.weft_websocket_try_send(s.handle, C.weft_message_kind(kind), lendBytes(content), queue, tag)
	})
}

func (s *WebSocket) close(ctx context.Context, code int, reason string) error {
	if s.handle == nil {
		return s.remains.close
	}
	return s.retry(ctx, func(queue *C.weft_queue, tag tag) C.weft_status {
		return C.weft_websocket_try_close(s.handle, C.int32_t(code), lend(reason), queue, tag)
	})
}

// take is for the one goroutine that may receive.
func (r *socketRemains) take() (next message, err error) {
	if len(r.unread) == 0 {
		return message{}, r.receive
	}
	next, r.unread = r.unread[0], r.unread[1:]
	return next, nil
}
