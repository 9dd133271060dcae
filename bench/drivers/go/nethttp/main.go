// Command nethttp is the driver for Go's own transport.
package main

import (
	"crypto/tls"
	"crypto/x509"
	"log"
	"net/http"
	"os"
	"runtime"

	"bench/workload"
)

const window = 16 << 20

func tlsConfig(o *workload.Options) *tls.Config {
	config := &tls.Config{
		ClientSessionCache: tls.NewLRUClientSessionCache(0),
		// The default also makes a post-quantum key share, which the servers ignore.
		CurvePreferences: []tls.CurveID{tls.X25519, tls.CurveP256},
	}
	if o.CA != "" {
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(workload.Must(os.ReadFile(o.CA))) {
			log.Fatalf("no certificate in %s", o.CA)
		}
	}
	return config
}

// limited makes a burst wait its turn. Left to the transport, it stalls.
type limited struct {
	*http.Transport
	slots chan struct{}
}

func (l limited) RoundTrip(request *http.Request) (*http.Response, error) {
	l.slots <- struct{}{}
	defer func() { <-l.slots }()
	return l.Transport.RoundTrip(request)
}

func main() {
	o := workload.Parse()
	transport := &http.Transport{
		TLSClientConfig:     tlsConfig(o),
		DisableCompression:  !o.Gzip,
		MaxIdleConnsPerHost: o.Limit,
		Protocols:           new(http.Protocols),
		HTTP2: &http.HTTP2Config{
			StrictMaxConcurrentRequests: true,
			MaxReceiveBufferPerStream:   window,
		},
	}
	transport.Protocols.SetHTTP1(o.HTTP == 1)
	transport.Protocols.SetHTTP2(o.HTTP == 2)
	if o.HTTP == 2 {
		transport.MaxConnsPerHost = 1
	}
	if o.Upload != "" || o.Expect > workload.ReadSize {
		transport.ReadBufferSize = workload.ReadSize
		transport.WriteBufferSize = workload.ReadSize
	}
	var roundTripper http.RoundTripper = transport
	if o.Concurrency > o.Limit {
		roundTripper = limited{transport, make(chan struct{}, o.Limit)}
	}
	workload.Measure(o, runtime.Version(), roundTripper)
}
