package weft

// #include "shim.h"
import "C"

import (
	"context"
	"io"
	"net/http"
)

// A responseBody owns its call and response until it has been read, closed or canceled.
type responseBody struct {
	source
	call     *C.weft_call
	response *C.weft_response
	detached *C.weft_source // The handle, if the response no longer owns it.
	endsTrip bool           // False for a call that an interceptor proceeded with.
	unwatch  func() bool    // Stops watching the context. Under mu, and may be nil.
}

// await takes a submitted call, waits for its result and fills in r.
func (b *responseBody) await(call *C.weft_call, w *waiter, request *http.Request, r *http.Response) (*http.Response, error) {
	defer w.recycle()
	b.call = call
	if err := b.awaitEvent(w, request); err != nil {
		b.release()
		return nil, err
	}
	b.adopt(&w.event, request, r)
	return r, nil
}

func (b *responseBody) awaitEvent(w *waiter, request *http.Request) error {
	var reason *Error
	ctx := request.Context()
	if done := ctx.Done(); done == nil && request.Cancel == nil {
		<-w.signal
	} else {
		select {
		case <-w.signal:
		case <-done:
			reason = contextError(ctx)
		case <-request.Cancel:
			reason = errorf(ErrCanceled, "the request was canceled")
		}
	}
	if reason != nil {
		b.trip.transport.pump.cancel(b.call)
		<-w.signal
	}
	e := w.event.event
	if e.kind == C.WEFT_EVENT_RESPONSE && reason == nil {
		return nil
	}
	defer release(e)
	failure := &Error{Phase: PhaseResponseHeaders, Delivery: MaybeProcessed}
	if e.kind == C.WEFT_EVENT_FAILURE {
		failure = b.trip.explain(0, (*C.weft_error)(e.handle))
	}
	// A hook or the request's body may have seen the context end first.
	if reason == nil && ctx.Err() != nil {
		reason = contextError(ctx)
	}
	if reason == nil {
		return failure
	}
	reason.Phase, reason.Delivery = failure.Phase, failure.Delivery
	return reason
}

// adopt takes the event's response.
func (b *responseBody) adopt(e *event, request *http.Request, r *http.Response) {
	t := b.trip
	b.response, b.handle, b.trailer = (*C.weft_response)(e.event.handle), e.head.source, &r.Trailer
	t.transport.fillResponse(r, &e.head)
	r.Request, r.Body = request, b
	if e.head.followed_up {
		r.Request = goRequest(t, C.weft_response_request(b.response))
	}
	if request.Method == http.MethodHead {
		r.ContentLength = announcedLength(r.Header)
	}
	b.accept(e.first)

	switch {
	case r.StatusCode == http.StatusSwitchingProtocols && b.endsTrip && t.upgrade != nil:
		// As in net/http, the connection is now the caller's and outlives the context.
		r.Body = upgraded{b, t.upgrade}
	case b.end == io.EOF:
		b.detach()
		if len(b.piece) == 0 {
			r.Body = http.NoBody
		}
		b.release()
	default:
		b.watch(request.Context())
	}
}

// watch ends the body with ctx. As in net/http, reads then give the bare cause.
func (b *responseBody) watch(ctx context.Context) {
	if ctx.Done() == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.unwatch = context.AfterFunc(ctx, func() {
		b.mu.Lock()
		held := b.handle != nil && b.stopLocked(context.Cause(ctx))
		b.mu.Unlock()
		if held {
			b.trip.transport.pump.cancel(b.call)
			b.release()
		}
	})
}

func (b *responseBody) Read(p []byte) (int, error) {
	n, err := b.read(p)
	if err != nil && b.stop(err) {
		b.release()
	}
	return n, err
}

func (b *responseBody) Close() error {
	if b.stop(http.ErrBodyReadAfterClose) {
		b.release()
	}
	return nil
}

// release runs once, for whoever took the handle away.
func (b *responseBody) release() {
	if b.unwatch != nil {
		b.unwatch()
	}
	if b.endsTrip {
		b.trip.end(b.call, b.response)
	} else {
		C.weft_source_release(b.detached)
		b.trip.transport.pump.releaseCall(b.call, b.response)
	}
}

// upgraded is the body of a 101 response, which is an [io.ReadWriteCloser].
type upgraded struct {
	io.ReadCloser
	io.Writer
}
