// Package weft is an [net/http.RoundTripper] over libweft, with interceptors, a response cache,
// WebSockets and server-sent events.
//
//	transport, err := weft.New()
//	if err != nil {
//		log.Fatal(err)
//	}
//	client := &http.Client{Transport: transport}
//
// A waiting call costs a goroutine and no thread, and C never calls into Go. The garbage collector
// frees everything but response bodies, WebSockets and event sources, which must be closed.
package weft

// #cgo pkg-config: weft
// #include <weft.h>
import "C"

// Version returns the release of the running libweft, such as "0.1.0".
func Version() string { return C.GoString(C.weft_version()) }
