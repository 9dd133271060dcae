package weft

// #include "shim.h"
import "C"

import (
	"iter"
	"net/http"
	"strconv"
	"strings"
	"sync"
)

var statusLines = sync.OnceValue(func() []string {
	lines := make([]string, 600)
	for code := range lines {
		if reason := http.StatusText(code); reason != "" {
			lines[code] = strconv.Itoa(code) + " " + reason
		}
	}
	return lines
})

func statusLine(code int, reason []byte) string {
	if usual := http.StatusText(code); usual != "" && (len(reason) == 0 || string(reason) == usual) {
		return statusLines()[code]
	}
	return strconv.Itoa(code) + " " + string(reason)
}

// fillResponse sets all but the body and request, as net/http would.
func (e *engine) fillResponse(r *http.Response, head *C.weftgo_head) {
	r.StatusCode = int(head.status)
	r.Status = statusLine(r.StatusCode, view(head.reason))
	r.Header = goHeader(head.headers, head.header_count)
	r.Trailer = takeAnnouncedTrailer(r.Header)
	r.ContentLength = int64(head.length)
	r.Uncompressed = bool(head.decoded)
	if head.secure_route != nil {
		r.TLS = e.tlsStates.of(head.secure_route, uint64(head.connection_id))
	}
	r.ProtoMajor, r.ProtoMinor = int(head.protocol/10), int(head.protocol%10)
	switch head.protocol {
	case C.WEFT_HTTP_2:
		r.Proto = "HTTP/2.0"
		return
	case C.WEFT_HTTP_1_1:
		r.Proto, r.Close = "HTTP/1.1", hasToken(r.Header["Connection"], "close")
	default:
		r.Proto, r.Close = "HTTP/1.0", !hasToken(r.Header["Connection"], "keep-alive")
	}
	if hasToken(r.Header["Transfer-Encoding"], "chunked") {
		r.TransferEncoding = []string{"chunked"}
		delete(r.Header, "Transfer-Encoding")
	}
}

// goResponse copies a borrowed response, without its body.
func goResponse(t *trip, handle *C.weft_response) *http.Response {
	head := C.weftgo_describe(handle)
	r := &http.Response{Body: http.NoBody}
	t.transport.fillResponse(r, &head)
	if request := C.weft_response_request(handle); request != nil {
		r.Request = goRequest(t, request)
	}
	return r
}

// announcedLength is the length of the body that a response to HEAD stands for.
func announcedLength(header http.Header) int64 {
	length, err := strconv.ParseUint(header.Get("Content-Length"), 10, 63)
	if err != nil {
		return -1
	}
	return int64(length)
}

// takeAnnouncedTrailer moves the names in a Trailer field to a map of their own.
func takeAnnouncedTrailer(header http.Header) (trailer http.Header) {
	if names, found := header["Trailer"]; found {
		delete(header, "Trailer")
		trailer = http.Header{}
		for name := range tokens(names) {
			trailer[http.CanonicalHeaderKey(name)] = nil
		}
	}
	return trailer
}

func tokens(values []string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, value := range values {
			for token := range strings.SplitSeq(value, ",") {
				if token = strings.TrimSpace(token); token != "" && !yield(token) {
					return
				}
			}
		}
	}
}

func hasToken(values []string, wanted string) bool {
	for token := range tokens(values) {
		if strings.EqualFold(token, wanted) {
			return true
		}
	}
	return false
}
