package weft

import "time"

const (
	// A call that took less than this was to a server so near that Go's poller was much of its time.
	nearServer = 250 * time.Microsecond
	// In milliseconds. The goroutine holds its thread meanwhile, as in a read of a file.
	assistTimeout  = 1
	longestRespite = 1024
)

// An assistance says when a caller is to wait inside weft, and not for the pump. Under the pump's mu.
type assistance struct {
	near    bool // The last lone call was.
	respite int  // Calls to leave alone, after waiting in vain.
	penalty int  // The last respite.
}

func (a *assistance) due() bool {
	if a.respite > 0 {
		a.respite--
		return false
	}
	return a.near
}

// note backs off after a failure, since the server may be a goroutine that the wait kept from running.
func (a *assistance) note(answered bool) {
	if answered {
		a.penalty /= 2
	} else {
		a.penalty = min(2*a.penalty+1, longestRespite)
		a.respite = a.penalty
	}
}

// assist has the caller of the only call in flight do the pump's work for a moment, which spares it
// two switches of goroutine and Go's poller. It gives the time to pass to timed, or else zero.
func (p *pump) assist(w *waiter) (started time.Time) {
	p.mu.Lock()
	alone := len(p.waiters) == 1
	due := alone && p.assistance.due()
	p.mu.Unlock()
	if !alone {
		return started
	}
	started = time.Now()
	if due && p.polling.TryLock() {
		defer p.polling.Unlock()
		p.poll(assistTimeout)
		p.mu.Lock()
		p.assistance.note(len(w.signal) > 0)
		p.mu.Unlock()
	}
	return started
}

func (p *pump) timed(started time.Time) {
	if started.IsZero() {
		return
	}
	near := time.Since(started) < nearServer
	p.mu.Lock()
	p.assistance.near = near
	p.mu.Unlock()
}
