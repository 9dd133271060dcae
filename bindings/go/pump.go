package weft

// #include <stdlib.h>
// #include "shim.h"
import "C"

import (
	"context"
	"os"
	"sync"
	"syscall"
	"time"
	"unsafe"
)

const pollBatch = 128

type (
	tag   = C.uint64_t
	event = C.weftgo_event
)

// A pump hands a queue's events to their takers. Its goroutine sleeps on the queue's descriptor in
// Go's poller, and does the network's work when that wakes it.
type pump struct {
	queue      *C.weft_queue
	descriptor *os.File
	gate       gate

	polling sync.Mutex // Held from a poll to the dispatch of its last event, to keep them in order.
	events  *event

	mu         sync.Mutex
	lastTag    tag
	waiters    map[tag]*waiter
	hooks      map[tag]hook
	trips      map[tag]*trip
	assistance assistance
}

// A hook owns the handle that it is given. It runs on whichever goroutine polls, and must not block.
type hook func(C.weft_event)

// A waiter gets at most one event.
type waiter struct {
	tag    tag
	event  event
	signal chan struct{}
}

var waiterPool = sync.Pool{New: func() any { return &waiter{signal: make(chan struct{}, 1)} }}

func startPump(client *C.weft_client) (*pump, error) {
	var queue *C.weft_queue
	if err := statusError(C.weft_queue_new(client, &queue)); err != nil {
		return nil, err
	}
	descriptor, err := pollable(queue)
	if err != nil {
		C.weft_queue_release(queue)
		return nil, err
	}
	p := &pump{
		queue: queue, descriptor: descriptor, gate: newGate(),
		waiters: map[tag]*waiter{}, hooks: map[tag]hook{}, trips: map[tag]*trip{},
	}
	// In Go's memory, cgo would check every pointer of every event on each poll.
	p.events = (*event)(C.malloc(pollBatch * C.sizeof_weftgo_event))
	go p.run()
	return p, nil
}

// pollable duplicates the queue's descriptor, since an os.File closes its own.
func pollable(queue *C.weft_queue) (*os.File, error) {
	fd := C.weft_queue_fd(queue)
	if fd < 0 {
		return nil, statusError(fd)
	}
	duplicate, _, errno := syscall.Syscall(syscall.SYS_FCNTL, uintptr(fd), syscall.F_DUPFD_CLOEXEC, 0)
	if errno != 0 {
		return nil, errorf(ErrSystem, "could not duplicate the queue's descriptor: %w", errno)
	}
	// NewFile gives only non-blocking descriptors to the poller, and only those take deadlines.
	syscall.SetNonblock(int(duplicate), true)
	file := os.NewFile(duplicate, "weft queue")
	if err := file.SetReadDeadline(time.Time{}); err != nil {
		file.Close()
		return nil, errorf(ErrSystem, "could not watch the queue's descriptor: %w", err)
	}
	return file, nil
}

func (p *pump) stop() { p.descriptor.Close() }

func (p *pump) run() {
	defer C.weft_queue_release(p.queue)
	defer C.free(unsafe.Pointer(p.events))
	raw, _ := p.descriptor.SyscallConn() // Fails only for a nil file.
	// This returns when the descriptor is closed.
	raw.Read(func(uintptr) bool {
		p.polling.Lock()
		defer p.polling.Unlock()
		p.poll(0)
		return false
	})
}

// poll dispatches all the events that there are, after waiting up to timeout ms for the first.
func (p *pump) poll(timeout C.int64_t) {
	events := unsafe.Slice(p.events, pollBatch)
	for count := pollBatch; count == pollBatch; timeout = 0 {
		count = int(C.weftgo_poll(p.queue, p.events, pollBatch, timeout))
		for i := range count {
			p.dispatch(&events[i])
		}
	}
}

func (p *pump) dispatch(e *event) {
	var taker hook
	p.mu.Lock()
	switch tag := e.event.tag; e.event.kind {
	case C.WEFT_EVENT_RESPONSE, C.WEFT_EVENT_FAILURE, C.WEFT_EVENT_READABLE, C.WEFT_EVENT_WRITABLE:
		// Only events without a handle are ever given up on.
		if w := p.waiters[tag]; w != nil {
			delete(p.waiters, tag)
			w.event = *e
			w.signal <- struct{}{}
		}
	case C.WEFT_EVENT_RETIRED:
		delete(p.hooks, tag)
	case C.WEFT_EVENT_USER:
		delete(p.trips, tag)
	default:
		taker = p.hooks[tag]
	}
	p.mu.Unlock()
	if taker != nil {
		taker(e.event)
	}
}

func register[T any](p *pump, table map[tag]T, taker T) tag {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lastTag++
	table[p.lastTag] = taker
	return p.lastTag
}

// expect makes a waiter. Recycle it after its signal, or else abandon it.
func (p *pump) expect() *waiter {
	w := waiterPool.Get().(*waiter)
	w.tag = register(p, p.waiters, w)
	return w
}

func (w *waiter) recycle() { waiterPool.Put(w) }

func (p *pump) abandon(w *waiter) {
	p.mu.Lock()
	_, waiting := p.waiters[w.tag]
	delete(p.waiters, w.tag)
	p.mu.Unlock()
	if !waiting {
		<-w.signal
	}
	w.recycle()
}

// wake makes the waiter with this tag, if it is still there, try again.
func (p *pump) wake(t tag) {
	p.dispatch(&event{event: C.weft_event{tag: t, kind: C.WEFT_EVENT_READABLE}})
}

// retry repeats one of weft's _try_ functions until it has a result. If ctx is done first, the
// result is WEFT_AGAIN.
func (p *pump) retry(ctx context.Context, try func(tag) C.weft_status) C.weft_status {
	for ctx.Err() == nil {
		w := p.expect()
		if status := try(w.tag); status != C.WEFT_AGAIN {
			p.abandon(w)
			return status
		}
		select {
		case <-w.signal:
			w.recycle()
		case <-ctx.Done():
			p.abandon(w)
		}
	}
	return C.WEFT_AGAIN
}

func release(e C.weft_event) { C.weft_event_release(&e) }
