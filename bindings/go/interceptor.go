package weft

// #include "shim.h"
import "C"

import (
	"fmt"
	"io"
	"net/http"
	"runtime/debug"
	"sync"
)

// An Interceptor stands between a call and the rest of the chain, which is next. It runs on a
// goroutine of its own, with the caller's context, and may block. The request is its own copy, to
// change freely. It closes the body of any response that it does not return. Its error, or its
// panic, fails the call. For the cache's revalidations, which have no caller, the context is
// [context.Background].
type Interceptor func(request *http.Request, next http.RoundTripper) (*http.Response, error)

// Intercept adds an application interceptor, after those added before. It runs once per call, cache
// hits included, and may use next any number of times.
func Intercept(interceptor Interceptor) Option {
	return func(c *config) {
		C.weft_client_builder_add_queue_interceptor(c.builder, c.queue(), c.addInterceptor(interceptor))
	}
}

// InterceptNetwork adds a network interceptor. It runs once per exchange, sees the headers and
// encoded bytes of the wire, and must use next exactly once, for the same origin.
func InterceptNetwork(interceptor Interceptor) Option {
	return func(c *config) {
		C.weft_client_builder_add_queue_network_interceptor(c.builder, c.queue(), c.addInterceptor(interceptor))
	}
}

func (c *config) addInterceptor(interceptor Interceptor) tag {
	t := c.transport
	t.tracksTrips = true
	return c.addHook(func(e C.weft_event) {
		handle := (*C.weft_chain)(e.handle)
		call := C.weft_chain_call(handle)
		trip, made := t.tripOf(C.weft_call_request(call))
		// A revalidation in the background has its request from a call that it must outlast.
		if trip.call != nil && trip.call != call {
			trip, made = t.tripOf(nil)
		}
		go (&chain{trip: trip, ownsTrip: made, handle: handle}).run(interceptor)
	})
}

// guard turns a hook's panic into an error, since its goroutine has no caller to recover it.
func guard(run func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &PanicError{Value: value, Stack: debug.Stack()}
		}
	}()
	return run()
}

// PanicError is the panic of an interceptor or another hook.
type PanicError struct {
	Value any
	Stack []byte
}

func (e *PanicError) Error() string { return fmt.Sprint("a hook panicked: ", e.Value) }

// A chain is a call suspended at an interceptor, and that interceptor's next.
type chain struct {
	trip     *trip
	ownsTrip bool

	mu      sync.Mutex
	handle  *C.weft_chain // nil once finished.
	answers []answer
}

// An answer is a response that the interceptor was given.
type answer struct {
	response *http.Response
	body     io.ReadCloser
	length   int64
	// A copy without the body, which keeps what http.Response lacks, such as the cache's verdict.
	head *C.weft_response
}

func (c *chain) run(interceptor Interceptor) {
	handle := c.handle
	// Deferred, so that even runtime.Goexit ends the call.
	defer c.close()
	err := guard(func() error {
		response, err := interceptor(lendRequest(c.trip, C.weft_chain_request(handle)), c)
		if err == nil && response == nil {
			return errorf(ErrHook, "an interceptor returned neither a response nor an error")
		}
		if err != nil {
			return err
		}
		return c.finish(handle, response)
	})
	if err != nil {
		failure := c.trip.export(ErrHook, err)
		C.weft_chain_fail(handle, failure)
		C.weft_error_release(failure)
	}
}

func (c *chain) close() {
	if c.ownsTrip {
		defer c.trip.end(nil, nil)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, each := range c.answers {
		C.weft_response_release(each.head)
	}
	C.weft_chain_release(c.handle)
	c.handle, c.answers = nil, nil
}

func (c *chain) retain() *C.weft_chain {
	c.mu.Lock()
	defer c.mu.Unlock()
	return C.weft_chain_retain(c.handle)
}

func (c *chain) proceed(request *http.Request, tag tag) (*C.weft_call, error) {
	handle := c.retain()
	if handle == nil {
		closeBody(request)
		return nil, errorf(ErrState, "next was used after its interceptor had returned")
	}
	defer C.weft_chain_release(handle)
	built, err := buildRequest(c.trip, request, C.weft_chain_request(handle))
	if err != nil {
		return nil, err
	}
	defer C.weft_request_release(built)
	var call *C.weft_call
	if err := statusError(C.weft_chain_proceed(handle, built, &call)); err != nil {
		return nil, err
	}
	return call, c.trip.transport.pump.submit(call, tag)
}

func (c *chain) RoundTrip(request *http.Request) (*http.Response, error) {
	pump := c.trip.transport.pump
	w := pump.expect()
	call, err := c.proceed(request, w.tag)
	if err != nil {
		pump.abandon(w)
		return nil, err
	}
	defer w.recycle()
	b := &responseBody{source: source{trip: c.trip}, call: call}
	if err := b.awaitEvent(w, request); err != nil {
		b.release()
		return nil, err
	}
	head := splitHead(b, &w.event)
	r := new(http.Response)
	b.adopt(&w.event, request, r)
	c.trip.closeAtEnd(b)

	c.mu.Lock()
	defer c.mu.Unlock()
	if c.handle == nil {
		C.weft_response_release(head)
	} else {
		c.answers = append(c.answers, answer{r, r.Body, r.ContentLength, head})
	}
	return r, nil
}

// splitHead moves the source of the event's response to b, and returns a copy of the rest.
func splitHead(b *responseBody, e *event) (head *C.weft_response) {
	b.detached = C.weft_source_retain(e.head.source)
	builder := C.weft_response_builder_new((*C.weft_response)(e.event.handle))
	var empty *C.weft_body
	C.weft_body_new_bytes(absent, lend(""), &empty)
	C.weft_response_builder_set_body(builder, empty)
	C.weft_body_release(empty)
	C.weft_response_builder_build(builder, &head, nil)
	return head
}
