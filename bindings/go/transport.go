package weft

// #include "shim.h"
import "C"

import (
	"cmp"
	"net/http"
	"net/url"
	"runtime"
	"slices"
	"time"
	"weak"
)

// Transport is an [http.RoundTripper]. Make one with [New] and share it between goroutines.
type Transport struct {
	client *C.weft_client
	*engine
	hooks []*hook // The pump holds these weakly, so a hook may refer to its own transport.
	// Hooks need to find the trip that a request belongs to.
	tracksTrips bool
}

// An engine is what derived transports share. Its pump runs for as long as it is reachable.
type engine struct {
	pump      *pump
	tlsStates tlsStates
}

// An Option is a setting for [New] or [Transport.Derive]. Later ones win.
type Option func(*config)

type config struct {
	parent    *C.weft_client
	builder   *C.weft_client_builder
	transport *Transport
	err       error
}

// New makes a transport with its own connections. Its defaults are those that net/http's users
// expect: it leaves redirects to [http.Client], has no read or write timeout and no limit on calls,
// allows 30 s to connect, keeps 100 idle connections for 90 s, and takes its proxy from
// [http.ProxyFromEnvironment].
func New(options ...Option) (*Transport, error) {
	var client *C.weft_client
	if err := statusError(C.weft_client_new(&client)); err != nil {
		return nil, err
	}
	defer C.weft_client_release(client)
	p, err := startPump(client)
	if err != nil {
		return nil, err
	}
	root := &Transport{client: client, engine: &engine{pump: p}}
	runtime.AddCleanup(root.engine, (*pump).stop, p)

	root.Dispatcher().SetMaxCalls(0)
	root.Dispatcher().SetMaxCallsPerHost(0)
	root.Pool().SetMaxIdleConnections(100)
	root.Pool().SetKeepAlive(90 * time.Second)
	defaults := []Option{
		FollowRedirects(false), ConnectTimeout(30 * time.Second), ReadTimeout(0), WriteTimeout(0),
		ProxySelector(proxyFromEnvironment),
	}
	return root.Derive(append(defaults, options...)...)
}

func proxyFromEnvironment(target *url.URL) ([]*url.URL, error) {
	proxy, err := http.ProxyFromEnvironment(&http.Request{URL: target})
	return []*url.URL{proxy}, err
}

// Derive makes a transport that starts from t's settings and shares its dispatcher, connections and
// cache.
func (t *Transport) Derive(options ...Option) (*Transport, error) {
	defer runtime.KeepAlive(t)
	derived := &Transport{engine: t.engine, hooks: slices.Clone(t.hooks), tracksTrips: t.tracksTrips}
	c := &config{parent: t.client, builder: C.weft_client_builder_new(t.client), transport: derived}
	for _, option := range options {
		option(c)
	}
	if c.err != nil {
		C.weft_client_builder_release(c.builder)
		return nil, c.err
	}
	var client *C.weft_client
	if err := check(func(failure **C.weft_error) C.weft_status {
		return C.weft_client_builder_build(c.builder, &client, failure)
	}); err != nil {
		return nil, err
	}
	derived.client = client
	runtime.AddCleanup(derived, func(client *C.weft_client) { C.weft_client_release(client) }, client)
	return derived, nil
}

// fail keeps the first error. err may be nil.
func (c *config) fail(err error) { c.err = cmp.Or(c.err, err) }

func (c *config) queue() *C.weft_queue { return c.transport.pump.queue }

// addHook registers taker for as long as the transport, or one derived from it, is reachable.
func (c *config) addHook(taker hook) tag {
	t := c.transport
	t.hooks = append(t.hooks, &taker)
	reference := weak.Make(&taker)
	return register(t.pump, t.pump.hooks, func(e C.weft_event) {
		if taker := reference.Value(); taker != nil {
			(*taker)(e)
		} else {
			release(e)
		}
	})
}

// RoundTrip makes one call, and returns when the response's headers have arrived. Its errors are
// of the type [*Error]. [WithCallOptions] gives a request settings of its own.
func (t *Transport) RoundTrip(request *http.Request) (*http.Response, error) {
	// One allocation holds all three.
	call := new(struct {
		trip     trip
		body     responseBody
		response http.Response
	})
	trip := &call.trip
	trip.begin(t, request.Context())
	call.body.trip, call.body.endsTrip = trip, true

	w := t.pump.expect()
	handle, err := trip.start(request, w.tag)
	if err != nil {
		t.pump.abandon(w)
		trip.end(nil, nil)
		return nil, err
	}
	defer t.pump.timed(t.pump.assist(w))
	return call.body.await(handle, w, request, &call.response)
}

// CloseIdleConnections closes the connections that carry no call.
func (t *Transport) CloseIdleConnections() {
	t.Pool().with(func(pool *C.weft_pool) { C.weft_pool_evict_all(pool) })
}

// Preconnect starts opening a connection to the origin of rawURL, unless there is one. It reports
// only a bad URL: the first call meets any other failure again.
func (t *Transport) Preconnect(rawURL string) error {
	defer runtime.KeepAlive(t)
	return withURL(rawURL, func(parsed *C.weft_url) error {
		return statusError(C.weft_client_preconnect(t.client, parsed))
	})
}

func withURL(rawURL string, use func(*C.weft_url) error) error {
	var parsed *C.weft_url
	if err := check(func(failure **C.weft_error) C.weft_status {
		return C.weft_url_parse(lend(rawURL), nil, &parsed, failure)
	}); err != nil {
		return err
	}
	defer C.weft_url_release(parsed)
	return use(parsed)
}
