package weft_test

import (
	"bufio"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"
	"time"

	"example.com/weft"
)

func variety(w http.ResponseWriter, r *http.Request) {
	w.Header()["Date"] = nil
	w.Header()["X-Many"] = []string{"a", "", "b"}
	switch r.URL.Path {
	case "/large":
		io.WriteString(w, large)
	case "/gzip":
		w.Header().Set("Content-Encoding", "gzip")
		zipped := gzip.NewWriter(w)
		io.WriteString(zipped, large)
		zipped.Close()
	case "/trailers":
		w.Header().Set("Trailer", "X-Sum")
		hello(w, r)
		if r.URL.RawQuery == "flushed" {
			w.(http.Flusher).Flush()
		}
		w.Header().Set("X-Sum", "42")
	case "/status":
		w.Header().Set("Location", "/")
		w.WriteHeader(must(strconv.Atoi(r.URL.RawQuery)))
	default:
		hello(w, r)
	}
}

func TestResponsesMatchThoseOfNetHTTP(t *testing.T) {
	overBoth(t, variety, func(f *fixture) {
		summary := func(r *http.Response) string {
			announced := slices.Sorted(maps.Keys(r.Trailer)) // Values count only after the body.
			content := f.content(r)
			return fmt.Sprintln(r.Status, r.Proto, r.ProtoMajor, r.ProtoMinor, r.Header, r.ContentLength,
				r.TransferEncoding, r.Uncompressed, r.TLS != nil, announced, r.Trailer, content)
		}
		for _, line := range []string{"GET /", "HEAD /", "GET /large", "GET /gzip", "GET /trailers", "GET /trailers?flushed",
			"GET /status?204", "GET /status?302", "GET /status?401", "GET /status?407", "GET /status?500"} {
			method, path, _ := strings.Cut(line, " ")
			request := f.request(method, path, nil)
			response := f.do(request)
			f.equal(response.Request == request, true)
			f.equal(summary(response), summary(must(f.Client().Transport.RoundTrip(request))))
		}
	})
}

func TestRequestsMatchThoseOfNetHTTP(t *testing.T) {
	describe := func(w http.ResponseWriter, r *http.Request) {
		content, err := io.ReadAll(r.Body)
		r.Header.Del("Accept-Encoding")
		r.Header.Del("Connection")
		fmt.Fprintln(w, r.Method, r.Host, r.RequestURI, r.Header, r.Close, r.ContentLength, r.Trailer, err, string(content))
	}
	overBoth(t, describe, func(f *fixture) {
		unknown := func() io.Reader { return io.MultiReader(strings.NewReader(large)) }
		for _, vary := range []func() *http.Request{
			func() *http.Request { return f.request("", "/a%2Fb/c d?x=%20&y#fragment", nil) },
			func() *http.Request { return f.request("POST", "", nil) },
			func() *http.Request { return f.request("GET", "/", strings.NewReader("small")) },
			func() *http.Request { return f.request("PUT", "/", strings.NewReader(large)) },
			func() *http.Request { return f.request("POST", "/", unknown()) },
			func() *http.Request {
				r := f.request("POST", "/", unknown())
				r.Host, r.Close, r.Trailer = "other.example", f.major == 1, http.Header{"X-Sum": {"42"}}
				return r
			},
		} {
			prepare := func() *http.Request {
				r := vary()
				r.Header = http.Header{"User-Agent": {""}, "X-Many": {"a", "b"}, "Content-Length": {"7"}}
				return r
			}
			request := prepare()
			f.equal(f.content(f.do(request)), f.content(must(f.Client().Transport.RoundTrip(prepare()))))
			f.equal(request.Header, prepare().Header)
		}
	})
}

func TestABadRequestIsRefusedAndItsBodyClosed(t *testing.T) {
	f := serve(t, 1, echo)
	for _, c := range []struct {
		kind  weft.Kind
		spoil func(*http.Request)
	}{
		{weft.ErrURL, func(r *http.Request) { r.URL = nil }},
		{weft.ErrURL, func(r *http.Request) { r.URL.Scheme = "ftp" }},
		{weft.ErrURL, func(r *http.Request) { r.URL.Host, r.URL.Path = "", "/"+r.URL.Host }},
		{weft.ErrURL, func(r *http.Request) { r.URL.Host = "user@" + r.URL.Host }},
		{weft.ErrURL, func(r *http.Request) { r.URL.RawQuery = "a\r\nb" }},
		{weft.ErrInvalid, func(r *http.Request) { r.Method = "A B" }},
		{weft.ErrInvalid, func(r *http.Request) { r.Header.Set("A", "b\r\nC: d") }},
		{weft.ErrBody, func(r *http.Request) { r.ContentLength = 2 }},
		{weft.ErrBody, func(r *http.Request) { r.ContentLength = 20 }},
	} {
		body := watch(strings.NewReader("content"))
		request := f.request("POST", "/", body)
		c.spoil(request)
		f.fails(request, c.kind)
		<-body.closed
	}
}

func TestErrorsAreTyped(t *testing.T) {
	overBoth(t, func(w http.ResponseWriter, r *http.Request) {
		io.Copy(io.Discard, r.Body)
		hello(w, r)
		w.(http.Flusher).Flush()
		panic(http.ErrAbortHandler)
	}, func(f *fixture) {
		_, err := io.ReadAll(f.get("/").Body)
		f.is(err, weft.ErrTruncated, io.ErrUnexpectedEOF)

		broken := errors.New("broken")
		f.fails(f.request("POST", "/", iotest.ErrReader(broken)), weft.ErrBody, broken)

		f.transport.CloseIdleConnections()
		f.Close()
		failure := f.fails(f.request("GET", "/", nil), weft.ErrConnect, syscall.ECONNREFUSED)
		f.equal([]any{failure.Phase, failure.Delivery}, []any{weft.PhaseConnect, weft.NotSent})
	})
}

func TestTimeouts(t *testing.T) {
	overBoth(t, stall, func(f *fixture) {
		for _, client := range []*http.Client{
			{Transport: f.transport, Timeout: 20 * time.Millisecond},
			{Transport: must(f.transport.Derive(weft.ReadTimeout(20 * time.Millisecond)))},
			{Transport: must(f.transport.Derive(weft.CallTimeout(20 * time.Millisecond)))},
		} {
			for _, path := range []string{"/", "/head"} {
				response, err := client.Get(f.URL + path)
				if err == nil {
					_, err = io.ReadAll(response.Body)
				}
				f.is(err, context.DeadlineExceeded)
				f.equal(err.(net.Error).Timeout() && os.IsTimeout(err), true)
			}
		}
	})
}

func TestAContextCancelsACallAndClosesItsBlockedBody(t *testing.T) {
	overBoth(t, stall, func(f *fixture) {
		cause := errors.New("enough")
		ctx, cancel := context.WithCancelCause(f.Context())
		reader, writer := io.Pipe()
		body := watch(reader)
		go func() {
			io.WriteString(writer, large) // Past every buffer, so the request has left.
			cancel(cause)
		}()
		failure := f.fails(f.request("POST", "/", body).WithContext(ctx), context.Canceled, cause)
		f.equal(failure.Delivery, weft.MaybeProcessed)
		<-body.closed
		f.equal(f.fails(f.request("GET", "/", nil).WithContext(ctx), cause).Delivery, weft.NotSent)
	})
}

func TestABlockedReadEnds(t *testing.T) {
	overBoth(t, stall, func(f *fixture) {
		ctx, cancel := context.WithCancel(f.Context())
		canceled, closed := f.do(f.request("GET", "/head", nil).WithContext(ctx)).Body, f.get("/head").Body
		time.AfterFunc(10*time.Millisecond, cancel)
		_, err := io.ReadAll(canceled)
		f.is(err, context.Canceled)
		time.AfterFunc(10*time.Millisecond, func() { closed.Close() })
		_, err = io.ReadAll(closed)
		f.is(err, http.ErrBodyReadAfterClose)
	})
}

func TestGetBodyServesARetry(t *testing.T) {
	overBoth(t, func(w http.ResponseWriter, r *http.Request) {
		content, _ := io.ReadAll(r.Body)
		if r.URL.Path == "/" {
			http.Redirect(w, r, "/there", http.StatusTemporaryRedirect)
			return
		}
		w.Write(content)
	}, func(f *fixture) {
		f.transport = must(f.transport.Derive(weft.FollowRedirects(true)))
		first, second := watch(strings.NewReader(large)), watch(strings.NewReader(large))
		request := f.request("POST", "/", first)
		request.GetBody = func() (io.ReadCloser, error) { return second, nil }
		response := f.do(request)
		f.equal(f.content(response), large)
		f.equal(response.Request.URL.Path, "/there")
		<-first.closed
		<-second.closed
	})
}

func converse(f *fixture, writer io.Writer, reader io.Reader) {
	lines := bufio.NewReader(reader)
	for _, line := range []string{"one\n", "two\n"} {
		must(io.WriteString(writer, line))
		f.equal(must(lines.ReadString('\n')), line)
	}
}

func TestBothBodiesStreamAtOnce(t *testing.T) {
	overBoth(t, func(w http.ResponseWriter, r *http.Request) {
		controller := http.NewResponseController(w)
		controller.EnableFullDuplex()
		for lines := bufio.NewScanner(r.Body); controller.Flush() == nil && lines.Scan(); {
			fmt.Fprintln(w, lines.Text())
		}
	}, func(f *fixture) {
		reader, writer := io.Pipe()
		response := f.do(f.request("POST", "/", reader))
		converse(f, writer, response.Body)
		writer.Close()
		f.equal(f.content(response), "")
	})
}

func (f *fixture) behindReverseProxy() *fixture {
	proxy := httputil.NewSingleHostReverseProxy(must(url.Parse(f.URL)))
	proxy.Transport = f.transport
	front := httptest.NewServer(proxy)
	f.Cleanup(front.Close)
	return &fixture{f.T, front, f.transport, 1}
}

func TestUnderReverseProxy(t *testing.T) {
	overBoth(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == "POST" {
			echo(w, r)
		} else {
			variety(w, r)
		}
	}, func(f *fixture) {
		f = f.behindReverseProxy()
		f.equal(f.content(f.do(f.request("POST", "/", strings.NewReader(large)))), large)
		f.equal(f.content(f.get("/gzip")), large)
		f.equal(f.get("/status?302").StatusCode, 302)
		response := f.get("/trailers?flushed")
		f.equal(f.content(response), "hello")
		f.equal(response.Trailer.Get("X-Sum"), "42")
	})
}

func TestAnUpgradePassesThroughReverseProxy(t *testing.T) {
	f := serve(t, 1, func(w http.ResponseWriter, r *http.Request) {
		conn, buffered, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		io.WriteString(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: echo\r\n\r\n")
		io.Copy(conn, buffered.Reader)
	}).behindReverseProxy()
	ctx, cancel := context.WithCancel(f.Context())
	request := f.request("GET", "/", nil).WithContext(ctx)
	request.Header = http.Header{"Connection": {"Upgrade"}, "Upgrade": {"echo"}}
	conn := f.do(request).Body.(io.ReadWriteCloser)
	cancel()
	converse(f, conn, conn)
	conn.Close()
	_, err := conn.Write([]byte("late"))
	f.is(err, net.ErrClosed)
}
