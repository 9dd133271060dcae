package weft

// #include "shim.h"
import "C"

import (
	"cmp"
	"context"
	"io"
	"iter"
	"net/http"
	"runtime"
	"sync"
	"time"
)

// Event is a server-sent event.
type Event struct {
	Type string // "message" unless the server named another.
	Data string
	ID   string // The last that the server set, in this event or before.
}

// EventSourceOptions is the argument of [Transport.OpenEventSource].
type EventSourceOptions struct {
	Reconnect     bool          // With Last-Event-ID, when the stream ends or the network fails.
	IdleTimeout   time.Duration // The longest silence. Default: none.
	MaxEventBytes uint64        // Default: 16 MiB.
}

// EventSource is a stream of server-sent events, for one goroutine at a time to receive from.
type EventSource struct {
	// Response is the answer that first opened the stream.
	Response *http.Response

	trip    *trip
	unwatch func() bool
	cleanup runtime.Cleanup

	mu     sync.RWMutex         // Shared for any use of the handle, once the stream is open.
	handle *C.weft_event_source // nil once closed. The rest is what it last said.
	end    error
	wait   C.int64_t
}

// OpenEventSource sends request and waits for a stream, which lasts until it is closed or the
// request's context is done. options may be nil. For a refusal, the [Error] has [CauseHTTPStatus]
// and the Response.
func (t *Transport) OpenEventSource(request *http.Request, options *EventSourceOptions) (*EventSource, error) {
	trip := new(trip)
	trip.begin(t, request.Context())
	handle, err := newEventSource(trip, request)
	if err != nil {
		trip.end(nil, nil)
		return nil, err
	}
	s := &EventSource{handle: handle, trip: trip}
	s.cleanup = runtime.AddCleanup(s, func(h *C.weft_event_source) {
		C.weft_event_source_release(h)
		trip.end(nil, nil)
	}, handle)
	s.unwatch = context.AfterFunc(trip.ctx, s.cancel)

	if err = s.configure(cmp.Or(options, &EventSourceOptions{})); err == nil {
		err = s.retry(func(queue *C.weft_queue, tag tag) C.weft_status {
			return C.weft_event_source_try_open(handle, queue, tag)
		})
	}
	if err != nil && err != io.EOF {
		s.unwatch()
		return nil, trip.explainRefusal(trip.ctx, err, C.weft_event_source_response(handle), s.cancel)
	}
	s.Response = goResponse(trip, C.weft_event_source_response(handle))
	return s, nil
}

func newEventSource(t *trip, request *http.Request) (handle *C.weft_event_source, err error) {
	built, err := buildRequest(t, request, nil)
	if err != nil {
		return nil, err
	}
	defer C.weft_request_release(built)
	err = statusError(C.weft_event_source_new(t.transport.client, built, &handle))
	return handle, err
}

func (s *EventSource) configure(o *EventSourceOptions) error {
	C.weft_event_source_set_idle_timeout(s.handle, millis(o.IdleTimeout))
	if o.MaxEventBytes > 0 {
		C.weft_event_source_set_max_event_bytes(s.handle, C.uint64_t(o.MaxEventBytes))
	}
	if C.weft_event_source_set_reconnect(s.handle, C.bool(o.Reconnect)) != C.WEFT_OK {
		return errorf(ErrInvalid, "to reconnect, a request with a Body needs GetBody")
	}
	return nil
}

func (s *EventSource) retry(try func(*C.weft_queue, tag) C.weft_status) error {
	defer runtime.KeepAlive(s)
	ctx, pump := s.trip.ctx, s.trip.transport.pump
	switch status := pump.retry(ctx, func(tag tag) C.weft_status { return try(pump.queue, tag) }); {
	case status == C.WEFT_OK:
		return nil
	case status == C.WEFT_END:
		return io.EOF
	case ctx.Err() != nil:
		failure := contextError(ctx)
		failure.Delivery = MaybeProcessed
		return failure
	default:
		return s.trip.explain(status, C.weft_event_source_error(s.handle))
	}
}

// Receive waits for the next event. When the stream is over, the error is [io.EOF].
func (s *EventSource) Receive() (Event, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.receive()
}

// receive needs mu.
func (s *EventSource) receive() (Event, error) {
	if s.handle == nil {
		return Event{}, s.end
	}
	var e C.weft_server_event
	if err := s.retry(func(queue *C.weft_queue, tag tag) C.weft_status {
		return C.weft_event_source_try_receive(s.handle, queue, tag, &e)
	}); err != nil {
		return Event{}, err
	}
	return Event{Type: text(e._type), Data: text(e.data), ID: text(e.id)}, nil
}

// All yields the events until the stream is over. A failure is the last thing that it yields.
func (s *EventSource) All() iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		for {
			if event, err := s.Receive(); err == io.EOF || !yield(event, err) || err != nil {
				return
			}
		}
	}
}

// Retry returns the reconnection time that the server last asked for, if it has.
func (s *EventSource) Retry() (wait time.Duration, asked bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	retry := s.wait
	if s.handle != nil {
		retry = C.weft_event_source_retry(s.handle)
	}
	return time.Duration(max(retry, 0)) * time.Millisecond, retry >= 0
}

// Close ends the stream, and fails a waiting Receive with [ErrCanceled]. It works at any time.
func (s *EventSource) Close() error {
	s.unwatch()
	s.cancel()
	s.retire()
	return nil
}

func (s *EventSource) cancel() {
	s.mu.RLock()
	if s.handle != nil {
		C.weft_event_source_cancel(s.handle)
	}
	s.mu.RUnlock()
	s.trip.end(nil, nil)
}

// retire frees a stream that has ended. The collector does not see its buffers, and would let many
// pile up.
func (s *EventSource) retire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.handle == nil {
		return
	}
	for s.end == nil {
		_, s.end = s.receive()
	}
	s.wait = C.weft_event_source_retry(s.handle)
	s.cleanup.Stop()
	C.weft_event_source_release(s.handle)
	s.handle = nil
}
