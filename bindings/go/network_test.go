package weft_test

import (
	"encoding/base64"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"example.com/weft"
)

var loopback = netip.MustParseAddr("127.0.0.1")

// named is a request for the fixture's server under a name that only a test can resolve.
func (f *fixture) named(host string) *http.Request {
	return must(http.NewRequestWithContext(f.Context(), "GET", strings.Replace(f.URL, "127.0.0.1", host, 1), nil))
}

// answerDNS gives every name the address 127.0.0.1.
func answerDNS(w http.ResponseWriter, r *http.Request) {
	message := must(io.ReadAll(r.Body))
	if r.Method == "GET" {
		message = must(base64.RawURLEncoding.DecodeString(r.URL.Query().Get("dns")))
	}
	end := 12 + strings.IndexByte(string(message[12:]), 0) + 5
	message = append([]byte{message[0], message[1], 0x81, 0x80, 0, 1, 0, 0, 0, 0, 0, 0}, message[12:end]...)
	if asksForIPv4 := message[end-3] == 1; asksForIPv4 {
		message[7] = 1
		message = append(message, 0xc0, 12, 0, 1, 0, 1, 0, 0, 0, 60, 0, 4, 127, 0, 0, 1)
	}
	w.Header().Set("Content-Type", "application/dns-message")
	w.Write(message)
}

func TestDNSOverHTTPS(t *testing.T) {
	var method atomic.Value
	f := serve(t, 2, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/dns" {
			method.Store(r.Method)
			answerDNS(w, r)
		}
	}, weft.Proxy(""), weft.InsecureSkipVerify(true))
	server := weft.DoHServer{URL: f.named("dns.weft.test").URL.String() + "/dns", Bootstrap: []netip.Addr{loopback}}
	f.with(weft.DNSOverHTTPS(server)).do(f.named("weft.test"))
	f.equal(method.Load(), "GET")
	f.with(weft.DNSOverHTTPS(server)).fails(f.named("printer"), weft.ErrDNS)

	server.Post, server.PrivateNames = true, true
	f.with(weft.DNSOverHTTPS(server)).do(f.named("printer"))
	f.equal(method.Load(), "POST")
}

func TestAUnixSocket(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(hello))
	server.Listener.Close()
	server.Listener = must(net.Listen("unix", t.TempDir()+"/socket"))
	f := start(t, 1, server, weft.UnixSocket(server.Listener.Addr().String()))
	f.equal(f.content(f.do(must(http.NewRequest("GET", "http://weft.test/", nil)))), "hello")
}

func TestTheChoiceOfAddresses(t *testing.T) {
	f := serve(t, 1, func(w http.ResponseWriter, r *http.Request) {
		io.WriteString(w, netip.MustParseAddrPort(r.RemoteAddr).Addr().String())
	}, weft.Proxy(""), weft.DNSOverride("weft.test", 0, loopback))
	f.equal(f.content(f.with(weft.Interface("127.0.0.2")).get("/")), "127.0.0.2")
	f.with(weft.IPVersion(6)).fails(f.named("weft.test"), weft.ErrDNS)
	f.equal(f.with(weft.IPVersion(4), weft.FastFallback(false)).do(f.named("weft.test")).StatusCode, 200)
	f.equal(f.with(weft.PublicOnly(netip.MustParsePrefix("127.0.0.0/8"))).get("/").StatusCode, 200)
	f.with(weft.AllowCleartext(false)).fails(f.request("GET", "/", nil), weft.ErrForbidden)
	f.with(weft.Resolver(func(string) ([]netip.Addr, error) { return nil, io.ErrNoProgress })).
		fails(f.named("other.test"), weft.ErrDNS)
}

func TestTheChoiceOfProtocols(t *testing.T) {
	f := serve(t, 2, hello)
	f.equal(f.with(weft.Protocols(weft.HTTP1Only)).get("/").Proto, "HTTP/1.1")
	server := httptest.NewUnstartedServer(http.HandlerFunc(hello))
	server.Config.Protocols = new(http.Protocols)
	server.Config.Protocols.SetUnencryptedHTTP2(true)
	f.equal(start(t, 1, server, weft.Protocols(weft.HTTP2PriorKnowledge)).get("/").Proto, "HTTP/2.0")
}

// tunnelTo is a proxy with one destination, for the user ada with the password secret.
func tunnelTo(origin net.Addr) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Proxy-Authorization") != "Basic YWRhOnNlY3JldA==" {
			w.Header().Set("Proxy-Authenticate", `Basic realm="gate"`)
			w.WriteHeader(407)
			return
		}
		near, _, _ := http.NewResponseController(w).Hijack()
		far := must(net.Dial("tcp", origin.String()))
		io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
		go func() {
			io.Copy(near, far)
			near.Close()
		}()
		io.Copy(far, near)
		far.Close()
	}
}

func TestTunnels(t *testing.T) {
	f := serve(t, 2, hello)
	proxy := httptest.NewTLSServer(tunnelTo(f.Listener.Addr()))
	defer proxy.Close()
	f.equal(f.content(f.with(weft.Proxy(proxy.URL, "127.0.0.0/8")).get("/")), "hello")

	f = f.with(weft.Proxy(proxy.URL), weft.ProxyCAFile(f.file(toPEM("CERTIFICATE", proxy.Certificate().Raw))))
	f.equal(f.fails(f.request("GET", "/", nil), weft.ErrProxy).Code, int64(407))
	f.equal(f.with(weft.ProxyCredentials("ada", "secret")).report().Proxy, proxy.URL)
	f.equal(f.with(weft.AuthenticateProxy(func(r *http.Response, challenges []weft.Challenge) (*http.Request, error) {
		if challenges[0].Parameter("realm") != "gate" {
			return nil, nil
		}
		r.Request.Header.Set("Proxy-Authorization", "Basic YWRhOnNlY3JldA==")
		return r.Request, nil
	})).report().Proxy, proxy.URL)
}

func TestThePool(t *testing.T) {
	f := serve(t, 1, hello)
	pool := f.transport.Pool()
	f.is(f.transport.Preconnect("nonsense"), weft.ErrURL)
	f.equal(f.transport.Preconnect(f.URL), nil)
	f.eventually(func() bool { return pool.IdleConnections() == 1 })
	f.transport.CloseIdleConnections()
	f.equal(pool.Connections(), 0)

	pool.SetMaxConnectionsPerHost(1)
	concurrently(8, func() { f.content(f.get("/")) })
	f.equal(pool.Connections(), 1)

	first := f.report().Attempts[0].ConnectionID
	pool.SetMaxAge(time.Millisecond)
	f.eventually(func() bool { return f.report().Attempts[0].ConnectionID != first })
}
