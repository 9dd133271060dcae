package weft

// #include "shim.h"
import "C"

import (
	"net/http"
	"sync"
)

// A bodyLoan keeps a request's body for a hook until the trip ends.
type bodyLoan struct {
	trip *trip
	mu   sync.Mutex
	body *C.weft_body // nil once returned.
}

// retain gives nil once the trip has ended.
func (l *bodyLoan) retain() *C.weft_body {
	l.mu.Lock()
	defer l.mu.Unlock()
	return C.weft_body_retain(l.body)
}

func (l *bodyLoan) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	C.weft_body_release(l.body)
	l.body = nil
	return nil
}

func (l *bodyLoan) lend(trailer *http.Header) *lentBody {
	return &lentBody{loan: l, source: source{trip: l.trip, trailer: trailer}}
}

// A lentBody opens its body at the first read, so one that is only passed on is never copied.
type lentBody struct {
	source
	loan   *bodyLoan
	opened *C.weft_source // Under mu.
}

// unread gives the body, for the caller to release, unless it has been read from.
func (b *lentBody) unread() *C.weft_body {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.opened != nil {
		return nil
	}
	return b.loan.retain()
}

func (b *lentBody) open() (opened bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.opened != nil || b.end != nil {
		return false
	}
	body := b.loan.retain()
	if body == nil {
		b.end = http.ErrBodyReadAfterClose
		return false
	}
	defer C.weft_body_release(body)
	var handle *C.weft_source
	b.end = check(func(failure **C.weft_error) C.weft_status {
		return C.weft_body_open(body, &handle, failure)
	})
	b.handle, b.opened = handle, handle
	return true
}

func (b *lentBody) Read(p []byte) (int, error) {
	if b.open() {
		b.trip.closeAtEnd(b)
	}
	return b.read(p)
}

func (b *lentBody) Close() error {
	if b.stop(http.ErrBodyReadAfterClose) {
		C.weft_source_release(b.opened)
	}
	return nil
}
