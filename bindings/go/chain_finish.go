package weft

// #include "shim.h"
import "C"

import (
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// answerBehind finds the answer that r is, or is a copy of.
func (c *chain) answerBehind(r *http.Response) (found answer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, each := range c.answers {
		if body, ok := r.Body.(*responseBody); each.response == r || ok && each.body == body {
			found = each
		}
	}
	return found
}

func (c *chain) finish(handle *C.weft_chain, r *http.Response) error {
	behind := c.answerBehind(r)
	body, err := c.exportBody(r, behind)
	if err != nil {
		return err
	}
	defer C.weft_body_release(body)

	header := maps.Clone(r.Header)
	if length := C.weft_body_length(body); length != 0 {
		delete(header, "Content-Length")
	}
	fields := packHeader(header)
	if length := C.weft_body_length(body); length > 0 {
		fields = fields.field("Content-Length", strconv.FormatInt(int64(length), 10))
	}
	fields = fields.field("Trailer", slices.Sorted(maps.Keys(r.Trailer))...)
	fields = fields.field("Transfer-Encoding", r.TransferEncoding...)
	reason, matches := strings.CutPrefix(r.Status, strconv.Itoa(r.StatusCode)+" ")
	if !matches {
		reason = ""
	}

	builder := C.weft_response_builder_new(behind.head)
	C.weft_response_builder_set_status(builder, C.int32_t(r.StatusCode), lend(reason))
	C.weft_response_builder_set_body(builder, body)
	C.weftgo_replace_headers(builder, lendBytes(fields))
	var built *C.weft_response
	if err := check(func(failure **C.weft_error) C.weft_status {
		return C.weft_response_builder_build(builder, &built, failure)
	}); err != nil {
		return err
	}
	defer C.weft_response_release(built)
	C.weft_chain_finish(handle, built) // If this fails, the call has its error already.
	return nil
}

// exportBody takes r's body. One that nothing has read from moves on without a copy.
func (c *chain) exportBody(r *http.Response, behind answer) (body *C.weft_body, err error) {
	if r.Body == nil || r.Body == http.NoBody {
		status := C.weft_body_new_bytes(absent, lend(""), &body)
		return body, statusError(status)
	}
	length := r.ContentLength
	if own, ok := r.Body.(*responseBody); ok {
		if body, length = own.giveUp(); body != nil {
			return body, nil
		}
	} else if length <= 0 || length == behind.length {
		length = -1 // A length that came with another body cannot be trusted.
	}
	content := r.Body
	if c.ownsTrip {
		content, c.ownsTrip = lastOfTrip{content, c.trip}, false
	}
	return oneShotBody(c.trip, content, length, &r.Trailer)
}

// lastOfTrip is a body that ends its trip when it is closed.
type lastOfTrip struct {
	io.ReadCloser
	trip *trip
}

func (b lastOfTrip) Close() error {
	defer b.trip.end(nil, nil)
	return b.ReadCloser.Close()
}

// giveUp makes a body of what is left, if that is all in memory or all still in weft. Otherwise it
// gives only the length of what is left, or -1.
func (b *responseBody) giveUp() (body *C.weft_body, length int64) {
	b.mu.Lock()
	length = -1
	if b.end == io.EOF {
		length = int64(len(b.piece))
	} else if b.end == nil && !b.touched {
		length = int64(C.weft_source_length(b.handle))
	}
	if b.end == io.EOF && len(*b.trailer) == 0 {
		C.weft_body_new_bytes(absent, lendBytes(b.piece), &body)
	} else if b.end == nil && !b.touched && len(b.piece) == 0 {
		C.weft_body_new_source(absent, C.int64_t(length), b.handle, &body)
	}
	b.mu.Unlock()
	if body != nil {
		b.Close()
	}
	return body, length
}
