package weft

// #include "shim.h"
import "C"

import "time"

// A Report says how a call went. See [CallOptions].
type Report struct {
	Attempts []Attempt
	// The body bytes of the last attempt, as on the wire.
	BytesSent, BytesReceived uint64

	// The rest is empty without a response, and the addresses also without a connection.
	Cache                              CacheStatus
	CacheReason                        string // Such as "fresh" or "expired".
	RemoteAddress, LocalAddress, Proxy string
}

// An Attempt is one request of a call. Its times count from the call's start, and are negative for
// what did not happen.
type Attempt struct {
	URL          string
	Reason       AttemptReason
	Acquisition  Acquisition
	ConnectionID uint64 // Attempts with the same number shared a connection.
	StatusCode   int    // 0 without a response.
	Failure      Kind   // 0 without a failure.

	Start, DNSStart, DNSEnd                              time.Duration
	ConnectStart, TLSStart, TLSEnd, ConnectEnd           time.Duration
	RequestStart, RequestEnd, ResponseStart, ResponseEnd time.Duration
}

// AttemptReason says why an attempt was made.
type AttemptReason int32

// AttemptRepeat follows a 408, 417, 421 or 503.
const (
	AttemptFirst          AttemptReason = C.WEFT_ATTEMPT_FIRST
	AttemptRetry          AttemptReason = C.WEFT_ATTEMPT_RETRY
	AttemptRedirect       AttemptReason = C.WEFT_ATTEMPT_REDIRECT
	AttemptAuthentication AttemptReason = C.WEFT_ATTEMPT_AUTHENTICATION
	AttemptRepeat         AttemptReason = C.WEFT_ATTEMPT_REPEAT
	AttemptInterceptor    AttemptReason = C.WEFT_ATTEMPT_INTERCEPTOR
)

// Acquisition says how an attempt came by its connection.
type Acquisition int32

// AcquiredWaited means that another call opened or freed the connection.
const (
	AcquiredNone   Acquisition = C.WEFT_ACQUIRED_NONE
	AcquiredPooled Acquisition = C.WEFT_ACQUIRED_POOLED
	AcquiredWaited Acquisition = C.WEFT_ACQUIRED_WAITED
	AcquiredDialed Acquisition = C.WEFT_ACQUIRED_DIALED
)

func newReport(call *C.weft_call, response *C.weft_response) Report {
	var sent, received C.uint64_t
	C.weft_call_progress(call, &sent, &received)
	report := Report{BytesSent: uint64(sent), BytesReceived: uint64(received)}
	var a C.weft_attempt
	for i := C.uint32_t(0); C.weft_call_attempt(call, i, &a, C.sizeof_weft_attempt) == C.WEFT_OK; i++ {
		report.Attempts = append(report.Attempts, goAttempt(&a))
	}
	if response == nil {
		return report
	}
	report.Cache = CacheStatus(C.weft_response_cache_status(response))
	report.CacheReason = C.GoString(C.weft_response_cache_reason(response))
	if route := C.weft_response_route(response); route != nil {
		report.RemoteAddress = text(C.weft_route_remote_address(route))
		report.LocalAddress = text(C.weft_route_local_address(route))
		report.Proxy = text(C.weft_route_proxy(route))
	}
	return report
}

func goAttempt(a *C.weft_attempt) Attempt {
	type d = time.Duration
	return Attempt{
		URL: text(C.weft_url_text(a.url)), Reason: AttemptReason(a.reason), Acquisition: Acquisition(a.acquisition),
		ConnectionID: uint64(a.connection_id), StatusCode: int(a.status), Failure: Kind(a.failure),
		Start: d(a.start), DNSStart: d(a.dns_start), DNSEnd: d(a.dns_end),
		ConnectStart: d(a.connect_start), TLSStart: d(a.tls_start), TLSEnd: d(a.tls_end), ConnectEnd: d(a.connect_end),
		RequestStart: d(a.request_start), RequestEnd: d(a.request_end),
		ResponseStart: d(a.response_start), ResponseEnd: d(a.response_end),
	}
}
