package weft

// #include "shim.h"
import "C"

import (
	"context"
	"io"
	"maps"
	"net/http"
	"sync"
)

// A source reads a weft_source. Its owner supplies the handle, and releases it once stop has
// returned true.
type source struct {
	trip    *trip
	trailer *http.Header

	reader sync.Mutex // Held for a whole read, and taken before mu.

	mu      sync.Mutex
	handle  *C.weft_source // nil once stopped.
	touched bool           // A read has been made.
	piece   []byte         // Lent by the handle while there is one.
	end     error          // What follows the piece.
	waiting tag
	own     *[]byte // From bodyPool, if piece is a copy.
}

var bodyPool = sync.Pool{New: func() any { return new([]byte) }}

// detach copies the last piece, so that the handle is needed no more.
func (s *source) detach() {
	if s.handle = nil; len(s.piece) > 0 {
		s.own = bodyPool.Get().(*[]byte)
		*s.own = append((*s.own)[:0], s.piece...)
		s.piece = *s.own
	}
}

// accept needs mu.
func (s *source) accept(piece C.weftgo_piece) {
	s.piece = view(piece.bytes)
	if piece.status < 0 {
		s.end = s.trip.explain(piece.status, C.weft_source_error(s.handle))
	} else if piece.last {
		s.end = io.EOF
	}
	if piece.has_trailers {
		var count C.size_t
		first := C.weft_source_trailers(s.handle, &count)
		if *s.trailer == nil {
			*s.trailer = http.Header{}
		}
		maps.Copy(*s.trailer, goHeader(first, count))
	}
}

func (s *source) read(p []byte) (int, error) {
	s.reader.Lock()
	defer s.reader.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.touched = true
	if len(s.piece) == 0 && s.end == nil && len(p) > 0 {
		s.fill()
	}
	n := copy(p, s.piece)
	if s.piece = s.piece[n:]; len(s.piece) > 0 {
		return n, nil
	}
	return n, s.end
}

// fill waits for a piece or the end. It needs mu, and lets go of it meanwhile.
func (s *source) fill() {
	pump := s.trip.transport.pump
	s.mu.Unlock()
	defer s.mu.Lock()
	pump.retry(context.Background(), func(tag tag) C.weft_status {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.end != nil {
			return C.WEFT_END
		}
		s.waiting = tag
		pump.gate.enter()
		piece := C.weftgo_read(s.handle, pump.queue, tag)
		pump.gate.leave()
		s.accept(piece)
		return piece.status
	})
}

// stop makes this and every later read fail with err, and reports whether it took the handle away.
func (s *source) stop(err error) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stopLocked(err)
}

func (s *source) stopLocked(err error) bool {
	held := s.handle != nil
	s.handle, s.piece, s.end = nil, nil, err
	if s.own != nil {
		bodyPool.Put(s.own)
		s.own = nil
	}
	if held && s.waiting != 0 {
		s.trip.transport.pump.wake(s.waiting)
	}
	return held
}
