package weft

// #include "shim.h"
import "C"

import (
	"context"
	"io"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
)

// A sink writes to a weft_sink, with backpressure. It may be closed during a write.
type sink struct {
	trip *trip

	writer sync.Mutex // Held for a whole write, and taken before mu.

	mu     sync.Mutex
	handle *C.weft_sink // nil once closed.
}

// use runs action unless the sink is closed.
func (s *sink) use(action func(*C.weft_sink) C.weft_status) C.weft_status {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.handle == nil {
		return C.WEFT_ERR_CANCELED
	}
	gate := s.trip.transport.pump.gate
	gate.enter()
	defer gate.leave()
	return action(s.handle)
}

func (s *sink) Write(p []byte) (n int, err error) {
	s.writer.Lock()
	defer s.writer.Unlock()
	pump := s.trip.transport.pump
	var written C.size_t
	status := pump.retry(context.Background(), func(tag tag) C.weft_status {
		return s.use(func(handle *C.weft_sink) C.weft_status {
			status := C.weft_sink_try_write(handle, lendBytes(p[n:]), pump.queue, tag, &written)
			n += int(written)
			return status
		})
	})
	if status == C.WEFT_ERR_CANCELED {
		return n, net.ErrClosed
	}
	return n, statusError(status)
}

// finish ends the body. weft itself tells the reader of a wrong length or a bad trailer.
func (s *sink) finish(trailer http.Header) {
	s.use(func(handle *C.weft_sink) C.weft_status {
		return C.weftgo_finish_sink(handle, lendBytes(packHeader(trailer)))
	})
}

func (s *sink) fail(err error) {
	failure := s.trip.export(ErrBody, err)
	defer C.weft_error_release(failure)
	s.use(func(handle *C.weft_sink) C.weft_status {
		C.weft_sink_fail(handle, failure)
		return C.WEFT_OK
	})
}

// Close fails an unfinished body, which wakes a blocked write.
func (s *sink) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	C.weft_sink_release(s.handle)
	s.handle = nil
	return nil
}

// newPipe makes a one-shot body, which the caller releases, and a sink that ends with the trip.
func newPipe(t *trip, length int64) (*C.weft_body, *sink, error) {
	var body *C.weft_body
	var handle *C.weft_sink
	status := C.weft_body_new_pipe(t.transport.client, absent, C.int64_t(length), &body, &handle)
	if status < 0 {
		return nil, nil, statusError(status)
	}
	s := &sink{trip: t, handle: handle}
	t.closeAtEnd(s)
	return body, s, nil
}

// An upload copies a Go body into a sink, and closes it exactly once.
type upload struct {
	body    io.ReadCloser
	length  int64
	trailer *http.Header // Read once the body has ended.
	reading atomic.Bool
	closed  atomic.Bool
}

var chunkPool = sync.Pool{New: func() any { return new([128 << 10]byte) }}

func newUpload(t *trip, body io.ReadCloser, length int64, trailer *http.Header) *upload {
	u := &upload{body: body, length: length, trailer: trailer}
	t.closeAtEnd(u)
	return u
}

func (u *upload) Close() error {
	if u.closed.Swap(true) {
		return nil
	}
	return u.body.Close()
}

func (u *upload) copyTo(s *sink) {
	defer s.Close()
	defer u.Close()
	chunk := chunkPool.Get().(*[128 << 10]byte)
	defer chunkPool.Put(chunk)
	for sent := int64(0); !u.closed.Load(); {
		u.reading.Store(true)
		n, err := u.body.Read(chunk[:])
		u.reading.Store(false)
		if _, refusal := s.Write(chunk[:n]); refusal != nil {
			return
		}
		if sent += int64(n); err == io.EOF || err != nil && sent == u.length {
			s.finish(*u.trailer)
			return
		}
		if err != nil {
			s.fail(err)
			return
		}
	}
}

func oneShotBody(t *trip, body io.ReadCloser, length int64, trailer *http.Header) (*C.weft_body, error) {
	u := newUpload(t, body, length, trailer)
	pipe, s, err := newPipe(t, length)
	if err == nil {
		go u.copyTo(s)
	}
	return pipe, err
}

// repeatableBody sends the request's Body the first time, and then what GetBody gives.
func repeatableBody(t *trip, request *http.Request, length int64) (*C.weft_body, error) {
	first := newUpload(t, request.Body, length, &request.Trailer)
	getBody, pump := request.GetBody, t.transport.pump
	tag := register(pump, pump.hooks, func(e C.weft_event) {
		s, u := &sink{trip: t, handle: (*C.weft_sink)(e.handle)}, first
		first = nil
		go func() {
			if u == nil {
				again, err := getBody()
				if err != nil {
					s.fail(err)
					s.Close()
					return
				}
				u = newUpload(t, again, length, &request.Trailer)
			}
			u.copyTo(s)
		}()
	})
	var body *C.weft_body
	status := C.weft_body_new_queue_producer(pump.queue, tag, absent, C.int64_t(length), &body)
	return body, statusError(status)
}
