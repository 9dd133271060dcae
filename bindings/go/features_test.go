package weft_test

import (
	"context"
	"crypto/sha1"
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"example.com/weft"
)

func (f *fixture) report() (report weft.Report) {
	ctx := weft.WithCallOptions(f.Context(), weft.CallOptions{Report: func(r weft.Report) { report = r }})
	f.equal(f.content(f.do(f.request("GET", "/", nil).WithContext(ctx))), "hello")
	return report
}

func TestTheCacheAndReports(t *testing.T) {
	overBoth(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "max-age=3600")
		hello(w, r)
	}, func(f *fixture) {
		cache := must(weft.OpenCache(weft.CacheOptions{Directory: f.TempDir()}))
		f = f.with(weft.UseCache(cache))
		miss := f.report()
		attempt := miss.Attempts[0]
		f.equal([]any{miss.Cache, miss.RemoteAddress, attempt.Acquisition, attempt.StatusCode},
			[]any{weft.CacheMiss, f.Listener.Addr().String(), weft.AcquiredDialed, 200})
		f.equal(0 < attempt.ConnectEnd && attempt.ConnectEnd <= attempt.ResponseEnd, true)
		f.equal(f.report().Cache, weft.CacheHit)
		f.equal(cache.Flush(), nil)
		f.equal(cache.Stats().Hits, uint64(1))
		f.equal(must(cache.URLs()), []string{f.URL + "/"})
		f.equal(cache.Clear(), nil)
		f.equal(len(must(cache.URLs())), 0)
	})
}

func TestCallOptionsDoNotReachAHooksOwnCalls(t *testing.T) {
	f, reports := serve(t, 1, hello), 0
	hooked := f.with(weft.Intercept(func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
		must(f.transport.RoundTrip(r)).Body.Close()
		return next.RoundTrip(r)
	}))
	ctx := weft.WithCallOptions(f.Context(), weft.CallOptions{Report: func(weft.Report) { reports++ }})
	f.content(hooked.do(f.request("GET", "/", nil).WithContext(ctx)))
	f.equal(reports, 1)
}

func TestTLS(t *testing.T) {
	f := serve(t, 2, hello)
	state := f.with(weft.TLSVersions(tls.VersionTLS12, tls.VersionTLS12)).get("/").TLS
	f.equal(state.Version, uint16(tls.VersionTLS12))
	f.equal(state.CipherSuite != 0 && state.PeerCertificates[0].Equal(f.Certificate()), true)
	f.equal(f.get("/").TLS.Version, uint16(tls.VersionTLS13))

	request := f.request("GET", "/", nil)
	f.with(weft.Pin("**", "sha256/"+strings.Repeat("A", 43)+"=")).fails(request, weft.ErrPin)
	f.transport = must(weft.New())
	f.fails(request, weft.ErrCertificate)
	f.equal(f.content(f.with(weft.InsecureSkipVerify(true)).do(request)), "hello")
	_, err := weft.New(weft.CAFile(t.TempDir() + "/missing"))
	f.is(err, weft.ErrFile, fs.ErrNotExist)
}

func TestDispatcherLimits(t *testing.T) {
	idle, queued := make(chan bool, 1), make(chan bool, 1)
	f := serve(t, 2, stall, weft.OnIdle(func() { idle <- true }), weft.Listen(func(n weft.Notice) {
		if n.Name == "queue_start" {
			queued <- true
		}
	}))
	dispatcher, failures := f.transport.Dispatcher(), make(chan error)
	dispatcher.SetMaxCalls(1)
	dispatcher.SetMaxQueuedCalls(1)
	for range 2 {
		go func() {
			_, err := f.transport.RoundTrip(f.request("GET", "/", nil))
			failures <- err
		}()
	}
	<-queued
	f.equal([]int{dispatcher.RunningCalls(), dispatcher.QueuedCalls()}, []int{1, 1})
	f.fails(f.request("GET", "/", nil), weft.ErrQueueFull)
	dispatcher.CancelAll()
	f.is(<-failures, weft.ErrCanceled)
	f.is(<-failures, weft.ErrCanceled)
	<-idle
}

func TestBackoffLogAndRecording(t *testing.T) {
	var requests atomic.Int32
	log, har := must(os.Create(t.TempDir()+"/log")), must(weft.NewHAR(weft.HAROptions{}))
	defer log.Close()
	f := serve(t, 1, func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) == 1 {
			w.WriteHeader(503)
		}
	}, weft.Backoff(weft.BackoffPolicy{Retries: 1, FirstDelay: time.Millisecond}), weft.Record(har),
		weft.Log(log, weft.LogOptions{Secrets: weft.Secrets{Hide: []string{"key"}}}))
	f.equal(f.get("/path?key=sesame").StatusCode, 200)

	logged := string(must(os.ReadFile(log.Name())))
	f.equal(strings.Contains(logged, "/path?key=") && !strings.Contains(logged, "sesame"), true)
	var exported strings.Builder
	var parsed struct{ Log struct{ Entries []any } }
	must(har.WriteTo(&exported))
	f.equal(json.Unmarshal([]byte(exported.String()), &parsed), nil)
	f.equal(len(parsed.Log.Entries), 2)
}

// echoFrames sends each short frame back, the close frame too.
func echoFrames(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != "/" {
		http.NotFound(w, r)
		return
	}
	conn, in, _ := http.NewResponseController(w).Hijack()
	defer conn.Close()
	accept := sha1.Sum([]byte(r.Header.Get("Sec-WebSocket-Key") + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"))
	fmt.Fprintf(conn, "HTTP/1.1 101 OK\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Accept: %s\r\n\r\n",
		base64.StdEncoding.EncodeToString(accept[:]))
	for head := make([]byte, 6); head[0] != 0x88; {
		if _, err := io.ReadFull(in, head); err != nil {
			return
		}
		payload := make([]byte, head[1]&0x7f)
		io.ReadFull(in, payload)
		for i := range payload {
			payload[i] ^= head[2+i%4]
		}
		conn.Write(append([]byte{head[0], byte(len(payload))}, payload...))
	}
}

func TestWebSocket(t *testing.T) {
	overBoth(t, echoFrames, func(f *fixture) {
		ctx, address := f.Context(), "ws"+strings.TrimPrefix(f.URL, "http")
		_, err := f.transport.DialWebSocket(ctx, address+"/missing", nil)
		f.equal(err.(*weft.Error).Code, int64(404))

		socket := must(f.transport.DialWebSocket(ctx, address, nil))
		brief, cancel := context.WithTimeout(ctx, time.Millisecond)
		defer cancel()
		_, _, err = socket.Receive(brief)
		f.is(err, context.DeadlineExceeded)

		f.equal(socket.Send(ctx, weft.TextMessage, []byte("héllo")), nil)
		kind, message, err := socket.Receive(ctx)
		f.equal([]any{kind, string(message), err}, []any{weft.TextMessage, "héllo", nil})
		f.equal(socket.Close(ctx, weft.CloseNormal, "bye"), nil)
		_, _, err = socket.Receive(ctx)
		f.equal(err, &weft.CloseError{Code: weft.CloseNormal, Reason: "bye"})
	})
}

func TestEventSource(t *testing.T) {
	overBoth(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		switch {
		case r.URL.Path == "/head":
			stall(w, r)
		case r.Header.Get("Last-Event-ID") == "":
			io.WriteString(w, "retry: 1\nid: 1\ndata: a\n\nevent: tick\ndata: b\n\n")
		default:
			w.WriteHeader(204)
		}
	}, func(f *fixture) {
		source := must(f.transport.OpenEventSource(f.request("GET", "/", nil), &weft.EventSourceOptions{Reconnect: true}))
		defer source.Close()
		var events []weft.Event
		for event, err := range source.All() {
			events = append(events, must(event, err))
		}
		f.equal(events, []weft.Event{{Type: "message", Data: "a", ID: "1"}, {Type: "tick", Data: "b", ID: "1"}})

		silent := must(f.transport.OpenEventSource(f.request("GET", "/head", nil), nil))
		time.AfterFunc(time.Millisecond, func() { silent.Close() })
		_, err := silent.Receive()
		f.is(err, weft.ErrCanceled)
	})
}
