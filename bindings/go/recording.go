package weft

// #include "shim.h"
import "C"

import (
	"cmp"
	"io"
	"os"
	"runtime"
)

// LogLevel says how much [Log] writes.
type LogLevel int32

// LogBasic is the method, URL, status, time and sizes. LogBody adds the start of text bodies.
const (
	LogBasic   LogLevel = C.WEFT_LOG_BASIC
	LogHeaders LogLevel = C.WEFT_LOG_HEADERS
	LogBody    LogLevel = C.WEFT_LOG_BODY
)

// Secrets says what a log or recording hides, besides credentials and cookies.
type Secrets struct {
	Hide []string // The names of headers and query parameters.
	Show bool     // Hides nothing at all.
}

// LogOptions is the argument of [Log].
type LogOptions struct {
	Level   LogLevel // Default: LogBasic.
	Network bool     // Logs every exchange as on the wire, in place of every call.
	Secrets Secrets
}

// Log writes calls to file as text, from its place among the interceptors. The file may be closed
// once the transport is made.
func Log(file *os.File, o LogOptions) Option {
	return func(c *config) {
		var logger *C.weft_logger
		raw, err := file.SyscallConn()
		if err == nil {
			err = raw.Control(func(fd uintptr) {
				c.fail(statusError(C.weft_logger_new_fd(C.weft_log_level(cmp.Or(o.Level, LogBasic)), C.int32_t(fd), &logger)))
			})
		}
		if c.fail(err); logger == nil {
			return
		}
		defer C.weft_logger_release(logger)
		for _, name := range o.Secrets.Hide {
			c.fail(statusError(C.weft_logger_hide(logger, lend(name))))
		}
		C.weft_logger_set_show_secrets(logger, C.bool(o.Secrets.Show))
		if o.Network {
			C.weft_client_builder_add_network_logger(c.builder, logger)
		} else {
			C.weft_client_builder_add_logger(c.builder, logger)
		}
	}
}

// HAR is a recording of calls, which a browser's network panel opens.
type HAR struct{ handle *C.weft_har }

// HAROptions is the argument of [NewHAR].
type HAROptions struct {
	MaxBytes     uint64 // The oldest entries are dropped past this. Default: 16 MiB.
	MaxBodyBytes uint64 // How much of each body to keep. Default: none.
	Secrets      Secrets
}

// NewHAR makes an empty recording.
func NewHAR(o HAROptions) (*HAR, error) {
	var handle *C.weft_har
	if err := statusError(C.weft_har_new(C.uint64_t(o.MaxBytes), C.uint64_t(o.MaxBodyBytes), &handle)); err != nil {
		return nil, err
	}
	har := &HAR{handle}
	defer runtime.KeepAlive(har)
	runtime.AddCleanup(har, func(h *C.weft_har) { C.weft_har_release(h) }, handle)
	C.weft_har_set_show_secrets(handle, C.bool(o.Secrets.Show))
	for _, name := range o.Secrets.Hide {
		if err := statusError(C.weft_har_hide(handle, lend(name))); err != nil {
			return nil, err
		}
	}
	return har, nil
}

// Record adds every attempt to har. Default: nil, no recording.
func Record(har *HAR) Option {
	return func(c *config) {
		C.weft_client_builder_set_har(c.builder, cmp.Or(har, &HAR{}).handle)
		runtime.KeepAlive(har)
	}
}

// WriteTo writes the entries so far as JSON.
func (h *HAR) WriteTo(w io.Writer) (total int64, err error) {
	defer runtime.KeepAlive(h)
	var json *C.weft_source
	status := C.weft_har_export(h.handle, &json)
	defer C.weft_source_release(json)
	for piece := absent; status == C.WEFT_OK && err == nil; {
		if status = C.weft_source_read(json, &piece); status == C.WEFT_OK {
			var n int
			n, err = w.Write(view(piece))
			total += int64(n)
		}
	}
	return total, cmp.Or(err, statusError(status))
}
