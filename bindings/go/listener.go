package weft

// #include "shim.h"
import "C"

import (
	"context"
	"net/http"
	"sync"
	"time"
)

// A Notice is one step of a call. weft/listener.h says what each kind carries.
type Notice struct {
	Name     string          // Such as "dns_start". The last is "call_end" or "call_failed".
	Context  context.Context // The request's, by which to tell calls apart.
	Time     time.Duration   // Since the call started.
	Value    int64
	Text     string
	Request  *http.Request  // Mostly nil, and without its body.
	Response *http.Response // Likewise.
}

// Listen gives listener every call's notices, in order and one at a time. Calls do not wait for it,
// so notices pile up behind one that is slow.
func Listen(listener func(Notice)) Option {
	return func(c *config) {
		t, box := c.transport, &mailbox{deliver: listener}
		t.tracksTrips = true
		tag := c.addHook(func(e C.weft_event) {
			box.post(t.goNotice((*C.weft_notice)(e.handle)))
			release(e)
		})
		C.weft_client_builder_add_queue_listener(c.builder, c.queue(), tag)
	}
}

func (t *Transport) goNotice(handle *C.weft_notice) Notice {
	trip, _ := t.tripOf(C.weft_call_request(C.weft_notice_call(handle)))
	notice := Notice{
		Name:    C.GoString(C.weft_notice_name(C.weft_notice_kind_of(handle))),
		Context: trip.ctx,
		Time:    time.Duration(C.weft_notice_time(handle)),
		Value:   int64(C.weft_notice_value(handle)),
		Text:    text(C.weft_notice_text(handle)),
	}
	if request := C.weft_notice_request(handle); request != nil {
		notice.Request = goRequest(trip, request)
	}
	if response := C.weft_notice_response(handle); response != nil {
		notice.Response = goResponse(trip, response)
	}
	return notice
}

// A mailbox keeps the user's code off the pump's goroutine. It has one of its own while it has mail.
type mailbox struct {
	deliver func(Notice)

	mu       sync.Mutex
	pending  []Notice
	draining bool
}

func (m *mailbox) post(notice Notice) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.pending = append(m.pending, notice)
	if !m.draining {
		m.draining = true
		go m.drain()
	}
}

func (m *mailbox) take() (batch []Notice) {
	m.mu.Lock()
	defer m.mu.Unlock()
	batch, m.pending, m.draining = m.pending, nil, len(m.pending) > 0
	return batch
}

func (m *mailbox) drain() {
	for batch := m.take(); batch != nil; batch = m.take() {
		for _, notice := range batch {
			m.deliver(notice)
		}
	}
}
