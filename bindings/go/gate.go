package weft

// #include "shim.h"
import "C"

import "runtime"

// A gate bounds the goroutines that are inside weft. Each that waits there for weft's lock holds a
// thread, and Go would start another for the next, and so on.
type gate chan struct{}

func newGate() gate { return make(gate, max(runtime.GOMAXPROCS(0), 2)) }

func (g gate) enter() { g <- struct{}{} }

func (g gate) leave() { <-g }

// submit releases the call if it fails.
func (p *pump) submit(call *C.weft_call, tag tag) error {
	p.gate.enter()
	defer p.gate.leave()
	status := C.weft_call_submit(call, p.queue, tag)
	if status != C.WEFT_OK {
		C.weft_call_release(call)
	}
	return statusError(status)
}

func (p *pump) cancel(call *C.weft_call) {
	p.gate.enter()
	C.weft_call_cancel(call)
	p.gate.leave()
}

func (p *pump) releaseCall(call *C.weft_call, response *C.weft_response) {
	p.gate.enter()
	C.weftgo_release(call, response)
	p.gate.leave()
}
