package weft

// #include "shim.h"
import "C"

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"syscall"
)

// Kind says what failed. Test for one with [errors.Is].
type Kind int32

// The kinds of failure. weft/types.h describes each.
const (
	ErrNoMemory       Kind = C.WEFT_ERR_NOMEM
	ErrInvalid        Kind = C.WEFT_ERR_INVALID
	ErrState          Kind = C.WEFT_ERR_STATE
	ErrLimit          Kind = C.WEFT_ERR_LIMIT
	ErrURL            Kind = C.WEFT_ERR_URL
	ErrCanceled       Kind = C.WEFT_ERR_CANCELED
	ErrTimeout        Kind = C.WEFT_ERR_TIMEOUT
	ErrDNS            Kind = C.WEFT_ERR_DNS
	ErrConnect        Kind = C.WEFT_ERR_CONNECT
	ErrForbidden      Kind = C.WEFT_ERR_FORBIDDEN
	ErrProxy          Kind = C.WEFT_ERR_PROXY
	ErrTLS            Kind = C.WEFT_ERR_TLS
	ErrCertificate    Kind = C.WEFT_ERR_CERTIFICATE
	ErrPin            Kind = C.WEFT_ERR_PIN
	ErrConnectionLost Kind = C.WEFT_ERR_CONNECTION_LOST
	ErrStreamReset    Kind = C.WEFT_ERR_STREAM_RESET
	ErrTruncated      Kind = C.WEFT_ERR_TRUNCATED
	ErrProtocol       Kind = C.WEFT_ERR_PROTOCOL
	ErrDecoding       Kind = C.WEFT_ERR_DECODING
	ErrFollowUps      Kind = C.WEFT_ERR_FOLLOW_UPS
	ErrBody           Kind = C.WEFT_ERR_BODY
	ErrFile           Kind = C.WEFT_ERR_FILE
	ErrHook           Kind = C.WEFT_ERR_HOOK
	ErrRejected       Kind = C.WEFT_ERR_REJECTED
	ErrQueueFull      Kind = C.WEFT_ERR_QUEUE_FULL
	ErrSystem         Kind = C.WEFT_ERR_SYSTEM
	ErrForked         Kind = C.WEFT_ERR_FORKED
)

// Error returns the kind's stable name, such as "timeout".
func (k Kind) Error() string { return C.GoString(C.weft_status_name(C.weft_status(k))) }

// Phase says what a call was doing when it failed.
type Phase int32

// The phases of a call, in order.
const (
	PhaseNone            Phase = C.WEFT_PHASE_NONE
	PhaseQueue           Phase = C.WEFT_PHASE_QUEUE
	PhaseHook            Phase = C.WEFT_PHASE_HOOK
	PhaseCache           Phase = C.WEFT_PHASE_CACHE
	PhasePool            Phase = C.WEFT_PHASE_POOL
	PhaseDNS             Phase = C.WEFT_PHASE_DNS
	PhaseConnect         Phase = C.WEFT_PHASE_CONNECT
	PhaseProxy           Phase = C.WEFT_PHASE_PROXY
	PhaseTLS             Phase = C.WEFT_PHASE_TLS
	PhaseRequest         Phase = C.WEFT_PHASE_REQUEST
	PhaseResponseHeaders Phase = C.WEFT_PHASE_RESPONSE_HEADERS
	PhaseResponseBody    Phase = C.WEFT_PHASE_RESPONSE_BODY
)

func (p Phase) String() string { return C.GoString(C.weft_phase_name(C.weft_phase(p))) }

// Delivery says whether the server may have acted on a request that failed.
type Delivery int32

// After NotSent and Refused, any request can go again.
const (
	NotSent        Delivery = C.WEFT_DELIVERY_NOT_SENT
	Refused        Delivery = C.WEFT_DELIVERY_REFUSED
	MaybeProcessed Delivery = C.WEFT_DELIVERY_MAYBE_PROCESSED
)

func (d Delivery) String() string { return C.GoString(C.weft_delivery_name(C.weft_delivery(d))) }

// Cause says whose number an error's Code is.
type Cause int32

// The owners of codes.
const (
	CauseNone       Cause = C.WEFT_CAUSE_NONE
	CauseErrno      Cause = C.WEFT_CAUSE_ERRNO
	CauseResolver   Cause = C.WEFT_CAUSE_RESOLVER
	CauseTLS        Cause = C.WEFT_CAUSE_TLS
	CauseX509       Cause = C.WEFT_CAUSE_X509
	CauseHTTP2      Cause = C.WEFT_CAUSE_HTTP2
	CauseHTTPStatus Cause = C.WEFT_CAUSE_HTTP_STATUS
)

// Error is a failure of weft's, and a [net.Error]. With [errors.Is] it matches its [Kind], what it
// wraps, and the standard library's error of the same meaning: [context.DeadlineExceeded],
// [os.ErrDeadlineExceeded], [context.Canceled] or [io.ErrUnexpectedEOF].
type Error struct {
	Kind     Kind
	Phase    Phase
	Delivery Delivery
	Cause    Cause
	Code     int64
	Message  string
	// Err is a [syscall.Errno], a context's cause, or the error of your interceptor, authenticator
	// or request body. It may be nil.
	Err error
	// Response is the answer that refused to open a WebSocket or an event source, and otherwise nil.
	// Its body can be read while the context lasts. Close it, or else the garbage collector will.
	Response *http.Response
}

func (e *Error) Error() string { return "weft: " + e.Message }

func (e *Error) Unwrap() error { return e.Err }

// Is serves [errors.Is].
func (e *Error) Is(target error) bool {
	switch target {
	case context.DeadlineExceeded, os.ErrDeadlineExceeded:
		return e.Kind == ErrTimeout
	case context.Canceled:
		return e.Kind == ErrCanceled
	case io.ErrUnexpectedEOF:
		return e.Kind == ErrTruncated
	}
	return target == e.Kind
}

// Timeout reports whether a timeout or deadline ended the call.
func (e *Error) Timeout() bool { return e.Kind == ErrTimeout }

// Temporary is Timeout, and completes [net.Error].
func (e *Error) Temporary() bool { return e.Timeout() }

func errorf(kind Kind, format string, arguments ...any) *Error {
	err := fmt.Errorf(format, arguments...)
	return &Error{Kind: kind, Message: err.Error(), Err: errors.Unwrap(err)}
}

// goError copies a borrowed error. Without one, it describes the status.
func goError(status C.weft_status, failure *C.weft_error) *Error {
	if failure == nil {
		return errorf(Kind(status), "failed with the status %v", Kind(status))
	}
	e := &Error{
		Kind:     Kind(C.weft_error_kind(failure)),
		Phase:    Phase(C.weft_error_phase(failure)),
		Delivery: Delivery(C.weft_error_delivery(failure)),
		Cause:    Cause(C.weft_error_cause(failure)),
		Code:     int64(C.weft_error_cause_code(failure)),
		Message:  C.GoString(C.weft_error_message(failure)),
	}
	if e.Cause == CauseErrno {
		e.Err = syscall.Errno(e.Code)
	}
	return e
}

// statusError is nil unless the status is a failure.
func statusError(status C.weft_status) error { return takeError(status, nil) }

// takeError is statusError with the details of an error, which it releases.
func takeError(status C.weft_status, failure *C.weft_error) error {
	if status >= 0 {
		return nil
	}
	defer C.weft_error_release(failure)
	return goError(status, failure)
}

// check runs a function whose last parameter is an error.
func check(run func(failure **C.weft_error) C.weft_status) error {
	var failure *C.weft_error
	status := run(&failure)
	return takeError(status, failure)
}

// contextError describes a context that is done.
func contextError(ctx context.Context) *Error {
	if ctx.Err() == context.DeadlineExceeded {
		return errorf(ErrTimeout, "%w", context.Cause(ctx))
	}
	return errorf(ErrCanceled, "%w", context.Cause(ctx))
}

// cError makes the error with which Go code fails a call. The caller releases it.
func cError(kind Kind, err error) *C.weft_error {
	message := err.Error()
	if own := (*Error)(nil); errors.As(err, &own) {
		kind = own.Kind
	}
	var failure *C.weft_error
	C.weft_error_new(C.weft_status(kind), lend(message), &failure)
	return failure
}
