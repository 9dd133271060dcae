package weft

// #include "shim.h"
import "C"

import "context"

// CallOptions are the settings of one request for which [net/http.Request] has no field.
type CallOptions struct {
	// Idempotent lets a request go again after a failure, as an Idempotency-Key header does.
	Idempotent bool
	// Duplex lets the response end while the request's body is still open. It needs HTTP/2.
	Duplex bool
	// AlwaysDecode decodes the response even though the request sets Accept-Encoding.
	AlwaysDecode bool
	// GzipBody compresses the request's body as it is sent.
	GzipBody bool
	// CachePartition keeps stored responses apart by this key, in place of Authorization.
	CachePartition string
	// CacheURL stores the response under this URL, and makes POST and QUERY cacheable.
	CacheURL string
	// Report gets the timings of a call that has failed, or whose body has ended or been closed.
	// It runs once for each RoundTrip that started a call.
	Report func(Report)
}

type callOptionsKey struct{}

// WithCallOptions returns a context whose requests have these options, those that
// [net/http.Client] makes to follow redirects included.
func WithCallOptions(ctx context.Context, options CallOptions) context.Context {
	return context.WithValue(ctx, callOptionsKey{}, &options)
}

func (o *CallOptions) flags() C.uint32_t {
	return bit(o.Idempotent, C.WEFT_REQUEST_IDEMPOTENT) | bit(o.Duplex, C.WEFT_REQUEST_DUPLEX) |
		bit(o.AlwaysDecode, C.WEFT_REQUEST_ALWAYS_DECODE)
}

func (o *CallOptions) apply(builder *C.weft_request_builder) {
	if o.CachePartition != "" {
		C.weft_request_builder_set_cache_partition(builder, lend(o.CachePartition))
	}
	if o.CacheURL != "" {
		C.weft_request_builder_set_cache_url(builder, lend(o.CacheURL))
	}
}
