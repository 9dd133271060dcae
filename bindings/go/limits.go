package weft

// #include "shim.h"
import "C"

import (
	"math"
	"runtime"
	"time"
)

// Dispatcher limits how many calls run at once. Its settings can change while calls run.
type Dispatcher struct{ t *Transport }

// Dispatcher returns the dispatcher that t shares with the transports derived from it.
func (t *Transport) Dispatcher() Dispatcher { return Dispatcher{t} }

func (d Dispatcher) with(use func(*C.weft_dispatcher)) {
	use(C.weft_client_dispatcher(d.t.client))
	runtime.KeepAlive(d.t)
}

func limit(count int) C.uint32_t {
	if count <= 0 {
		return math.MaxUint32
	}
	return clamp(count)
}

// SetMaxCalls makes further calls wait, oldest first. Default: 0, no limit.
func (d Dispatcher) SetMaxCalls(count int) {
	d.with(func(h *C.weft_dispatcher) { C.weft_dispatcher_set_max_calls(h, limit(count)) })
}

// SetMaxCallsPerHost is the same for each host name.
func (d Dispatcher) SetMaxCallsPerHost(count int) {
	d.with(func(h *C.weft_dispatcher) { C.weft_dispatcher_set_max_calls_per_host(h, limit(count)) })
}

// SetMaxQueuedCalls fails with [ErrQueueFull] a call that would wait beyond this many. Default: 0,
// no bound.
func (d Dispatcher) SetMaxQueuedCalls(count int) {
	d.with(func(h *C.weft_dispatcher) { C.weft_dispatcher_set_max_queued_calls(h, clamp(count)) })
}

// QueuedCalls counts the calls that wait for a slot.
func (d Dispatcher) QueuedCalls() (count int) {
	d.with(func(h *C.weft_dispatcher) { count = int(C.weft_dispatcher_queued_calls(h)) })
	return count
}

// RunningCalls counts the calls that have a slot.
func (d Dispatcher) RunningCalls() (count int) {
	d.with(func(h *C.weft_dispatcher) { count = int(C.weft_dispatcher_running_calls(h)) })
	return count
}

// CancelAll cancels every call that waits, runs or is still receiving its body.
func (d Dispatcher) CancelAll() {
	d.with(func(h *C.weft_dispatcher) { C.weft_dispatcher_cancel_all(h) })
}

// OnIdle runs idle on a new goroutine each time that the dispatcher's last call has finished.
// Derived transports share one such function.
func OnIdle(idle func()) Option {
	return func(c *config) {
		tag := c.addHook(func(C.weft_event) { go idle() })
		c.fail(statusError(C.weft_dispatcher_set_queue_idle_hook(C.weft_client_dispatcher(c.parent), c.queue(), tag)))
	}
}

// Pool holds the connections. Its settings can change while calls run.
type Pool struct{ t *Transport }

// Pool returns the pool that t shares with the transports derived from it.
func (t *Transport) Pool() Pool { return Pool{t} }

func (p Pool) with(use func(*C.weft_pool)) {
	use(C.weft_client_pool(p.t.client))
	runtime.KeepAlive(p.t)
}

// SetMaxIdleConnections counts over all hosts. 0 keeps none. Default: 100.
func (p Pool) SetMaxIdleConnections(count int) {
	p.with(func(h *C.weft_pool) { C.weft_pool_set_max_idle_connections(h, clamp(count)) })
}

// SetKeepAlive says how long a connection may sit idle. Default: 90 s.
func (p Pool) SetKeepAlive(duration time.Duration) {
	p.with(func(h *C.weft_pool) { C.weft_pool_set_keep_alive(h, millis(duration)) })
}

// SetMaxAge keeps new calls off older connections, so that DNS changes are seen. Default: 0, none.
func (p Pool) SetMaxAge(age time.Duration) {
	p.with(func(h *C.weft_pool) { C.weft_pool_set_max_age(h, millis(age)) })
}

// SetMaxConnectionsPerHost makes further calls wait for a connection. Default: 0, no limit.
func (p Pool) SetMaxConnectionsPerHost(count int) {
	p.with(func(h *C.weft_pool) { C.weft_pool_set_max_connections_per_host(h, clamp(count)) })
}

// Connections counts the open connections.
func (p Pool) Connections() (count int) {
	p.with(func(h *C.weft_pool) { count = int(C.weft_pool_connections(h)) })
	return count
}

// IdleConnections counts those that carry no call.
func (p Pool) IdleConnections() (count int) {
	p.with(func(h *C.weft_pool) { count = int(C.weft_pool_idle_connections(h)) })
	return count
}
