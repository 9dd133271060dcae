package weft_test

import (
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"example.com/weft"
)

type fixture struct {
	*testing.T
	*httptest.Server
	transport *weft.Transport
	major     int
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// serve starts a server, in the clear for HTTP/1.1 and with TLS for HTTP/2.
func serve(t *testing.T, major int, handler http.HandlerFunc, options ...weft.Option) *fixture {
	return start(t, major, httptest.NewUnstartedServer(handler), options...)
}

func start(t *testing.T, major int, server *httptest.Server, options ...weft.Option) *fixture {
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.Config.HTTP2 = &http.HTTP2Config{MaxConcurrentStreams: 20_000}
	if server.EnableHTTP2 = major == 2; server.EnableHTTP2 {
		server.StartTLS()
		options = append(options, weft.CAPEM(toPEM("CERTIFICATE", server.Certificate().Raw)))
	} else {
		server.Start()
	}
	t.Cleanup(server.Close)
	return &fixture{t, server, must(weft.New(options...)), major}
}

// overBoth runs test over each protocol, with and without interceptors that change nothing.
func overBoth(t *testing.T, handler http.HandlerFunc, test func(*fixture)) {
	pass := func(r *http.Request, next http.RoundTripper) (*http.Response, error) { return next.RoundTrip(r) }
	for major, name := range map[int]string{1: "h1", 2: "h2"} {
		t.Run(name, func(t *testing.T) { test(serve(t, major, handler)) })
		t.Run(name+" intercepted", func(t *testing.T) {
			test(serve(t, major, handler, weft.Intercept(pass), weft.InterceptNetwork(pass)))
		})
	}
}

func (f *fixture) request(method, path string, body io.Reader) *http.Request {
	return must(http.NewRequestWithContext(f.Context(), method, f.URL+path, body))
}

func (f *fixture) do(request *http.Request) *http.Response {
	f.Helper()
	response, err := f.transport.RoundTrip(request)
	if err != nil {
		f.Fatal(err)
	}
	return response
}

func (f *fixture) get(path string) *http.Response {
	f.Helper()
	return f.do(f.request("GET", path, nil))
}

func (f *fixture) content(response *http.Response) string {
	f.Helper()
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	if err != nil {
		f.Fatal(err)
	}
	return string(content)
}

func (f *fixture) equal(got, want any) {
	f.Helper()
	if !reflect.DeepEqual(got, want) {
		f.Fatalf("got %.200v (%[1]T), want %.200v", got, want)
	}
}

func (f *fixture) is(err error, targets ...error) {
	f.Helper()
	for _, target := range targets {
		if !errors.Is(err, target) {
			f.Fatalf("got the error %v, want %v", err, target)
		}
	}
}

func (f *fixture) fails(request *http.Request, targets ...error) *weft.Error {
	f.Helper()
	_, err := f.transport.RoundTrip(request)
	f.is(err, targets...)
	return err.(*weft.Error)
}

func (f *fixture) eventually(condition func() bool) {
	f.Helper()
	for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			f.Fatal("it never came true")
		}
	}
}

// file writes a file in a directory of its own.
func (f *fixture) file(content []byte) string {
	path := f.TempDir() + "/file"
	f.equal(os.WriteFile(path, content, 0o600), nil)
	return path
}

func toPEM(kind string, der []byte) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})
}

func hello(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, "hello") }

func echo(w http.ResponseWriter, r *http.Request) {
	content, _ := io.ReadAll(r.Body)
	w.Write(content)
}

// stall answers /head with headers alone and anything else not at all.
func stall(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/head" {
		w.(http.Flusher).Flush()
	}
	io.Copy(io.Discard, r.Body)
	<-r.Context().Done()
}

var large = strings.Repeat("0123456789abcdefg", 40_000)

// watchedBody panics if it is closed twice.
type watchedBody struct {
	io.Reader
	closed chan struct{}
}

func watch(reader io.Reader) *watchedBody { return &watchedBody{reader, make(chan struct{})} }

func (b *watchedBody) Close() error {
	close(b.closed)
	if closer, ok := b.Reader.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}
