package weft

// #include "shim.h"
import "C"

import (
	"context"
	"net/http"
)

// A refusalBody is that of a response that refused to become a WebSocket or an event stream.
type refusalBody struct {
	*heldSource
	ctx context.Context
	// end ends the trip. It keeps the stream reachable, whose cleanup does so for a forgotten body.
	end func()
}

// A heldSource has a reference of its own to its handle.
type heldSource struct {
	source
	held *C.weft_source
}

func (s *heldSource) abort(err error) {
	if s.stop(err) {
		C.weft_source_release(s.held)
	}
}

func (s *heldSource) Close() error {
	s.abort(http.ErrBodyReadAfterClose)
	return nil
}

// explainRefusal gives err the response that caused it, whose body then sees to calling end.
// Without such a response, it calls end at once.
func (t *trip) explainRefusal(ctx context.Context, err error, response *C.weft_response, end func()) error {
	failure, _ := err.(*Error)
	if failure == nil || failure.Cause != CauseHTTPStatus || response == nil {
		end()
		return err
	}
	failure.Response = goResponse(t, response)
	handle := C.weft_source_retain(C.weft_response_body(response))
	// A builder takes away the response's own reference, so that ours is the one to close the body.
	C.weft_response_builder_release(C.weft_response_builder_new(response))
	body := &heldSource{source{trip: t, handle: handle, trailer: new(http.Header)}, handle}
	t.closeAtEnd(body)
	failure.Response.Body = &refusalBody{body, ctx, end}
	return failure
}

func (b *refusalBody) Read(p []byte) (int, error) {
	abort := func() { b.abort(context.Cause(b.ctx)) }
	if b.ctx.Err() != nil {
		abort()
	}
	// Only during a read, or a lasting context would keep a forgotten body for ever.
	defer context.AfterFunc(b.ctx, abort)()
	return b.read(p)
}

func (b *refusalBody) Close() error {
	b.end()
	return nil
}
