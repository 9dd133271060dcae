package weft

// #include "shim.h"
import "C"

import (
	"cmp"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
)

// Bodies in memory up to this size cross with their request. Larger ones are streamed.
const largestInlineBody = 256 << 10

// A draft is a request on its way into weft.
type draft struct {
	request *http.Request
	packed  packed
	flags   C.uint32_t
	stream  bool // The body is still to be read.
}

var draftPool = sync.Pool{New: func() any { return new(draft) }}

// newDraft closes the request's body, unless it leaves that to build.
func newDraft(request *http.Request) (*draft, error) {
	d := draftPool.Get().(*draft)
	*d = draft{request: request, packed: d.packed[:0], flags: C.WEFT_REQUEST_ANY_BODY | C.WEFT_REQUEST_KEEP_COOKIES}
	err := d.packTarget()
	if err == nil {
		err = d.packContent()
	}
	if !d.stream {
		closeBody(request)
	}
	if err != nil {
		return nil, err
	}
	d.packHeaders()
	return d, nil
}

func (d *draft) recycle() {
	d.request = nil
	draftPool.Put(d)
}

func closeBody(request *http.Request) {
	if request.Body != nil {
		request.Body.Close()
	}
}

func (d *draft) streams() bool { return d.stream || d.flags&C.WEFT_REQUEST_UPGRADE != 0 }

// packTarget refuses the parts of a URL that would become other parts once they are joined.
func (d *draft) packTarget() error {
	u := d.request.URL
	if u == nil {
		return errorf(ErrURL, "the request has no URL")
	}
	if d.request.Method == http.MethodConnect {
		return errorf(ErrInvalid, "the method CONNECT is not supported")
	}
	if u.Scheme != "https" && u.Scheme != "http" {
		return errorf(ErrURL, "the scheme %q is neither http nor https", u.Scheme)
	}
	if u.Host == "" || !isPlain(u.Host) || strings.ContainsAny(u.Host, `/\?@`) {
		return errorf(ErrURL, "the URL's host %q is not valid", u.Host)
	}
	target := u.RequestURI()
	if target[0] != '/' || !isPlain(target) {
		return errorf(ErrURL, "the URL's path and query must start with / and hold no # or control byte")
	}
	p := d.packed.item(cmp.Or(d.request.Method, http.MethodGet))
	p = p.length(uint32(len(u.Scheme) + len("://") + len(u.Host) + len(target)))
	d.packed = append(append(append(append(p, u.Scheme...), "://"...), u.Host...), target...)
	return nil
}

func isPlain(part string) bool {
	for i := range len(part) {
		if c := part[i]; c < ' ' || c == 0x7f || c == '#' {
			return false
		}
	}
	return true
}

func (d *draft) packContent() error {
	r := d.request
	if r.Body == nil || r.Body == http.NoBody {
		if r.Body == nil && r.ContentLength != 0 {
			return errorf(ErrBody, "the request has a ContentLength of %d and no Body", r.ContentLength)
		}
		if r.Method == http.MethodPost || r.Method == http.MethodPut || r.Method == http.MethodPatch {
			d.packed = d.packed.item("")
		} else {
			d.packed = d.packed.absent()
		}
		return nil
	}
	// These are the marks of what http.NewRequest makes of bytes and strings, which cannot block.
	_, writes := r.Body.(io.WriterTo)
	length := d.length()
	if !writes || r.GetBody == nil || length < 0 || length > largestInlineBody {
		d.packed, d.stream = d.packed.absent(), true
		return nil
	}
	p := slices.Grow(d.packed.length(uint32(length)), int(length)+1)
	n, err := io.ReadFull(r.Body, p[len(p):len(p)+int(length)+1])
	if err != nil && err != io.EOF && err != io.ErrUnexpectedEOF {
		return errorf(ErrBody, "%w", err)
	}
	if int64(n) != length {
		return errorf(ErrBody, "the body does not have its declared %d bytes", length)
	}
	d.packed = p[:len(p)+n]
	return nil
}

// length is that of a body that exists, or -1. Trailers need a chunked body.
func (d *draft) length() int64 {
	r := d.request
	if r.ContentLength <= 0 || len(r.Trailer) > 0 || slices.Contains(r.TransferEncoding, "chunked") {
		return -1
	}
	return r.ContentLength
}

// packHeaders gives the request's fields the meaning that they have in net/http.
func (d *draft) packHeaders() {
	r, p := d.request, d.packed
	if r.Host != "" && r.Host != r.URL.Host {
		p = p.field("Host", r.Host)
	}
	for name, values := range r.Header {
		switch name {
		case "Host", "Content-Length", "Transfer-Encoding", "Trailer":
			continue
		case "User-Agent":
			if len(values) == 0 || values[0] == "" {
				p = p.item(name).absent()
				continue
			}
		case "Idempotency-Key", "X-Idempotency-Key":
			d.flags |= C.WEFT_REQUEST_IDEMPOTENT
		case "Upgrade":
			if r.ContentLength == 0 && !d.stream && hasToken(r.Header["Connection"], "upgrade") {
				d.flags |= C.WEFT_REQUEST_UPGRADE
			}
		}
		p = p.field(name, values...)
	}
	if r.Close && !hasToken(r.Header["Connection"], "close") {
		p = p.field("Connection", "close")
	}
	if d.stream && len(r.Trailer) > 0 {
		p = p.field("Trailer", strings.Join(slices.Sorted(maps.Keys(r.Trailer)), ","))
	}
	d.packed = p
}

// build makes a request of the trip. base is the one that a hook was given, or nil for the first.
func (d *draft) build(t *trip, base *C.weft_request) (*C.weft_request, error) {
	options := &CallOptions{}
	if base != nil {
		d.flags |= C.weft_request_flags(base)
	} else if t.options != nil {
		options = t.options
	}
	builder := C.weftgo_request_builder(base, lendBytes(d.packed), d.flags|options.flags())
	options.apply(builder)
	if base == nil && t.id != 0 {
		C.weftgo_set_id(builder, C.uintptr_t(t.id))
	}
	if d.streams() {
		body, err := d.streamedBody(t, base)
		if err != nil {
			C.weft_request_builder_release(builder)
			return nil, err
		}
		C.weft_request_builder_set_body(builder, body)
		C.weft_body_release(body)
	}
	var built *C.weft_request
	err := check(func(failure **C.weft_error) C.weft_status {
		return C.weft_request_builder_build(builder, &built, failure)
	})
	if err != nil || !options.GzipBody {
		return built, err
	}
	defer C.weft_request_release(built)
	var gzipped *C.weft_request
	err = statusError(C.weft_request_new_gzipped(built, &gzipped))
	return gzipped, err
}

func (d *draft) streamedBody(t *trip, base *C.weft_request) (body *C.weft_body, err error) {
	r := d.request
	if lent, ok := r.Body.(*lentBody); ok {
		if body := lent.unread(); body != nil {
			return body, nil
		}
	}
	switch {
	case !d.stream && base != nil:
		return C.weft_body_retain(C.weft_request_body(base)), nil
	case !d.stream:
		body, t.upgrade, err = newPipe(t, -1)
		return body, err
	case r.GetBody != nil:
		return repeatableBody(t, r, d.length())
	default:
		return oneShotBody(t, r.Body, d.length(), &r.Trailer)
	}
}

// buildRequest converts a request whole. The caller releases the result.
func buildRequest(t *trip, request *http.Request, base *C.weft_request) (*C.weft_request, error) {
	d, err := newDraft(request)
	if err != nil {
		return nil, err
	}
	defer d.recycle()
	return d.build(t, base)
}

// goURL parses one of weft's URLs, which may hold a stray % that net/url refuses.
func goURL(handle *C.weft_url) *url.URL {
	whole := text(C.weft_url_text(handle))
	parsed, err := url.Parse(whole)
	if err != nil {
		scheme, rest, _ := strings.Cut(whole, "://")
		authority, _, _ := strings.Cut(rest, "/")
		parsed = &url.URL{
			Scheme: scheme, Host: authority[strings.LastIndex(authority, "@")+1:],
			Opaque: text(C.weft_url_path(handle)), RawQuery: text(C.weft_url_query(handle)),
		}
	}
	return parsed
}

// goRequest copies a request, without its body.
func goRequest(t *trip, handle *C.weft_request) *http.Request {
	var count C.size_t
	first := C.weft_request_headers(handle, &count)
	r := &http.Request{
		Method: text(C.weft_request_method(handle)),
		URL:    goURL(C.weft_request_url(handle)),
		Header: goHeader(first, count),
		Proto:  "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
	}
	// An empty Host follows the URL when a hook changes that.
	if host := r.Header.Get("Host"); host != r.URL.Host {
		r.Host = host
	}
	delete(r.Header, "Host")
	r.Trailer = takeAnnouncedTrailer(r.Header)
	return r.WithContext(t.ctx)
}

// lendRequest is goRequest with a body that can be read or sent on until the trip ends.
func lendRequest(t *trip, handle *C.weft_request) *http.Request {
	r := goRequest(t, handle)
	body := C.weft_request_body(handle)
	if body == nil || C.weft_request_flags(handle)&C.WEFT_REQUEST_UPGRADE != 0 {
		return r
	}
	if r.ContentLength = int64(C.weft_body_length(body)); r.ContentLength == 0 {
		r.Body = http.NoBody
		return r
	}
	loan := &bodyLoan{trip: t, body: C.weft_body_retain(body)}
	t.closeAtEnd(loan)
	r.Body = loan.lend(&r.Trailer)
	if !C.weft_body_one_shot(body) {
		r.GetBody = func() (io.ReadCloser, error) { return loan.lend(new(http.Header)), nil }
	}
	return r
}
