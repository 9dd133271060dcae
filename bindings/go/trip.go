package weft

// #include "shim.h"
import "C"

import (
	"context"
	"errors"
	"io"
	"net/http"
	"sync"
)

// A trip is the Go side of one call, from its start to the end of its response's body. The calls
// that its interceptors proceed with share it.
type trip struct {
	transport *Transport
	ctx       context.Context
	options   *CallOptions // May be nil.
	id        tag          // 0 unless hooks can find the trip.
	call      *C.weft_call // Only for hooks to compare. nil for a WebSocket or an event source.
	upgrade   *sink        // The way to the server after a 101.

	mu      sync.Mutex
	ended   bool
	closers []io.Closer
	// The last Go error to have gone into weft, and the message by which it is known on its return.
	failure error
	message string
}

func (t *trip) begin(transport *Transport, ctx context.Context) {
	t.transport, t.ctx = transport, ctx
	if t.options, _ = ctx.Value(callOptionsKey{}).(*CallOptions); t.options != nil {
		// A hook's own calls, such as for a token, must not take on these options.
		t.ctx = context.WithValue(ctx, callOptionsKey{}, nil)
	}
	if transport.tracksTrips {
		t.id = register(transport.pump, transport.pump.trips, t)
	}
}

// tripOf finds the trip that request belongs to. For a call that weft started by itself or that has
// ended, it makes one, which the caller ends.
func (t *Transport) tripOf(request *C.weft_request) (found *trip, made bool) {
	id := tag(C.weftgo_id(request))
	t.pump.mu.Lock()
	defer t.pump.mu.Unlock()
	if found = t.pump.trips[id]; found != nil {
		return found, false
	}
	return &trip{transport: t, ctx: context.Background()}, true
}

// start submits the request. The caller releases the call.
func (t *trip) start(request *http.Request, tag tag) (*C.weft_call, error) {
	if t.ctx.Err() != nil {
		closeBody(request)
		return nil, contextError(t.ctx)
	}
	draft, err := newDraft(request)
	if err != nil {
		return nil, err
	}
	defer draft.recycle()
	client, pump := t.transport.client, t.transport.pump
	if t.id == 0 && t.options == nil && !draft.streams() {
		pump.gate.enter()
		started := C.weftgo_start(client, lendBytes(draft.packed), draft.flags, pump.queue, tag)
		pump.gate.leave()
		return started.call, takeError(started.status, started.error)
	}

	built, err := draft.build(t, nil)
	if err != nil {
		return nil, err
	}
	defer C.weft_request_release(built)
	var call *C.weft_call
	if err := statusError(C.weft_call_new(client, built, &call)); err != nil {
		return nil, err
	}
	t.call = call
	return call, pump.submit(call, tag)
}

// closeAtEnd sees that closer is closed by the end of the trip, which frees whoever is blocked in it.
func (t *trip) closeAtEnd(closer io.Closer) {
	t.mu.Lock()
	ended := t.ended
	if !ended {
		t.closers = append(t.closers, closer)
	}
	t.mu.Unlock()
	if ended {
		closer.Close()
	}
}

// end releases call and response, either of which may be nil.
func (t *trip) end(call *C.weft_call, response *C.weft_response) {
	t.mu.Lock()
	ended, closers := t.ended, t.closers
	t.ended, t.closers = true, nil
	t.mu.Unlock()

	if t.options != nil && t.options.Report != nil && call != nil {
		defer t.options.Report(newReport(call, response))
	}
	if call != nil {
		t.transport.pump.releaseCall(call, response)
	}
	for _, closer := range closers {
		// Closing a server's request body waits for any read that is under way.
		if upload, ok := closer.(*upload); ok && upload.reading.Load() {
			go upload.Close()
		} else {
			closer.Close()
		}
	}
	if t.id != 0 && !ended {
		// By way of the queue, so that the call's last notices still find the trip.
		C.weft_queue_post(t.transport.pump.queue, t.id)
	}
}

// export makes the error with which Go code fails the call. The caller releases it.
func (t *trip) export(kind Kind, err error) *C.weft_error {
	failure := cError(kind, err)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.failure, t.message = err, C.GoString(C.weft_error_message(failure))
	return failure
}

// explain is goError, but gives an exported error its identity back.
func (t *trip) explain(status C.weft_status, failure *C.weft_error) *Error {
	e := goError(status, failure)
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.failure == nil || t.message != e.Message {
		return e
	}
	e.Err = t.failure
	if inner := (*Error)(nil); errors.As(e.Err, &inner) {
		e.Phase, e.Cause, e.Code = inner.Phase, inner.Cause, inner.Code
		if e.Err == error(inner) {
			e.Message, e.Err = inner.Message, inner.Err
		}
	}
	return e
}
